"""From a file to its bytes and text."""

import codecs
import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import chardet

from alphaembed.errors import InputError
from alphaembed.tables.limits import MAX_CHARACTERS, Limits

STANDARD_STREAM = Path("-")
GZIP_MAGIC = b"\x1f\x8b"
BLOCK_BYTES = 2**20
_SAMPLE_BYTES = 2**17
ENCODINGS = ["utf-8", "utf-8-sig", "gb18030", "big5hkscs"]
AS_WINDOWS = "alphaembed.windows"


def _decode_as_windows(error: UnicodeError) -> tuple[str, int]:
    """Windows added a euro sign to GBK, and that and a few characters to Big5. Python's codecs lack them."""
    if isinstance(error, UnicodeDecodeError):
        pair = error.object[error.start : error.start + 2]
        if error.encoding.startswith("gb") and pair.startswith(b"\x80"):
            return "€", error.start + 1
        if error.encoding.startswith("big5") and "\ufffd" not in (character := pair.decode("cp950", "replace")):
            return character, error.start + 2
    raise error


codecs.register_error(AS_WINDOWS, _decode_as_windows)


def extension(name: str) -> str:
    """The lower-case extension under any `.gz`."""
    return Path(name.lower().removesuffix(".gz")).suffix


def source_name(path: Path) -> str:
    return "stdin" if path == STANDARD_STREAM else str(path)


@contextmanager
def naming_errors(source: str, *damage: type[Exception]) -> Iterator[None]:
    """Make whatever goes wrong in reading a one-line error that names the file."""
    damage += (EOFError, zlib.error, gzip.BadGzipFile)
    try:
        yield
    except InputError as error:
        error.args = (f"{source}: {error}",)
        raise
    except damage as error:
        cause = str(error).partition("\n")[0][:200]
        raise InputError(f"{source} is damaged or not a table: {cause}") from error
    except OSError as error:
        raise InputError(f"cannot read {source}: {error.strerror or error}") from error


def read_bytes(path: Path) -> bytes:
    if path == STANDARD_STREAM:
        return sys.stdin.buffer.read()
    Limits().check_bytes(path.stat().st_size)
    return path.read_bytes()


def decompress(data: bytes, limits: Limits) -> bytes:
    limits.check_bytes(len(data))
    if not data.startswith(GZIP_MAGIC):
        return data
    # A gzip's stated size wraps at 4 GiB, so measure it without keeping anything.
    with gzip.open(io.BytesIO(data)) as stream:
        while stream.read(BLOCK_BYTES):
            limits.check_bytes(stream.tell())
    return gzip.decompress(data)


def detect_encoding(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    # chardet reads only a sample, and ASCII tells it nothing.
    if not (beyond_ascii := re.search(rb"[\x80-\xff]", data)):
        return "utf-8"
    end = beyond_ascii.start() + _SAMPLE_BYTES
    sample = data[data.rfind(b"\n", 0, beyond_ascii.start()) + 1 : end]
    if len(data) > end:  # half a character at the end would rule out the right encoding
        sample = sample[: sample.rfind(b"\n") + 1] or sample
    # So would a Windows euro sign. Other characters are stepped over, as they may hold its bytes.
    if "\ufffd" in sample.decode(errors="replace")[:-1]:
        sample = re.sub(rb"(?s)\x80|\xa3\xe1|([\x81-\xfe].)", rb"\1", sample)
    return chardet.detect(sample, include_encodings=ENCODINGS, no_match_encoding="utf-8")["encoding"] or "utf-8"


def decode(data: bytes, encoding: str | None) -> str:
    encoding = encoding or detect_encoding(data)
    try:
        # Fixed-width exports pad with NULs, and DOS programs end with Ctrl-Z.
        text = data.decode(encoding, AS_WINDOWS).lstrip("\ufeff").replace("\0", "").rstrip("\x1a")
    except LookupError:
        raise InputError(f"--encoding {encoding} is not a known encoding; try utf-8, gb18030 or big5") from None
    except UnicodeDecodeError as error:
        line = error.object[: error.start].decode(encoding, "replace").count("\n") + 1
        raise InputError(
            f"line {line} is not valid {encoding}; repair it, or name the file's encoding with --encoding"
        ) from None
    if not text or text.isspace():
        raise InputError("the file is empty")
    return text


def check_lines(text: str) -> None:
    start = 0
    while (end := start + MAX_CHARACTERS + 1) <= len(text):
        last_break = max(text.rfind("\n", start, end), text.rfind("\r", start, end))
        if last_break < 0:
            line = text.count("\n", 0, start) + 1
            raise InputError(f"line {line} passes the limit of {MAX_CHARACTERS:,} characters")
        start = last_break + 1
