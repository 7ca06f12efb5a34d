"""Results on the terminal."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import Any

# A control character in a name could steer the terminal, break the line or reverse its direction.
_CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e]")


def print_json(value: Any) -> None:
    print(json.dumps(value, ensure_ascii=False))


def print_table(rows: Iterable[Sequence[Any]]) -> None:
    """Columns line up whatever the width of their characters."""
    from rich.cells import cell_len

    cells = [[_shown(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = [cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        print("  ".join(padded).rstrip())


def _shown(cell: Any) -> str:
    if cell is None:
        return "-"
    if isinstance(cell, float):
        return f"{cell:.3f}"
    return _CONTROL_CHARACTER.sub(" ", str(cell))
