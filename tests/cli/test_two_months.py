"""The monthly job: match, settle the doubtful rows in a spreadsheet, and never see them again."""

import json

import openpyxl
from conftest import COMPANIES, TENCENT, read_csv, run, write

BEIJING, SHANGHAI = "北京恒润达精密机械有限公司", "上海恒润达精密机械有限公司"
VAGUE, NICKNAME, UNKNOWN = "恒润达精密机械有限公司", "鹅厂", "云溪小满咖啡有限公司"


def rows_of(path):
    header, *rows = openpyxl.load_workbook(path).active.values
    return [dict(zip(header, row, strict=True)) for row in rows]


def for_review(path):
    return [row["供应商"] for row in rows_of(path) if row["status"] in ("ambiguous", "none") and not row["decision"]]


def decide(path, decisions):
    book = openpyxl.load_workbook(path)
    header = [cell.value for cell in book.active[1]]
    for row in book.active.iter_rows(min_row=2):
        row[header.index("decision")].value = decisions.get(row[header.index("供应商")].value)
    book.save(path)


def test_month_two_has_no_row_left_from_month_one_s_review(tmp_path, caplog):
    model, january, february = (tmp_path / name for name in ("model", "january.xlsx", "february.xlsx"))
    master = [f"{row['name']},30天" for row in read_csv(COMPANIES)[:60]] + [f"{BEIJING},60天", f"{SHANGHAI},90天"]
    run("build", write(tmp_path / "master.csv", "名称,账期", *master), "-o", model, "--keep-column", "账期")
    invoices = [f"001,{TENCENT}", f"002,{VAGUE}", f"003,{NICKNAME}", f"004,{UNKNOWN}"]
    run("match", model, write(tmp_path / "1.csv", "单号,供应商", *invoices), "-o", january)
    assert for_review(january) == [VAGUE, NICKNAME, UNKNOWN]
    decide(january, {VAGUE: "62", NICKNAME: TENCENT, UNKNOWN: "否"})

    # The master is sorted anew, so every row number changes.
    run("build", write(tmp_path / "master.csv", "名称,账期", *master[::-1]), "-o", model, "--keep-column", "账期")
    invoices = write(tmp_path / "2.csv", "单号,供应商", "005,丙岳物流有限公司", *invoices[::-1])
    run("match", model, invoices, "-o", february, "--decisions", january)
    assert for_review(february) == ["丙岳物流有限公司"]
    assert [(row["单号"], row["match"], row["match_账期"], row["why"]) for row in rows_of(february)[1:]] == [
        ("004", None, None, f"decided in {january}, row 5"),
        ("003", TENCENT, "30天", f"decided in {january}, row 4"),
        ("002", SHANGHAI, "90天", f"decided in {january}, row 3"),
        ("001", TENCENT, "30天", None),
    ]
    assert json.loads(run("evaluate", model, january, february, "--json"))["queries"] == 3

    run("remove", model, SHANGHAI)
    run("match", model, invoices, "-o", tmp_path / "march.xlsx", "--decisions", january, "--decisions", february)
    assert f"{january}, row 3: {SHANGHAI} [62] is not in the model" in caplog.text
    assert for_review(tmp_path / "march.xlsx") == ["丙岳物流有限公司", VAGUE]
