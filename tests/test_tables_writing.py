import csv
import datetime
import random
from pathlib import Path

import polars as pl
import pytest

from alphaembed.errors import InputError
from alphaembed.tables import check_output, excel_out, read_table, with_columns, write_table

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


def test_the_escape_is_reversible(tmp_path):
    generator = random.Random(0)
    cells = ["".join(generator.choices("'=-+@5. \t\r\"a", k=generator.randrange(5))) for _ in range(3000)]
    write_table(path := tmp_path / "out.csv", [pl.DataFrame({"name": cells}).with_row_index()])
    assert read_table(path).frame["name"].to_list() == cells


def test_xlsx_keeps_every_cell(tmp_path):
    openpyxl = pytest.importorskip("openpyxl")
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
    for frame in (pl.DataFrame({"a": range(excel_out.MAX_ROWS)}), pl.DataFrame({"a": ["x" * 32_768]})):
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
