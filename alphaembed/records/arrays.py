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

Arrays = TypeVar("Arrays", bound=tuple[Any, ...])
# By file name.
Checksums = dict[str, str]
# Each mapped file holds a descriptor open, so small ones are read instead.
_MAPPED_FROM = 1 << 16


def write_arrays(folder: Path, files: dict[str, Any]) -> Checksums:
    """Returns once the files are whole and durable."""
    folder.mkdir()
    checksums = {}
    for name, array in files.items():
        array, header = np.ascontiguousarray(array), io.BytesIO()
        np.lib.format.write_array_header_1_0(header, np.lib.format.header_data_from_array_1_0(array))
        checksum = xxhash.xxh3_64()
        # Not `np.save`, which overlooks a write that falls a little short.
        with (folder / name).open("wb") as file:
            for piece in (header.getvalue(), array.reshape(-1).view(np.uint8).data):
                file.write(piece)
                checksum.update(piece)
            file.flush()
            os.fsync(file.fileno())
        checksums[name] = checksum.hexdigest()
    sync_folder(folder)
    return checksums


def by_file(arrays: Any, prefix: str = "") -> dict[str, Any]:
    """Each array of a named tuple, and of the tuples within it, by the name of its file."""
    files: dict[str, Any] = {}
    for name, value in arrays._asdict().items():
        files |= by_file(value, f"{prefix}{name}.") if isinstance(value, tuple) else {f"{prefix}{name}.npy": value}
    return files


def verify(root: Path, folders: dict[str, Checksums]) -> None:
    """Raise ValueError for a file that is not as it was written. Kernels check no bounds, so this comes first."""

    def check(name: str) -> None:
        checksum, buffer = xxhash.xxh3_64(), memoryview(bytearray(1 << 18))
        with (root / name).open("rb", buffering=0) as file:
            while size := file.readinto(buffer):
                checksum.update(buffer[:size])
        if checksum.hexdigest() != expected[name]:
            raise ValueError(f"{name} is cut short or altered")

    expected = {f"{folder}/{name}": value for folder, files in folders.items() for name, value in files.items()}
    parallel(check, sorted(expected, key=lambda name: -(root / name).stat().st_size), None)


def read_arrays(kind: type[Arrays], read: Callable[[str], Any], prefix: str = "") -> Arrays:
    """The reverse of `by_file`. `read` gives the array for the name of a file."""
    return kind(
        *(
            read_arrays(field, read, f"{prefix}{name}.") if hasattr(field, "_fields") else read(f"{prefix}{name}.npy")
            for name, field in get_type_hints(kind).items()
        )
    )


def read_array(path: Path) -> Any:
    # Copy-on-write, because numba would compile every kernel a second time for read-only arrays.
    return np.asarray(np.load(path, "c" if path.stat().st_size >= _MAPPED_FROM else None, allow_pickle=False))
