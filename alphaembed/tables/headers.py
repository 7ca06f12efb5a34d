"""Telling a header from a title or a company name."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median_high

from alphaembed.progress import log

HEAD_ROWS = 50
MAX_TITLE_LINES = 2

COMPANY_HEADER = re.compile(
    r"(?:company|enterprise|supplier|vendor|customer|organi[sz]ation)(?:name)?|query"
    r"|(?:企业|企業|公司|供应商|供應商|单位|單位|客户|客戶|机构|機構|厂商|廠商)(?:名称|名稱|全称|全稱|名)"
)
GENERIC_HEADER = re.compile("names?|名称|名稱|全称|全稱|公司|企业|企業|供应商|供應商|客户|客戶")
# The same syntax in Python and in polars.
COMPANY_NAME = (
    r"(?i)\S.+(?:公司|集团|集團|银行|銀行|分行|支行|厂|廠|商行|事务所|研究院|合作社|经营部|合伙[)）]?"
    r"|\b(?:ltd|inc|llc|corp|limited|corporation)\.?)\s*$|有限(?:责任|責任)?公司"
)
# 所属集团 and 开户银行 end like companies but are headers.
HEADER_WORD = re.compile("所属|所屬|所在|是否|开户|開戶|收款|付款|上级|上市|关联|签约|生产厂|名称|名单")


@dataclass(frozen=True)
class Layout:
    """Where the data starts, and the header cells above it (none if there is no header)."""

    start: int
    header: Sequence[str]


def header_key(header: str) -> str:
    """What is left of a header without its case, width and spacing."""
    return re.sub(r"[\s_\-*:\u200b\ufeff]", "", unicodedata.normalize("NFKC", header).casefold())


def is_name_header(cell: str, column: str | None) -> bool:
    key = header_key(cell)
    return bool(
        COMPANY_HEADER.fullmatch(key) or GENERIC_HEADER.fullmatch(key) or (column and key == header_key(column))
    )


def is_company(cell: str) -> bool:
    ending = cell[-100:]  # bounds the search on an overlong cell
    return bool(re.search(COMPANY_NAME, ending)) and ("有限" in ending or not HEADER_WORD.search(ending))


def find_layout(head: Sequence[Sequence[str]], column: str | None) -> Layout:
    """Find the header among a table's first rows, of which at least one is not blank."""
    rows = {index: cells for index, row in enumerate(head) if (cells := [cell for cell in row if cell.strip()])}
    named = [
        index
        for index, cells in rows.items()
        if any(is_name_header(cell, column) for cell in cells)
        and _only_titles_above(index, rows)
        and not _is_title(index, rows)
    ]
    if named:
        index = max(named, key=lambda index: (len(rows[index]), not any(map(is_company, rows[index]))))
        return Layout(index + 1, head[index])
    usual = median_high(map(len, rows.values()))
    wide = [index for index, cells in rows.items() if 2 * len(cells) > usual]
    full = next(index for index in wide if len(rows[index]) >= usual)
    index = wide[0] if _is_data(rows[full]) else full
    if any(map(is_company, rows[index])):
        return Layout(0, [])
    return Layout(index + 1, head[index])


def _is_data(cells: list[str]) -> bool:
    return any(is_company(cell) or cell.strip().isdigit() for cell in cells)


def _is_title(index: int, rows: dict[int, list[str]]) -> bool:
    """True for a lone word such as 供应商 above a wider header and its data."""
    below = [cells for row, cells in rows.items() if row > index]
    return len(rows[index]) == 1 < len(below) and len(below[0]) > 1 and not _is_data(below[0]) and _is_data(below[1])


def _only_titles_above(index: int, rows: dict[int, list[str]]) -> bool:
    """False for a data row that merely holds a word such as 公司."""
    width = len(rows[index])
    as_wide = [above for above in rows if above < index and len(rows[above]) >= width]
    if not as_wide:
        return True
    if any(is_company(cell) for row in (index, *as_wide) for cell in rows[row]):
        return False
    return index - 1 not in rows or (width == 1 and len(as_wide) <= MAX_TITLE_LINES)


def report_layout(source: str, head: Sequence[Sequence[str]], layout: Layout, column: str | None) -> None:
    """Say what was left out of the data, wherever that was a judgement."""
    if not layout.header:
        log.warning("%s has no header; its first row is read as data", source)
        return
    if skipped := sum(any(map(str.strip, row)) for row in head[: layout.start - 1]):
        log.warning("%s: skipped %d title row(s) above the header", source, skipped)
    labels = [cell for cell in layout.header if cell.strip()]
    if len(labels) == 1 and not is_name_header(labels[0], column):
        log.warning("%s: %.40r is read as the header; a list with no header belongs in a .txt", source, labels[0])


def unique_headers(header: Sequence[str], width: int) -> list[str]:
    """Trimmed headers for `width` columns: a blank one becomes `column_3`, a repeat `name_2`."""
    given = [cell.strip() for cell in header[:width]] + [""] * (width - len(header))
    taken = set(given)
    names: dict[str, None] = {}
    for position, cell in enumerate(given, 1):
        name = stem = cell or f"column_{position}"
        repeat = 1
        while name in names or (name != cell and name in taken):
            repeat += 1
            name = f"{stem}_{repeat}"
        names[name] = None
    return list(names)
