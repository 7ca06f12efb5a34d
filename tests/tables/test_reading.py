import csv
import datetime
import gzip
import io
import random
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

from alphaembed.errors import InputError
from alphaembed.tables import Limits, Table, UnclearSheet, parse_table, read_table, table_bytes

A, B, C = "腾讯科技（深圳）有限公司", "华为技术有限公司", "中国平安保险股份有限公司"
ROWS = [("000001", A), ("914403001922038216", B), ("3", C)]
CLEAN = "id,name\n" + "".join(f"{code},{name}\n" for code, name in ROWS)


def records(table):
    return list(zip(table.texts("id"), table.texts(table.name_column), strict=True))


SPELLINGS = {
    "clean": CLEAN,
    **{encoding: CLEAN.encode(encoding) for encoding in ("utf-8-sig", "gbk", "utf-16")},
    "gzip": gzip.compress(CLEAN.encode()),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no final newline": CLEAN.rstrip(),
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "sep line": "sep=|\n" + CLEAN.replace(",", "|"),
    "title": "某某有限公司供应商名单\n\n" + CLEAN,
    "padded title": "供应商,\n" + CLEAN,
    "metadata": "Exported,2024-01-01\n\n" + CLEAN,
    "blank rows": "\n" * 60 + CLEAN.replace("\n", "\n\n,\n  \n"),
    "padded header": CLEAN.replace("id,name", " ID , Name "),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "space before quotes": "id, name\n" + "".join(f'{code}, "{name}"\n' for code, name in ROWS),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_spellings_read_like_the_clean_file(read, spelling):
    table = read(SPELLINGS[spelling])
    assert records(table) == ROWS
    assert table.frame.width == 2


def test_well_formed_csv_agrees_with_the_csv_module(read):
    generator = random.Random(0)
    rows = [
        [str(number), *("".join(generator.choices('腾a ,;"\n\r', k=generator.randrange(6))) for _ in range(2))]
        for number in range(2000)
    ]
    csv.writer(text := io.StringIO()).writerows([["id", "name", "note"], *rows])
    assert read(text.getvalue()).frame.fill_null("").rows() == list(map(tuple, rows))


def test_encodings(read):
    assert read("3M\n", "in.txt").texts("name") == ["3M"]
    names = ["台灣積體電路製造股份有限公司", "鴻海精密工業股份有限公司"]
    assert read("\n".join(names).encode("big5"), "in.txt").texts("name") == names
    assert read(("abc\n" * 100_000 + A).encode("gbk"), "in.txt").texts("name")[-1] == A
    assert read("Café".encode("cp1252"), "in.txt", encoding="cp1252").texts("name") == ["Café"]
    with pytest.raises(InputError, match=r"line 2 .*--encoding"):
        read(CLEAN.encode("gbk"), encoding="utf-8")


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_the_encoding_sample_may_end_inside_a_character(read, encoding):
    for padding in range(3):
        assert read(("x" * padding + f"{B}\n" * 20_000).encode(encoding), "in.txt").texts("name")[-1] == B


def test_txt_keeps_line_numbers_commas_and_quotes(read):
    table = read('\n"A, Inc\r\n\n=B\n\n \n', "in.txt", text_column="query")
    assert table.frame.to_dict(as_series=False) == {"query": ["", '"A, Inc', "", "=B"]}


@pytest.mark.parametrize(
    ("line", "row", "warning"),
    [
        ('9,"甲公司,x', ("9", '"甲公司', "x"), "line 3: a stray quote"),
        ('9,"甲"公司,x', ("9", '"甲"公司', "x"), "line 3: a stray quote"),
        ('9,甲"公司,x', ("9", '甲"公司', "x"), ""),
        ("9,甲", ("9", "甲", None), "line 3: fewer cells"),
        ("9,甲,x,y,z", ("9", "甲", "x", "y,z"), "line 3: more cells"),
        ("9,甲\0,x", ("9", "甲", "x"), ""),
        (f"9,{'甲' * 200_000},x", ("9", "甲" * 200_000, "x"), ""),
        ('9,"甲,乙" ,x', ("9", "甲,乙 ", "x"), ""),
    ],
    ids=range(8),
)
def test_a_junk_row_is_kept_and_reported(read, caplog, line, row, warning):
    frame = read(f'id,name,city\n1,{A},深圳\n{line}\n2,{B},深圳\n3,"{C}",深圳\n').frame
    assert frame["id"].to_list() == ["1", "9", "2", "3"]
    assert frame.row(1) == row
    assert frame["name"][3] == C
    assert warning in caplog.text if warning else not caplog.text


def test_two_stray_quotes_that_pair_up_are_reported(read, caplog):
    read(f'id,name\n1,"{A}\n2,{B}\n3,{C}"\n')
    assert "line 2: a quoted cell spans" in caplog.text


def test_unit_and_total_rows_are_kept_and_reported(read, caplog):
    assert records(read(f"id,name\n(code),\n1,{A}\n合计,\n")) == [("(code)", ""), ("1", A), ("合计", "")]
    assert "in.csv, row 4: this looks like a total" in caplog.text
    assert "in.csv, rows 2, 4: 'name' is empty" in caplog.text


def test_one_column_files(read, caplog):
    assert read(f"{A}\n{B}\n").texts("name") == [A, B]
    assert read(f'name\n{A}\n""\nAcme Co., Ltd.\n{B}\n').texts("name") == [A, "", "Acme Co., Ltd.", B]
    assert read(f"所属集团\n{A}\n").texts("所属集团") == [A]
    assert read("腾讯\n华为\n").texts("name") == ["腾讯", "华为"]
    assert "its first row is read as data" in caplog.text


def test_a_header_word_in_the_data_is_not_a_header(read):
    assert read("甲,类型\n腾讯,公司\n张三,个人\n").frame.columns == ["甲", "类型"]
    assert read(f"供应商\n编号,对方\n1,{A}\n").frame.columns == ["编号", "对方"]


def test_empty_names_and_odd_headers_lose_nothing(read):
    table = read(f"name,,x,x,x_2\n{A},1,2,3,4\n,5,6,7,8\n")
    assert table.frame.columns == ["name", "column_2", "x", "x_3", "x_2"]
    assert table.frame.rows() == [(A, "1", "2", "3", "4"), (None, "5", "6", "7", "8")]
    assert read("id,name\n").frame.shape == (0, 2)


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"id": "1", "Company Name": "腾讯"}, "Company Name"),
        ({"name": "张三", "企业名称": "腾讯"}, "企业名称"),
        ({"name": A, "客户名称": "张三"}, None),
        ({"a": "深圳", "b": A}, "b"),
        ({"a": A, "b": B}, None),
        ({"name": A, "name_2": B}, None),
        ({"a": "1", "b": "2"}, None),
    ],
)
def test_name_column(columns, expected):
    table = Table(pl.DataFrame([columns]))
    if expected:
        assert table.name_column == expected
    else:
        with pytest.raises(InputError, match=f"{next(iter(columns))}.*--column"):
            _ = table.name_column


def test_a_chosen_column(read):
    assert read(CLEAN, column=" ID").name_column == "id"
    with pytest.raises(InputError, match="'id', 'name'"):
        read(CLEAN).find("code")


def test_numeric_ids_read_as_digits():
    table = Table(pl.DataFrame({"id": [1.0, 1e17, 1.5, None, float("nan")]}))
    assert table.texts("id") == ["1", "100000000000000000", "1.5", "", ""]


def test_workbook_keeps_types_under_a_title(read, workbook, caplog):
    day = datetime.date(2024, 2, 29)
    rows = [
        [],
        [None, "名单"],
        [None, "id", "name", "count", "price", "day", "mixed", "code"],
        [None, "000001", A, 1, 0.1234567890123, day, "NA", 1e17],
        [],
        [None, 2, None, 3, 2, None, 5, 7],
    ]
    assert read(workbook(data=rows), "in.xlsx").frame.rows() == [
        ("000001", A, 1, 0.1234567890123, day, "NA", "1E+17"),
        ("2", None, 3, 2.0, None, "5", "7"),
    ]
    assert "row 4: Excel keeps only 15 digits" in caplog.text


def test_several_sheets(read, workbook, caplog):
    both = workbook(north=[["name"], [A]], south=[["name"], [B]])
    with pytest.raises(InputError, match=r"north, south.*--sheet"):
        read(both, "in.xlsx")
    assert read(both, "in.xlsx", sheet="South").texts("name") == [B]
    assert read(workbook(notes=[["draft"]], data=[["name"], [A]]), "in.xlsx").texts("name") == [A]
    assert "not notes" in caplog.text


def test_json_lines_keep_a_broken_line(read, caplog):
    table = read(f'{{"id":1,"name":"{A}"}}\n\n{{"id":\n{{"id":"02","name":"{B}"}}\n', "in.jsonl")
    assert records(table) == [("1", A), ("", ""), ("02", B)]
    assert "line 3" in caplog.text


@pytest.mark.parametrize("text", ["腾讯\n华为\n", "id,name\n1,腾讯\n2,华为\n", '{"name":"腾讯"}\n{"name":"华为"}\n'])
def test_stdin(monkeypatch, text):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    assert read_table(Path("-")).texts("name") == ["腾讯", "华为"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("in.csv", b"", "empty"),
        ("in.csv", b",,\n", "empty"),
        ("in.csv", CLEAN.encode() + b"\xff\n", "--encoding"),
        ("in.csv.gz", gzip.compress(CLEAN.encode())[:-9], "damaged"),
        ("in.xlsx", b"PK\x03\x04 cut short", "damaged"),
        ("in.xls", b"<html>", "not an Excel"),
        ("in.xls", b"\xd0\xcf\x11\xe0 cut short", "damaged"),
        ("in.xls", b"<?xml version='1.0'?><Workbook><Wor", "damaged"),
        ("in.csv", b"id,name\n" + b'a","b\n' * 3000, "not CSV"),
        ("in.parquet", b"PAR1", "damaged"),
        ("in.jsonl", b"[\n1\n]", "line 1"),
        ("in.pdf", b"%PDF", r"\.csv"),
    ],
    ids=range(12),
)
def test_bad_files_get_one_line(read, name, content, cause):
    with pytest.raises(InputError, match=cause) as raised:
        read(content, name)
    assert name in str(raised.value) and "\n" not in str(raised.value)


def test_decompressed_size_is_limited(workbook):
    for name, content in [("in.txt.gz", gzip.compress(b"a\n" * 20_000)), ("in.xlsx", workbook(a=[["a" * 30_000]]))]:
        assert len(content) < 20_000
        with pytest.raises(InputError, match="limit"):
            parse_table(content, name, limits=Limits(bytes=20_000))


@pytest.mark.parametrize("kind", ["csv", "xlsx", "parquet", "jsonl"])
@pytest.mark.parametrize(("unit", "size"), [("rows", 100), ("columns", 3), ("cells", 300)])
def test_an_upload_has_its_own_limits(kind, unit, size):
    data = table_bytes(f"in.{kind}", [pl.DataFrame({"id": range(100), "name": A, "city": "深圳"})])
    assert parse_table(data, f"in.{kind}", limits=Limits(**{unit: size})).frame.shape == (100, 3)
    with pytest.raises(InputError, match=f"in.{kind}.*limit of {size - 1} {unit}"):
        parse_table(data, f"in.{kind}", limits=Limits(**{unit: size - 1}))


def test_an_upload_lists_its_choices(workbook):
    data = workbook(north=[["客户名称", "供应商名称", "金额"], [A, B, 1]], south=[["name"], [B]])
    with pytest.raises(UnclearSheet) as raised:
        parse_table(data, "in.xlsx")
    assert raised.value.sheets == ("north", "south")
    table = parse_table(data, "in.xlsx", sheet="north")
    assert (table.sheet, table.sheets) == ("north", ("Sheet", "north", "south"))
    assert table.name_candidates() == ["客户名称", "供应商名称"]
    assert table.names_besides("客户名称", None) == "供应商名称"


def test_tables_import_little_of_the_project():
    code = "import sys; from alphaembed.tables import *; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], check=True, capture_output=True, text=True).stdout.split()
    ours = {name.split(".")[1] for name in modules if name.startswith("alphaembed.")}
    assert ours <= {"tables", "errors", "messages", "progress", "atomic", "lazy"}
    assert "numba" not in modules


def test_a_list_is_json_or_its_items(read):
    table = read(f'{{"name": "{A}", "aliases": ["甲", null, "乙"]}}\n{{"name": "{B}"}}\n', "in.jsonl")
    assert table.texts("aliases") == ['["甲", null, "乙"]', ""]
    assert (table.texts("aliases", ";"), table.texts("name", ";")) == (["甲;乙", ""], [A, B])


@pytest.mark.parametrize(
    ("name", "content", "numbers"),
    [
        ("in.csv", f"id,name\n1,{A}\n2,{B}\n", [2, 3]),
        ("in.csv", f"\r\n名单\r\n\r\nid,name\r\n1,{A}\r\n\r\n,\r\nid,name\r\n2,{B}\r\n", [5, 9]),
        ("in.csv", f'name,note\n{A},"two\nlines"\n{B},x\n', [2, 3]),
        ("in.csv", f'name,note\n{A},"stray\n\n{B},x\n', [2, 4]),
        ("in.csv", f"sep=;\nid;name\n1;{A}\n", [2]),
        ("in.csv", f"{A}\n\n{B}\n", [1, 3]),
        ("in.csv", "id,name\n" + f"1,{A}\n\n" * 60, list(range(2, 122, 2))),
        ("in.txt", f"{A}\n\n{B}\n", [1, 2, 3]),
        ("in.txt", f"name\n{A}\n\n{B}\n", [2, 4]),
        ("in.jsonl", f'{{"name": "{A}"}}\n{{"name": "{B}"}}\n', [1, 2]),
        ("in.xls", f"<table><tr><td>name<tr><tr><td>{A}</table>", [3]),
    ],
    ids=lambda value: value if str(value).startswith("in.") else "",
)
def test_rows_have_the_numbers_that_a_spreadsheet_shows(read, name, content, numbers):
    table = read(content, name)
    assert [table.row_number(row) for row in range(table.frame.height)] == numbers


def test_a_workbook_s_rows_keep_their_numbers(read, workbook, caplog):
    table = read(workbook(a=[[], ["名单"], ["id", "name"], [1, A], [], [2, None], ["合计"]]), "in.xlsx")
    assert table.name_column == "name"
    assert "in.xlsx, row 7: this looks like a total" in caplog.text
    assert "in.xlsx, rows 6, 7: 'name' is empty" in caplog.text
    assert [table.row_number(row) for row in range(3)] == [4, 6, 7]
