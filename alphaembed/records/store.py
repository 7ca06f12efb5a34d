"""Loads and saves a model folder, so that neither a crash nor another process ever meets half a model.

A save writes the arrays that are new into new folders and makes them durable, then replaces the manifest in one step,
then deletes the files that it no longer names. Readers take no lock: their memory maps outlive the files.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from alphaembed.atomic import cleaning_up_on_signals, sync_folder, with_filename
from alphaembed.embedding.model import Model, Tuning
from alphaembed.errors import InputError
from alphaembed.messages import Notice, Phrase, Problem
from alphaembed.progress import log
from alphaembed.records.arrays import verify_files
from alphaembed.records.contents import read_listing, read_model, read_tuning, write_contents
from alphaembed.records.folders import (
    FolderReader,
    FolderWriter,
    StoredArrays,
    delete_unused_files,
    delete_unused_folders,
    is_written_by_saves,
)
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
from alphaembed.records.migrations import is_outdated, migrate

__all__ = ["MANIFEST", "Origin", "check_destination", "load", "save", "writing"]

_LOCK = "writer.lock"
# The formats whose tuning can be carried over.
_FORMATS_WITH_USABLE_TUNING = (2, VERSION)
# What reading a cut-off file, or a manifest with a field missing or of the wrong type, may raise.
_SIGNS_OF_DAMAGE = (FileNotFoundError, EOFError, ValueError, LookupError, TypeError)


@dataclass(frozen=True, eq=False)
class Origin:
    """Where an index was last loaded or saved. It holds no content, so nothing erased lives on in it."""

    path: Path
    # The manifest's checksum at the time, by which another writer's save is noticed.
    checksum: str
    arrays: StoredArrays = field(default_factory=StoredArrays)

    def __reduce__(self) -> tuple[Any, ...]:
        """Weak references cannot be pickled, so a copy writes all its arrays when it is first saved."""
        return Origin, (self.path, self.checksum)


def load(path: Path) -> tuple[Model, Listing, Origin]:
    while True:
        manifest = read_manifest(path)
        version = manifest.get("version")
        if isinstance(version, int) and version > VERSION:
            raise InputError(Problem.MODEL_TOO_NEW(path=path, version=version, supported=VERSION))
        try:
            return _read(path, manifest)
        except (OSError, *_SIGNS_OF_DAMAGE) as error:
            if read_manifest(path) != manifest:  # a writer replaced the model meanwhile, so read the new one
                continue
            if not isinstance(error, _SIGNS_OF_DAMAGE):
                raise
            cause = Phrase.FILE_MISSING(path=error.filename) if isinstance(error, FileNotFoundError) else str(error)
            raise InputError(Problem.MODEL_DAMAGED(path=path, cause=cause)) from error


def _read(path: Path, manifest: Manifest) -> tuple[Model, Listing, Origin]:
    origin = Origin(path.resolve(), checksum_of(manifest))
    if is_outdated(manifest):
        return *migrate(path, manifest), origin
    verify_folder(path, manifest)
    reader = FolderReader(path)
    return read_model(manifest, reader), read_listing(manifest, reader), replace(origin, arrays=reader.stored)


def writing(path: Path) -> AbstractContextManager[Any]:
    """The lock that writers hold. One thread may take it twice."""
    from filelock import FileLock

    path.mkdir(parents=True, exist_ok=True)
    return FileLock(path.resolve() / _LOCK, is_singleton=True)


def check_destination(path: Path) -> None:
    """Refuse anything but a model, an empty or new folder, or what an interrupted first save left."""
    if not path.exists() or (path.is_dir() and _holds_only_own_files(path)):
        return
    try:
        read_manifest(path)
    except InputError as error:
        raise InputError(Problem.WOULD_REPLACE_OTHER_FILES(path=path)) from error


def _holds_only_own_files(folder: Path) -> bool:
    """Other programs also write a model.json, so one that may be damaged counts as ours only beside our lock."""
    others = {item.name for item in folder.iterdir() if not is_written_by_saves(item.name)}
    return others in (set(), {_LOCK}, {_LOCK, MANIFEST})


def save(
    path: Path, model: Model, listing: Listing, origin: Origin | None, take_over: Callable[[Tuning], Model]
) -> tuple[Model, Origin]:
    """Also returns the model as saved. If it is untuned and replaces a tuned one, that is what `take_over` gives."""
    check_destination(path)
    with writing(path), cleaning_up_on_signals():
        if origin and origin.path == path.resolve() and (path / MANIFEST).exists():
            previous = read_manifest(path)
            if checksum_of(previous) != origin.checksum:
                raise InputError(Problem.MODEL_CHANGED(path=path))
            writer = FolderWriter(path, origin.arrays, previous.get("folders", {}))
        else:
            if not model.tuning and (tuning := _tuning_at(path)):
                model = take_over(tuning)
            writer = FolderWriter(path, StoredArrays(), {})
        manifest = _write_or_undo(path, model, listing, writer)
        delete_unused_folders(path, manifest["folders"])
        delete_unused_files(path, manifest["folders"])
        return model, Origin(path.resolve(), manifest["checksum"], writer.stored)


def _write_or_undo(path: Path, model: Model, listing: Listing, writer: FolderWriter) -> Manifest:
    there_before = [item.name for item in path.iterdir()]
    try:
        fields = write_contents(model, listing, writer)
        sync_folder(path)
        sync_folder(path.resolve().parent)
        return write_manifest(path, fields)
    except BaseException as error:
        # An interruption may have come just after the manifest was replaced, and then the new folders must stay.
        delete_unused_folders(path, in_use=[*there_before, *_manifest_if_any(path).get("folders", ())])
        if isinstance(error, OSError):
            raise with_filename(error, path) from error
        raise


def _manifest_if_any(path: Path) -> Manifest:
    try:
        return read_manifest(path)
    except InputError:
        return {}


def _tuning_at(path: Path) -> Tuning | None:
    """The tuning of the model that is about to be replaced. That may be damaged, which must not stop a rebuild."""
    manifest = _manifest_if_any(path)
    # Format 1 kept its tuning under "coefficients".
    if not (manifest.get("tuning") or manifest.get("coefficients")):
        return None
    if manifest.get("version") in _FORMATS_WITH_USABLE_TUNING and is_intact(manifest):
        with suppress(*_SIGNS_OF_DAMAGE):
            verify_files(path, {name: files for name, files in manifest["folders"].items() if name.startswith("pairs")})
            tuning = read_tuning(manifest, FolderReader(path))
            log.info(f"Kept the tuning of the old {path}")
            return tuning
    log.warning(Notice.TUNING_REPLACED(path=path))
    return None
