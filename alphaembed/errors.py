"""The error that the command line shows as one line."""

import importlib
from types import ModuleType


class InputError(ValueError):
    """A file, name or setting that cannot be used; the message says why."""


def require(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or name the extra that installs it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise InputError(f"this needs {module}: install alphaembed with its '{extra}' extra") from error
