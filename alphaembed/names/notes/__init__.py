"""Finds the name in a cell that also holds notes. Text is set aside only on evidence that it is a note.

`plain` passes over clean names. For the rest, `outline` classes the characters, `pieces` cuts at the punctuation,
`peeling` gives each piece a role, and `readings` puts the names back together. `evidence` says what is a note.
"""

from alphaembed.names.notes.readings import Reading, Trust, find_readings

__all__ = ["Reading", "Trust", "find_readings"]
