"""The error that the command line shows as one line."""

import importlib
from types import ModuleType

from alphaembed.messages import Message, Problem

MAX_K = 1000


class InputError(ValueError):
    """A file, name or setting that cannot be used; the message says why."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)

    @property
    def message(self) -> Message:
        """As `str(error)`, but with its code and values."""
        message: Message = self.args[0]
        return message


def check_k(k: int) -> None:
    if not 1 <= k <= MAX_K:
        raise InputError(Problem.K_OUT_OF_RANGE(limit=MAX_K, k=k))


def require(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or name the extra that installs it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise InputError(Problem.EXTRA_MISSING(module=module, extra=extra)) from error
