"""Collect examples, fit models and export them. Fitting needs the `train` extra."""
