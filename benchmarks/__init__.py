"""Measurements of speed and accuracy. docs/benchmarks.md gives the method and the figures."""
