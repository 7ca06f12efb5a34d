"""Moving columns within and between pandas, polars and Arrow without changing a value."""

from typing import Any, cast

import narwhals
import polars as pl
import pyarrow

from alphaembed.records.rows import as_texts

Frame = narwhals.DataFrame[Any]
Series = narwhals.Series[Any]
# The pandas type that can hold gaps, for each Arrow type that would otherwise become floats or objects.
_NULLABLE_IN_PANDAS = {pyarrow.bool_(): "boolean"} | {
    pyarrow.type_for_alias(f"{kind}{bits}"): f"{kind}{bits}" for kind in ("Int", "UInt") for bits in (8, 16, 32, 64)
}


def gather(cells: Series, positions: pl.Series) -> Series:
    """The cells at these positions, and null where the position is."""
    column = cells.to_native()
    if cells.implementation.is_polars():
        taken = column.gather(positions)
    elif cells.implementation.is_pyarrow():
        taken = column.take(positions.to_arrow())
    else:
        if positions.has_nulls() and (cells.dtype.is_integer() or cells.dtype == narwhals.Boolean):
            # pandas would make room for the gaps by turning these into floats, which spoils long ids.
            column = column.convert_dtypes()
        # No row is labelled -1, so pandas leaves a gap there.
        taken = column.reset_index(drop=True).reindex(positions.fill_null(-1).to_numpy())
    return wrap(taken)


def wrap(native: Any) -> Series:
    return cast(Series, narwhals.from_native(native, series_only=True))


def in_library_of(frame: Frame, cells: Series) -> Series:
    """The column as the frame's library holds it, with every value as it was."""
    if cells.implementation == frame.implementation:
        return cells
    column = _to_arrow(cells)
    if pyarrow.types.is_dictionary(column.type):
        # polars numbers categories unsigned, which older Arrow cannot convert.
        column = column.cast(pyarrow.dictionary(pyarrow.int32(), column.type.value_type, column.type.ordered))
    table = pyarrow.table({"cells": column})
    if not frame.implementation.is_pandas():
        return narwhals.from_arrow(table, backend=frame.implementation)["cells"]
    # Left to itself, Arrow gives pandas floats for integers with gaps, in lists and structs as well.
    converted = table.to_pandas(integer_object_nulls=True)["cells"]
    if column.null_count and (nullable := _NULLABLE_IN_PANDAS.get(column.type)):
        converted = converted.astype(nullable)
    return wrap(converted)


def _to_arrow(cells: Series) -> Any:
    try:
        return cells.to_arrow()
    except (pyarrow.ArrowException, OverflowError):
        # Arrow has no type for a mixed column, or for integers beyond 64 bits. They are text, as they are in a file.
        return pyarrow.array([text or None for text in as_texts(cells.to_native())], pyarrow.string())
