"""Results on the terminal."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import Any


def print_json(value: Any) -> None:
    print(json.dumps(value, ensure_ascii=False))


def print_table(rows: Iterable[Sequence[Any]]) -> None:
    """Columns line up whatever the width of their characters."""
    from rich.cells import cell_len

    cells = [[_shown(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print(
            "  ".join(cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)).rstrip()
        )


def _shown(cell: Any) -> str:
    """Control characters in a name must not steer the terminal."""
    text = "-" if cell is None else f"{cell:.3f}" if isinstance(cell, float) else str(cell)
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e]", " ", text)
