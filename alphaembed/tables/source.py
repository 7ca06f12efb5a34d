"""From a path to its bytes and text, within the size limit."""

import gzip
import io
import re
import sys
from functools import partial
from pathlib import Path

import chardet

from alphaembed.errors import InputError

STANDARD_STREAM = Path("-")
MAX_BYTES = 4 * 2**30
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "gb18030", "big5hkscs"]
BLOCK_BYTES = 2**20


def extension(path: Path) -> str:
    """The lower-case extension under any `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def check_size(size: int) -> None:
    if size >= MAX_BYTES:
        raise InputError(f"the contents pass the limit of {MAX_BYTES / 2**30:g} GiB; split the file or use Parquet")


def read_bytes(path: Path) -> bytes:
    if path == STANDARD_STREAM:
        data = sys.stdin.buffer.read()
    else:
        check_size(path.stat().st_size)
        data = path.read_bytes()
    if not data.startswith(b"\x1f\x8b"):
        return data
    # A gzip's stated size wraps at 4 GiB, so measure it without keeping anything.
    with gzip.open(io.BytesIO(data)) as stream:
        for _ in iter(partial(stream.read, BLOCK_BYTES), b""):
            check_size(stream.tell())
    return gzip.decompress(data)


def detect_encoding(data: bytes) -> str:
    # chardet reads only a sample, and ASCII tells it nothing.
    if not (beyond_ascii := re.search(rb"[\x80-\xff]", data)):
        return "utf-8"
    start = beyond_ascii.start()
    sample = data[data.rfind(b"\n", 0, start) + 1 : start + BLOCK_BYTES]
    if encoding := chardet.detect(sample, include_encodings=ENCODINGS, no_match_encoding=None)["encoding"]:
        return encoding
    raise InputError("this is not valid UTF-8, GBK, Big5 or UTF-16 text; name its encoding with --encoding")


def decode(data: bytes, encoding: str | None) -> str:
    encoding = encoding or detect_encoding(data)
    try:
        text = data.decode(encoding).lstrip("\ufeff")
    except LookupError:
        raise InputError(f"--encoding {encoding} is not a known encoding; try utf-8, gb18030 or big5") from None
    except UnicodeDecodeError as error:
        line = error.object[: error.start].decode(encoding, "replace").count("\n") + 1
        raise InputError(f"line {line} is not valid {encoding}; repair it or give another --encoding") from None
    if not text or text.isspace():
        raise InputError("the file is empty")
    return text
