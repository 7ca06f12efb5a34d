"""Number formats that say what a number is: an id, such as 000000 or "S"0000, or a Chinese date."""

import re

from alphaembed.tables.limits import EXCEL_INTEGERS

_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*]?.')
# The numbers of two built-in formats that every release of calamine knows.
NUMBER_FORMAT, DATE_FORMAT = 1, 22
# Chinese Excel's built-in dates and times, such as 2024年2月29日. A workbook gives only their numbers.
_CHINESE_DATES = {*range(27, 37), *range(50, 59)}
_WEEKDAY_OR_ERA = re.compile("aaa|^g*e+$")
_CHINESE_GENERAL = re.compile("g/(?:通用格式|標準)")


def standard_format(number: int, code: str) -> int | None:
    """The built-in format that stands in for one that some release of calamine misreads, or else None.

    Those for Python 3.10 read Chinese dates as numbers, and later ones read the Chinese for General as a date.
    `code` is the format as the workbook spells it out, or "" if it does not.
    """
    if not code:
        return DATE_FORMAT if number in _CHINESE_DATES else None
    symbols = "".join(token for token in _TOKEN.findall(code.partition(";")[0].lower()) if len(token) == 1)
    if _CHINESE_GENERAL.search(symbols):
        return NUMBER_FORMAT
    return DATE_FORMAT if _WEEKDAY_OR_ERA.search(symbols) else None


def id_template(number_format: str) -> list[str | None] | None:
    """The format's literal parts, with None for each digit; or None if it is one for amounts or dates."""
    template: list[str | None] = []
    for token in _TOKEN.findall(number_format.partition(";")[0]):
        if token == "0":
            template.append(None)
        elif token[0] in '"\\' or token in "-() ":
            template.append(token.strip('"').removeprefix("\\"))
        elif token[0] not in "[_*":
            return None
    return template if template.count(None) > 1 else None


def as_shown(cell: object, template: list[str | None]) -> object:
    """A whole number as the template shows it. Any other cell stays as it is."""
    if isinstance(cell, bool) or not isinstance(cell, int | float) or not 0 <= cell < EXCEL_INTEGERS or cell % 1:
        return cell
    places = template.count(None)
    digits = f"{int(cell):0{places}}"
    surplus = len(digits) - places + 1  # the first place takes whatever does not fit
    pieces = iter([digits[:surplus], *digits[surplus:]])
    return "".join(next(pieces) if part is None else part for part in template).strip()
