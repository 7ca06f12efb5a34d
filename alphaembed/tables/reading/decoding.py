"""From bytes to text."""

import codecs
import re

import chardet

from alphaembed.errors import InputError
from alphaembed.messages import Problem
from alphaembed.tables.limits import MAX_CHARACTERS

AS_WINDOWS = "alphaembed.windows"  # The name under which `_decode_as_windows` is registered as an error handler.
BYTE_ORDER_MARK = "\ufeff"
_REPLACEMENT_CHARACTER = "\ufffd"
_DETECTED_ENCODINGS = ["utf-8", "utf-8-sig", "gb18030", "big5hkscs"]
_SAMPLE_BYTES = 2**17
# The euro sign of GBK, that of Big5, or else a character of two bytes, which may hold the bytes of either.
_EURO_OR_CHARACTER = re.compile(rb"(?s)\x80|\xa3\xe1|(?P<character>[\x81-\xfe].)")


def _decode_as_windows(error: UnicodeError) -> tuple[str, int]:
    """Windows added a euro sign to GBK, and that and a few characters to Big5. Python's codecs lack them."""
    if isinstance(error, UnicodeDecodeError):
        pair = error.object[error.start : error.start + 2]
        if error.encoding.startswith("gb") and pair.startswith(b"\x80"):
            return "€", error.start + 1
        if error.encoding.startswith("big5"):
            character = pair.decode("cp950", "replace")
            if _REPLACEMENT_CHARACTER not in character:
                return character, error.start + 2
    raise error


codecs.register_error(AS_WINDOWS, _decode_as_windows)


def detect_encoding(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if not (beyond_ascii := re.search(rb"[\x80-\xff]", data)):
        return "utf-8"
    sample = _sample_from(data, beyond_ascii.start())
    detected = chardet.detect(sample, include_encodings=_DETECTED_ENCODINGS, no_match_encoding="utf-8")
    return detected["encoding"] or "utf-8"


def _sample_from(data: bytes, position: int) -> bytes:
    """The bytes to show chardet, from the line of `position`, since the ASCII before it would tell it nothing.

    Half a character at the end, or a Windows euro sign, would rule out the right encoding, so both are left out.
    """
    start, end = data.rfind(b"\n", 0, position) + 1, position + _SAMPLE_BYTES
    sample = data[start:end]
    if len(data) > end and b"\n" in sample:
        sample = sample[: sample.rfind(b"\n") + 1]
    is_utf8 = _REPLACEMENT_CHARACTER not in sample.decode(errors="replace")[:-1]
    return sample if is_utf8 else _EURO_OR_CHARACTER.sub(rb"\g<character>", sample)


def decode(data: bytes, encoding: str | None) -> str:
    encoding = encoding or detect_encoding(data)
    try:
        text = data.decode(encoding, AS_WINDOWS)
    except LookupError:
        raise InputError(Problem.UNKNOWN_ENCODING(encoding=encoding)) from None
    except UnicodeDecodeError as error:
        line = error.object[: error.start].decode(encoding, "replace").count("\n") + 1
        raise InputError(Problem.LINE_NOT_IN_ENCODING(line=line, encoding=encoding)) from None
    # Fixed-width exports pad with NULs, and DOS programs end with Ctrl-Z.
    text = text.lstrip(BYTE_ORDER_MARK).replace("\0", "").rstrip("\x1a")
    if not text or text.isspace():
        raise InputError(Problem.FILE_EMPTY())
    return text


def check_line_lengths(text: str) -> None:
    """Any stretch that is longer than the limit must hold a line break. Testing that is quicker than splitting."""
    start = 0
    while (end := start + MAX_CHARACTERS + 1) <= len(text):
        last_break = max(text.rfind("\n", start, end), text.rfind("\r", start, end))
        if last_break < 0:
            line = text.count("\n", 0, start) + 1
            raise InputError(Problem.LINE_TOO_LONG(line=line, limit=MAX_CHARACTERS))
        start = last_break + 1
