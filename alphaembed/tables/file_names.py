"""What the name of a file says about it."""

from pathlib import Path

STANDARD_STREAM = Path("-")


def extension(name: str) -> str:
    """The lower-case extension under any `.gz`."""
    return Path(name.lower().removesuffix(".gz")).suffix


def source_name(path: Path) -> str:
    """What a message calls an input."""
    return "stdin" if path == STANDARD_STREAM else str(path)
