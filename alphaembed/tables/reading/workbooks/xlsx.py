"""Looking inside an xlsx file for what calamine does not tell: number formats, formulas and the size of a sheet."""

import io
import re
import zipfile
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import PurePosixPath
from xml.etree import ElementTree

from alphaembed.errors import InputError
from alphaembed.messages import Problem
from alphaembed.tables.limits import EXCEL_COLUMNS, Limits, is_too_sparse
from alphaembed.tables.reading.files import BLOCK_BYTES
from alphaembed.tables.reading.headers import HEAD_ROWS
from alphaembed.tables.reading.workbooks.number_formats import IdTemplate, as_shown, id_template, standard_format
from alphaembed.tables.reading.workbooks.sheets import Rows, Sheet

_WORKBOOK, _LINKS, _STYLES = "xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/styles.xml"

# A sheet's XML has an element like <c r="B3" s="1" t="n"><f>A1+1</f><v>2</v></c> for each cell.
_REFERENCE, _STYLE, _TYPE, _FORMULA, _VALUE = "r", "s", "t", "f", "v"
_NUMBER_TYPE, _FORMULA_TEXT_TYPE = "n", "str"

_LETTERS_AND_ROW = re.compile(rb' r="([A-Z]+)([0-9]+)"')
_FORMULA_OR_LONG_NUMBER = re.compile(rb"[<:]f[ >/]|v>[0-9]{16}")
_BLOCK_OVERLAP = 32  # This many bytes are searched again, so that neither pattern is missed between two blocks.
_SMALL_SHEET_CELLS = 10**6
# Excel would have rounded such a number, so another program wrote it, and all its digits are real.
_LONG_NUMBER = re.compile("[0-9]{15,}[1-9]")
_FORMAT_OF_STYLE = re.compile(rb"""(?P<markup>[<:]xf\s[^<>]{0,200}?\bnumFmtId=["'])(?P<number>[0-9]+)""")
_ERROR_VALUE = re.compile(
    rb"""(?P<markup>t=["']e["'][^<>]{0,200}>\s*"""  # the start of a cell whose type is error,
    rb"""(?:<(?:\w+:)?f\b[^<]*(?:</(?:\w+:)?f>\s*)?)?"""  # any formula,
    rb"""<(?:\w+:)?v>)#[^<]*"""  # and the value
)
_MAX_COLUMN_LETTERS = 8  # A real column has three at most, and more than eight would only make a slow, huge number.


class XlsxArchive:
    """The parts of an xlsx file, which is a zip of XML. A part's path is in lower case, and its member's may not be."""

    def __init__(self, data: bytes, limits: Limits) -> None:
        self._data, self._zip, self._limits = data, zipfile.ZipFile(io.BytesIO(data)), limits
        limits.check_bytes(sum(member.file_size for member in self._zip.infolist()))
        if damaged := self._zip.testzip():  # This also catches an understated size.
            raise InputError(Problem.WORKBOOK_DAMAGED(member=damaged))
        self._members = {name.lower().replace("\\", "/"): name for name in self._zip.namelist()}
        if _WORKBOOK not in self._members:
            raise InputError(Problem.ZIP_IS_NO_WORKBOOK())
        self._sheet_paths = self._find_sheet_paths()
        styles = self._xml(_STYLES)
        self._format_codes = {
            number_format.get("numFmtId"): number_format.get("formatCode", "")
            for number_format in styles.iterfind("{*}numFmts/*")
        }
        self._templates_by_style = {
            str(number): template
            for number, style in enumerate(styles.iterfind("{*}cellXfs/*"))
            if (template := id_template(self._format_codes.get(style.get("numFmtId"), "")))
        }

    def _xml(self, path: str) -> ElementTree.Element:
        if path not in self._members:
            return ElementTree.Element("missing")
        return ElementTree.fromstring(self._zip.read(self._members[path]))

    def _find_sheet_paths(self) -> dict[str | None, str]:
        """Programs write a sheet's link as worksheets/a.xml, as xl/worksheets/a.xml, or with a slash before that."""
        targets = {link.get("Id"): link.get("Target", "") for link in self._xml(_LINKS)}
        paths = {}
        for sheet in self._xml(_WORKBOOK).iterfind("{*}sheets/*"):
            for attribute, link in sheet.items():
                if attribute.endswith("}id"):
                    absolute = PurePosixPath("/xl", targets.get(link, "").removeprefix("xl/"))
                    paths[sheet.get("name")] = absolute.as_posix().removeprefix("/").lower()
        return paths

    def standardised(self) -> bytes:
        """The file in a form that all releases of calamine read alike.

        Each style that has a `standard_format` gets it, and every error, such as #SPILL!, becomes #N/A.
        """
        changed = {}
        for path in self._members.keys() & {_STYLES, *self._sheet_paths.values()}:
            old = self._zip.read(self._members[path])
            if path == _STYLES:
                new = _FORMAT_OF_STYLE.sub(self._with_standard_format, old)
            else:
                new = _ERROR_VALUE.sub(rb"\g<markup>#N/A", old)
            if new != old:
                changed[self._members[path]] = new
        if not changed:
            return self._data
        with zipfile.ZipFile(copy := io.BytesIO(), "w") as archive:
            for member in self._members.values():
                archive.writestr(member, changed.get(member) or self._zip.read(member))
        return copy.getvalue()

    def _with_standard_format(self, style: re.Match[bytes]) -> bytes:
        number = style["number"].decode()
        standard = standard_format(int(number), self._format_codes.get(number, ""))
        return style["markup"] + str(standard).encode() if standard else style.group()

    def load_sheet(self, name: str, read_values: Callable[[], Rows]) -> Sheet:
        """`read_values` is called only once the sheet is known to fit in memory."""
        if not (member := self._members.get(self._sheet_paths.get(name, ""))):
            raise InputError(Problem.SHEET_LOST(sheet=name))
        if not self._templates_by_style and self._is_plain(member):
            return Sheet(read_values())
        unsaved_formulas: list[tuple[int, int]] = []
        long_numbers: list[tuple[int, int, str]] = []
        ids: list[tuple[int, int, IdTemplate]] = []
        height = width = filled = 0
        for row, column, cell in self._filled_cells(member):
            height, width, filled = max(height, row + 1), max(width, column + 1), filled + 1
            parts = {part.tag.rpartition("}")[2]: part.text or "" for part in cell}
            cell_type, value = cell.get(_TYPE, _NUMBER_TYPE), parts.get(_VALUE)
            if _FORMULA in parts and not _is_saved_result(value, cell_type):
                unsaved_formulas.append((row, column))
            if value and cell_type == _NUMBER_TYPE and _LONG_NUMBER.fullmatch(value):
                long_numbers.append((row, column, value))
            elif value and (template := self._templates_by_style.get(cell.get(_STYLE, "0"))):
                ids.append((row, column, template))
        if is_too_sparse(height, width, filled):
            raise InputError(Problem.STRAY_CELLS_IN_SHEET(cells=filled, sheet=name, rows=height, columns=width))
        # The first rows may be titles, which do not count. The table is checked exactly once it is read.
        self._limits.check_shape(max(height - HEAD_ROWS, 0), width)
        rows = read_values()
        for row, column, digits in long_numbers:
            rows[row][column] = digits
        for row, column, template in ids:
            rows[row][column] = as_shown(rows[row][column], template)
        return Sheet(rows, unsaved_formulas)

    def _is_plain(self, member: str) -> bool:
        """True if a sheet has no formula or long number, and surely fits in memory.

        This searches the bytes, which spares most sheets the slow walk over their cells.
        """
        height = width = cell_count = 0
        block = b""
        with self._zip.open(member) as file:
            while piece := file.read(BLOCK_BYTES):
                block = block[-_BLOCK_OVERLAP:] + piece
                if _FORMULA_OR_LONG_NUMBER.search(block):
                    return False
                if references := _LETTERS_AND_ROW.findall(block):
                    columns, rows = map(set, zip(*references, strict=True))
                    height = max(height, *map(int, rows))
                    width = max(width, *(_column_number(letters.decode()) for letters in columns))
                    cell_count += len(references)
        area = height * width
        if area == 0 or area > self._limits.cells or height > self._limits.rows:
            return False
        # Empty cells that only carry a style were counted too, so a large rectangle will do only if it is mostly full.
        return area <= _SMALL_SHEET_CELLS or cell_count >= area / 2

    def _filled_cells(self, member: str) -> Iterator[tuple[int, int, ElementTree.Element]]:
        """The row and column, from 0, and the element of each cell that holds something.

        A row or a cell that does not say where it is follows the one before.
        """
        row_number = 0
        with self._zip.open(member) as file:
            for _, element in ElementTree.iterparse(file):
                if not element.tag.endswith("}row"):
                    continue
                row_number, column_number = int(element.get(_REFERENCE, row_number + 1)), 0
                for cell in element:
                    reference = cell.get(_REFERENCE, "")
                    letters = reference.rstrip("0123456789")
                    column_number = _column_number(letters) if letters else column_number + 1
                    if len(cell) > 0:
                        yield int(reference.removeprefix(letters) or row_number) - 1, column_number - 1, cell
                element.clear()


def _is_saved_result(value: str | None, cell_type: str) -> bool:
    """An empty value is a formula's result only if that result is text, as for ="". Otherwise it was never run."""
    return bool(value) or (value == "" and cell_type == _FORMULA_TEXT_TYPE)


@lru_cache(EXCEL_COLUMNS)
def _column_number(letters: str) -> int:
    """A is 1, and AA is 27."""
    number = 0
    for letter in letters[:_MAX_COLUMN_LETTERS]:
        number = number * 26 + ord(letter) % 32  # In ASCII, both A and a are 1 more than a multiple of 32.
    return number
