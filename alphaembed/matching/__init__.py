"""From a cell to its verdict, and the columns that report it. `lookup` is the way in."""
