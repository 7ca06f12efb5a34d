"""`model.json`: what a model folder holds, in which format, with the checksum of every file and of itself."""

import json
from pathlib import Path
from typing import Any

from alphaembed.atomic import patiently, replacing
from alphaembed.errors import InputError
from alphaembed.messages import Problem
from alphaembed.records.arrays import verify_files
from alphaembed.records.fingerprint import UNRECORDED, Fingerprint, digest

FORMAT, VERSION = "alphaembed-model", 3
MANIFEST = "model.json"
Manifest = dict[str, Any]


def read_manifest(path: Path) -> Manifest:
    """The manifest of the model folder at `path`. It may have any version, and is not yet checked for damage."""
    if not (path / MANIFEST).is_file():
        if path.exists():
            raise InputError(Problem.MANIFEST_MISSING(path=path, manifest=MANIFEST))
        raise InputError(Problem.MODEL_MISSING(path=path))
    try:
        manifest = json.loads(patiently((path / MANIFEST).read_bytes))
    except ValueError as error:
        raise InputError(Problem.MANIFEST_NOT_JSON(path=path, manifest=MANIFEST)) from error
    if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
        raise InputError(Problem.MANIFEST_FOREIGN(path=path, manifest=MANIFEST))
    return manifest


def write_manifest(path: Path, fields: Manifest) -> Manifest:
    """Replace the manifest in one step, and return it as a reader will see it, with lists in place of tuples."""
    manifest: Manifest = json.loads(json.dumps({"format": FORMAT, "version": VERSION, **fields}))
    manifest["checksum"] = checksum_of(manifest)
    with replacing(path / MANIFEST) as scratch:
        scratch.write_text(json.dumps(manifest, indent=1), "utf-8")
    return manifest


def fingerprint_of(manifest: Manifest) -> Fingerprint:
    """A digest that another release did not record counts as different, and one that it added is passed over."""
    if "fingerprint" not in manifest:
        return UNRECORDED
    stored = dict(manifest["fingerprint"])
    return Fingerprint._make(stored.get(field, "") for field in Fingerprint._fields)


def checksum_of(manifest: Manifest) -> str:
    return digest({name: value for name, value in manifest.items() if name != "checksum"})


def is_intact(manifest: Manifest) -> bool:
    return manifest.get("checksum") == checksum_of(manifest)


def verify_folder(path: Path, manifest: Manifest) -> None:
    """Raise ValueError if the manifest, or a file that it lists, is not as it was written."""
    if not is_intact(manifest):
        raise ValueError(f"{MANIFEST} is altered")
    verify_files(path, manifest["folders"])
