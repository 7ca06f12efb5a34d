import json

from conftest import read_csv, run, write

NAME = "鑫达五金制品有限公司"


def test_place_columns_pick_among_namesakes(tmp_path, no_training):
    master = write(tmp_path / "master.csv", "名称,省,市", f"{NAME},浙江,宁波", f"{NAME},江苏,苏州")
    run("build", master, "-o", tmp_path / "model", "--place-column", "省", "--place-column", "市")
    queries = write(tmp_path / "in.csv", "供应商,地址", f"{NAME},昆山市玉山镇长江路1号", f"{NAME},")
    run("match", tmp_path / "model", queries, "-o", tmp_path / "out.csv", "--place-column", "地址")
    rows = read_csv(tmp_path / "out.csv")
    assert [(row["match_id"], row["status"] == "ambiguous") for row in rows] == [("2", False), ("", True)]


def test_prefix_completes_a_half_typed_name(model_path):
    hits = json.loads(run("search", model_path, "tengx", "--prefix", "--json", "-k", 2))["hits"]
    assert all("腾讯" in hit["name"] for hit in hits)
