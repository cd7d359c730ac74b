"""Files, folders, zips, PDFs and typed grids -> pages. Every format quirk ends here."""
