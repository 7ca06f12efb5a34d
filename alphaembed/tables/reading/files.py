"""From a file to its bytes, with errors that name the file."""

import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from alphaembed.errors import InputError
from alphaembed.messages import Problem
from alphaembed.tables.file_names import STANDARD_STREAM
from alphaembed.tables.limits import Limits

GZIP_MAGIC = b"\x1f\x8b"
BLOCK_BYTES = 2**20
_GZIP_DAMAGE = (EOFError, zlib.error, gzip.BadGzipFile)
_MAX_CAUSE_CHARACTERS = 200


@contextmanager
def naming_errors(source: str, *damage: type[Exception]) -> Iterator[None]:
    """Make whatever goes wrong in reading a one-line error that names the file.

    `damage` is what the libraries in use raise for a file that they cannot parse.
    """
    damage += _GZIP_DAMAGE
    try:
        yield
    except InputError as error:
        error.args = (Problem.IN_FILE(source=source, problem=error.message),)
        raise
    except damage as error:
        cause = str(error).partition("\n")[0][:_MAX_CAUSE_CHARACTERS]
        raise InputError(Problem.FILE_DAMAGED(source=source, cause=cause)) from error
    except OSError as error:
        raise InputError(Problem.CANNOT_READ(source=source, cause=error.strerror or str(error))) from error


def read_bytes(path: Path) -> bytes:
    if path == STANDARD_STREAM:
        return sys.stdin.buffer.read()
    Limits().check_bytes(path.stat().st_size)
    return path.read_bytes()


def decompress(data: bytes, limits: Limits) -> bytes:
    """The contents of a gzip, or any other data as it is."""
    limits.check_bytes(len(data))
    if not data.startswith(GZIP_MAGIC):
        return data
    # A gzip's stated size wraps at 4 GiB, so it is measured first, without keeping anything.
    with gzip.open(io.BytesIO(data)) as stream:
        while stream.read(BLOCK_BYTES):
            limits.check_bytes(stream.tell())
    return gzip.decompress(data)
