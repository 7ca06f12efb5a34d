"""From files and column options to the library's arguments."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import alphaembed
from alphaembed.errors import InputError

if TYPE_CHECKING:
    from alphaembed.tables import Table

_ANSWER_HEADERS = ("answer", "expected", "correct", "target", "wanted", "match", "name", "正确名称", "标准名称")


def open_index(path: Path) -> "alphaembed.Index":
    """A saved model, or one built on the spot from a file of names."""
    if path.is_dir() or not (path.exists() or path == Path("-")):
        return alphaembed.load(path)
    from alphaembed.tables import read_table

    table = read_table(path)
    return alphaembed.build(table.texts(table.name_column))


def record_columns(table: "Table", ids: str | None, keys: str | None, aliases: list[str] | None) -> dict[str, Any]:
    """The arguments that `build` and `add` share."""
    cells = zip(*map(table.texts, aliases or []), strict=True)
    return {
        "names": table.texts(table.name_column),
        "ids": table.texts(ids) if ids else None,
        "keys": table.texts(keys) if keys else None,
        "aliases": [re.split(r"\s*[;；|、\n]\s*", ";".join(row)) for row in cells] if aliases else None,
    }


def read_pairs(
    path: Path, column: str | None, answer_column: str | None, encoding: str | None, sheet: str | None
) -> tuple[list[str], list[str]]:
    from alphaembed.tables import read_table
    from alphaembed.tables.headers import header_key, is_name_header

    table = read_table(path, column=column, encoding=encoding, sheet=sheet, text_column="column_1")
    headers = table.frame.columns
    by_key = {header_key(header): header for header in headers}
    queries = table.find(column) if column else by_key.get("query", headers[0])
    others = [header for header in headers if header != queries]
    named = [by_key[key] for key in _ANSWER_HEADERS if by_key.get(key) in others]
    answers = answer_column or next(iter(named or others), None)
    if len(others) > 1 and not (answer_column or named):
        raise InputError(
            f"cannot tell which column of {path} holds the answers; choose one of {others} with --answer-column"
        )
    pairs = table.texts(queries), table.texts(answers) if answers else [""] * table.frame.height
    # Two bare brands in the first row look like a header, unless the header says what it is.
    if not (
        column
        or answer_column
        or named
        or queries == "column_1"
        or any(header.isascii() or is_name_header(header, None) or "名" in header for header in headers)
    ):
        return [queries, *pairs[0]], [answers or "", *pairs[1]]
    return pairs


def read_edges(path: Path, encoding: str | None) -> list[tuple[Any, ...]]:
    from alphaembed.word2vec.corpus import read_lines

    edges: list[tuple[Any, ...]] = []
    for number, line in enumerate(read_lines(path, encoding), 1):
        cells = [cell.strip('"') for cell in re.split(r"[\s,;]+", line.strip()) if cell]
        if not cells or cells[0].startswith("#") or (not edges and cells[0].lower() in ("source", "src", "from")):
            continue
        try:
            source, target, weight = cells if len(cells) > 2 else [*cells, "1"]
            edges.append((source, target, float(weight)))
        except ValueError:
            raise InputError(f"{path}, line {number}: expected two nodes and an optional weight") from None
    return edges
