"""Finding the header among a table's first rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from statistics import median_high

import polars as pl

from alphaembed.errors import InputError
from alphaembed.progress import log
from alphaembed.tables.labels import BARE_HEADER, is_label, is_name_header, is_organisation, is_value, meaning

HEAD_ROWS = 50
_MAX_TITLE_LINES = 2
_PLACEHOLDERS = {"无", "暂无", "未知", "待补充", "-", "/", "n/a", "na", "null", "none", "nan", "\\n", "#n/a"}


@dataclass(frozen=True)
class Layout:
    """Where the data starts, and the header cells above it (none if there is no header)."""

    start: int
    header: Sequence[str]


class _Row:
    """A row that is not blank; each set holds the positions of one kind of cell."""

    def __init__(self, index: int, cells: Sequence[str], column: str | None) -> None:
        self.index, self.cells = index, cells
        filled = {position: text for position, cell in enumerate(cells) if (text := cell.strip())}
        self.filled = set(filled)
        self.names = {position for position, text in filled.items() if is_name_header(text, column)}
        self.labels = self.names | {position for position, text in filled.items() if is_label(text)}
        self.values = {position for position in self.filled - self.labels if is_value(filled[position])}
        self.organisations = {position for position in self.filled - self.labels if is_organisation(filled[position])}
        self.data = self.values | self.organisations


def find_layout(head: Sequence[Sequence[str]], column: str | None, source: str) -> Layout:
    """A row is a header only on evidence: a header taken for a name does less harm than a name that is lost."""
    rows = [_Row(index, cells, column) for index, cells in enumerate(head) if any(map(str.strip, cells))]
    if not rows:
        raise InputError("the file is empty")
    usual = median_high(len(row.filled) for row in rows)
    first_full = next(row for row in rows if len(row.filled) >= usual)
    worded = [row for row in rows if _has_header_words(row, rows, first_full)]
    if worded:
        # A title may be 供应商 too, and a statement's preamble has 户名 beside the holder's name.
        main = max(
            worded,
            key=lambda row: (
                2 * len(row.filled) > usual,
                _heads_names(row, rows),
                not row.organisations,
                len(row.labels) - len(row.values),
            ),
        )
    elif _stands_out(first_full, rows):
        main = first_full
    else:
        log.warning("%s has no header that is recognised; its first row is read as data", source)
        return Layout(0, [])
    if skipped := rows.index(main):
        log.warning("%s: skipped %d title row(s) above the header", source, skipped)
    if len(main.filled) == 1 and not main.names:
        log.warning("%s: %.40r is read as the header", source, "".join(main.cells))
    return _with_second_row(main, rows)


def _has_header_words(row: _Row, rows: list[_Row], first_full: _Row) -> bool:
    above, below = rows[: rows.index(row)], rows[rows.index(row) + 1 :]
    # A word that recurs down a column, as 客户 or 供应商 may, is that column's data.
    others = [other for other in above + below if other.cells != row.cells and other.filled - other.labels]
    words = {at for at in row.labels - row.names if not _is_mostly(at, [other.labels for other in others])}
    names = {at for at in row.names if not any(at in other.names and other.index > row.index for other in others)}
    words |= names
    is_specific = not all(BARE_HEADER.fullmatch(meaning(row.cells[at])) for at in names)
    if not (len(words) > len(row.data) or is_specific or (names and _heads_names(row, rows))):
        return False
    # What is above a header is skipped, so it must not be data.
    if above and below and len(row.filled) > 1 and all(len(other.cells) == 1 for other in below):
        return False
    as_wide = [other for other in above if len(other.filled) >= len(row.filled)]
    if not as_wide or row.index <= first_full.index:
        return True
    has_records = any(other.organisations and not other.labels for other in as_wide)
    if len(row.filled) == 1:
        return bool(names) and len(as_wide) <= _MAX_TITLE_LINES and not has_records
    return ((is_specific or len(words) > 1) and not has_records) or (bool(names) and above[-1].index < row.index - 1)


def _heads_names(row: _Row, rows: list[_Row]) -> bool:
    """False for 户名 beside the holder's name, and true for 供应商 beside a header like 成本中心."""
    below = rows[rows.index(row) + 1 :]
    return any(not row.organisations or _is_mostly(at, [other.organisations for other in below]) for at in row.names)


def _is_mostly(position: int, rows: list[set[int]]) -> bool:
    return 2 * sum(position in row for row in rows) > len(rows)


def _stands_out(row: _Row, rows: list[_Row]) -> bool:
    """True for unknown words above columns of numbers, or Latin ones above Chinese."""
    below = rows[rows.index(row) + 1 :]
    if row.data or not below:
        return False
    words = {at: text for at in row.filled if (text := row.cells[at].strip()).lower() not in _PLACEHOLDERS}
    if any(_is_mostly(at, [other.values for other in below]) for at in words):
        return True
    is_latin = all(map(str.isascii, row.cells)) and (len(words) > 1 or any("_" in word for word in words.values()))
    return is_latin and not any(all(map(str.isascii, other.cells)) for other in below)


def _with_second_row(main: _Row, rows: list[_Row]) -> Layout:
    """A header may take two rows: groups above their parts, or one language above another."""
    for row in rows:
        if row.data or len(row.filled) < 2 or len(main.filled) < 2:
            continue
        fills_gaps = bool(row.filled - main.filled)
        if row.index == main.index - 1 and fills_gaps:
            return Layout(main.index + 1, _stacked(row.cells, main.cells))
        if row.index == main.index + 1 and row.labels:
            if row.names & main.names and not fills_gaps:
                return Layout(row.index + 1, main.cells)
            if fills_gaps and (row.names or (main.names and not main.names & row.filled)):
                return Layout(row.index + 1, _stacked(main.cells, row.cells))
    return Layout(main.index + 1, main.cells)


def _stacked(upper: Sequence[str], lower: Sequence[str]) -> list[str]:
    return [part if part.strip() else group for group, part in zip_longest(upper, lower, fillvalue="")]


def named_columns(columns: Sequence[pl.Series], header: Sequence[str], text_column: str) -> dict[int, pl.Series]:
    """The columns by position, each with its name, except those with neither a header nor a value."""
    used = {
        position: label.strip()
        for position, (label, cells) in enumerate(zip([*header, *[""] * len(columns)], columns, strict=False))
        if label.strip() or cells.cast(pl.String).str.contains(r"\S").any()
    }
    names = [text_column] if not header and len(used) == 1 else _unique(list(used.values()))
    return {position: columns[position].alias(name) for position, name in zip(used, names, strict=True)}


def _unique(labels: list[str]) -> list[str]:
    """A blank header becomes `column_3`, and a repeat `name_2`."""
    taken = set(labels)
    repeats: dict[str, int] = {}
    names: dict[str, None] = {}
    for position, label in enumerate(labels, 1):
        name = stem = label or f"column_{position}"
        while name in names or (name != label and name in taken):
            repeats[stem] = repeats.get(stem, 1) + 1
            name = f"{stem}_{repeats[stem]}"
        names[name] = None
    return list(names)
