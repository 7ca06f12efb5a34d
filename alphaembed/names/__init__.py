"""Normalising names and splitting them into fields."""
