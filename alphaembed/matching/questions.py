"""What a person's decision is about, and the words it is given in. Matching and deduplicating share these."""

import re
import unicodedata
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from alphaembed.matching.cells import names_inside
from alphaembed.names.addresses import locate_addresses
from alphaembed.names.kinds import SAME_FORM
from alphaembed.names.marks import spelling_hashes
from alphaembed.names.vocabulary import default_lexicon
from alphaembed.records.keys import clean_keys
from alphaembed.tables import Table, header_key, meaning, read_table
from alphaembed.tables.frames import eager_frame

_ANSWERS = dict.fromkeys(("yes", "y", "true", "是", "是的", "正确", "相同", "对", "對", "√", "✓", "✔"), True)
_ANSWERS |= dict.fromkeys(
    ("no", "n", "false", "否", "不", "不是", "不同", "错", "错误", "不对", "不對", "x", "×", "✗"), False
)
_ROWS_SAMPLED = 200
_KEY_HEADER = re.compile(
    "[税稅][号號]|信用代[码碼]|[纳納][税稅]人[识識]|[机機][构構]代[码碼]|^(?:tax(?:id|no|number|code)|creditcode|uscc)$"
)
_PLACE_HEADER = re.compile(
    "(?:供[应應]商|客[户戶]|[单單]位|公司|企[业業]|注[册冊]|所在)?(?:省份?|城?市|地[区區址]|(?<=所在)地)|address|city|province|region"
)


class Question(NamedTuple):
    """Equal for rows that differ only in script, width, case, spacing or punctuation."""

    name: int | str
    key: str
    place: int | str


def questions(
    names: Sequence[str], keys: Sequence[str] | None = None, places: Sequence[str] | None = None
) -> list[Question]:
    blank = [""] * len(names)
    return list(
        map(Question, spellings(names), clean_keys(keys) if keys else blank, spellings(places) if places else blank)
    )


def spellings(texts: Sequence[str]) -> list[int | str]:
    """A hash of each text's normal form, or the text itself if it has none."""
    hashes = spelling_hashes(texts).tolist()
    return [number or text.strip() for number, text in zip(hashes, texts, strict=True)]


def bare_names(texts: Sequence[str]) -> list[int | str]:
    """As `spellings`, but equal also for cells that differ in their notes, or in 有限 against 有限责任."""
    inside = names_inside(texts)
    return spellings([inside.get(row, [text])[0].replace(*SAME_FORM) for row, text in enumerate(texts)])


def yes_or_no(cell: str) -> bool | None:
    return _ANSWERS.get(unicodedata.normalize("NFKC", cell).strip(" .。!").casefold())


def as_table(source: Any) -> Table:
    """From a table, the path of one, or a data frame."""
    if isinstance(source, Table):
        return source
    if isinstance(source, str | PathLike):
        return read_table(Path(source))
    return Table(eager_frame(source, "decisions").to_polars())


def has_column(table: Table, header: str) -> bool:
    return header_key(header) in map(header_key, table.frame.columns)


def key_headers(table: Table) -> list[str]:
    return [header for header in own_headers(table) if _KEY_HEADER.search(meaning(header))]


def place_headers(table: Table) -> list[str]:
    return [header for header in own_headers(table) if _PLACE_HEADER.fullmatch(meaning(header))]


def holds_places(table: Table, header: str) -> bool:
    """Whether most of a column's first cells are places or addresses, whatever it is called."""
    cells = [cell for cell in Table(table.frame.head(_ROWS_SAMPLED)).texts(header) if cell]
    return 2 * int(np.count_nonzero(locate_addresses(cells, default_lexicon())[:, 0])) > len(cells)


def own_headers(table: Table) -> list[str]:
    """Without the list's kept columns, which a file of results has too."""
    return [header for header in table.frame.columns if not header.startswith("match_")]


def texts_or_blank(table: Table, *headers: str | None) -> list[str]:
    """The cells of those of these columns that the table has, joined by a space."""
    columns = [table.texts(header) for header in headers if header and has_column(table, header)]
    return [" ".join(filter(None, cells)) for cells in zip(*columns, strict=True)] or [""] * table.frame.height


def where(table: Table, row: int) -> str:
    return f"{table.source}, row {table.row_number(row)}"
