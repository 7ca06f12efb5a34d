"""A model on disk: a manifest, and folders of arrays that are never changed once written.

A save writes any new folders and makes them durable, then replaces the manifest in one step, then deletes the
folders it no longer names. Readers take no lock: their memory maps outlive the files.
"""

import re
import secrets
import shutil
from collections.abc import Iterable
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from alphaembed.atomic import blamed, sync_folder, unwinding
from alphaembed.embedding.model import Model, Tables
from alphaembed.errors import InputError
from alphaembed.progress import log
from alphaembed.records.arrays import Arrays, read_arrays, write_arrays
from alphaembed.records.listing import Listing
from alphaembed.records.manifest import (
    MANIFEST,
    VERSION,
    Manifest,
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
_OWN_FILE = re.compile(r"(tables|segment|removed)-[0-9a-f]{12}|\.[0-9a-f]{12}\.partial")


class Origin(NamedTuple):
    """Where an index was last loaded or saved, and the arrays that are stored there, by folder name."""

    path: Path
    manifest: Manifest
    folders: dict[str, tuple[Any, ...]]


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
        try:
            if version in READERS:
                return *read_earlier(path, manifest), Origin(path.resolve(), manifest, {})
            return _read(path, manifest)
        except (OSError, EOFError, ValueError, LookupError, TypeError) as error:
            if read_manifest(path) != manifest:  # a writer replaced it meanwhile
                continue
            if isinstance(error, OSError) and not isinstance(error, FileNotFoundError):
                raise
            cause = f"{error.filename} is missing" if isinstance(error, FileNotFoundError) else error
            raise InputError(f"{path} is damaged ({cause}): restore it or build it again") from error


def _read(path: Path, manifest: Manifest) -> tuple[Model, Listing, Origin]:
    verify_folder(path, manifest)
    folders: dict[str, tuple[Any, ...]] = {}

    def read(kind: type[Arrays], name: str) -> Arrays:
        folders[name] = arrays = read_arrays(kind, path / name)
        return arrays

    model = Model(manifest["id"], read(Tables, manifest["tables"]), manifest["tuning"], manifest["training"])
    parts = tuple(Part(read(Segment, name), removed and read(Removed, removed)) for name, removed in manifest["parts"])
    source, ignored_keys = SourceColumns.from_json(manifest["columns"]), frozenset(manifest["ignored_keys"])
    listing = Listing(parts, manifest["rows"], source.kept, ignored_keys, manifest["own_ids"], source)
    return model, listing, Origin(path.resolve(), manifest, folders)


def save(path: Path, model: Model, listing: Listing, origin: Origin | None) -> tuple[Model, Origin]:
    """Also returns the model as saved: one that was never tuned takes over the tuning of the one it replaces."""
    check_destination(path)
    with writing(path), unwinding():
        if not (origin and origin.path == path.resolve() and (path / MANIFEST).exists()):
            origin, model = None, model if model.tuning else _with_tuning_of(path, model)
        elif read_manifest(path) != origin.manifest:
            raise InputError(f"{path} changed since it was loaded; use alphaembed.update(path) to edit it safely")
        before = {item.name for item in path.iterdir()}
        try:
            saved = _write(path, model, listing, origin)
        except BaseException as error:
            # It may have been interrupted just after the manifest was replaced.
            named = read_manifest(path).get("folders", ()) if _has_manifest(path) else ()
            _sweep(path, [*before, *named])
            if isinstance(error, OSError):
                raise blamed(error, path) from error
            raise
        _sweep(path, saved.folders)
        return model, saved


def _write(path: Path, model: Model, listing: Listing, origin: Origin | None) -> Origin:
    stored = {id(arrays): name for name, arrays in origin.folders.items()} if origin else {}
    folders, checksums = {}, {}

    def put(arrays: tuple[Any, ...]) -> str:
        if origin and (name := stored.get(id(arrays))):
            checksums[name] = origin.manifest["folders"][name]
        else:
            name = f"{type(arrays).__name__.lower()}-{secrets.token_hex(6)}"
            checksums[name] = write_arrays(path / name, arrays)
        folders[name] = arrays
        return name

    fields = {
        "id": model.id,
        "rows": listing.rows,
        "own_ids": listing.own_ids,
        "columns": listing.source._replace(kept=listing.headers)._asdict(),
        "ignored_keys": sorted(listing.ignored_keys),
        "training": model.training,
        "tuning": model.tuning,
        "tables": put(model.tables),
        "parts": [(put(part.segment), part.removed and put(part.removed)) for part in listing.parts],
        "folders": checksums,
    }
    sync_folder(path)
    sync_folder(path.resolve().parent)
    return Origin(path.resolve(), write_manifest(path, fields), folders)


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
