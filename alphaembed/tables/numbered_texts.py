"""A column's texts with the numbers of their rows. It is apart from `Table` so that importing it loads no polars."""

from collections.abc import Callable, Iterable


class TableTexts(list[str]):
    """A plain list to most callers. One that warns about an item can ask which row of the file it came from."""

    def __init__(self, texts: Iterable[str], row_number: Callable[[int], int]) -> None:
        super().__init__(texts)
        self.row_number = row_number
