"""Reading the HTML and the Excel 2003 XML that accounting systems save as .xls."""

import re
from functools import partial
from html.parser import HTMLParser
from typing import Any, NamedTuple
from xml.etree import ElementTree

from alphaembed.errors import InputError
from alphaembed.messages import Problem
from alphaembed.tables.limits import EXCEL_COLUMNS, EXCEL_DIGITS, EXCEL_ROWS, is_too_sparse
from alphaembed.tables.reading.workbooks.number_formats import IdTemplate, as_shown, id_template
from alphaembed.tables.reading.workbooks.sheets import Sheet, Workbook

_NAMESPACE = "{urn:schemas-microsoft-com:office:spreadsheet}"
_PROLOGUE_CHARACTERS = 4096  # The root element of Excel's XML comes within this many.
_HTML_SHEET = "Sheet1"

# Each cell by its row and column, from 0.
_Cells = dict[tuple[int, int], Any]


def is_markup(text: str) -> bool:
    return bool(re.match(r"(?i)\s*<(?:[?!]|(?:html|head|meta|style|body|div|table|(?:ss:)?workbook)\b)", text))


def open_markup(text: str) -> Workbook:
    is_excel_xml = re.search(r"<(?:ss:)?Workbook\b", text[:_PROLOGUE_CHARACTERS])
    return _open_xml(text) if is_excel_xml else _open_html(text)


def _as_sheet(cells: _Cells) -> Sheet:
    height = max((row + 1 for row, _ in cells), default=0)
    width = max((column + 1 for _, column in cells), default=0)
    if is_too_sparse(height, width, len(cells)):
        raise InputError(Problem.STRAY_CELLS(rows=height, columns=width))
    return Sheet([[cells.get((row, column), "") for column in range(width)] for row in range(height)])


def _positive_integer(attribute: str | None, *, default: int, at_most: int = EXCEL_COLUMNS) -> int:
    if attribute and re.fullmatch("[0-9]{1,9}", attribute) and int(attribute) > 0:
        return min(int(attribute), at_most)
    return default


def _open_xml(text: str) -> Workbook:
    book = ElementTree.fromstring(text.lstrip())
    templates = {
        style.get(_NAMESPACE + "ID"): id_template(number_format.get(_NAMESPACE + "Format", ""))
        for style in book.iter(_NAMESPACE + "Style")
        for number_format in style.iter(_NAMESPACE + "NumberFormat")
    }
    sheets = {sheet.get(_NAMESPACE + "Name", ""): sheet for sheet in book.iter(_NAMESPACE + "Worksheet")}
    return Workbook(
        loaders={name: partial(_load_xml_sheet, sheet, templates) for name, sheet in sheets.items()},
        visible=[name for name, sheet in sheets.items() if "Hidden" not in sheet.findtext("*/{*}Visible", "")],
    )


def _load_xml_sheet(sheet: ElementTree.Element, templates_by_style: dict[str | None, IdTemplate | None]) -> Sheet:
    """A row or a cell follows the one before, unless its Index, which counts from 1, says where it is."""
    cells: _Cells = {}
    row_number = 0
    for row in sheet.iter(_NAMESPACE + "Row"):
        row_number = _positive_integer(row.get(_NAMESPACE + "Index"), default=row_number + 1, at_most=EXCEL_ROWS)
        column_number = 0
        for cell in row.iterfind(_NAMESPACE + "Cell"):
            column_number = _positive_integer(cell.get(_NAMESPACE + "Index"), default=column_number + 1)
            template = templates_by_style.get(cell.get(_NAMESPACE + "StyleID"))
            for data in cell.iterfind(_NAMESPACE + "Data"):
                cells[row_number - 1, column_number - 1] = _xml_value(data, template)
            column_number += _positive_integer(cell.get(_NAMESPACE + "MergeAcross"), default=0)
    return _as_sheet(cells)


def _xml_value(data: ElementTree.Element, template: IdTemplate | None) -> object:
    text = "".join(data.itertext())
    is_integer = data.get(_NAMESPACE + "Type") == "Number" and text.isdecimal() and len(text) <= EXCEL_DIGITS
    return as_shown(int(text), template) if template and is_integer else text


def _open_html(text: str) -> Workbook:
    parser = _TableParser()
    parser.feed(text)
    parser.close()
    if not parser.cells:
        raise InputError(Problem.MARKUP_HAS_NO_TABLE())
    cells = {position: re.sub("[ \xa0]+", " ", cell).strip() for position, cell in parser.cells.items()}
    return Workbook(loaders={_HTML_SHEET: partial(_as_sheet, cells)}, visible=[_HTML_SHEET])


class _Span(NamedTuple):
    """How far a cell reaches, which is beyond its own row and column if it is merged."""

    last_row: int
    width: int


class _TableParser(HTMLParser):
    """Lays a page's tables one under another, as Excel does."""

    def __init__(self) -> None:
        super().__init__()
        self.cells: _Cells = {}
        self._row, self._column = -1, 0
        self._open_cell: tuple[int, int] | None = None
        self._spans_by_column: dict[int, _Span] = {}

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "tr":
            self._row, self._column, self._open_cell = self._row + 1, 0, None
        elif tag in ("td", "th"):
            self._start_cell(dict(attrs))
        elif tag == "br" and self._open_cell:
            self.cells[self._open_cell] += "\n"

    def _start_cell(self, attributes: dict[str, str | None]) -> None:
        self._row = max(self._row, 0)  # A page may leave out its first <tr>.
        # Columns that a merged cell from a row above still covers are stepped over.
        while (span := self._spans_by_column.get(self._column)) and span.last_row >= self._row:
            self._column += span.width
        height = _positive_integer(attributes.get("rowspan"), default=1)
        width = _positive_integer(attributes.get("colspan"), default=1)
        self._spans_by_column[self._column] = _Span(last_row=self._row + height - 1, width=width)
        self._open_cell = self._row, self._column
        self.cells[self._open_cell] = ""
        self._column += width

    def handle_endtag(self, tag: str) -> None:
        if tag in ("td", "th", "tr", "table"):
            self._open_cell = None

    def handle_data(self, data: str) -> None:
        if self._open_cell:
            self.cells[self._open_cell] += re.sub(r"[\t\r\n]", " ", data)
