"""The folders of arrays inside a model folder. A file is never changed once written, so a save adds only new ones."""

import re
import secrets
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal
from weakref import WeakValueDictionary

from alphaembed.atomic import SCRATCH_NAME
from alphaembed.records.arrays import Arrays, Checksums, by_file, read_array, read_arrays, write_arrays

# For each file of a named tuple of arrays, the folder that holds it.
Locations = dict[str, str]
# The arrays in memory that are also on disk, by folder and file name. It keeps none of them alive.
StoredArrays = WeakValueDictionary[tuple[str, str], Any]

# A folder is named for what it holds, and then at random.
Content = Literal["tables", "encoder", "segment", "removed", "pairs"]
_RANDOM_BYTES = 6
_FOLDER_NAME = re.compile(r"(tables|encoder|segment|removed|pairs|erased)-[0-9a-f]{12}")


class FolderReader:
    """Maps the arrays of a model folder, and remembers where each came from so that a save need not write it again."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.stored = StoredArrays()

    def read(self, kind: type[Arrays], locations: Locations, prefix: str = "") -> Arrays:
        """With a `prefix` such as "records.", only that field of the stored tuple is read."""

        def read_file(file: str) -> Any:
            folder = locations[file]
            array = read_array(self._path / folder / file)
            self.stored[folder, file] = array
            return array

        return read_arrays(kind, read_file, prefix)


class FolderWriter:
    """Writes the arrays of one save, apart from those that the model folder already has."""

    def __init__(self, path: Path, on_disk: StoredArrays, checksums_on_disk: dict[str, Checksums]) -> None:
        self._path = path
        # Arrays are told apart by `id`. Holding them here keeps Python from giving their ids to others meanwhile.
        self._held = dict(on_disk)
        self._folder_of = {(file, id(array)): folder for (folder, file), array in self._held.items()}
        self._checksums_on_disk = dict(checksums_on_disk)
        # These two cover the files that this save uses, whether it wrote them or found them.
        self.checksums: dict[str, Checksums] = {}
        self.stored = StoredArrays()

    def write(self, content: Content, arrays: tuple[Any, ...]) -> Locations:
        files = by_file(arrays)
        new = {file: array for file, array in files.items() if (file, id(array)) not in self._folder_of}
        # Only erasure replaces some arrays of a tuple and leaves the others.
        label = content if len(new) == len(files) else "erased"
        new_folder = f"{label}-{secrets.token_hex(_RANDOM_BYTES)}"
        if new:
            self._checksums_on_disk[new_folder] = write_arrays(self._path / new_folder, new)

        locations = {file: self._folder_of.get((file, id(array)), new_folder) for file, array in files.items()}
        for file, folder in locations.items():
            self.checksums.setdefault(folder, {})[file] = self._checksums_on_disk[folder][file]
            self.stored[folder, file] = files[file]
        return locations


def is_written_by_saves(name: str) -> bool:
    """Whether an item of a model folder is a folder of arrays or a half-written manifest. No other is ever deleted."""
    return bool(_FOLDER_NAME.fullmatch(name) or SCRATCH_NAME.fullmatch(name))


def delete_unused_folders(path: Path, in_use: Iterable[str]) -> None:
    """Failures are passed over: Windows keeps a file that a reader has mapped or open, and a later save deletes it."""
    for name in {item.name for item in path.iterdir()}.difference(in_use):
        if is_written_by_saves(name):
            shutil.rmtree(path / name, ignore_errors=True)
            with suppress(OSError):
                (path / name).unlink()  # a half-written manifest is a file


def delete_unused_files(path: Path, in_use: dict[str, Checksums]) -> None:
    """From the folders that stay, delete the files that erased copies have replaced."""
    for folder, files in in_use.items():
        for file in (path / folder).glob("*.npy"):
            if file.name not in files:
                with suppress(OSError):
                    file.unlink()
