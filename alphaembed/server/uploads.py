"""A file that the page sent: its table, and a guess at what its columns hold."""

from dataclasses import replace
from typing import Any

import polars as pl
from pydantic import Base64Bytes, BaseModel, Field

from alphaembed.errors import InputError
from alphaembed.matching.column_roles import key_headers, place_headers
from alphaembed.matching.columns import result_schema
from alphaembed.matching.questions import has_column
from alphaembed.messages import Problem
from alphaembed.server.notices import collecting_notices
from alphaembed.server.translation import translated
from alphaembed.tables import Limits, Table, UnclearSheet, parse_table
from alphaembed.tables.cells import as_text

MAX_FILE_MIB = 32
_MIB = 2**20
# These apply to what a file holds once it is unpacked.
LIMITS = Limits(bytes=512 * _MIB, rows=200_000, columns=500, cells=8_000_000)
_PREVIEW_ROWS = 8
_SHOWN_CHARACTERS = 300
_RESULT_HEADERS = {"status", "match_id", "nearest_id", "decision"}


class Upload(BaseModel):
    name: str = Field(max_length=300)
    data: Base64Bytes = Field(repr=False)
    sheet: str | None = None
    # The column of names, once a person has confirmed it.
    column: str | None = None

    def read(self) -> Table:
        if len(self.data) > MAX_FILE_MIB * _MIB:
            raise InputError(Problem.IN_FILE(source=self.name, problem=Problem.TOO_MANY_BYTES(mebibytes=MAX_FILE_MIB)))
        table = parse_table(self.data, self.name, sheet=self.sheet, text_column="query", limits=LIMITS)
        # Given to the parser, the column could move the header away from where the person saw it.
        return replace(table, column=self.column)


def is_result(table: Table) -> bool:
    """True for a file that `match` or the page wrote."""
    return _RESULT_HEADERS.issubset(table.frame.columns)


def without_results(table: Table) -> Table:
    """The person's own columns: in a file of results, those are followed by the result columns and the kept ones."""
    if not is_result(table):
        return table
    headers = table.frame.columns
    kept = [header for header in headers[headers.index("decision") :] if header.startswith("match_")]
    added = {*result_schema(stamped=True), *kept}
    return replace(table, frame=table.frame[[header for header in headers if header not in added]])


def shown_cells(frame: pl.DataFrame) -> list[list[str]]:
    """Each column as text, cut to what a screen can show."""
    texts = (as_text(cells.alias("cells")) for cells in frame)  # polars takes some headers for patterns
    return [cells.fill_null("").str.slice(0, _SHOWN_CHARACTERS).to_list() for cells in texts]


def preview(upload: Upload) -> dict[str, Any]:
    """What a person needs to confirm the sheet and the columns. `headers` is None until a sheet is chosen."""
    with collecting_notices() as notices:
        try:
            uploaded = upload.read()
        except UnclearSheet as unclear:
            return {"sheet": None, "sheets": unclear.sheets, "headers": None}
    table = without_results(uploaded)
    headers = table.frame.columns
    if not (table.frame.height and headers):
        raise InputError(Problem.IN_FILE(source=upload.name, problem=Problem.NO_ROWS()))
    return {
        "sheet": table.sheet,
        "sheets": table.sheets,
        "headers": headers,
        "rows": table.frame.height,
        "head": shown_cells(table.frame.head(_PREVIEW_ROWS)),
        "names": table.name_candidates(),
        "keys": key_headers(table),
        "places": place_headers(table),
        # How many rows have a decision. None says that the file is not a review.
        "decided": sum(map(bool, uploaded.texts("decision"))) if has_column(uploaded, "decision") else None,
        "resumed": is_result(uploaded),
        "notices": list(map(translated, notices)),
    }
