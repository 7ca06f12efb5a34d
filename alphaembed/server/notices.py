"""Collects the library's warnings for the person whose file caused them, who does not see the server's log."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from alphaembed.messages import Message
from alphaembed.progress import log

_collected: ContextVar[list[str] | None] = ContextVar("notices", default=None)


@contextmanager
def collecting_notices() -> Iterator[list[str]]:
    """The warnings that this thread gives within the block. Nothing of the block reaches the log."""
    notices: list[str] = []
    token = _collected.set(notices)
    try:
        yield notices
    finally:
        _collected.reset(token)


def _divert(record: logging.LogRecord) -> bool:
    """A logging filter, so it returns whether the record goes on to the log."""
    notices = _collected.get()
    if notices is not None and record.levelno >= logging.WARNING:
        notices.append(record.msg if isinstance(record.msg, Message) else record.getMessage())
    return notices is None


log.addFilter(_divert)
