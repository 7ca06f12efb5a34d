"""Reading xlsx and xls workbooks.

calamine reads the values. It tells nothing of number formats or formulas, and aborts the process on a sheet whose
rectangle does not fit in memory, so those are looked up here. Its releases also disagree about Chinese dates and
the newer errors, so it is given those in a form that all of them read alike.
"""

import inspect
import io
import re
import zipfile
from collections.abc import Iterator
from datetime import date, time
from functools import lru_cache, partial
from pathlib import PurePosixPath
from typing import Any, Literal
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from alphaembed.errors import InputError
from alphaembed.tables.excel_formats import DATE_FORMAT, as_shown, id_template, standard_format
from alphaembed.tables.headers import HEAD_ROWS
from alphaembed.tables.limits import EXCEL_COLUMNS, Limits, is_hollow
from alphaembed.tables.sheets import Sheet, Workbook
from alphaembed.tables.source import BLOCK_BYTES

ZIP_MAGIC = b"PK\x03\x04"
XLS_MAGIC = b"\xd0\xcf\x11\xe0"
DAMAGE = (CalamineError, zipfile.BadZipFile, ElementTree.ParseError, ValueError, NotImplementedError)

_REFERENCE = re.compile(rb' r="([A-Z]+)([0-9]+)"')
_FORMULA_OR_LONG_NUMBER = re.compile(rb"[<:]f[ >/]|v>[0-9]{16}")
_LONG_NUMBER = re.compile("[0-9]{15,}[1-9]")
_DAYS_IN_CALENDAR = 2_957_004  # to the year 9999, from the later of Excel's two first days
_STYLES = "xl/styles.xml"
# In each of these, the first group is the markup that leads up to the value.
_FORMAT_OF_STYLE = re.compile(rb"""([<:]xf\s[^<>]{0,200}?\bnumFmtId=["'])([0-9]+)""")
_ERROR_VALUE = re.compile(
    rb"""(t=["']e["'][^<>]{0,200}>\s*(?:<(?:\w+:)?f\b[^<]*(?:</(?:\w+:)?f>\s*)?)?<(?:\w+:)?v>)#[^<]*"""
)
# Newer releases warn without this option, and those for Python 3.10 lack it.
_NO_MERGES: dict[str, Any] = dict.fromkeys(
    inspect.signature(CalamineWorkbook.get_sheet_by_name).parameters.keys() & {"load_merged_cells"}, False
)


def open_workbook(data: bytes, limits: Limits) -> Workbook:
    package = _Package(data, limits) if data.startswith(ZIP_MAGIC) else None
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(package.standardised() if package else data))
    except PasswordError:
        raise InputError("the workbook has a password; save a copy without one") from None
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    load = package.load if package else partial(_load_xls, data)
    return Workbook(
        {sheet.name: partial(load, book, sheet.name) for sheet in sheets},
        [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible],
    )


def _values(book: CalamineWorkbook, name: str) -> list[list[Any]]:
    return book.get_sheet_by_name(name, **_NO_MERGES).to_python(skip_empty_area=False)


def _load_xls(data: bytes, book: CalamineWorkbook, name: str) -> Sheet:
    import xlrd  # needed only here

    rows = _values(book, name)
    try:
        styled = xlrd.open_workbook(
            file_contents=data,
            logfile=io.StringIO(),
            formatting_info=True,
            on_demand=True,
            ignore_workbook_corruption=True,
        )
        formats = [(style.format_key, styled.format_map[style.format_key].format_str or "") for style in styled.xf_list]
        templates, standards = [id_template(code) for _, code in formats], [standard_format(*each) for each in formats]
        if any(templates) or any(standards):
            sheet = styled.sheet_by_name(name)
            for row, cells in enumerate(rows):
                for column, cell in enumerate(cells):
                    if isinstance(cell, str | bool):
                        continue
                    style, number = sheet.cell_xf_index(row, column), sheet.cell_value(row, column)
                    if template := templates[style]:
                        cells[column] = as_shown(cell, template)
                    elif standard := standards[style]:
                        cells[column] = _xls_date(number, styled.datemode) if standard == DATE_FORMAT else number
    except Exception as error:  # xlrd has no one class for damage
        raise InputError(f"the workbook's formats are damaged ({error}); save it as .xlsx") from error
    return Sheet(rows)


def _xls_date(days: Any, date_mode: Literal[0, 1]) -> date | time | float:
    """A count of days in the types that calamine gives: a time, a date, or both. Outside the calendar it stays."""
    import xlrd

    if not 0 <= days < _DAYS_IN_CALENDAR:
        return float(days)
    moment = xlrd.xldate_as_datetime(days, date_mode)
    return moment.time() if days < 1 else moment if days % 1 else moment.date()


class _Package:
    """The parts of an xlsx file."""

    def __init__(self, data: bytes, limits: Limits) -> None:
        self.data, self.archive, self.limits = data, zipfile.ZipFile(io.BytesIO(data)), limits
        limits.check_bytes(sum(member.file_size for member in self.archive.infolist()))
        if damaged := self.archive.testzip():  # also catches an understated size
            raise InputError(f"the workbook is damaged at {damaged}")
        self.members = {name.lower().replace("\\", "/"): name for name in self.archive.namelist()}
        if "xl/workbook.xml" not in self.members:
            raise InputError("this is not an Excel workbook; unzip it, or save it as .xlsx")
        targets = {link.get("Id"): link.get("Target", "") for link in self._xml("xl/_rels/workbook.xml.rels")}
        self.paths = {
            sheet.get("name"): PurePosixPath("/xl", targets.get(link, "").removeprefix("xl/")).as_posix()[1:].lower()
            for sheet in self._xml("xl/workbook.xml").iterfind("{*}sheets/*")
            for attribute, link in sheet.items()
            if attribute.endswith("}id")
        }
        styles = self._xml(_STYLES)
        self.formats = {item.get("numFmtId"): item.get("formatCode", "") for item in styles.iterfind("{*}numFmts/*")}
        self.templates = {
            str(number): template
            for number, style in enumerate(styles.iterfind("{*}cellXfs/*"))
            if (template := id_template(self.formats.get(style.get("numFmtId"), "")))
        }

    def _xml(self, path: str) -> ElementTree.Element:
        return ElementTree.fromstring(self.archive.read(self.members[path]) if path in self.members else "<none/>")

    def standardised(self) -> bytes:
        """The file with a `standard_format` in each style that has one, and #N/A for every error, such as #SPILL!."""
        changed = {}
        for path in self.members.keys() & {_STYLES, *self.paths.values()}:
            old = self.archive.read(self.members[path])
            new = _FORMAT_OF_STYLE.sub(self._restyled, old) if path == _STYLES else _ERROR_VALUE.sub(rb"\1#N/A", old)
            if new != old:
                changed[self.members[path]] = new
        if not changed:
            return self.data
        with zipfile.ZipFile(copy := io.BytesIO(), "w") as archive:
            for member in self.members.values():
                archive.writestr(member, changed.get(member) or self.archive.read(member))
        return copy.getvalue()

    def _restyled(self, found: re.Match[bytes]) -> bytes:
        markup, number = found.groups()
        standard = standard_format(int(number), self.formats.get(number.decode(), ""))
        return markup + str(standard).encode() if standard else found[0]

    def load(self, book: CalamineWorkbook, name: str) -> Sheet:
        if not (member := self.members.get(self.paths.get(name, ""))):
            raise InputError(f"the workbook is damaged: the sheet {name!r} is missing")
        if not self.templates and self._is_plain(member):
            return Sheet(_values(book, name))
        unsaved, ids, long_numbers = [], [], []
        height = width = filled = 0
        for row, column, cell in self._cells(member):
            parts = {part.tag.rpartition("}")[2]: part.text or "" for part in cell}
            if "f" in parts and not parts.get("v") and (cell.get("t") != "str" or "v" not in parts):
                unsaved.append((row, column))
            height, width, filled = max(height, row + 1), max(width, column + 1), filled + 1
            if cell.get("t", "n") == "n" and _LONG_NUMBER.fullmatch(parts.get("v", "")):
                long_numbers.append((row, column, parts["v"]))  # Excel would have rounded it; another program kept it
            elif parts.get("v") and (template := self.templates.get(cell.get("s", "0"))):
                ids.append((row, column, template))
        if is_hollow(height, width, filled):
            raise InputError(
                f"the {filled:,} cell(s) of the sheet {name!r} reach to row {height:,} and column {width:,}; "
                "delete the stray ones (Ctrl+End finds the last)"
            )
        self.limits.check_shape(max(height - HEAD_ROWS, 0), width)
        rows = _values(book, name)
        for row, column, digits in long_numbers:
            rows[row][column] = digits
        for row, column, template in ids:
            rows[row][column] = as_shown(rows[row][column], template)
        return Sheet(rows, unsaved)

    def _is_plain(self, member: str) -> bool:
        """A quick look at the bytes, which spares most sheets the walk over their cells."""
        height = width = count = 0
        block = b""
        with self.archive.open(member) as file:
            while piece := file.read(BLOCK_BYTES):
                block = block[-32:] + piece
                if _FORMULA_OR_LONG_NUMBER.search(block):
                    return False
                if references := _REFERENCE.findall(block):
                    letters, numbers = map(set, zip(*references, strict=True))
                    height = max(height, *map(int, numbers))
                    width = max(width, *(_column_number(name.decode()) for name in letters))
                    count += len(references)
        # Empty cells that only carry a style were counted too, so only a rectangle that is mostly full will do.
        fits = height <= self.limits.rows and height * width <= self.limits.cells
        return fits and 0 < height * width <= max(2 * count, 10**6)

    def _cells(self, member: str) -> Iterator[tuple[int, int, ElementTree.Element]]:
        """The row, column and element of each cell that holds something."""
        row = 0
        with self.archive.open(member) as file:
            for _, element in ElementTree.iterparse(file):
                if element.tag.endswith("}row"):
                    row, column = int(element.get("r", row + 1)), 0
                    for cell in element:
                        letters = cell.get("r", "").rstrip("0123456789")
                        column = _column_number(letters) if letters else column + 1
                        if len(cell):
                            yield int(cell.get("r", "")[len(letters) :] or row) - 1, column - 1, cell
                    element.clear()


@lru_cache(EXCEL_COLUMNS)
def _column_number(letters: str) -> int:
    return sum(26**power * (ord(letter) % 32) for power, letter in enumerate(reversed(letters[:8])))
