"""A model on disk: a manifest, and folders of arrays whose files are never changed once written.

A save writes the arrays that are new into new folders and makes them durable, then replaces the manifest in one step,
then deletes the files it no longer names. Readers take no lock: their memory maps outlive the files.
"""

import re
import secrets
import shutil
from collections.abc import Iterable
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from alphaembed.atomic import blamed, sync_folder, unwinding
from alphaembed.embedding.model import Model, Tables
from alphaembed.errors import InputError
from alphaembed.progress import log
from alphaembed.records.arrays import Arrays, Checksums, by_file, read_array, read_arrays, write_arrays
from alphaembed.records.listing import Listing
from alphaembed.records.manifest import (
    MANIFEST,
    VERSION,
    Manifest,
    checksum_of,
    is_intact,
    read_manifest,
    verify_folder,
    write_manifest,
)
from alphaembed.records.migrations import READERS, read_earlier
from alphaembed.records.part import Part, Removed
from alphaembed.records.segment import Segment
from alphaembed.records.source import SourceColumns

__all__ = ["MANIFEST", "Origin", "check_destination", "load", "save", "writing"]

_LOCK = "writer.lock"
# The formats whose tuning fits today's scoring.
_SAME_TUNING = (2, VERSION)
_OWN_FILE = re.compile(r"(tables|segment|removed|erased)-[0-9a-f]{12}|\.[0-9a-f]{12}\.partial")


# For each file of a named tuple of arrays, the folder that holds it.
Locations = dict[str, str]


@dataclass(frozen=True, eq=False)
class Origin:
    """Where an index was last loaded or saved. It holds no content, so nothing erased lives on in it."""

    path: Path
    # Of the manifest, to notice another writer's save.
    checksum: str
    # The arrays that are stored there and still in use, by folder and file name.
    arrays: WeakValueDictionary[tuple[str, str], Any] = field(default_factory=WeakValueDictionary)

    def __reduce__(self) -> tuple[Any, ...]:
        """Weak references cannot be pickled, so a copy writes all its arrays when it is first saved."""
        return Origin, (self.path, self.checksum)


def check_destination(path: Path) -> None:
    """Refuse anything but a model, an empty or new folder, or what an interrupted first save left."""
    if not path.exists():
        return
    others = [item.name for item in path.iterdir() if not _OWN_FILE.fullmatch(item.name)] if path.is_dir() else [""]
    if _LOCK in others and set(others) <= {_LOCK, MANIFEST}:
        return
    try:
        if others:
            read_manifest(path)
    except InputError as error:
        raise InputError(f"{path} exists and is not an alphaembed model, so it will not be replaced") from error


def writing(path: Path) -> AbstractContextManager[Any]:
    """The lock that writers hold; one thread may take it twice."""
    from filelock import FileLock

    path.mkdir(parents=True, exist_ok=True)
    return FileLock(path.resolve() / _LOCK, is_singleton=True)


def load(path: Path) -> tuple[Model, Listing, Origin]:
    while True:
        manifest = read_manifest(path)
        version = manifest.get("version")
        if isinstance(version, int) and version > VERSION:
            raise InputError(f"{path} has format version {version}, newer than {VERSION}: upgrade alphaembed")
        origin = Origin(path.resolve(), checksum_of(manifest))
        try:
            model, listing = read_earlier(path, manifest) if version in READERS else _read(path, manifest, origin)
            return model, listing, origin
        except (OSError, EOFError, ValueError, LookupError, TypeError) as error:
            if read_manifest(path) != manifest:  # a writer replaced it meanwhile
                continue
            if isinstance(error, OSError) and not isinstance(error, FileNotFoundError):
                raise
            cause = f"{error.filename} is missing" if isinstance(error, FileNotFoundError) else error
            raise InputError(f"{path} is damaged ({cause}): restore it or build it again") from error


def _read(path: Path, manifest: Manifest, origin: Origin) -> tuple[Model, Listing]:
    verify_folder(path, manifest)

    def read(kind: type[Arrays], locations: Locations) -> Arrays:
        arrays = {file: read_array(path / folder / file) for file, folder in locations.items()}
        origin.arrays.update({(locations[file], file): array for file, array in arrays.items()})
        return read_arrays(kind, arrays.__getitem__)

    model = Model(manifest["id"], read(Tables, manifest["tables"]), manifest["tuning"], manifest["training"])
    parts = tuple(Part(read(Segment, own), removed and read(Removed, removed)) for own, removed in manifest["parts"])
    source, ignored_keys = SourceColumns.from_json(manifest["columns"]), frozenset(manifest["ignored_keys"])
    listing = Listing(parts, manifest["rows"], source.kept, ignored_keys, manifest["own_ids"], source)
    return model, listing


def save(path: Path, model: Model, listing: Listing, origin: Origin | None) -> tuple[Model, Origin]:
    """Also returns the model as saved: one that was never tuned takes over the tuning of the one it replaces."""
    check_destination(path)
    with writing(path), unwinding():
        if not (origin and origin.path == path.resolve() and (path / MANIFEST).exists()):
            origin, model = None, model if model.tuning else _with_tuning_of(path, model)
        elif checksum_of(read_manifest(path)) != origin.checksum:
            raise InputError(f"{path} changed since it was loaded; use alphaembed.update(path) to edit it safely")
        before = {item.name for item in path.iterdir()}
        try:
            manifest, saved = _write(path, model, listing, origin)
        except BaseException as error:
            # It may have been interrupted just after the manifest was replaced.
            named = read_manifest(path).get("folders", ()) if _has_manifest(path) else ()
            _sweep(path, [*before, *named])
            if isinstance(error, OSError):
                raise blamed(error, path) from error
            raise
        _sweep(path, manifest["folders"])
        _sweep_replaced(path, manifest["folders"])
        return model, saved


def _write(path: Path, model: Model, listing: Listing, origin: Origin | None) -> tuple[Manifest, Origin]:
    # Holding the arrays keeps their `id`s from being reused meanwhile.
    stored = dict(origin.arrays) if origin else {}
    folder_of = {(file, id(array)): folder for (folder, file), array in stored.items()}
    known = read_manifest(path)["folders"] if stored else {}
    checksums: dict[str, Checksums] = {}
    saved: WeakValueDictionary[tuple[str, str], Any] = WeakValueDictionary()

    def put(arrays: tuple[Any, ...]) -> Locations:
        files = by_file(arrays)
        new = {file: array for file, array in files.items() if (file, id(array)) not in folder_of}
        # Only erasure replaces some arrays of a tuple and leaves the others.
        kind = type(arrays).__name__.lower() if len(new) == len(files) else "erased"
        fresh = f"{kind}-{secrets.token_hex(6)}"
        if new:
            known[fresh] = write_arrays(path / fresh, new)
        locations = {file: folder_of.get((file, id(array)), fresh) for file, array in files.items()}
        for file, folder in locations.items():
            checksums.setdefault(folder, {})[file] = known[folder][file]
            saved[folder, file] = files[file]
        return locations

    fields = {
        "id": model.id,
        "rows": listing.rows,
        "own_ids": listing.own_ids,
        "columns": listing.source._asdict(),
        "ignored_keys": sorted(listing.ignored_keys),
        "training": model.training,
        "tuning": model.tuning,
        "tables": put(model.tables),
        "parts": [(put(part.segment), part.removed and put(part.removed)) for part in listing.parts],
        "folders": checksums,
    }
    sync_folder(path)
    sync_folder(path.resolve().parent)
    manifest = write_manifest(path, fields)
    return manifest, Origin(path.resolve(), manifest["checksum"], saved)


def _has_manifest(path: Path) -> bool:
    try:
        return bool(read_manifest(path))
    except InputError:
        return False


def _with_tuning_of(path: Path, model: Model) -> Model:
    manifest = read_manifest(path) if _has_manifest(path) else {}
    if not (manifest.get("tuning") or manifest.get("coefficients")):
        return model
    if manifest.get("version") not in _SAME_TUNING or not is_intact(manifest):
        log.warning(f"The tuning of the old {path} cannot carry over: run `alphaembed tune` again")
        return model
    log.info(f"Kept the tuning of the old {path}")
    return replace(model, tuning=manifest["tuning"])


def _sweep(path: Path, keep: Iterable[str]) -> None:
    """Windows keeps a file that a reader has mapped or open; a later save removes it."""
    for name in {item.name for item in path.iterdir()}.difference(keep):
        if _OWN_FILE.fullmatch(name):
            shutil.rmtree(path / name, ignore_errors=True)
            with suppress(OSError):
                (path / name).unlink()


def _sweep_replaced(path: Path, folders: dict[str, Checksums]) -> None:
    """From the folders in use, delete the files that erased copies have replaced."""
    for folder, files in folders.items():
        for file in (path / folder).glob("*.npy"):
            if file.name not in files:
                with suppress(OSError):
                    file.unlink()
