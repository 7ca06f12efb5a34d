"""Progress on stderr. The command line turns it on; the library is silent."""

import logging
import sys
from typing import TYPE_CHECKING, NoReturn

if TYPE_CHECKING:
    from tqdm import tqdm

log = logging.getLogger("alphaembed")

_MIN_TOTAL_TO_ABBREVIATE = 10_000  # From here up, counts are shown as 12.3k.
# A terminal redraws the bar in place, but a log file keeps every update.
_SECONDS_BETWEEN_REDRAWS, _SECONDS_BETWEEN_LOG_LINES = 0.2, 5


def progress(label: str, total: int | None, unit: str) -> "tqdm[NoReturn]":
    """A bar that appears once the work has lasted a second, if the `alphaembed` logger is at INFO."""
    from tqdm import tqdm

    return tqdm(
        desc=label,
        total=total,
        unit=f" {unit}",
        unit_scale=total is None or total >= _MIN_TOTAL_TO_ABBREVIATE,
        delay=1,
        mininterval=_SECONDS_BETWEEN_REDRAWS if sys.stderr.isatty() else _SECONDS_BETWEEN_LOG_LINES,
        disable=not log.isEnabledFor(logging.INFO),
    )
