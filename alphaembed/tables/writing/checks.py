"""Refusing, before any long work, an output that cannot or must not be written."""

from pathlib import Path

from alphaembed.errors import InputError
from alphaembed.messages import Problem
from alphaembed.tables.file_names import STANDARD_STREAM, extension
from alphaembed.tables.table import Table
from alphaembed.tables.writing.workbook import MAX_CELL_CHARACTERS, check_sheet_shape, overlong_cell_error

_TEXT_EXTENSIONS = (".csv", ".tsv", ".txt", ".jsonl")
_BINARY_EXTENSIONS = (".xlsx", ".parquet")


def check_output(path: Path, *inputs: Path) -> None:
    """Refuse a folder, a format that cannot be written, or a file that is one of the inputs."""
    if path == STANDARD_STREAM:
        return
    if path.is_dir():
        raise InputError(Problem.IS_A_FOLDER(path=path))
    refuse_overwrite(path, *inputs)
    check_extension(path)


def check_extension(path: Path) -> None:
    if extension(path.name) not in _TEXT_EXTENSIONS and path.suffix.lower() not in _BINARY_EXTENSIONS:
        raise InputError(
            Problem.UNKNOWN_TABLE_OUTPUT(path=path, extensions=", ".join(_BINARY_EXTENSIONS + _TEXT_EXTENSIONS))
        )


def refuse_overwrite(path: Path, *inputs: Path) -> None:
    """Files are compared and not their names, since a link or a `..` can lead to an input too."""
    target = path.resolve()
    if path == STANDARD_STREAM or not target.exists():
        return
    for source in inputs:
        if source != STANDARD_STREAM and source.exists() and target.samefile(source):
            raise InputError(Problem.WOULD_OVERWRITE_INPUT(path=path, source=source))


def check_fits(name: str, table: Table, added_columns: int, rows: int | None = None) -> None:
    """Refuse results that a file of this name cannot hold.

    The results are the table with some columns added, and have its number of rows unless `rows` says otherwise.
    """
    if extension(name) == ".xlsx":
        check_sheet_shape(table.frame.height if rows is None else rows, table.frame.width + added_columns)
        if row_number := table.first_row_over(MAX_CELL_CHARACTERS):
            raise overlong_cell_error(row_number)
