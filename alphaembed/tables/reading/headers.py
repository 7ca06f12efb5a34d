"""Finding the header among a table's first rows.

A row is a header only on evidence, because a header taken for a name does less harm than a name that is lost.
"""

from collections.abc import Sequence
from itertools import zip_longest
from statistics import median_high
from typing import NamedTuple

from alphaembed.errors import InputError
from alphaembed.messages import Notice, Problem
from alphaembed.progress import log
from alphaembed.tables.cell_kinds import (
    BARE_PARTY,
    header_meaning,
    is_header_word,
    is_name_header,
    is_organisation,
    is_value,
)
from alphaembed.tables.reading.options import ReadOptions

HEAD_ROWS = 50  # The header is looked for in this many rows.
_MAX_TITLE_LINES = 2
_PLACEHOLDERS = {"无", "暂无", "未知", "待补充", "-", "/", "n/a", "na", "null", "none", "nan", "\\n", "#n/a"}


class Layout(NamedTuple):
    first_data_row: int
    header: Sequence[str]  # It is empty if the table has no header.


class _Row:
    """A row that is not blank. Each set holds the numbers of the columns in which it has one kind of cell."""

    def __init__(self, index: int, cells: Sequence[str], chosen_column: str | None) -> None:
        self.index, self.cells = index, cells
        texts = {column: text for column, cell in enumerate(cells) if (text := cell.strip())}
        self.filled = set(texts)
        self.name_headers = {column for column, text in texts.items() if is_name_header(text, chosen_column)}
        self.header_words = self.name_headers | {column for column, text in texts.items() if is_header_word(text)}
        others = self.filled - self.header_words
        self.values = {column for column in others if is_value(texts[column])}
        self.organisations = {column for column in others if is_organisation(texts[column])}
        self.data = self.values | self.organisations
        self.width = len(self.filled)
        self.is_latin = all(cell.isascii() for cell in cells)


class _Head:
    """The first rows of a table, without the blank ones."""

    def __init__(self, rows: list[_Row]) -> None:
        self.rows = rows
        self.usual_width = median_high(row.width for row in rows)
        self.first_full_row = next(row for row in rows if row.width >= self.usual_width)

    def above(self, row: _Row) -> list[_Row]:
        return self.rows[: self.rows.index(row)]

    def below(self, row: _Row) -> list[_Row]:
        return self.rows[self.rows.index(row) + 1 :]


class _Strength(NamedTuple):
    """How much a row is like a header. Strengths are compared field by field, so the weightiest comes first.

    Several rows can have header words: a title may be 供应商, and a statement's preamble has 户名 beside a name.
    """

    is_wider_than_a_title: bool
    heads_names: bool
    has_no_organisation: bool
    words_over_values: int


def find_layout(first_rows: Sequence[Sequence[str]], options: ReadOptions) -> Layout:
    source = options.source
    rows = [_Row(index, cells, options.column) for index, cells in enumerate(first_rows) if any(map(str.strip, cells))]
    if not rows:
        raise InputError(Problem.FILE_EMPTY())
    head = _Head(rows)
    header = _find_header(head)
    if header is None:
        log.warning(Notice.NO_HEADER(source=source))
        return Layout(first_data_row=0, header=[])
    if titles := head.above(header):
        log.warning(Notice.TITLES_SKIPPED(source=source, rows=len(titles)))
    if header.width == 1 and not header.name_headers:
        log.warning(Notice.READ_AS_HEADER(source=source, cell="".join(header.cells)))
    return _with_second_row(header, head)


def _find_header(head: _Head) -> _Row | None:
    candidates = [row for row in head.rows if _is_worded_as_header(row, head) and _skips_no_data(row, head)]
    if candidates:
        return max(candidates, key=lambda row: _strength(row, head))
    return head.first_full_row if _contrasts_with_rows_below(head.first_full_row, head) else None


def _strength(row: _Row, head: _Head) -> _Strength:
    return _Strength(
        is_wider_than_a_title=row.width > head.usual_width / 2,
        heads_names=_heads_names(row, head),
        has_no_organisation=not row.organisations,
        words_over_values=len(row.header_words) - len(row.values),
    )


def _unrepeated_header_words(row: _Row, head: _Head) -> set[int]:
    """The row's header words, except those that recur down their column, as 客户 may: they are that column's data."""
    data_rows = [other for other in head.rows if other.cells != row.cells and other.filled - other.header_words]
    words = set()
    for column in row.header_words:
        if column in row.name_headers:
            recurs = any(column in other.name_headers for other in data_rows if other.index > row.index)
        else:
            recurs = _is_in_most(column, [other.header_words for other in data_rows])
        if not recurs:
            words.add(column)
    return words


def _has_specific_name_header(row: _Row, words: set[int]) -> bool:
    """True for 供应商名称, which can only be a header, and false for 供应商, which may be data."""
    return any(not BARE_PARTY.fullmatch(header_meaning(row.cells[column])) for column in words & row.name_headers)


def _is_worded_as_header(row: _Row, head: _Head) -> bool:
    """True for `编号,金额` and `供应商名称,2024`, and false for `华为技术有限公司,客户`."""
    words = _unrepeated_header_words(row, head)
    if len(words) > len(row.data) or _has_specific_name_header(row, words):
        return True
    return bool(words & row.name_headers) and _heads_names(row, head)


def _skips_no_data(row: _Row, head: _Head) -> bool:
    """What is above a header is skipped. True below the title 供应商名单, and false below `华为技术有限公司,1`."""
    above, below = head.above(row), head.below(row)
    is_inside_plain_list = bool(above and below) and all(len(other.cells) == 1 for other in below)
    if is_inside_plain_list and row.width > 1:
        return False
    as_wide_above = [other for other in above if other.width >= row.width]
    if not as_wide_above or row.index <= head.first_full_row.index:
        return True

    # Rows above are as wide as this one, so their shape does not show that they are titles.
    words = _unrepeated_header_words(row, head)
    has_name_header = bool(words & row.name_headers)
    has_records_above = any(other.organisations and not other.header_words for other in as_wide_above)
    if row.width == 1:
        return has_name_header and len(as_wide_above) <= _MAX_TITLE_LINES and not has_records_above
    follows_blank_row = above[-1].index < row.index - 1
    if has_name_header and follows_blank_row:
        return True
    return not has_records_above and (len(words) > 1 or _has_specific_name_header(row, words))


def _heads_names(row: _Row, head: _Head) -> bool:
    """False for 户名 beside the holder's name, and true for 供应商 beside a header like 成本中心."""
    if not row.organisations:
        return bool(row.name_headers)
    organisations_below = [other.organisations for other in head.below(row)]
    return any(_is_in_most(column, organisations_below) for column in row.name_headers)


def _is_in_most(column: int, sets: list[set[int]]) -> bool:
    return sum(column in columns for columns in sets) > len(sets) / 2


def _contrasts_with_rows_below(row: _Row, head: _Head) -> bool:
    """True for unknown words above columns of numbers, or Latin ones above Chinese. False for `腾讯,无` above them."""
    below = head.below(row)
    if row.data or not below:
        return False
    words = {column: text for column in row.filled if (text := row.cells[column].strip()).lower() not in _PLACEHOLDERS}
    if any(_is_in_most(column, [other.values for other in below]) for column in words):
        return True
    # One Latin word, such as IBM, may well be a name, unless it is written like gs_mc.
    is_no_name = len(words) > 1 or any("_" in word for word in words.values())
    return row.is_latin and is_no_name and not any(other.is_latin for other in below)


def _with_second_row(header: _Row, head: _Head) -> Layout:
    """A header may take two rows: groups above their parts, or one language above another."""
    possible_halves = {row.index: row for row in head.rows if header.width > 1 and row.width > 1 and not row.data}
    upper, lower = possible_halves.get(header.index - 1), possible_halves.get(header.index + 1)
    if upper and _fills_gaps(upper, header):
        return Layout(header.index + 1, _stacked(upper.cells, header.cells))
    if lower and _is_translation(lower, header):
        return Layout(lower.index + 1, header.cells)
    if lower and _heads_parts(lower, header):
        return Layout(lower.index + 1, _stacked(header.cells, lower.cells))
    return Layout(header.index + 1, header.cells)


def _fills_gaps(row: _Row, header: _Row) -> bool:
    """A merged cell has its text in one place only, so each half of a header has cells where the other has none."""
    return bool(row.filled - header.filled)


def _is_translation(lower: _Row, header: _Row) -> bool:
    """True for `No.,Supplier name` under `序号,供应商名称`, and false for `一,腾讯`."""
    return bool(lower.name_headers & header.name_headers) and not _fills_gaps(lower, header)


def _heads_parts(lower: _Row, header: _Row) -> bool:
    """True for `,借方,贷方` under `供应商名称,发生额,`, and false for `腾讯,借方,贷方`, which has a name."""
    if not (lower.header_words and _fills_gaps(lower, header)):
        return False
    is_empty_under_names = bool(header.name_headers) and header.name_headers.isdisjoint(lower.filled)
    return bool(lower.name_headers) or is_empty_under_names


def _stacked(groups: Sequence[str], parts: Sequence[str]) -> list[str]:
    return [part if part.strip() else group for group, part in zip_longest(groups, parts, fillvalue="")]
