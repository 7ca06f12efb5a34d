"""Excel's number formats, where they say what a number is: an id, such as 000000 or "S"0000, or a Chinese date."""

import re

from alphaembed.tables.limits import EXCEL_INTEGERS

# A format is made of quoted texts, bracketed settings such as [Red], and single symbols. A backslash makes the symbol
# after it literal, and _ or * makes it padding.
_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*]?.')
_LITERAL_STARTS, _BARE_LITERALS, _INVISIBLE_STARTS = '"\\', "-() ", "[_*"
# These are the numbers of two built-in formats that every release of calamine knows.
NUMBER_FORMAT, DATE_FORMAT = 1, 22
# A workbook gives only the numbers of Chinese Excel's built-in dates and times, such as 2024年2月29日.
_CHINESE_DATES = {*range(27, 37), *range(50, 59)}
_WEEKDAY_OR_ERA = re.compile("aaa|^g*e+$")
_CHINESE_GENERAL = re.compile("g/(?:通用格式|標準)")

# The literal parts of an id's format, with None for each digit: "S"00 is ["S", None, None].
IdTemplate = list[str | None]


def _tokens(code: str) -> list[str]:
    """Only the first section of a format is read, which is the one for positive numbers."""
    return _TOKEN.findall(code.partition(";")[0])


def standard_format(number: int, code: str) -> int | None:
    """The built-in format that stands in for one that some release of calamine misreads, or else None.

    Those for Python 3.10 read Chinese dates as numbers, and later ones read the Chinese for General as a date.
    `code` is the format as the workbook spells it out, or "" if it does not.
    """
    if not code:
        return DATE_FORMAT if number in _CHINESE_DATES else None
    symbols = "".join(token for token in _tokens(code.lower()) if len(token) == 1)
    if _CHINESE_GENERAL.search(symbols):
        return NUMBER_FORMAT
    return DATE_FORMAT if _WEEKDAY_OR_ERA.search(symbols) else None


def id_template(code: str) -> IdTemplate | None:
    """A template for 000000 or "S"0000, and None for a format of amounts or dates, such as 0.00."""
    template: IdTemplate = []
    for token in _tokens(code):
        if token == "0":
            template.append(None)
        elif token[0] in _LITERAL_STARTS or token in _BARE_LITERALS:
            template.append(token.strip('"').removeprefix("\\"))
        elif token[0] not in _INVISIBLE_STARTS:
            return None
    return template if template.count(None) > 1 else None


def as_shown(cell: object, template: IdTemplate) -> object:
    """A whole number as the template shows it. Any other cell stays as it is."""
    if isinstance(cell, bool) or not isinstance(cell, int | float):
        return cell
    if not (0 <= cell < EXCEL_INTEGERS and cell == int(cell)):
        return cell
    places = template.count(None)
    digits = f"{int(cell):0{places}}"
    in_first_place = len(digits) - places + 1  # The first place takes whatever does not fit.
    pieces = iter([digits[:in_first_place], *digits[in_first_place:]])
    return "".join(next(pieces) if part is None else part for part in template).strip()
