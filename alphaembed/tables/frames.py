"""Checking the pandas, polars and Arrow frames that users hand in."""

from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, cast

from alphaembed.errors import InputError
from alphaembed.messages import Problem

if TYPE_CHECKING:
    import narwhals


def headers_of(frame: Any) -> list[Any] | None:
    """None unless it is a data frame. A repeated header is refused, since it would not say which column is meant."""
    # The class is tested and not the object, because a pandas Series has an attribute for each label of its rows.
    for attribute in ("column_names", "columns"):
        if hasattr(type(frame), attribute):
            headers = list(getattr(frame, attribute))
            refuse_repeated(headers)
            return headers
    return None


def refuse_repeated(headers: Iterable[Any]) -> None:
    for header, count in Counter(headers).items():
        if count > 1:
            raise InputError(Problem.REPEATED_HEADER(count=count, header=header))


def eager_frame(native: Any, what: str) -> "narwhals.DataFrame[Any]":
    """`what` is the frame's name in a message."""
    import narwhals  # slow to import, and needed only here

    if narwhals.dependencies.is_into_dataframe(native):
        headers_of(native)  # This refuses a repeated header in clearer words than narwhals would.
    try:
        return cast("narwhals.DataFrame[Any]", narwhals.from_native(native, eager_only=True))
    except TypeError as error:
        raise InputError(Problem.NOT_A_FRAME(argument=what, type=type(native).__name__)) from error
