"""Puzzle logic. No pixels here."""
