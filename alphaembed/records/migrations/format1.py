"""Format 1, written by 0.1.0. It has no checksums, so whatever is read is checked for sense."""

import hashlib
import json
import re
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np

from alphaembed.embedding.model import Model, Nodes
from alphaembed.embedding.restoring import restore_model
from alphaembed.names.parser import tokenise
from alphaembed.names.texts import Texts
from alphaembed.names.vocabulary import default_lexicon
from alphaembed.progress import log
from alphaembed.records.columns import Records
from alphaembed.records.listing import Listing
from alphaembed.records.manifest import Manifest
from alphaembed.records.migrations.reindexing import reindex, were_given
from graphs.edges import Kind

# Name, id, key, and aliases joined by U+001F; each cell ends in a NUL.
_CELLS = 4
# Keys were stored without punctuation, so this is what is left of 9.14403E+17 or #DIV/0!.
_SPOILT_KEY = re.compile(r"[0-9]{2,15}E1[0-9]|N|REF|VALUE|NAME|NUM|DIV0")


def read(path: Path, manifest: Manifest) -> tuple[Model, Listing]:
    cells = [cell for name in manifest["segments"] for cell in _texts(path / name, "records", _CELLS).cells()]
    names, ids, written_keys, aliases = (cells[column::_CELLS] for column in range(_CELLS))
    keys = ["" if _SPOILT_KEY.fullmatch(key) else key for key in written_keys]
    tokens, tables = tokenise(names, default_lexicon(), None), path / manifest["tables"]

    nodes = _nodes(tables)
    vectors, rarity = _array(tables, "alphabet.vectors"), _array(tables, "alphabet.traits")["rarity"]
    if hashlib.sha256(vectors.tobytes() + rarity.tobytes()).hexdigest()[:16] != manifest["id"]:
        raise ValueError("the character vectors are altered")
    labels = nodes.labels.cells()
    codes = [ord(labels[node][-1]) for node in np.flatnonzero(nodes.kinds == Kind.CHARACTER).tolist()]
    characters = vectors[_array(tables, "alphabet.rows")[codes]]
    model = restore_model(tokens, nodes, characters, manifest["id"], manifest["training"])

    if _was_tuned(manifest["coefficients"]):
        log.warning(f"{path} was tuned for an earlier scoring, and that cannot carry over: run `alphaembed tune` again")
    empty = Listing(rows=manifest["rows"], own_ids=were_given(ids, manifest["rows"]))
    records = Records.pack(name=names, id=ids, key=keys, aliases=aliases)
    return model, reindex(model, empty, records, tokens, written_keys)


def _was_tuned(coefficients: dict[str, dict[str, float]]) -> bool:
    """An untuned model holds a copy of 0.1.0's defaults."""
    return hashlib.sha256(json.dumps(coefficients, sort_keys=True).encode()).hexdigest()[:16] != "ca1dc0d05abd3347"


def _array(folder: Path, name: str) -> Any:
    try:
        return np.load(folder / f"{name}.npy", allow_pickle=False)
    except (ValueError, EOFError, SyntaxError, TokenError) as error:
        raise ValueError(f"{folder.name}/{name}.npy is cut short or altered") from error


def _texts(folder: Path, name: str, per_row: int) -> Texts:
    texts = Texts(_array(folder, f"{name}.data"), _array(folder, f"{name}.starts"))
    ends = np.flatnonzero(texts.data == 0) + 1
    if len(ends) % per_row or not np.array_equal(texts.starts, np.append(0, ends[per_row - 1 :: per_row])):
        raise ValueError(f"{folder.name}/{name}.data.npy is altered")
    return texts


def _nodes(folder: Path) -> Nodes:
    kinds, indptr, indices, weights, vectors = (
        _array(folder, f"nodes.{name}") for name in ("kinds", "indptr", "indices", "weights", "vectors")
    )
    labels, size = _texts(folder, "nodes.labels", 1), len(kinds)
    if not (
        size == len(vectors) == len(indptr) - 1 == len(labels.starts) - 1
        and indptr[0] == 0
        and indptr[-1] == len(indices) == len(weights)
        and (np.diff(indptr) >= 0).all()
        and ((indices >= 0) & (indices < size)).all()
        and np.isfinite(vectors).all()
    ):
        raise ValueError("the graph is altered")
    return Nodes(labels, kinds, indptr, indices, weights, vectors)
