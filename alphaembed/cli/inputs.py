"""From files and column options to the library's arguments."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import alphaembed
from alphaembed.errors import InputError
from alphaembed.messages import Problem
from alphaembed.progress import log
from alphaembed.tables.file_names import STANDARD_STREAM

if TYPE_CHECKING:
    from alphaembed.tables import Table


def open_index(path: Path) -> "alphaembed.Index":
    """A saved model, or one built on the spot from a file of names."""
    from alphaembed.cli.rehearsal import share_compiling

    share_compiling()
    is_file_of_names = not path.is_dir() and (path.exists() or path == STANDARD_STREAM)
    if not is_file_of_names:
        return alphaembed.load(path)  # A path that does not exist is reported as a missing model.
    from alphaembed.tables import read_table

    table = read_table(path)
    return alphaembed.build(table.texts(table.name_column))


def optional_texts(table: "Table", header: str | None) -> list[str] | None:
    return table.texts(header) if header else None


def joined_texts(table: "Table", headers: Sequence[str], separator: str = " ") -> list[str] | None:
    """The cells of several columns as one text for each row, or None if there are no such columns."""
    if not headers:
        return None
    columns = [table.texts(header, separator) for header in headers]
    return [separator.join(cells) for cells in zip(*columns, strict=True)]


def read_edges(path: Path, encoding: str | None) -> list[tuple[str, str, float]]:
    """An edge list, with underscores for the spaces that a word2vec file cannot hold."""
    from alphaembed.tables import read_edge_list

    edges = read_edge_list(path, encoding)
    keys = {node: "_".join(node.split()) for source, target, _ in edges for node in (source, target)}
    nodes_by_key = {key: node for node, key in keys.items()}
    for node, key in keys.items():
        if nodes_by_key[key] != node:
            raise InputError(Problem.NODES_SHARE_KEY(path=path, node=node, other=nodes_by_key[key]))
    if spaced := [node for node, key in keys.items() if key != node]:
        log.info("Spaces in nodes become underscores: %r is saved as %s", spaced[0], keys[spaced[0]])
    return [(keys[source], keys[target], weight) for source, target, weight in edges]
