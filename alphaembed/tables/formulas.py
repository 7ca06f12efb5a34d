"""The reversible escape that stops a spreadsheet from running a CSV cell as a formula."""

import polars as pl

from alphaembed.tables.cells import without_header

# Apostrophes already in front count too, which is what makes the escape reversible.
_FORMULA = r"^'*(?:[\t\r]|\s*[=+\-@＝＋－＠])"
_SIGNED_NUMBER = r"^'*[+-](?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?$"
# Exporters write ="000123" to keep Excel from dropping an id's zeros.
_TEXT_FORMULA = r'^\s*="([^"]*)"\s*$'


def escape(cells: pl.Series) -> pl.Series:
    texts = without_header(cells)
    needs_escape = _looks_like_formula(texts)
    if not needs_escape.any():
        return cells
    return ("'" + texts).zip_with(needs_escape, texts).alias(cells.name)


def unescape(cells: pl.Series) -> pl.Series:
    is_escaped = _looks_like_formula(cells)
    if not is_escaped.any():
        return cells
    unescaped = cells.str.strip_prefix("'").zip_with(is_escaped, cells)
    return cells.str.replace(_TEXT_FORMULA, "$1").zip_with(cells.str.contains(_TEXT_FORMULA), unescaped)


def _looks_like_formula(cells: pl.Series) -> pl.Series:
    """True for =1+1 and '=1+1, and false for -5."""
    return cells.str.contains(_FORMULA) & ~cells.str.contains(_SIGNED_NUMBER)
