"""Guesses which of a user's columns hold keys, and which hold places."""

import re

import numpy as np

from alphaembed.names.addresses import locate_addresses
from alphaembed.names.vocabulary import default_lexicon
from alphaembed.tables import Table, header_meaning

_ROWS_SAMPLED = 200
_KEY_HEADER = re.compile(
    "[税稅][号號]|信用代[码碼]|[纳納][税稅]人[识識]|[机機][构構]代[码碼]|^(?:tax(?:id|no|number|code)|creditcode|uscc)$"
)
_PLACE_HEADER = re.compile(
    "(?:供[应應]商|客[户戶]|[单單]位|公司|企[业業]|注[册冊]|所在)?(?:省份?|城?市|地[区區址]|(?<=所在)地)|address|city|province|region"
)


def own_headers(table: Table) -> list[str]:
    """The user's own columns. A file of results also has the list's kept columns, as `match_<header>`."""
    return [header for header in table.frame.columns if not header.startswith("match_")]


def key_headers(table: Table) -> list[str]:
    """The columns that are headed as keys: 纳税人识别号 is, and 凭证号 is not."""
    return [header for header in own_headers(table) if _KEY_HEADER.search(header_meaning(header))]


def place_headers(table: Table) -> list[str]:
    """The columns that are headed as the company's place: 注册地址 is, and 收货地址 is not."""
    return [header for header in own_headers(table) if _PLACE_HEADER.fullmatch(header_meaning(header))]


def holds_places(table: Table, header: str) -> bool:
    """Whether most of a column's first cells are places or addresses, whatever it is called."""
    cells = [cell for cell in Table(table.frame.head(_ROWS_SAMPLED)).texts(header) if cell]
    return 2 * int(np.count_nonzero(locate_addresses(cells, default_lexicon())[:, 0])) > len(cells)
