"""Files as banks, accounting systems and Excel save them."""

import datetime
import io
import logging
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import xlsxwriter

from alphaembed.errors import InputError
from alphaembed.tables import read_table

FAULTS = Path(__file__).parents[1] / "data/faults"
HUAWEI, BYD = "华为技术有限公司", "比亚迪汽车有限公司"


def names(table):
    return [name for name in table.texts(table.name_column) if name]


def edited(workbook, pattern, replacement):
    with zipfile.ZipFile(io.BytesIO(workbook)) as old, zipfile.ZipFile(data := io.BytesIO(), "w") as new:
        for part in old.namelist():
            content = old.read(part)
            new.writestr(part, re.sub(pattern, replacement, content) if "worksheets/" in part else content)
    return data.getvalue()


@pytest.mark.parametrize(
    ("file", "column", "expected", "others"),
    [
        ("bank_own.csv", "对方户名", [HUAWEI, BYD], {}),
        ("bank_preamble.csv", "对方户名", [HUAWEI, BYD], {"金额": ["1", "2"]}),
        ("statement.csv", "交易对方", [HUAWEI, BYD], {}),
        ("tab_all.csv", "供应商名称", [HUAWEI, BYD], {"编码": ["000123", "000124"]}),
        ("two_row.csv", "供应商名称", [HUAWEI, BYD], {"金额": ["1", "2"]}),
        ("eq_ids.csv", "供应商名称", [HUAWEI, BYD], {"编码": ["000123", "000124"]}),
        ("euro.csv", "供应商名称", [HUAWEI], {"金额": ["€12"]}),
        ("html.xls", "供应商名称", [HUAWEI], {"金额": ["1"]}),
        ("xml2003.xls", "供应商名称", [HUAWEI], {}),
        ("tabs.xls", "供应商名称", [HUAWEI], {"金额": ["1"]}),
        ("unicode_text.txt", "供应商名称", [HUAWEI, BYD], {"编码": ["000123", "000124"]}),
        ("padded.xls", "name", [HUAWEI], {"id": ["000001"], "amount": ["1.5"]}),
    ],
)
def test_exported_files(file, column, expected, others, caplog):
    table = read_table(FAULTS / file)
    with caplog.at_level(logging.INFO, "alphaembed"):
        assert names(table) == expected
    assert table.frame.columns == [column] or f"reading the column {column!r}" in caplog.text
    assert {header: table.texts(header) for header in others} == others


def test_a_hidden_sheet_is_read_only_if_asked_for():
    table = read_table(FAULTS / "hidden.xlsx")
    assert names(table) == ["华为", "比亚迪"]
    assert names(read_table(FAULTS / "padded.xls", sheet="old")) == ["旧的有限公司"]


def test_formulas_with_no_saved_value_are_named(caplog):
    read_table(FAULTS / "formula.xlsx")
    assert "column '税额', rows 2, 3: a formula has no saved value" in caplog.text
    assert "column '供应商名称', row 3: a formula" in caplog.text
    assert "金额" not in caplog.text


@pytest.mark.parametrize("first", ["北京协和医院", "老王烟酒店", "北京大学", "腾讯", "IBM", "七号便利"])
@pytest.mark.parametrize(("rest", "others"), [(",北京", ",深圳"), (",无", ",12"), (",客户", ",供应商"), ("", "")])
def test_a_headerless_table_keeps_its_first_row(read, first, rest, others):
    assert names(read(f"{first}{rest}\n{HUAWEI}{others}\n{BYD}{others}\n")) == [first, HUAWEI, BYD]


@pytest.mark.parametrize(
    "header", ["往来对象,本币", "GSMC,JE", "医院,床位", "Supplier Name (required),2024", "甲方,丙", "供应商,成本中心"]
)
def test_a_header_is_found_by_its_words_or_by_contrast(read, header):
    assert read(f"{header}\n{HUAWEI},1\n{BYD},2\n").frame.columns == header.split(",")


@pytest.mark.parametrize(
    ("header", "columns"),
    [
        ("序号,供应商名称,金额\nNo.,Supplier name,Amount", ["序号", "供应商名称", "金额"]),
        ("序号,供应商,\n,单位名称,金额", ["序号", "单位名称", "金额"]),
        ("供应商名称,发生额,\n,借方,贷方", ["供应商名称", "借方", "贷方"]),
        ("户名,云溪咖啡店,币种\n账号,6222000011112222,\n日期,对方,金额", ["日期", "对方", "金额"]),
    ],
)
def test_headers_of_two_rows_and_preambles(read, header, columns):
    row = f"{HUAWEI},1,2" if columns[0] == "供应商名称" else f"1,{HUAWEI},2"
    table = read(f"{header}\n{row}\n{row}\n")
    assert (table.frame.columns, names(table)) == (columns, [HUAWEI] * 2)


def test_a_header_repeated_on_each_page_is_not_a_name(read, workbook):
    assert names(read(f"name,n\n{HUAWEI},1\nname,n\n{BYD},2\n")) == [HUAWEI, BYD]
    assert names(read(workbook(a=[["name", "n"], [HUAWEI, 1], ["name", "n"], [BYD, 2]]), "in.xlsx")) == [HUAWEI, BYD]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (f"{HUAWEI},华为;HW\n{BYD},比亚迪;BYD\n", [(HUAWEI, "华为;HW"), (BYD, "比亚迪;BYD")]),
        ("腾讯,鹅厂;TX\n华为,菊厂;HW\n", [("腾讯", "鹅厂;TX"), ("华为", "菊厂;HW")]),
        (f"{HUAWEI};华为,HW\n{BYD};比亚迪,BYD\n", [(HUAWEI, "华为,HW"), (BYD, "比亚迪,BYD")]),
        ("腾讯;1,5\n华为;2,5\n", [("腾讯", "1,5"), ("华为", "2,5")]),
        ("Acme Co., Ltd;1\nBolt Co., Ltd;2\n", [("Acme Co., Ltd", "1"), ("Bolt Co., Ltd", "2")]),
    ],
)
def test_the_separator_of_a_headerless_table(read, text, rows):
    assert read(text).frame.rows() == rows


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"供应商名称,单位名称\n腾讯,{HUAWEI}\n", None),
        (f"付款人名称,收款人名称\n{BYD},{HUAWEI}\n", None),
        (f"销方名称,购方名称\n{BYD},{HUAWEI}\n", None),
        (f"单位名称,往来\n{BYD},{HUAWEI}\n", None),
        (f"本方户名,对方单位名称,对方开户行\n{BYD},腾讯,招商银行\n{BYD},华为,中国银行\n", "对方单位名称"),
        (f"供应商,开户银行,曾用名\n腾讯,招商银行,{BYD}\n", "供应商"),
        (f"供应商名称,match,nearest,decision\n腾讯,{HUAWEI},{BYD},{BYD}\n", "供应商名称"),
        (f"供应商,全名\nS0001,{HUAWEI}\n", "全名"),
        (f"企业名称,登记机关\n{HUAWEI},深圳市市场监督管理局\n", "企业名称"),
        ("name,成本中心\n腾讯,研发中心\n", "name"),
        ("001,腾讯\n002,华为\n", "column_2"),
    ],
)
def test_it_asks_when_two_columns_could_be_meant(read, text, expected):
    if expected:
        assert read(text).name_column == expected
    else:
        with pytest.raises(InputError, match="--column"):
            _ = read(text).name_column


def test_a_column_of_ids_is_not_taken_for_the_names(read):
    from alphaembed.cli.sources import choose_columns, record_columns
    from alphaembed.records.source import NO_COLUMNS, SourceColumns

    def records(table, ids):
        return record_columns(table, choose_columns(table, SourceColumns(id=ids), NO_COLUMNS))

    for text in ("id\n001\n002\n", "id,金额\nA,1\nB,2\n"):
        with pytest.raises(InputError, match="--column"):
            records(read(text), "id")
    assert records(read("name,city\n腾讯,深圳\n"), "name")["names"] == ["腾讯"]


@pytest.mark.parametrize(
    ("number_format", "shown"),
    [("000000", "000012"), ('"S"0000', "S0012"), ("00\\-000", "00-012"), ("0000_ ", "0012"), ("0.00", "12")],
)
def test_a_workbook_id_reads_as_it_is_shown(read, workbook, number_format, shown):
    data = workbook(
        lambda sheet: setattr(sheet["B3"], "number_format", number_format),
        a=[[], [None, "id", "name"], [None, 12, HUAWEI], [None, 7, BYD]],
    )
    assert read(data, "in.xlsx").texts("id") == [shown, "7"]
    assert read(edited(data, rb' r="[A-Z]+\d+"', b""), "in.xlsx").texts("id") == [shown, "7"]


def test_a_long_number_among_codes_does_not_pass_for_a_code(read, workbook, caplog):
    data = workbook(a=[["name", "code"], [HUAWEI, 914403001922038216], [BYD, "91440300MA5X"]])
    assert read(data, "in.xlsx").texts("code") == ["9.14403001922038E+17", "91440300MA5X"]
    assert "column 'code', row 2: Excel keeps only 15 digits" in caplog.text
    whole = edited(data, rb"9\.144\d+e\+17", b"914403001922038216")
    assert read(whole, "in.xlsx").texts("code")[0] == "914403001922038216"


def test_durations_and_mixed_columns(read, workbook):
    long, day = datetime.timedelta(hours=26, minutes=3), datetime.date(2024, 2, 29)
    rows = [["name", "took", "mixed"], [HUAWEI, long, long], [BYD, None, "n/a"], ["甲", long, day], ["乙", long, 1e-12]]
    table = read(workbook(a=rows), "in.xlsx")
    assert table.texts("took") == ["26:03:00", "", "26:03:00", "26:03:00"]
    assert table.texts("mixed") == ["26:03:00", "n/a", "2024-02-29", "1e-12"]


def test_windows_euro_signs(read):
    text = "名稱,金額\n台灣積體電路製造股份有限公司,€12\n宏碁股份有限公司,3€\n"
    for data, encoding in [
        (text.encode("cp950"), "big5"),
        (b"\x80".join(p.encode("gbk") for p in text.split("€")), "gbk"),
    ]:
        for given in (None, encoding):
            assert read(data, encoding=given).frame.rows() == [tuple(line.split(",")) for line in text.split()[1:]]


def test_html_with_merged_cells_and_entities(read):
    page = f"""<table><tr><td colspan=3>名单<tr><th>地区<th>编号<th>名称
    <tr><td rowspan=2>华南<td>001<td><b>A&amp;B</b>&nbsp;Ltd<tr><td>002<td>
    {BYD}</table>"""
    assert read(page.encode("gbk"), "in.xls").frame.rows() == [("华南", "001", "A&B Ltd"), (None, "002", BYD)]


def test_xml_with_skipped_cells_formats_and_a_hidden_sheet(read):
    def text(cell, attributes=""):
        return f'<Cell {attributes}><Data ss:Type="String">{cell}</Data></Cell>'

    space = "urn:schemas-microsoft-com:office:spreadsheet"
    book = f"""<Workbook xmlns="{space}" xmlns:ss="{space}">
    <Styles><Style ss:ID="s1"><NumberFormat ss:Format="0000"/></Style></Styles>
    <Worksheet ss:Name="old"><Table><Row>{text(HUAWEI)}</Row></Table>
    <WorksheetOptions xmlns="urn:x"><Visible>SheetHidden</Visible></WorksheetOptions></Worksheet>
    <Worksheet ss:Name="new"><Table><Row>{text("id")}{text("city")}{text("name")}</Row>
    <Row><Cell ss:StyleID="s1"><Data ss:Type="Number">7</Data></Cell>{text(BYD, 'ss:Index="3"')}</Row>
    </Table></Worksheet></Workbook>"""
    assert read(book, "in.xls").frame.rows() == [("0007", None, BYD)]


def test_a_txt_is_a_table_only_with_a_header_or_tabs(read):
    assert names(read(f"供应商名称\r\n{HUAWEI}\r\n".encode("utf-16"), "in.txt")) == [HUAWEI]
    assert names(read(f"001\t{HUAWEI}\n002\t{BYD}\n", "in.txt")) == [HUAWEI, BYD]
    for lines in (["Acme Co., Ltd", "Bolt Co., Ltd"], [f"{HUAWEI}\t", f"{BYD}\t"], [HUAWEI, "公司", "客户,甲", BYD]):
        assert read("\n".join(lines), "in.txt").frame["name"].to_list() == lines


def test_a_stray_cell_far_away_is_refused(tmp_path, workbook):
    def stray(sheet):
        sheet["XFD1048576"] = 1

    (path := tmp_path / "in.xlsx").write_bytes(workbook(stray, a=[["name"], [HUAWEI]]))
    # In a process of its own, as the failure is an abort.
    code = "import sys, pathlib, alphaembed.tables as t; t.read_table(pathlib.Path(sys.argv[1]))"
    error = subprocess.run([sys.executable, "-c", code, path], capture_output=True, text=True).stderr
    assert "reach to row 1,048,576 and column 16,384" in error


def test_a_far_cell_that_only_has_a_style_is_harmless(read, workbook):
    data = workbook(lambda sheet: setattr(sheet["XFD1048576"], "number_format", "0.0"), a=[["name"], [HUAWEI]])
    assert names(read(data, "in.xlsx")) == [HUAWEI]


@pytest.mark.parametrize("name", ["in.txt", "in.csv", "in.jsonl"])
def test_an_endless_line_is_refused(read, name):
    with pytest.raises(InputError, match="line 2 passes the limit of 1,000,000 characters"):
        read("name\n" + "a" * 1_000_001, name)


def test_too_many_columns_are_refused(read):
    with pytest.raises(InputError, match="16,384 columns"):
        read("name" + ",c" * 16_384 + f"\n{HUAWEI}\n")


CHINESE_DATES = [*range(27, 37), *range(50, 59), "[$-804]aaaa", '[$-404]e"年"', 'yyyy"年"m"月"d"日"']
MOMENTS = [datetime.date(2024, 2, 29), datetime.datetime(2024, 2, 29, 12), datetime.time(6)]


def formatted_workbook(number_format, numbers, **options):
    """Written with xlsxwriter, which can give a built-in format by its number alone, as Chinese Excel does."""
    with xlsxwriter.Workbook(data := io.BytesIO(), options) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["name", "日期", "时间", "时刻"])
        sheet.write(1, 0, HUAWEI)
        sheet.write_row(1, 1, numbers, book.add_format({"num_format": number_format}))
    return data.getvalue()


@pytest.mark.parametrize("number_format", CHINESE_DATES)
@pytest.mark.parametrize(("date_1904", "day"), [(False, 45351), (True, 43889)])
def test_chinese_dates_are_dates(read, number_format, date_1904, day):
    data = formatted_workbook(number_format, [day, day + 0.5, 0.25], date_1904=date_1904)
    assert read(data, "in.xlsx").frame.rows() == [(HUAWEI, *MOMENTS)]


@pytest.mark.parametrize("number_format", ["G/通用格式", "[DBNum2][$-804]G/通用格式", '0.00"aaa"', "0.00E+00"])
def test_amounts_in_chinese_formats_are_not_dates(read, number_format):
    data = formatted_workbook(number_format, [45351, 12.5, -3])
    assert read(data, "in.xlsx").frame.rows() == [(HUAWEI, 45351, 12.5, -3)]


def test_chinese_formats_in_an_xls_file():
    """Its rows are in the built-in formats 31 and 58, and its amounts in G/通用格式."""
    assert read_table(FAULTS / "chinese_dates.xls").frame.rows() == [(HUAWEI, *MOMENTS, 12.5), (BYD, *MOMENTS, 45351)]


@pytest.mark.parametrize("error", ["#SPILL!", "#CALC!", "#FIELD!", "#BLOCKED!", "#GETTING_DATA", "#DIV/0!"])
@pytest.mark.parametrize("formula", ["", "<f>A1:A9</f>", '<f t="shared" si="0"/>'])
def test_any_error_is_an_empty_cell(read, workbook, error, formula):
    data = workbook(a=[["name", "金额", "备注"], [HUAWEI, "#N/A", "see #SPILL!"], [BYD, 5, None]])
    data = edited(data, b"<v>#N/A", f"{formula}<v>{error}".encode())
    assert read(data, "in.xlsx").frame.rows() == [(HUAWEI, None, "see #SPILL!"), (BYD, 5, None)]
