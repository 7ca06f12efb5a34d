"""From scored candidates to a verdict, and the columns that report it."""
