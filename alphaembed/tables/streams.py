"""Reading text of any size a line at a time."""

import gzip
import io
import re
from collections.abc import Iterator
from pathlib import Path

from alphaembed.errors import InputError
from alphaembed.tables.limits import MAX_CHARACTERS
from alphaembed.tables.source import AS_WINDOWS, BLOCK_BYTES, GZIP_MAGIC, detect_encoding, naming_errors


def files_in(path: Path) -> list[Path]:
    """The file itself, or a folder's files at any depth, except hidden ones."""
    if not path.is_dir():
        return [path]
    return sorted(
        file
        for file in path.rglob("*")
        if file.is_file() and not re.search(r"(^|/)\.", file.relative_to(path).as_posix())
    )


def read_lines(path: Path, encoding: str | None = None) -> Iterator[str]:
    """The lines of a file, gzipped or not. An endless line comes in pieces, cut at a space."""
    with naming_errors(str(path)), io.BufferedReader(io.FileIO(path), BLOCK_BYTES) as raw:
        data = io.BufferedReader(gzip.GzipFile(fileobj=raw), BLOCK_BYTES) if raw.peek(2)[:2] == GZIP_MAGIC else raw
        try:
            text = io.TextIOWrapper(data, encoding or detect_encoding(data.peek(BLOCK_BYTES)), AS_WINDOWS)
            rest = ""
            while piece := text.readline(MAX_CHARACTERS):
                line, rest = rest + piece.lstrip("\ufeff"), ""
                if len(piece) == MAX_CHARACTERS and " " in piece and not piece.endswith("\n"):
                    line, _, rest = line.rpartition(" ")
                yield line
            yield rest
        except (UnicodeError, LookupError) as error:
            raise InputError(f"it cannot be read as text ({error}); name its encoding with --encoding") from None
