"""Reading the HTML and the Excel 2003 XML that accounting systems save as .xls."""

import re
from functools import partial
from html.parser import HTMLParser
from typing import Any
from xml.etree import ElementTree

from alphaembed.errors import InputError
from alphaembed.tables.excel_formats import as_shown, id_template
from alphaembed.tables.limits import EXCEL_COLUMNS, EXCEL_ROWS, is_hollow
from alphaembed.tables.sheets import Sheet, Workbook

_SS = "{urn:schemas-microsoft-com:office:spreadsheet}"

# Each cell by its row and column.
Cells = dict[tuple[int, int], Any]


def is_markup(text: str) -> bool:
    return bool(re.match(r"(?i)\s*<(?:[?!]|(?:html|head|meta|style|body|div|table|(?:ss:)?workbook)\b)", text))


def open_markup(text: str) -> Workbook:
    if re.search(r"<(?:ss:)?Workbook\b", text[:4096]):
        return _open_xml(ElementTree.fromstring(text.lstrip()))
    page = _Page()
    page.feed(text)
    page.close()
    if not page.cells:
        raise InputError("this is not an Excel workbook, and has no HTML table; save it as .xlsx")
    cells = {place: re.sub("[ \xa0]+", " ", cell).strip() for place, cell in page.cells.items()}
    return Workbook({"Sheet1": partial(_sheet, cells)}, ["Sheet1"])


def _sheet(cells: Cells) -> Sheet:
    height, width = (max((place[axis] + 1 for place in cells), default=0) for axis in (0, 1))
    if is_hollow(height, width, len(cells)):
        raise InputError(f"a few cells reach to row {height:,} and column {width:,}; delete the stray ones")
    return Sheet([[cells.get((row, column), "") for column in range(width)] for row in range(height)])


def _count(text: str | None, default: int, most: int) -> int:
    return min(max(int(text), 1), most) if text and re.fullmatch("[0-9]{1,9}", text) and int(text) else default


def _open_xml(book: ElementTree.Element) -> Workbook:
    templates = {
        style.get(_SS + "ID"): id_template(number_format.get(_SS + "Format", ""))
        for style in book.iter(_SS + "Style")
        for number_format in style.iter(_SS + "NumberFormat")
    }

    def load(sheet: ElementTree.Element) -> Sheet:
        cells: Cells = {}
        row = 0
        for line in sheet.iter(_SS + "Row"):
            row, column = _count(line.get(_SS + "Index"), row + 1, EXCEL_ROWS), 0
            for cell in line.iterfind(_SS + "Cell"):
                column = _count(cell.get(_SS + "Index"), column + 1, EXCEL_COLUMNS)
                for data in cell.iterfind(_SS + "Data"):
                    text = "".join(data.itertext())
                    template = templates.get(cell.get(_SS + "StyleID"))
                    is_number = data.get(_SS + "Type") == "Number" and text.isdecimal() and len(text) < 16
                    cells[row - 1, column - 1] = as_shown(int(text), template) if template and is_number else text
                column += _count(cell.get(_SS + "MergeAcross"), 0, EXCEL_COLUMNS)
        return _sheet(cells)

    sheets = {sheet.get(_SS + "Name", ""): sheet for sheet in book.iter(_SS + "Worksheet")}
    visible = [name for name, sheet in sheets.items() if "Hidden" not in sheet.findtext("*/{*}Visible", "")]
    return Workbook({name: partial(load, sheet) for name, sheet in sheets.items()}, visible)


class _Page(HTMLParser):
    """Lays a page's tables one under another, as Excel does."""

    def __init__(self) -> None:
        super().__init__()
        self.cells: Cells = {}
        self._row, self._column = -1, 0
        self._open: tuple[int, int] | None = None
        self._merged: dict[int, tuple[int, int]] = {}  # by first column: the last row, and the width

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "tr":
            self._row, self._column, self._open = self._row + 1, 0, None
        elif tag in ("td", "th"):
            self._row = max(self._row, 0)
            while (merged := self._merged.get(self._column)) and merged[0] >= self._row:
                self._column += merged[1]
            down, across = (_count(dict(attrs).get(span), 1, EXCEL_COLUMNS) for span in ("rowspan", "colspan"))
            self._merged[self._column] = self._row + down - 1, across
            self._open = self._row, self._column
            self.cells[self._open] = ""
            self._column += across
        elif tag == "br" and self._open:
            self.cells[self._open] += "\n"

    def handle_endtag(self, tag: str) -> None:
        if tag in ("td", "th", "tr", "table"):
            self._open = None

    def handle_data(self, data: str) -> None:
        if self._open:
            self.cells[self._open] += re.sub(r"[\t\r\n]", " ", data)
