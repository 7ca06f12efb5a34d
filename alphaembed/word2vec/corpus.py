"""Reads text of any size as sentences of words."""

import gzip
import io
import re
import unicodedata
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

from alphaembed.errors import InputError, require
from alphaembed.tables.source import BLOCK_BYTES, detect_encoding

Tokeniser = Callable[[str], list[str]]
_MAX_LINE = 1 << 20


def tokeniser_named(name: str) -> Tokeniser:
    if name == "whitespace":
        return str.split
    if name == "characters":
        return lambda line: list("".join(line.split()))
    if name == "jieba":
        jieba = require("jieba", "jieba")
        jieba.setLogLevel("WARNING")
        return lambda line: [word for word in jieba.cut(line) if not word.isspace()]
    raise InputError(f"the tokeniser must be 'whitespace', 'characters', 'jieba' or a function, not {name!r}")


def is_punctuation(word: str) -> bool:
    return all(unicodedata.category(char)[0] in "PS" for char in word)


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
    try:
        with io.BufferedReader(io.FileIO(path), BLOCK_BYTES) as raw:
            data = io.BufferedReader(gzip.GzipFile(fileobj=raw), BLOCK_BYTES) if raw.peek(2)[:2] == b"\x1f\x8b" else raw
            sample = data.peek(BLOCK_BYTES)
            # Whole lines only: half a character at the end would rule out the right encoding.
            whole = sample if sample[:2] in (b"\xff\xfe", b"\xfe\xff") else sample[: sample.rfind(b"\n") + 1] or sample
            text = io.TextIOWrapper(data, encoding or detect_encoding(whole))
            rest = ""
            while piece := text.readline(_MAX_LINE):
                line, rest = rest + piece.lstrip("\ufeff"), ""
                if len(piece) == _MAX_LINE and " " in piece and not piece.endswith("\n"):
                    line, _, rest = line.rpartition(" ")
                yield line
            yield rest
    except (UnicodeError, LookupError) as error:
        raise InputError(f"{path} cannot be read as text ({error}); name its encoding with --encoding") from None
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{path} is damaged: {error}") from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
