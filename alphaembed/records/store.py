"""A model on disk: `model.json`, and folders of .npy arrays that are never changed once written.

A save writes any new folders, then replaces `model.json` in one step, then deletes the folders it no longer
names. Readers take no lock: their memory maps outlive the files.
"""

import json
import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, get_type_hints

import numpy as np

from alphaembed.atomic import replacing, sync
from alphaembed.embedding.model import Model, Tables
from alphaembed.errors import InputError
from alphaembed.records.segment import Segment

FORMAT, VERSION = "alphaembed-model", 1
MANIFEST, _LOCK = "model.json", "writer.lock"
_OWN_FILE = re.compile(r"(tables|segment)-[0-9a-f]{12}|\.[0-9a-f]{12}\.partial")
Part = TypeVar("Part", Tables, Segment)


class Origin(NamedTuple):
    """Where an index was last loaded or saved, and its parts by folder name."""

    path: Path
    manifest: dict[str, Any]
    parts: dict[str, Tables | Segment]


class Contents(NamedTuple):
    model: Model
    segments: list[Segment]
    # How many rows were ever offered, so that row numbers are not reused.
    rows: int


def read_manifest(path: Path) -> dict[str, Any]:
    if not (path / MANIFEST).is_file():
        raise InputError(
            f"{path} is not an alphaembed model: " + (f"it has no {MANIFEST}" if path.exists() else "it does not exist")
        )
    try:
        manifest = json.loads((path / MANIFEST).read_bytes())
    except ValueError as error:
        raise InputError(f"{path} is damaged or not an alphaembed model: {MANIFEST} is not valid JSON") from error
    if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
        raise InputError(f"{path} is not an alphaembed model: its {MANIFEST} belongs to something else")
    return manifest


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


def load(path: Path) -> tuple[Contents, Origin]:
    while True:
        manifest = read_manifest(path)
        if manifest.get("version") != VERSION:
            raise InputError(
                f"{path} has format version {manifest.get('version')}, newer than {VERSION}: upgrade alphaembed"
            )
        try:
            tables = _read(Tables, path / manifest["tables"], "")
            segments = {name: _read(Segment, path / name, "") for name in manifest["segments"]}
            model = Model(manifest["id"], tables, manifest["coefficients"], manifest["training"])
            origin = Origin(path.resolve(), manifest, {manifest["tables"]: tables, **segments})
            return Contents(model, list(segments.values()), manifest["rows"]), origin
        except (FileNotFoundError, EOFError, ValueError, KeyError, TypeError) as error:
            if read_manifest(path) == manifest:  # otherwise a writer replaced it meanwhile
                raise InputError(
                    f"{path} is damaged, with a file cut short or missing ({error}): build it again"
                ) from error


def save(path: Path, contents: Contents, origin: Origin | None) -> Origin:
    check_destination(path)
    with writing(path):
        stored = {}
        if origin and origin.path == path.resolve() and (path / MANIFEST).exists():
            if read_manifest(path) != origin.manifest:
                raise InputError(f"{path} changed since it was loaded; use alphaembed.update(path) to edit it safely")
            stored = {id(part): name for name, part in origin.parts.items()}
        model = contents.model
        listed: list[Tables | Segment] = [model.tables, *contents.segments]
        parts = {stored.get(id(part), f"{type(part).__name__.lower()}-{secrets.token_hex(6)}"): part for part in listed}
        tables, *segments = parts
        manifest = {"format": FORMAT, "version": VERSION, "id": model.id, "rows": contents.rows, "tables": tables}
        manifest |= {"segments": segments, "training": model.training, "coefficients": model.tuning}
        new = parts.keys() - stored.values()
        try:
            for name in new:
                _write(path / name, parts[name])
            with replacing(path / MANIFEST) as scratch:
                scratch.write_text(json.dumps(manifest, indent=1), "utf-8")
        except OSError:
            for name in new:
                shutil.rmtree(path / name, ignore_errors=True)
            raise
        for item in path.iterdir():
            if _OWN_FILE.fullmatch(item.name) and item.name not in parts:
                # Windows keeps a file that a reader has mapped; a later save removes it.
                shutil.rmtree(item, ignore_errors=True) if item.is_dir() else item.unlink()
        return Origin(path.resolve(), read_manifest(path), parts)


def _arrays(part: Any, prefix: str) -> Iterator[tuple[str, Any]]:
    for name, value in part._asdict().items():
        yield from _arrays(value, f"{prefix}{name}.") if isinstance(value, tuple) else [(f"{prefix}{name}.npy", value)]


def _write(folder: Path, part: Tables | Segment) -> None:
    folder.mkdir()
    for name, array in _arrays(part, ""):
        np.save(folder / name, np.ascontiguousarray(array), allow_pickle=False)
        sync(folder / name)


def _read(kind: type[Part], folder: Path, prefix: str) -> Part:
    # Copy-on-write, because numba would compile every kernel a second time for read-only arrays.
    return kind._make(
        _read(field, folder, f"{prefix}{name}.")
        if hasattr(field, "_fields")
        else np.asarray(np.load(folder / f"{prefix}{name}.npy", mmap_mode="c", allow_pickle=False))
        for name, field in get_type_hints(kind).items()
    )
