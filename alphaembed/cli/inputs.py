"""From files and column options to the library's arguments."""

from pathlib import Path
from typing import TYPE_CHECKING

import alphaembed
from alphaembed.errors import InputError
from alphaembed.progress import log

if TYPE_CHECKING:
    from alphaembed.tables import Table

_ANSWER_HEADERS = ("answer", "expected", "correct", "target", "wanted", "match", "name", "正确名称", "标准名称")


def open_index(path: Path) -> "alphaembed.Index":
    """A saved model, or one built on the spot from a file of names."""
    from alphaembed.cli.rehearsal import share_compiling

    share_compiling()
    if path.is_dir() or not (path.exists() or path == Path("-")):
        return alphaembed.load(path)
    from alphaembed.tables import read_table

    table = read_table(path)
    return alphaembed.build(table.texts(table.name_column))


def joined(table: "Table", headers: list[str] | None, separator: str = " ") -> list[str] | None:
    """The cells of several columns, as one."""
    columns = [table.texts(header, separator) for header in headers or ()]
    return list(map(separator.join, zip(*columns, strict=True))) if columns else None


def read_pairs(
    index: "alphaembed.Index",
    paths: list[Path],
    column: str | None,
    answer_column: str | None,
    encoding: str | None,
    sheet: str | None,
) -> tuple[list[str], list[str]]:
    """Queries and answers. Of results that have decisions, only the decided rows count."""
    from alphaembed.jobs.match import read_decisions
    from alphaembed.matching.questions import texts_or_blank
    from alphaembed.tables import read_table

    tables = [read_table(path, column=column, encoding=encoding, sheet=sheet, text_column="column_1") for path in paths]
    decided = [table for table in tables if not answer_column and any(texts_or_blank(table, "decision"))]
    parts = [_listed_pairs(table, column, answer_column) for table in tables if table not in decided]
    if decided:
        parts.append(read_decisions(index, decided, column, None, []).pairs())
    return [query for part in parts for query in part[0]], [answer for part in parts for answer in part[1]]


def _listed_pairs(table: "Table", column: str | None, answer_column: str | None) -> tuple[list[str], list[str]]:
    from alphaembed.tables import header_key

    headers = table.frame.columns
    by_key = {header_key(header): header for header in headers}
    queries = table.find(column) if column else by_key.get("query", headers[0])
    others = [header for header in headers if header != queries]
    named = [by_key[key] for key in _ANSWER_HEADERS if by_key.get(key) in others]
    answers = answer_column or next(iter(named or others), None)
    if len(others) > 1 and not (answer_column or named):
        raise InputError(
            f"cannot tell which column of {table.source} holds the answers; choose one of {others} with --answer-column"
        )
    log.info("%s: reading queries from the column %r and answers from %r", table.source, queries, answers)
    return table.texts(queries), table.texts(answers) if answers else [""] * table.frame.height


def read_edges(path: Path, encoding: str | None) -> list[tuple[str, str, float]]:
    """An edge list, with underscores for the spaces that a word2vec file cannot hold."""
    from alphaembed.tables import read_edge_list

    edges = read_edge_list(path, encoding)
    keys = {node: "_".join(node.split()) for edge in edges for node in edge[:2]}
    owners = {key: node for node, key in keys.items()}
    if clashes := [node for node, key in keys.items() if owners[key] != node]:
        raise InputError(f"{path}: the nodes {clashes[0]!r} and {owners[keys[clashes[0]]]!r} would share one key")
    if spaced := [node for node, key in keys.items() if key != node]:
        log.info("Spaces in nodes become underscores: %r is saved as %s", spaced[0], keys[spaced[0]])
    return [(keys[source], keys[target], weight) for source, target, weight in edges]
