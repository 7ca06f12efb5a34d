"""A column of a table as text."""

from collections.abc import Callable, Iterable


class TableTexts(list[str]):
    """A column's texts, which bring their rows' numbers along for any message about them."""

    def __init__(self, texts: Iterable[str], row_number: Callable[[int], int]) -> None:
        super().__init__(texts)
        self.row_number = row_number
