"""Number formats that make an id of a number, such as 000000 or "S"0000."""

import re

from alphaembed.tables.limits import EXCEL_INTEGERS

_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*]?.')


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
