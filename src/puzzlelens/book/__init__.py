"""Many pages: fan-out, cache, page accounting, hints."""
