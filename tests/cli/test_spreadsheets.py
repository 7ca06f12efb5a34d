"""What a person with the file open in a spreadsheet sees: its row numbers, its cell types and its limits."""

import base64
import datetime
import io

import openpyxl
import pytest
from conftest import MISREMEMBERED, TENCENT, read_csv, run, write

import alphaembed
from alphaembed import InputError
from alphaembed.tables.writing import workbook

HUAWEI = "华为技术有限公司"
DAY = datetime.datetime(2024, 2, 29)
LEDGER = [
    ("name", "金额", "编号", "日期"),
    (TENCENT, 1200.5, "000123", DAY),
    (HUAWEI, "待定", 7, "未付"),
    ("腾迅科技（深圳）有限公司", -30, "6222020200112233445", None),
    (MISREMEMBERED, "45", "1E5", True),
]


def save(path, rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(path)
    return path


def cells(source, width=4):
    return [row[:width] for row in openpyxl.load_workbook(source).active.values]


def test_each_cell_of_a_mixed_column_keeps_its_type(model_path, tmp_path, no_training):
    ledger, output, review = save(tmp_path / "in.xlsx", LEDGER), tmp_path / "out.xlsx", tmp_path / "review.xlsx"
    run("match", model_path, ledger, "-o", output)
    assert cells(output) == LEDGER
    run("match", model_path, ledger, "-o", output, "-k", 2)
    assert list(dict.fromkeys(cells(output))) == LEDGER
    run("dedupe", ledger, "-o", output, "--review", review)
    assert cells(output) == LEDGER
    headers, *pairs = cells(review, None)
    assert {1200.5, -30} <= {pair[headers.index(f"金额_{side}")] for pair in pairs for side in (1, 2)}
    run("match", model_path, ledger, "-o", tmp_path / "out.csv")
    assert [row["金额"] for row in read_csv(tmp_path / "out.csv")] == ["1200.5", "待定", "-30", "45"]


def test_numbers_among_texts_in_json_lines_stay_numbers(model_path, tmp_path):
    amounts = ["12.5", '"待定"', '"007"', '"8"', "6222020200112233445", "true", "null", "3"]
    rows = write(tmp_path / "in.jsonl", *(f'{{"name": "{HUAWEI}", "金额": {amount}}}' for amount in amounts))
    run("match", model_path, rows, "-o", tmp_path / "out.xlsx")
    written = [row[1] for row in cells(tmp_path / "out.xlsx")[1:]]
    assert written == [12.5, "待定", "007", "8", "6222020200112233445", "true", None, 3]


def download(path, rows):
    pytest.importorskip("fastapi")
    from alphaembed.server.download import DownloadRequest, results_file

    file = {"name": path.name, "data": base64.b64encode(path.read_bytes())}
    outcome = {"status": "none", "decision": "", "why": "", "hits": [], "kept": None}
    request = DownloadRequest(file=file, format="xlsx", kept=[], outcomes=[outcome], lookups=[0] * rows)
    return io.BytesIO(results_file(request))


def test_the_page_s_download_keeps_each_cell_s_type(tmp_path):
    assert cells(download(save(tmp_path / "in.xlsx", LEDGER), len(LEDGER) - 1)) == LEDGER


@pytest.fixture
def no_work(monkeypatch):
    def fail(*arguments, **options):
        pytest.fail("the work began before the output was refused")

    monkeypatch.setattr(alphaembed.Index, "match_ranks", fail)
    monkeypatch.setattr(alphaembed, "dedupe", fail)
    monkeypatch.setattr(alphaembed, "build", fail)


def test_more_rows_than_a_sheet_holds_are_refused_before_the_work(model_path, tmp_path, no_work, monkeypatch):
    monkeypatch.setattr(workbook, "EXCEL_ROWS", 1000)
    many, some = write(tmp_path / "many.txt", *[HUAWEI] * 1000), write(tmp_path / "some.txt", *[HUAWEI] * 11)
    for command in (["dedupe", many], ["match", some, many], ["match", model_path, some, "-k", 100]):
        with pytest.raises(InputError, match=r"at most 1,000 rows.*write \.csv"):
            run(*command, "-o", tmp_path / "out.xlsx")


def test_results_that_just_fit_are_written(tmp_path, index_of, monkeypatch):
    """Two listed names give a query two rows at most, whatever -k is, and a blank gets one."""
    index_of([TENCENT, HUAWEI]).save(tmp_path / "model")
    queries = write(tmp_path / "in.txt", "腾讯华为", "", "华为腾讯")
    monkeypatch.setattr(workbook, "EXCEL_ROWS", 6)
    run("match", tmp_path / "model", queries, "-k", 50, "-o", tmp_path / "out.xlsx")
    monkeypatch.setattr(workbook, "EXCEL_ROWS", 2)
    run("match", tmp_path / "model", queries, "-k", 50, "-o", tmp_path / "out.csv")


def test_a_cell_too_long_for_a_sheet_is_refused_first_and_by_its_own_row(model_path, tmp_path, no_work):
    rows = write(tmp_path / "in.csv", "名单", "name,备注", f"{HUAWEI},a", "", f"{TENCENT},{'长' * 32_768}")
    for command in (["dedupe"], ["match", model_path]):
        with pytest.raises(InputError, match=r"^row 5 has a cell over"):
            run(*command, rows, "-o", tmp_path / "out.xlsx")
    with pytest.raises(InputError, match=r"^row 5 has a cell over"):
        download(rows, 2)


def test_an_unusable_name_is_reported_by_its_row_in_the_file(copy, tmp_path, caplog, no_training):
    rows = write(tmp_path / "in.csv", "名单", "金额,name", "1,云溪小满咖啡有限公司", "", "2,???", "3,青禾巷烘焙工坊")
    for command in (["match", copy, rows], ["dedupe", rows], ["add", copy, rows], ["build", rows, "-o", copy]):
        caplog.clear()
        run(*command)
        assert "of them: row 5\n" in caplog.text, command[0]
    assert next(alphaembed.load(copy).records())[0] == ["1", "3"]  # default ids are still positions
