"""Writing a file so that a crash, a signal or a full disk leaves the old one whole."""

import errno
import os
import re
import secrets
import shutil
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from alphaembed.errors import InputError
from alphaembed.messages import Problem

Result = TypeVar("Result")
# What `replacing` calls its scratch files, by which those that a killed process left can be known.
SCRATCH_NAME = re.compile(r"\.[0-9a-f]{12}\.partial")
_RANDOM_BYTES = 6
# These end a Python process with no clean-up, unlike Ctrl-C. Windows has no SIGHUP.
_TERMINATING_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
# A shell reports the end of a process by a signal as the signal's number above this.
_SIGNAL_EXIT_BASE = 128
_RETRY_SECONDS = (0.01, 0.03, 0.1, 0.3, 1.0)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` if the block succeeds."""
    if path.is_dir():
        raise InputError(Problem.IS_A_FOLDER(path=path))
    if path.exists() and not path.is_file():  # a pipe or device is written to, never replaced
        yield path
        return
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".{secrets.token_hex(_RANDOM_BYTES)}.partial")
    with cleaning_up_on_signals():
        try:
            yield scratch
            with scratch.open("r+b") as file:
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, scratch)
            patiently(lambda: scratch.replace(target))
            sync_folder(target.parent)
        except OSError as error:
            is_about_scratch = error.filename in (None, scratch, str(scratch))
            if is_about_scratch:
                raise with_filename(error, path) from error
            raise
        finally:
            scratch.unlink(missing_ok=True)


def with_filename(error: OSError, path: Path) -> OSError:
    """The same failure, but naming the path that the user gave rather than a file that they have never heard of."""
    return OSError(error.errno, error.strerror or str(error), str(path))


def sync_folder(path: Path) -> None:
    """Make the folder's list of files durable. That is skipped on Windows and in a folder that may not be read."""
    with suppress(PermissionError):
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        except OSError as error:
            if error.errno not in (errno.EINVAL, errno.ENOTSUP):  # some network file systems have no such call
                raise
        finally:
            os.close(descriptor)


def patiently(action: Callable[[], Result]) -> Result:
    """Windows refuses to replace a file that is being read, or to read one that is being replaced, so try again."""
    for pause in _RETRY_SECONDS:
        try:
            return action()
        except PermissionError:
            time.sleep(pause)
    return action()


@contextmanager
def cleaning_up_on_signals() -> Iterator[None]:
    """Let a signal that would end the process run the block's clean-up first, and end the process only then.

    A signal that the program handles or ignores is left alone. Only the main thread may set handlers.
    """
    received: list[int] = []

    def exit_block(number: int, frame: object) -> None:
        received.append(number)
        if len(received) == 1:  # a second signal must not interrupt the clean-up
            raise SystemExit(_SIGNAL_EXIT_BASE + number)

    signals = _TERMINATING_SIGNALS if threading.current_thread() is threading.main_thread() else []
    unhandled = [number for number in signals if signal.getsignal(number) == signal.SIG_DFL]
    try:
        for number in unhandled:
            signal.signal(number, exit_block)
        yield
    finally:
        for number in unhandled:
            signal.signal(number, signal.SIG_DFL)
        if received:
            signal.raise_signal(received[0])
