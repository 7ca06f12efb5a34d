"""The reversible escape that stops a spreadsheet from running a CSV cell as a formula."""

import polars as pl

# Apostrophes already in front count too, which is what makes the escape reversible.
FORMULA = r"^'*(?:[\t\r]|\s*[=+\-@＝＋－＠])"
NUMBER = r"^'*[+-](?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?$"
# How exporters keep Excel from dropping an id's zeros.
TEXT_FORMULA = r'^\s*="([^"]*)"\s*$'


def escape(cells: pl.Series) -> pl.Series:
    texts = cells.alias("cells")  # polars takes some headers for patterns
    risky = _like_formula(texts)
    return ("'" + texts).zip_with(risky, texts).alias(cells.name) if risky.any() else cells


def unescape(cells: pl.Series) -> pl.Series:
    escaped = _like_formula(cells)
    if not escaped.any():
        return cells
    return cells.str.replace(TEXT_FORMULA, "$1").zip_with(
        cells.str.contains(TEXT_FORMULA), cells.str.strip_prefix("'").zip_with(escaped, cells)
    )


def _like_formula(cells: pl.Series) -> pl.Series:
    return cells.str.contains(FORMULA) & ~cells.str.contains(NUMBER)
