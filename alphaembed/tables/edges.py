"""Reading an edge list: two nodes and an optional weight on each line."""

import ast
import re
from collections import Counter, defaultdict
from pathlib import Path

from alphaembed.errors import InputError
from alphaembed.progress import log
from alphaembed.tables.delimited import find_separator, read_records
from alphaembed.tables.labels import meaning
from alphaembed.tables.limits import Limits
from alphaembed.tables.source import check_lines, decode, decompress, naming_errors, read_bytes, source_name

_SOURCE = re.compile("(?:source|src|from)(?:id|node|name)?|起[点點]|源[节節][点點]")
_TARGET = re.compile("(?:target|dst|dest|destination|to)(?:id|node|name)?|[终終][点點]|目[标標][节節][点點]")
_WEIGHT = re.compile("weights?|w|value|count|score|strength|amount|[权權]重|次[数數]|金[额額]|[强強]度|.*比例")
_NODE = re.compile(r"(?:node|id|company|name|[节節][点點]|公司|企[业業])[12ab]|.{1,4}方|.*名[称稱]|股[东東]")

Edge = tuple[str, str, float]
Rows = list[tuple[int, list[str]]]


def read_edge_list(path: Path, encoding: str | None = None) -> list[Edge]:
    with naming_errors(source_name(path)):
        text = decode(decompress(read_bytes(path), Limits()), encoding)
        check_lines(text)
        rows = _rows(re.sub(r"(?m)^[ \t]*[#%].*", "", re.sub("\r\n?", "\n", text)))
        if not rows:
            raise InputError("there are no edges")
        columns = None
        if _has_header(rows):
            (_, header), *rows = rows
            columns = _columns(header, rows)
            log.info("%s: reading the columns %s", source_name(path), ", ".join(header[at] for at in columns))
        return [_edge(line, cells, columns) for line, cells in rows]


def _rows(text: str) -> Rows:
    """Each line's number and cells."""
    # networkx ends a line with a dictionary of attributes, whose commas separate nothing.
    text = re.sub(r"(?m)(?<=[ \t,;|])\{(?:['\"].*)?\} *$", _weight_attribute, text)
    separator = find_separator(text)
    if separator is None:
        separator = next((mark for mark in "\t,;" if mark in text.lstrip().partition("\n")[0]), " ")
    if separator == " ":
        text = re.sub(r"[^\S\n]+", " ", text).replace("\n ", "\n").lstrip(" ")
    records = read_records(text, separator, defaultdict(list))
    return [(line, cells) for line, row in records if any(cells := [cell.strip() for cell in row])]


def _weight_attribute(found: re.Match[str]) -> str:
    try:
        return str(ast.literal_eval(found[0].replace("np.float64", "")).get("weight", 1))
    except (ValueError, SyntaxError, AttributeError, RecursionError):
        raise InputError(f"cannot read the attributes {found[0]:.60}") from None


def _is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?", cell))


def _has_header(rows: Rows) -> bool:
    (line, first), *rest = rows
    if any(map(_is_number, first)):
        return first == ["", *map(str, range(len(first) - 1))]  # a data frame's unnamed columns
    if len(first) > 1 and not first[0]:
        return True
    if rest and any(map(_is_number, rest[0][1][: len(first)])) and all(any(map(_is_number, row)) for _, row in rest):
        return True
    uses = Counter(node for _, row in rest for node in row[:2])
    if any(node in uses for node in first[:2]):
        return False
    keys = [meaning(cell) for cell in first]
    if any(map(_SOURCE.fullmatch, keys)) or all(map(_NODE.fullmatch, keys[:2])):
        return True
    if len(rest) > 1 and all(any(uses[node] > 1 for node in row[:2]) for _, row in rest):
        raise InputError(
            f"line {line} could be a header, as it alone touches no other edge; start with the line source,target"
        )
    return False


def _columns(header: list[str], rows: Rows) -> list[int]:
    """The positions of the two nodes and of any weight."""
    keys = {position: meaning(cell) for position, cell in enumerate(header)}
    # An unnamed column is a data frame's index.
    keys = {position: key for position, key in keys.items() if key not in ("", "index", "unnamed0", "序号")}
    source, target, weight = ([at for at in keys if word.fullmatch(keys[at])] for word in (_SOURCE, _TARGET, _WEIGHT))
    others = [at for at in keys if at not in weight]
    nodes = source + target if len(source) == len(target) == 1 else others
    numeric = [
        at for at in others if at not in nodes and keys[at] != "id" and rows and _is_number(_cell(rows[0][1], at))
    ]
    if len(nodes) != 2 or len(weight) > 1 or (numeric and not weight):
        raise InputError(
            f"cannot tell what the columns {', '.join(header):.200} are; head them source, target and weight"
        )
    return nodes + weight


def _cell(cells: list[str], position: int) -> str:
    return cells[position] if position < len(cells) else ""


def _edge(line: int, cells: list[str], columns: list[int] | None) -> Edge:
    surplus = not columns and any(cells[3:])
    source, target, weight, *_ = *(_cell(cells, at) for at in columns or range(3)), ""
    if surplus or not (source and target and _is_number(weight or "1")):
        raise InputError(f"line {line}: expected two nodes and an optional weight")
    return source, target, float(weight or 1)
