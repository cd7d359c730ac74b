"""Answers and readings -> pictures and HTML."""
