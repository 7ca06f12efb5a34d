"""Whole jobs over an index."""
