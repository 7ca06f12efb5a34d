"""Reading workbooks. `excel` and `markup` open one, `sheets` chooses a sheet, and `sheet_table` types its cells."""
