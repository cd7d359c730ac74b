"""Page -> candidate Lattices."""
