"""Format 2, written by 0.2.0. It stored the same tables as format 3, but only marked the records that were removed."""

from pathlib import Path

import numpy as np

from alphaembed.embedding.model import Model, Tables
from alphaembed.names.texts import Texts
from alphaembed.records.arrays import read_array, read_arrays
from alphaembed.records.columns import Records
from alphaembed.records.contents import read_tuning
from alphaembed.records.folders import FolderReader
from alphaembed.records.forgetting import forget
from alphaembed.records.keys import clean_keys
from alphaembed.records.listing import Listing
from alphaembed.records.manifest import Manifest, fingerprint_of, verify_folder
from alphaembed.records.migrations.reindexing import (
    reindex,
    tokenise_anew,
    unreported_keys,
    were_given,
    with_keys_cleaned,
)
from alphaembed.records.migrations.tables import migrate_model
from alphaembed.records.source import SourceColumns
from graphs.kernels import Ints

# They are listed here, so that this reader still works when `Records` has more.
_COLUMNS = ("name", "id", "key", "aliases", "place", "kept")


def read(path: Path, manifest: Manifest) -> tuple[Model, Listing]:
    verify_folder(path, manifest)
    stored, is_removed = _read_records(path, manifest)
    remaining, removed = stored.take(np.flatnonzero(~is_removed)), stored.take(np.flatnonzero(is_removed))
    names = tokenise_anew(remaining)

    tables = read_arrays(Tables, lambda file: read_array(path / manifest["tables"] / file))
    model = Model(manifest["id"], tables, read_tuning(manifest, FolderReader(path)), manifest["training"])
    model = migrate_model(path, model, fingerprint_of(manifest), names)

    empty = Listing(
        rows=manifest["rows"],
        ignored_keys=frozenset(filter(None, clean_keys(manifest["ignored_keys"]))),
        own_ids=were_given(stored.id.cells(), manifest["rows"]),
        source=SourceColumns(kept=tuple(manifest["kept_columns"])),
    )
    key_cells = unreported_keys(remaining, set(manifest["ignored_keys"]))
    listing = reindex(model, empty, with_keys_cleaned(remaining), names, key_cells)

    # What the removed records left among the ignored keys and in the graph is erased here.
    listing = listing.without_keys_of(clean_keys(removed.key.cells()))
    return forget(model, removed.name.cells(), removed.aliases.cells(), listing), listing


def _read_records(path: Path, manifest: Manifest) -> tuple[Records, Ints]:
    """The records of all segments, and a flag for each that is set if it was removed."""
    segments, is_removed = [], np.zeros(0, bool)
    for segment, removed in manifest["parts"]:
        records = Records.pack()._replace(**{column: _read_column(path / segment, column) for column in _COLUMNS})
        flags = np.zeros(records.size, bool)
        if removed:
            flags[read_array(path / removed / "records.npy")] = True
        segments.append(records)
        is_removed = np.append(is_removed, flags)
    return Records.join(segments), is_removed


def _read_column(folder: Path, column: str) -> Texts:
    return Texts(read_array(folder / f"records.{column}.data.npy"), read_array(folder / f"records.{column}.starts.npy"))
