"""Today's format: which field of the manifest holds each part of a model and its list."""

from dataclasses import replace

from alphaembed.embedding.model import Model, Tables, Tuning
from alphaembed.names.lexicon import Lexicon
from alphaembed.names.texts import Texts
from alphaembed.records.encoder import MigratedModel
from alphaembed.records.fingerprint import current_fingerprint
from alphaembed.records.folders import FolderReader, FolderWriter
from alphaembed.records.listing import Listing
from alphaembed.records.manifest import Manifest
from alphaembed.records.part import Part, Removed
from alphaembed.records.segment import Segment
from alphaembed.records.source import SourceColumns


def write_contents(model: Model, listing: Listing, writer: FolderWriter) -> Manifest:
    """Write the arrays, and return the fields of a manifest that names them."""
    fields = {
        "fingerprint": current_fingerprint()._asdict(),
        "id": model.id,
        "rows": listing.rows,
        "own_ids": listing.own_ids,
        "columns": listing.source._asdict(),
        "ignored_keys": sorted(listing.ignored_keys),
        "training": model.training,
        "tuning": _write_tuning(model.tuning, writer) if model.tuning else None,
        "tables": writer.write("tables", model.tables),
        "parts": [
            (writer.write("segment", part.segment), writer.write("removed", part.removed) if part.removed else None)
            for part in listing.parts
        ],
    }
    if isinstance(model, MigratedModel):
        fields["encoder_lexicon"] = writer.write("encoder", model.encoder_lexicon)
    return fields | {"folders": writer.checksums}


def _write_tuning(tuning: Tuning, writer: FolderWriter) -> Manifest:
    pairs = writer.write("pairs", tuning.packed_pairs)
    return {"changes": tuning.changes, "ranker": tuning.ranker, "strength": tuning.strength, "pairs": pairs}


def read_tuning(manifest: Manifest, reader: FolderReader) -> Tuning | None:
    """Of today's format, or of format 2, which kept only the changes."""
    if not (stored := manifest["tuning"]):
        return None
    if manifest["version"] == 2:
        return Tuning(stored, ranker="")
    return Tuning(stored["changes"], stored["ranker"], stored["strength"], reader.read(Texts, stored["pairs"]))


def read_model(manifest: Manifest, reader: FolderReader) -> Model:
    tables = reader.read(Tables, manifest["tables"])
    model = Model(manifest["id"], tables, read_tuning(manifest, reader), manifest["training"])
    if "encoder_lexicon" in manifest:
        return MigratedModel.of(model, reader.read(Lexicon, manifest["encoder_lexicon"]))
    return model


def read_listing(manifest: Manifest, reader: FolderReader) -> Listing:
    parts = [
        Part(reader.read(Segment, segment), reader.read(Removed, removed) if removed else None)
        for segment, removed in manifest["parts"]
    ]
    return replace(read_empty_listing(manifest), parts=tuple(parts))


def read_empty_listing(manifest: Manifest) -> Listing:
    """All that is known of the list but its records."""
    return Listing(
        rows=manifest["rows"],
        ignored_keys=frozenset(manifest["ignored_keys"]),
        own_ids=manifest["own_ids"],
        source=SourceColumns.from_json(manifest["columns"]),
    )
