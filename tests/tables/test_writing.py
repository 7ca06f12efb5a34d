import csv
import datetime
import io
from pathlib import Path

import openpyxl
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alphaembed.errors import InputError
from alphaembed.tables import check_output, parse_table, read_table, table_bytes, with_columns, write_table

NAMES = ["腾讯", "=1+1", "'=1+1", "-5", "'-5", "@a", "000001", 'a,"b"\nc', "http://a.example", "<r>&</r>", " a ", None]
FRAME = pl.DataFrame({"name": NAMES, "=id": [f"{number:03}" for number in range(len(NAMES))]})


@pytest.mark.parametrize("kind", ["csv", "tsv", "csv.gz", "jsonl", "jsonl.gz", "parquet", "xlsx", "CSV"])
def test_what_is_written_reads_back(tmp_path, kind):
    path = tmp_path / f"结果[1].{kind}"
    write_table(path, iter([FRAME[:0], FRAME[:3], FRAME[3:]]))
    assert read_table(path).frame.to_dicts() == FRAME.to_dicts()


def test_csv_has_a_bom_and_escapes_formulas(tmp_path):
    write_table(path := tmp_path / "out.csv", [FRAME.cast({"name": pl.Categorical})])
    with path.open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    assert header == ["\ufeffname", "'=id"]
    assert [row[0] for row in rows[:6]] == ["腾讯", "'=1+1", "''=1+1", "-5", "'-5", "'@a"]


TEXT = st.text("腾a5.'=-+@ \t\r\n\",;|_x€<>", max_size=8) | st.text(st.characters(categories=["L", "N", "P", "S"]))
ROWS = st.lists(st.tuples(TEXT | st.none(), TEXT | st.none()), max_size=8)


@pytest.mark.parametrize("kind", ["csv", "tsv", "jsonl", "parquet", "xlsx"])
@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(ROWS)
def test_any_text_reads_back(kind, rows):
    rows = [("0", "华为技术有限公司", "x"), *((f"{number:03}", *row) for number, row in enumerate(rows, 1))]
    frame = pl.DataFrame(rows, ["id", "name", "note"], orient="row")
    expected = frame.fill_null("").rows()
    assert parse_table(table_bytes(f"t.{kind}", [frame]), f"t.{kind}").frame.fill_null("").rows() == expected


@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(
    st.lists(
        st.tuples(
            st.integers(-(10**14), 10**14),
            st.floats(-1e14, 1e14),
            st.booleans(),
            st.dates(datetime.date(1901, 1, 1)),
        ),
        min_size=1,
        max_size=5,
    )
)
def test_typed_cells_read_back_from_a_workbook(rows):
    frame = pl.DataFrame(rows, ["id", "amount", "paid", "date"], orient="row")
    assert parse_table(table_bytes("t.xlsx", [frame]), "t.xlsx").frame.rows() == rows


def test_a_workbook_opens_ready_for_review():
    name = "中国石油化工股份有限公司北京分公司"
    frame = pl.DataFrame({"name": [name, "乙"], "status": ["none", "exact"], "decision": [None, "007"]})
    sheet = openpyxl.load_workbook(io.BytesIO(table_bytes("t.xlsx", [frame, frame]))).active
    assert (sheet.freeze_panes, sheet.auto_filter.ref, sheet["A1"].font.bold) == ("A2", "A1:C5", True)
    assert sheet.column_dimensions["A"].width > 2 * len(name) > sheet.column_dimensions["B"].width
    [tints] = sheet.conditional_formatting
    assert str(tints.sqref) == "A2:C5"
    assert [rule.formula for rule in tints.rules] == [['AND($B2="ambiguous",$C2="")'], ['AND($B2="none",$C2="")']]
    assert sheet.column_dimensions["C"].number_format == sheet["C3"].number_format == "@"
    [choices] = sheet.data_validations.dataValidation
    assert (str(choices.sqref), choices.formula1, choices.showErrorMessage) == ("C2:C5", '"yes,no"', False)


def test_xlsx_keeps_every_cell(tmp_path):
    write_table(path := tmp_path / "out.xlsx", [FRAME])
    cells = openpyxl.load_workbook(path).active["A"][1:]
    assert [cell.value for cell in cells] == NAMES[: len(cells)]
    assert all(cell.data_type == "s" and not cell.hyperlink for cell in cells[:-1])

    moment = datetime.datetime(2024, 2, 29, 8, 30)
    write_table(path, [pl.DataFrame([(7, 914403001922038216, 0.1 + 0.2, True, moment, ["甲"])], orient="row")])
    written = list(openpyxl.load_workbook(path).active.values)[1]
    assert written == (7, "914403001922038216", 0.1 + 0.2, True, moment, '["甲"]')


def test_xlsx_limits_leave_the_old_file(tmp_path):
    (path := tmp_path / "out.xlsx").write_text("old")
    wide = pl.DataFrame({f"c{number}": ["x"] for number in range(20_000)})
    for frame in (pl.DataFrame({"a": range(1_048_576)}), pl.DataFrame({"a": ["x" * 32_768]}), wide):
        with pytest.raises(InputError, match="parquet"):
            write_table(path, [frame])
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_txt_and_stdout(tmp_path, capsysbinary):
    write_table(path := tmp_path / "out.txt", [pl.DataFrame({"name": ["a,b", None, "=c"]})])
    assert path.read_bytes() == b"a,b\n\n=c\n"
    write_table(Path("-"), [FRAME[:1], FRAME[:1]])
    assert capsysbinary.readouterr().out.decode() == "name,'=id\n腾讯,000\n腾讯,000\n"


def test_check_output(tmp_path):
    (source := tmp_path / "in.csv").write_text("name\n")
    (soft := tmp_path / "soft.csv").symlink_to(source)
    (hard := tmp_path / "hard.csv").hardlink_to(source)
    for path in (source, soft, hard, tmp_path / "new" / ".." / "in.csv"):
        with pytest.raises(InputError, match="overwrite"):
            check_output(path, source)
    for name in ("out.xls", "out", "out.parquet.gz"):
        with pytest.raises(InputError, match=r"\.csv"):
            check_output(tmp_path / name, source)
    check_output(tmp_path / "out.csv", source)
    check_output(Path("-"), Path("-"))


def test_with_columns_keeps_clashing_inputs():
    result = with_columns(pl.DataFrame({"score": [1], "score_input": [2]}), pl.DataFrame({"score": [3]}))
    assert result.to_dicts() == [{"score_input_input": 1, "score_input": 2, "score": 3}]
