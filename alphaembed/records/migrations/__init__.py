"""Earlier formats, each with a reader that never changes.

A reader takes from the old files only what cannot be worked out again: the records, and what was trained. Today's
code remakes the rest in memory, so a read-only folder opens too. The next save writes today's format.
"""

from importlib import import_module
from pathlib import Path

from alphaembed.embedding.model import Model
from alphaembed.progress import log
from alphaembed.records.listing import Listing
from alphaembed.records.manifest import Manifest

# The module for each version. Some need the training code, so they are imported only when one is met.
READERS = {1: "format1", 2: "format2"}


def read_earlier(path: Path, manifest: Manifest) -> tuple[Model, Listing]:
    version = manifest["version"]
    log.info(f"{path} has format {version}, so it is indexed anew each time it is opened, until `alphaembed upgrade`")
    contents: tuple[Model, Listing] = import_module(f"{__name__}.{READERS[version]}").read(path, manifest)
    return contents
