"""Writing a file so that a crash, a signal or a full disk leaves the old one whole."""

import errno
import os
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

Result = TypeVar("Result")
_ENDINGS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
_PAUSES = (0.01, 0.03, 0.1, 0.3, 1.0)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` if the block succeeds."""
    if path.is_dir():
        raise InputError(f"{path} is a folder, not a file")
    if path.exists() and not path.is_file():  # a pipe or device is written to, never replaced
        yield path
        return
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".{secrets.token_hex(6)}.partial")
    with unwinding():
        try:
            yield scratch
            with scratch.open("r+b") as file:
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, scratch)
            patiently(lambda: scratch.replace(target))
            sync_folder(target.parent)
        except OSError as error:
            if error.filename in (None, scratch, str(scratch)):
                raise blamed(error, path) from error
            raise
        finally:
            scratch.unlink(missing_ok=True)


def blamed(error: OSError, path: Path) -> OSError:
    """The same failure, about the path that the user gave."""
    return OSError(error.errno, error.strerror or str(error), str(path))


def sync_folder(path: Path) -> None:
    """Make the folder's list of files durable. Windows and drop boxes cannot be opened for that."""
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
    for pause in _PAUSES:
        try:
            return action()
        except PermissionError:
            time.sleep(pause)
    return action()


@contextmanager
def unwinding() -> Iterator[None]:
    """Let a signal that would end the process run the block's clean-up first."""
    received: list[int] = []

    def unwind(number: int, frame: object) -> None:
        received.append(number)
        if len(received) == 1:
            raise SystemExit(128 + number)

    on_main_thread = threading.current_thread() is threading.main_thread()
    unhandled = [number for number in _ENDINGS if on_main_thread and signal.getsignal(number) == signal.SIG_DFL]
    try:
        for number in unhandled:
            signal.signal(number, unwind)
        yield
    finally:
        for number in unhandled:
            signal.signal(number, signal.SIG_DFL)
        if received:
            signal.raise_signal(received[0])
