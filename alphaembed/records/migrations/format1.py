"""Format 1, written by 0.1.0. It has no checksums, so whatever is read is checked for sense."""

import hashlib
import json
import re
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np

from alphaembed.embedding.model import Model, Nodes
from alphaembed.messages import Notice
from alphaembed.names.texts import Texts
from alphaembed.names.tokens import Names
from alphaembed.progress import log
from alphaembed.records.columns import Records
from alphaembed.records.listing import Listing
from alphaembed.records.manifest import Manifest
from alphaembed.records.migrations.reindexing import reindex, tokenise_anew, were_given, with_keys_cleaned
from alphaembed.records.migrations.tables import relearn_model

# A record is four cells that each end in a NUL: its name, its id, its key, and its aliases joined by U+001F.
_CELLS_PER_RECORD = 4
# Keys were stored without punctuation, so this is what is left of 9.14403E+17 or #DIV/0!.
_SPOILT_KEY = re.compile(r"[0-9]{2,15}E1[0-9]|N|REF|VALUE|NAME|NUM|DIV0")
# A model that was never tuned holds a copy of 0.1.0's default coefficients, which have this hash.
_DEFAULT_COEFFICIENTS = "ca1dc0d05abd3347"


def read(path: Path, manifest: Manifest) -> tuple[Model, Listing]:
    segments = [_read_texts(path / folder, "records", _CELLS_PER_RECORD) for folder in manifest["segments"]]
    cells = [cell for segment in segments for cell in segment.cells()]
    names, ids, key_cells, aliases = (cells[column::_CELLS_PER_RECORD] for column in range(_CELLS_PER_RECORD))
    keys = ["" if _SPOILT_KEY.fullmatch(key) else key for key in key_cells]
    records = Records.pack(name=names, id=ids, key=keys, aliases=aliases)

    tokens = tokenise_anew(records)
    model = _read_model(path / manifest["tables"], manifest, tokens)
    if _short_hash(json.dumps(manifest["coefficients"], sort_keys=True).encode()) != _DEFAULT_COEFFICIENTS:
        log.warning(Notice.OLD_TUNING_LOST(path=path))
    empty = Listing(rows=manifest["rows"], own_ids=were_given(ids, manifest["rows"]))
    return model, reindex(model, empty, with_keys_cleaned(records), tokens, key_cells)


def _read_model(folder: Path, manifest: Manifest, names: Names) -> Model:
    nodes = _read_nodes(folder)
    vectors, rarity = _read_array(folder, "alphabet.vectors"), _read_array(folder, "alphabet.traits")["rarity"]
    # The model's id is a hash of these two arrays, so it serves as their checksum.
    if _short_hash(vectors.tobytes() + rarity.tobytes()) != manifest["id"]:
        raise ValueError("the character vectors are altered")
    rows = _read_array(folder, "alphabet.rows")
    return relearn_model(manifest["id"], nodes, vectors, rows, manifest["training"], names)


def _short_hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def _read_array(folder: Path, name: str) -> Any:
    try:
        return np.load(folder / f"{name}.npy", allow_pickle=False)
    except (ValueError, EOFError, SyntaxError, TokenError) as error:
        raise ValueError(f"{folder.name}/{name}.npy is cut short or altered") from error


def _read_texts(folder: Path, name: str, cells_per_row: int) -> Texts:
    texts = Texts(_read_array(folder, f"{name}.data"), _read_array(folder, f"{name}.starts"))
    cell_ends = np.flatnonzero(texts.data == 0) + 1
    row_ends = cell_ends[cells_per_row - 1 :: cells_per_row]
    if len(cell_ends) % cells_per_row or not np.array_equal(texts.starts, np.append(0, row_ends)):
        raise ValueError(f"{folder.name}/{name}.data.npy is altered")
    return texts


def _read_nodes(folder: Path) -> Nodes:
    kinds, indptr, indices, weights, vectors = (
        _read_array(folder, f"nodes.{name}") for name in ("kinds", "indptr", "indices", "weights", "vectors")
    )
    labels, size = _read_texts(folder, "nodes.labels", cells_per_row=1), len(kinds)
    is_sound = (
        size == len(vectors) == len(indptr) - 1 == len(labels.starts) - 1
        and indptr[0] == 0
        and indptr[-1] == len(indices) == len(weights)
        and (np.diff(indptr) >= 0).all()
        and ((indices >= 0) & (indices < size)).all()
        and np.isfinite(vectors).all()
    )
    if not is_sound:
        raise ValueError("the graph is altered")
    return Nodes(labels, kinds, indptr, indices, weights, vectors)
