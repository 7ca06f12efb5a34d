"""Format 3 with another fingerprint than today's. Of a segment only the records are read, so its indexes may be any."""

from pathlib import Path

import numpy as np

from alphaembed.embedding.model import Model
from alphaembed.records.columns import Records
from alphaembed.records.contents import read_empty_listing, read_model
from alphaembed.records.folders import FolderReader, Locations
from alphaembed.records.listing import Listing
from alphaembed.records.manifest import Manifest, fingerprint_of, verify_folder
from alphaembed.records.migrations.reindexing import reindex, tokenise_anew, unreported_keys
from alphaembed.records.migrations.tables import migrate_model
from alphaembed.records.part import Removed


def read(path: Path, manifest: Manifest) -> tuple[Model, Listing]:
    verify_folder(path, manifest)
    reader = FolderReader(path)
    records = Records.join([_remaining_records(reader, segment, removed) for segment, removed in manifest["parts"]])
    names, empty = tokenise_anew(records), read_empty_listing(manifest)
    model = migrate_model(path, read_model(manifest, reader), fingerprint_of(manifest), names)
    return model, reindex(model, empty, records, names, unreported_keys(records, empty.ignored_keys))


def _remaining_records(reader: FolderReader, segment: Locations, removed: Locations | None) -> Records:
    records = reader.read(Records, segment, prefix="records.")
    if not removed:
        return records
    return records.take(np.delete(np.arange(records.size), reader.read(Removed, removed).records))
