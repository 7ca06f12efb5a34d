"""Opens a model that has an earlier format, or whose fingerprint is not that of today's code.

A reader takes from the old files only what cannot be worked out again: the records, and what was trained. Today's
code remakes the rest in memory, so a read-only folder opens too. The next save writes the result.
"""

from importlib import import_module
from pathlib import Path

from alphaembed.embedding.model import Model
from alphaembed.progress import log
from alphaembed.records.fingerprint import current_fingerprint
from alphaembed.records.listing import Listing
from alphaembed.records.manifest import VERSION, Manifest, fingerprint_of

# The module that reads each version. They need the training code, so they are imported only when one is met.
_READERS = {1: "format1", 2: "format2", 3: "format3"}


def is_outdated(manifest: Manifest) -> bool:
    version = manifest.get("version")
    return version in _READERS and (version != VERSION or fingerprint_of(manifest) != current_fingerprint())


def migrate(path: Path, manifest: Manifest) -> tuple[Model, Listing]:
    version = manifest["version"]
    cause = "was indexed by a release that reads names otherwise" if version == VERSION else f"has format {version}"
    log.info(f"{path} {cause}, so it is indexed anew each time it is opened, until `alphaembed upgrade`")
    contents: tuple[Model, Listing] = import_module(f"{__name__}.{_READERS[version]}").read(path, manifest)
    return contents
