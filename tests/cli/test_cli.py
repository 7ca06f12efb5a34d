import json
import logging
import os
import sys

import numpy as np
import pytest
from conftest import COMPANIES, MISREMEMBERED, ROOT, TENCENT, read_csv, run, run_process, write
from rich.cells import cell_len

import alphaembed
from alphaembed.cli import lookups, run_command
from alphaembed.word2vec import Vectors


def test_the_main_job_as_a_process():
    result = run_process("search", COMPANIES, MISREMEMBERED, "--json")
    assert json.loads(result.stdout)["hits"][0]["name"] == TENCENT


def test_help_imports_nothing_heavy_and_searching_no_training_code(model_path):
    def imported(*arguments):
        lines = run_process(*arguments, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr.splitlines()
        return {line.rpartition("|")[2].strip() for line in lines}

    for_help, for_search = imported("--help"), imported("search", model_path, "华为")
    assert "typer" in for_help
    assert not for_help & {"numba", "numpy", "scipy", "pypinyin", "polars"}
    assert not for_search & {"alphaembed.word2vec.trainer", "pypinyin", "polars", "networkx"}


def test_search_columns_line_up(model_path):
    lines = run("search", model_path, "TCL科技", "-k", 4, "--explain").splitlines()
    assert len({cell_len(line[: line.index(" 0.")]) for line in lines[1:]}) == 1
    assert "legal form" in lines[1]


def test_match_keeps_every_row_and_column(model_path, tmp_path):
    queries = write(
        tmp_path / "in.csv",
        "编号,公司名称,score",
        f"007,{MISREMEMBERED},=1+1",
        "008,,x",
        "009,云溪小满咖啡有限公司,y",
        f"010,{'长' * 999},z",
    )
    run("match", model_path, queries, "-o", tmp_path / "out.csv")
    rows = read_csv(tmp_path / "out.csv")
    added = "rank,match,match_id,score,confidence,status,nearest,nearest_id,rivals,why,decision"
    assert ",".join(rows[0]) == f"编号,公司名称,score_input,{added}"
    assert [(row["编号"], row["match"], row["status"], bool(row["nearest"])) for row in rows] == [
        ("007", TENCENT, "matched", False),
        ("008", "", "none", False),
        ("009", "", "none", True),
        ("010", "", "none", False),
    ]
    assert rows[0]["score_input"] == "'=1+1"


def test_match_counts_each_query_once_in_its_summary(model_path, tmp_path, caplog, monkeypatch):
    monkeypatch.setattr(lookups, "_RESULT_ROWS_PER_BATCH", 6)
    monkeypatch.setattr(lookups, "_MIN_QUERIES_PER_BATCH", 1)
    queries = write(tmp_path / "in.txt", TENCENT, "", MISREMEMBERED, "云溪小满咖啡有限公司", TENCENT)
    with caplog.at_level(logging.INFO, "alphaembed"):
        run("match", model_path, queries, "-o", tmp_path / "out.csv", "-k", 3)
    assert caplog.messages[-1] == "5 rows: 2 exact, 1 matched, 0 ambiguous, 2 none"


def test_match_lists_k_ranks_for_a_text_file(model_path, tmp_path):
    run(
        "match",
        model_path,
        write(tmp_path / "in.txt", "华为", "小米"),
        "-o",
        tmp_path / "out.csv",
        "-k",
        2,
        "--min-confidence",
        0,
        "--explain",
    )
    rows = read_csv(tmp_path / "out.csv")
    assert [(row["query"], row["rank"], row["match"][:2]) for row in rows] == [
        (name, rank, name) for name in ("华为", "小米") for rank in "12"
    ]
    assert all(row["why"] for row in rows)


def test_build_add_remove_and_info_with_ids_keys_and_aliases(tmp_path):
    model, columns = tmp_path / "模型", ["--id-column", "id", "--key-column", "代码", "--alias-column", "曾用名"]
    first = write(
        tmp_path / "a.csv",
        "id,name,代码,曾用名",
        f"001,{TENCENT},K1,",
        "002,北京抖音信息服务有限公司,K2,字节跳动；今日头条",
    )
    run("build", first, "-o", model, *columns, "--walk", "dfs", "--weight", "sound=0.7")
    run(
        "add",
        model,
        write(tmp_path / "b.csv", "id,name,代码,曾用名", "003,华为技术有限公司,,", "004,小米汽车有限公司,,"),
        *columns,
    )
    run("remove", model, "001")
    run("remove", model, write(tmp_path / "gone.txt", "小米汽车有限公司"))
    index = alphaembed.load(model)
    assert [label for ids, _ in index.records() for label in ids] == ["002", "003"]
    assert index.search("今日头条")[0].id == "002"
    facts = json.loads(run("info", model, "--json"))
    assert (facts["names"], facts["with a key"], facts["walk"], facts["weights"]["sound"]) == (2, 1, "dfs", 0.7)


def test_dedupe_writes_groups_and_a_review(tmp_path):
    names = write(tmp_path / "in.txt", TENCENT, "騰訊科技（深圳）有限公司", "腾迅科技（深圳）有限公司")
    run("dedupe", names, "-o", tmp_path / "out.csv", "--review", tmp_path / "review.csv")
    assert [row["canonical"] == TENCENT for row in read_csv(tmp_path / "out.csv")] == [True, True, False]
    assert ["same sound" in row["reason"] for row in read_csv(tmp_path / "review.csv")] == [True]


@pytest.mark.parametrize("header", [["query\tanswer"], []])
def test_evaluate_reads_pairs_with_or_without_a_header(model_path, tmp_path, header):
    pairs = write(tmp_path / "pairs.tsv", *header, "五八同城\t58同城", f"华为\t{TENCENT}")
    figures = json.loads(run("evaluate", model_path, pairs, "--json", "--misses", tmp_path / "misses.csv"))
    assert (figures["queries"], figures["recall@1"]) == (2, 0.5)
    assert [row["query"] for row in read_csv(tmp_path / "misses.csv")] == ["华为"]


def test_encode_keeps_blank_rows(model_path, index, tmp_path):
    run("encode", model_path, write(tmp_path / "q.txt", "华为", "", "小米"), "-o", tmp_path / "q.npy")
    assert np.array_equal(np.load(tmp_path / "q.npy"), index.encode(["华为", "", "小米"]))


def test_word2vec_and_node2vec_write_vectors(tmp_path):
    run(
        "word2vec",
        write(tmp_path / "t.txt", *["甲 乙 丙"] * 9),
        "-o",
        tmp_path / "t.bin",
        "--cbow",
        "--hs",
        "--negative",
        0,
        "--size",
        8,
    )
    run(
        "node2vec",
        write(tmp_path / "e.csv", "source,target,weight", "a,b,2", "b,c,1"),
        "-o",
        tmp_path / "e.txt",
        "--size",
        4,
    )
    assert [Vectors.load(tmp_path / name).matrix.shape for name in ("t.bin", "e.txt")] == [(3, 8), (3, 4)]


@pytest.mark.filterwarnings("error:Glyph")
def test_the_plot_has_chinese_labels_that_render(model_path, tmp_path):
    fonts = pytest.importorskip("matplotlib.font_manager")
    if not any(
        ord("讯") in fonts.get_font(font.fname).get_charmap()
        for font in fonts.fontManager.ttflist
        if "Last" not in font.name
    ):
        pytest.skip("no Chinese font is installed")
    for word in ("腾讯", "腾迅"):
        assert "word" in run("neighbours", model_path, word, "--plot", tmp_path / "graph.svg")
        assert "<!-- xun -->" in (tmp_path / "graph.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["search", "nowhere", "华为"], "does not exist"),
        (["search", "MODEL", "华为", "-k", "5000"], "between 1 and 1,000"),
        (["build", COMPANIES, "-o", ROOT / "examples"], "will not be replaced"),
        (["build", COMPANIES, "-o", "new", "--column", "名字"], "its columns are 'id', 'name'"),
        (["match", "MODEL", COMPANIES, "-o", COMPANIES], "would overwrite the input"),
        (["match", "MODEL", COMPANIES, "--key-column", "id"], "has no keys"),
        (["export", "MODEL", "-o", "vectors.csv"], ".npy"),
        (["word2vec", "nowhere.txt", "-o", "v.bin"], "nowhere.txt"),
    ],
)
def test_bad_input_gets_one_line_and_a_failing_exit(model_path, tmp_path, monkeypatch, capfd, caplog, arguments, cause):
    """Given a text, `sys.exit` prints it and exits with 1. test_options.py sees that through in a real process."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        sys, "argv", ["alphaembed", *(str(model_path if item == "MODEL" else item) for item in arguments)]
    )
    with caplog.at_level(logging.INFO, "alphaembed"), pytest.raises(SystemExit) as raised:
        run_command()
    [line] = raised.value.code.splitlines()
    assert line.startswith("error: ") and cause in line
    assert capfd.readouterr() == ("", "")
    assert all("reading the column" in message for message in caplog.messages)
    assert not list(tmp_path.iterdir())
