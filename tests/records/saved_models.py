"""Unpacks the fixtures of saved models, and alters their manifests."""

import json
import tarfile

from conftest import ROOT

from alphaembed.records.manifest import VERSION, write_manifest

# Today's format gets its fixture just before it is released.
RELEASED = range(1, VERSION + (ROOT / f"tests/data/model-v{VERSION}.tar.xz").exists())


def unpack(version, folder):
    with tarfile.open(ROOT / f"tests/data/model-v{version}.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder / "model"


def manifest_of(folder):
    return json.loads((folder / "model.json").read_text())


def amend(folder, **fields):
    write_manifest(folder, manifest_of(folder) | fields)


def stamps(folder):
    return {item: item.stat().st_mtime_ns for item in [folder, *folder.rglob("*")]}
