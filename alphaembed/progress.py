"""Progress on stderr. The command line turns it on; the library is silent."""

import logging
import sys
from typing import TYPE_CHECKING, NoReturn

if TYPE_CHECKING:
    from tqdm import tqdm

log = logging.getLogger("alphaembed")


def progress(label: str, total: int | None, unit: str) -> "tqdm[NoReturn]":
    """A bar that appears once the work has lasted a second, if the `alphaembed` logger is at INFO."""
    from tqdm import tqdm

    return tqdm(
        desc=label,
        total=total,
        unit=f" {unit}",
        unit_scale=total is None or total >= 10_000,
        delay=1,
        mininterval=0.2 if sys.stderr.isatty() else 5,
        disable=not log.isEnabledFor(logging.INFO),
    )
