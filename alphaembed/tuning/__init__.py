"""Fits the ranker to a user's own corrected matches, and keeps that fit when the ranker changes."""
