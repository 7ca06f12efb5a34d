import io

import openpyxl
import pytest

from alphaembed.tables import read_table


@pytest.fixture
def read(tmp_path):
    def read(content, name="in.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, **options)

    return read


@pytest.fixture
def workbook():
    def workbook(change=lambda sheet: None, **sheets):
        book = openpyxl.Workbook()
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        change(sheet)
        book.save(data := io.BytesIO())
        return data.getvalue()

    return workbook
