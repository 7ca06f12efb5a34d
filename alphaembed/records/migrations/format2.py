"""Format 2, written by 0.2.0. Its trained tables are today's, so the model id and the tuning still hold."""

from pathlib import Path

import numpy as np

from alphaembed.embedding.model import Model, Tables
from alphaembed.names.parser import tokenise
from alphaembed.names.texts import Texts
from alphaembed.records.arrays import read_array, read_arrays
from alphaembed.records.columns import Records
from alphaembed.records.forgetting import forget
from alphaembed.records.keys import clean_keys
from alphaembed.records.listing import Listing
from alphaembed.records.manifest import Manifest, verify_folder
from alphaembed.records.migrations.reindexing import reindex, were_given

_COLUMNS = ("name", "id", "key", "aliases", "place", "kept")


def read(path: Path, manifest: Manifest) -> tuple[Model, Listing]:
    verify_folder(path, manifest)
    tables = read_arrays(Tables, lambda file: read_array(path / manifest["tables"] / file))
    model = Model(manifest["id"], tables, manifest["tuning"], manifest["training"])

    stored, is_removed = Records.pack(), np.zeros(0, bool)
    for segment, removed in manifest["parts"]:
        records = Records.pack()._replace(**{column: _texts(path / segment, column) for column in _COLUMNS})
        flags = np.zeros(records.size, bool)
        if removed:
            flags[read_array(path / removed / "records.npy")] = True
        stored, is_removed = Records.join([stored, records]), np.append(is_removed, flags)
    live, gone = stored.take(np.flatnonzero(~is_removed)), stored.take(np.flatnonzero(is_removed))

    empty = Listing(
        rows=manifest["rows"],
        headers=tuple(manifest["kept_columns"]),
        ignored_keys=frozenset(manifest["ignored_keys"]),
        own_ids=were_given(stored.id.cells(), manifest["rows"]),
    )
    # The keys that were ignored already have been reported once.
    key_cells = ["" if key in empty.ignored_keys else key for key in live.key.cells()]
    listing = reindex(model, empty, live, tokenise(live.name.cells(), tables.lexicon, None), key_cells)
    # Format 2 only marked its removed records, so what else they left is erased now.
    listing = listing.without_keys_of(clean_keys(gone.key.cells()))
    return forget(model, gone.name.cells(), gone.aliases.cells(), listing), listing


def _texts(folder: Path, column: str) -> Texts:
    return Texts(*(read_array(folder / f"records.{column}.{array}.npy") for array in ("data", "starts")))
