"""Reading a graph's edge list: two nodes and an optional weight on each line."""

import ast
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from alphaembed.errors import InputError
from alphaembed.messages import Problem
from alphaembed.progress import log
from alphaembed.tables.cell_kinds import header_meaning
from alphaembed.tables.file_names import source_name
from alphaembed.tables.limits import Limits
from alphaembed.tables.reading.decoding import check_line_lengths, decode
from alphaembed.tables.reading.delimiters import find_delimiter, split_rows
from alphaembed.tables.reading.files import decompress, naming_errors, read_bytes

_SOURCE_HEADER = re.compile("(?:source|src|from)(?:id|node|name)?|起[点點]|源[节節][点點]")
_TARGET_HEADER = re.compile("(?:target|dst|dest|destination|to)(?:id|node|name)?|[终終][点點]|目[标標][节節][点點]")
_WEIGHT_HEADER = re.compile("weights?|w|value|count|score|strength|amount|[权權]重|次[数數]|金[额額]|[强強]度|.*比例")
_NODE_HEADER = re.compile(r"(?:node|id|company|name|[节節][点點]|公司|企[业業])[12ab]|.{1,4}方|.*名[称稱]|股[东東]")
_ROW_INDEX_HEADERS = ("", "index", "unnamed0", "序号")
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_COMMENT = re.compile(r"(?m)^[ \t]*[#%].*")
# networkx ends a line with a dictionary of attributes, whose commas separate nothing.
_ATTRIBUTES = re.compile(r"(?m)(?<=[ \t,;|])\{(?:['\"].*)?\} *$")

Edge = tuple[str, str, float]


class _Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, position: int | None) -> str:
        return self.cells[position] if position is not None and position < len(self.cells) else ""

    @property
    def nodes(self) -> list[str]:
        """The cells that are the nodes if the file has no header."""
        return self.cells[:2]


class _Columns(NamedTuple):
    source: int
    target: int
    weight: int | None = None


_WITHOUT_HEADER = _Columns(source=0, target=1, weight=2)


def read_edge_list(path: Path, encoding: str | None = None) -> list[Edge]:
    with naming_errors(source_name(path)):
        text = decode(decompress(read_bytes(path), Limits()), encoding)
        check_line_lengths(text)
        rows = _rows(text)
        if not rows:
            raise InputError(Problem.NO_EDGES())
        first, *rest = rows
        if not _is_header(first, rest):
            return [_edge(row, _WITHOUT_HEADER, surplus=row.cells[len(_WITHOUT_HEADER) :]) for row in rows]
        columns = _find_columns(first.cells, rest)
        headers = [first.cells[position] for position in columns if position is not None]
        log.info("%s: reading the columns %s", source_name(path), ", ".join(headers))
        return [_edge(row, columns) for row in rest]


def _rows(text: str) -> list[_Row]:
    text = _COMMENT.sub("", re.sub("\r\n?", "\n", text))
    text = _ATTRIBUTES.sub(_weight_attribute, text)
    first_line = text.lstrip().partition("\n")[0]
    delimiter = find_delimiter(text) or next((mark for mark in "\t,;" if mark in first_line), " ")
    if delimiter == " ":
        # Any run of white space is one delimiter, and indentation is none.
        text = re.sub(r"[^\S\n]+", " ", text).replace("\n ", "\n").lstrip(" ")
    rows = (_Row(line, [cell.strip() for cell in cells]) for line, cells in split_rows(text, delimiter))
    return [row for row in rows if any(row.cells)]


def _weight_attribute(attributes: re.Match[str]) -> str:
    try:
        return str(ast.literal_eval(attributes[0].replace("np.float64", "")).get("weight", 1))
    except (ValueError, SyntaxError, AttributeError, RecursionError):
        raise InputError(Problem.BAD_EDGE_ATTRIBUTES(attributes=attributes[0])) from None


def _is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def _has_number(cells: list[str]) -> bool:
    return any(map(_is_number, cells))


def _is_header(first: _Row, rest: list[_Row]) -> bool:
    if _has_number(first.cells):
        return _numbers_its_columns(first)
    has_unnamed_index = len(first.cells) > 1 and not first.cells[0]
    if has_unnamed_index or _is_above_numbers(first, rest):
        return True
    degrees = Counter(node for row in rest for node in row.nodes)
    if any(node in degrees for node in first.nodes):
        return False
    if _has_header_words(first):
        return True
    other_edges_touch = len(rest) > 1 and all(any(degrees[node] > 1 for node in row.nodes) for row in rest)
    if other_edges_touch:
        raise InputError(Problem.UNCLEAR_EDGE_HEADER(line=first.line))
    return False


def _numbers_its_columns(row: _Row) -> bool:
    """True for `,0,1`, which pandas writes above columns that have no names, and false for `0,1`."""
    return row.cells == ["", *map(str, range(len(row.cells) - 1))]


def _is_above_numbers(first: _Row, rest: list[_Row]) -> bool:
    """True for `u,v,x` above `a,b,1`, and false for `a,b` above `b,c,2`, which only leaves out its weight."""
    if not rest:
        return False
    return _has_number(rest[0].cells[: len(first.cells)]) and all(_has_number(row.cells) for row in rest)


def _has_header_words(row: _Row) -> bool:
    """True for `from,to` and `甲方,乙方`, and false for `甲方,腾讯`."""
    has_source = any(_SOURCE_HEADER.fullmatch(header_meaning(cell)) for cell in row.cells)
    return has_source or all(_NODE_HEADER.fullmatch(header_meaning(cell)) for cell in row.nodes)


def _find_columns(header: list[str], rows: list[_Row]) -> _Columns:
    meanings = [header_meaning(cell) for cell in header]
    positions = [position for position, word in enumerate(meanings) if word not in _ROW_INDEX_HEADERS]

    def headed(pattern: re.Pattern[str]) -> list[int]:
        return [position for position in positions if pattern.fullmatch(meanings[position])]

    sources, targets, weights = headed(_SOURCE_HEADER), headed(_TARGET_HEADER), headed(_WEIGHT_HEADER)
    others = [position for position in positions if position not in weights]
    nodes = sources + targets if len(sources) == len(targets) == 1 else others
    # A column of numbers under another header, such as year, may or may not be meant as the weight.
    unexplained = [position for position in others if position not in nodes and meanings[position] != "id"]
    may_hide_weight = bool(rows) and not weights and _has_number([rows[0].cell(position) for position in unexplained])
    if len(nodes) != 2 or len(weights) > 1 or may_hide_weight:
        raise InputError(Problem.UNCLEAR_EDGE_COLUMNS(headers=", ".join(header)))
    return _Columns(*nodes, *weights)


def _edge(row: _Row, columns: _Columns, surplus: Sequence[str] = ()) -> Edge:
    source, target, weight = row.cell(columns.source), row.cell(columns.target), row.cell(columns.weight) or "1"
    if any(surplus) or not (source and target and _is_number(weight)):
        raise InputError(Problem.BAD_EDGE(line=row.line))
    return source, target, float(weight)
