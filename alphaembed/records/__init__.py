"""The list itself: its columns, keys, segments and the folder on disk."""
