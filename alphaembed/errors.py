"""The error that the command line shows as one line."""

import importlib
from types import ModuleType

MAX_K = 1000


class InputError(ValueError):
    """A file, name or setting that cannot be used; the message says why."""


def check_k(k: int) -> None:
    if not 1 <= k <= MAX_K:
        raise InputError(f"k must be between 1 and {MAX_K:,}, not {k:,}")


def require(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or name the extra that installs it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise InputError(f"this needs {module}: install alphaembed with its '{extra}' extra") from error
