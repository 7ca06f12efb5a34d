"""The reversible escape that stops a spreadsheet from running a CSV cell as a formula."""

import polars as pl

# Apostrophes already in front count too, which is what makes the escape reversible.
FORMULA = r"^'*(?:[\t\r]|\s*[=+\-@＝＋－＠])"
NUMBER = r"^'*[+-](?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?$"


def escape(frame: pl.DataFrame) -> pl.DataFrame:
    text = pl.col(pl.String)
    return frame.with_columns(pl.when(_like_formula(text)).then("'" + text).otherwise(text).name.keep())


def unescape(frame: pl.DataFrame) -> pl.DataFrame:
    text = pl.col(pl.String)
    return frame.with_columns(pl.when(_like_formula(text)).then(text.str.strip_prefix("'")).otherwise(text))


def _like_formula(text: pl.Expr) -> pl.Expr:
    return text.str.contains(FORMULA) & ~text.str.contains(NUMBER)
