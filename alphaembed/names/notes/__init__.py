"""Finds the name in a cell that also holds notes. Text is set aside only on evidence that it is a note."""
