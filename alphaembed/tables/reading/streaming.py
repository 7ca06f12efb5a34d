"""Reading text of any size a line at a time."""

import gzip
import io
from collections.abc import Iterator
from pathlib import Path

from alphaembed.errors import InputError
from alphaembed.messages import Problem
from alphaembed.tables.limits import MAX_CHARACTERS
from alphaembed.tables.reading.decoding import AS_WINDOWS, BYTE_ORDER_MARK, detect_encoding
from alphaembed.tables.reading.files import BLOCK_BYTES, GZIP_MAGIC, naming_errors


def files_in(path: Path) -> list[Path]:
    """The file itself, or a folder's files at any depth, except hidden ones."""
    if not path.is_dir():
        return [path]
    return sorted(file for file in path.rglob("*") if file.is_file() and not _is_hidden(file.relative_to(path)))


def _is_hidden(path: Path) -> bool:
    return any(part.startswith(".") for part in path.parts)


def read_lines(path: Path, encoding: str | None = None) -> Iterator[str]:
    """The lines of a file, gzipped or not. An endless line comes in pieces, cut at a space."""
    with naming_errors(str(path)), io.BufferedReader(io.FileIO(path), BLOCK_BYTES) as raw:
        is_gzip = raw.peek(len(GZIP_MAGIC)).startswith(GZIP_MAGIC)
        data = io.BufferedReader(gzip.GzipFile(fileobj=raw), BLOCK_BYTES) if is_gzip else raw
        try:
            text = io.TextIOWrapper(data, encoding or detect_encoding(data.peek(BLOCK_BYTES)), AS_WINDOWS)
            unfinished_word = ""
            while piece := text.readline(MAX_CHARACTERS):
                line, unfinished_word = unfinished_word + piece.lstrip(BYTE_ORDER_MARK), ""
                is_cut_short = len(piece) == MAX_CHARACTERS and not piece.endswith("\n")
                if is_cut_short and " " in piece:
                    line, _, unfinished_word = line.rpartition(" ")
                yield line
            yield unfinished_word
        except (UnicodeError, LookupError) as error:
            raise InputError(Problem.NOT_TEXT(cause=str(error))) from None
