"""Crops -> Reading."""
