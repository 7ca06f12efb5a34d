"""A named tuple of arrays as a folder of .npy files, each with a checksum."""

import io
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

import numpy as np
import xxhash

from alphaembed.atomic import sync_folder
from graphs.kernels import parallel

# A named tuple whose fields are arrays, or further such tuples.
Arrays = TypeVar("Arrays", bound=tuple[Any, ...])
# The checksum of each file in one folder, by the file's name.
Checksums = dict[str, str]
# Each mapped file holds a descriptor open, so smaller ones than this are read instead.
_SMALLEST_MAPPED_BYTES = 1 << 16
_READ_BUFFER_BYTES = 1 << 18


def by_file(arrays: Any, prefix: str = "") -> dict[str, Any]:
    """Each array of a named tuple by the name of its file. `segment.ids.hashes` goes in `ids.hashes.npy`."""
    files: dict[str, Any] = {}
    for name, value in arrays._asdict().items():
        if isinstance(value, tuple):
            files |= by_file(value, f"{prefix}{name}.")
        else:
            files[f"{prefix}{name}.npy"] = value
    return files


def read_arrays(kind: type[Arrays], read: Callable[[str], Any], prefix: str = "") -> Arrays:
    """The reverse of `by_file`. `read` gives the array for the name of a file."""
    values = []
    for name, annotation in get_type_hints(kind).items():
        is_named_tuple = hasattr(annotation, "_fields")
        path = prefix + name
        values.append(read_arrays(annotation, read, f"{path}.") if is_named_tuple else read(f"{path}.npy"))
    return kind(*values)


def read_array(path: Path) -> Any:
    # The map is copy-on-write, because numba would compile every kernel a second time for read-only arrays.
    mmap_mode: Any = "c" if path.stat().st_size >= _SMALLEST_MAPPED_BYTES else None
    return np.asarray(np.load(path, mmap_mode, allow_pickle=False))


def write_arrays(folder: Path, files: dict[str, Any]) -> Checksums:
    """Write arrays into a new folder, and return once they would outlast a power cut."""
    folder.mkdir()
    checksums = {name: _write_array(folder / name, np.ascontiguousarray(array)) for name, array in files.items()}
    sync_folder(folder)
    return checksums


def _write_array(path: Path, array: Any) -> str:
    """Returns the file's checksum. `np.save` is not used, because it overlooks a write that falls a little short."""
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(header, np.lib.format.header_data_from_array_1_0(array))
    checksum = xxhash.xxh3_64()
    with path.open("wb") as file:
        for piece in (header.getvalue(), array.reshape(-1).view(np.uint8).data):
            file.write(piece)
            checksum.update(piece)
        file.flush()
        os.fsync(file.fileno())
    return checksum.hexdigest()


def verify_files(root: Path, folders: dict[str, Checksums]) -> None:
    """Raise ValueError for a file that is not as it was written. Kernels check no bounds, so this must come first."""
    expected = {f"{folder}/{name}": value for folder, files in folders.items() for name, value in files.items()}

    def verify(name: str) -> None:
        if _checksum_of_file(root / name) != expected[name]:
            raise ValueError(f"{name} is cut short or altered")

    # The largest go first, so that the threads finish together.
    parallel(verify, sorted(expected, key=lambda name: -(root / name).stat().st_size), threads=None)


def _checksum_of_file(path: Path) -> str:
    checksum, buffer = xxhash.xxh3_64(), memoryview(bytearray(_READ_BUFFER_BYTES))
    with path.open("rb", buffering=0) as file:
        while size := file.readinto(buffer):
            checksum.update(buffer[:size])
    return checksum.hexdigest()
