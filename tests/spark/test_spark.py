import os
import shutil
import signal
import sys
from decimal import Decimal
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from conftest import MISREMEMBERED, ROOT, TENCENT
from matching.test_keys import FIRST, SECOND, THIRD
from polars.testing import assert_frame_equal
from test_docs import blocks

from alphaembed.jobs.match import match_frame, read_decisions

pytestmark = pytest.mark.spark
pyspark = pytest.importorskip("pyspark")
if not shutil.which("java"):
    pytest.skip("Spark needs Java 17", allow_module_level=True)

import alphaembed.spark  # noqa: E402


@pytest.fixture(scope="module")
def spark():
    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable, SPARK_HOME=pyspark.__path__[0])
    settings = {"spark.driver.host": "127.0.0.1", "spark.driver.bindAddress": "127.0.0.1", "spark.ui.enabled": "false"}
    settings |= {"spark.sql.shuffle.partitions": "2", "spark.sql.execution.arrow.maxRecordsPerBatch": "50"}
    session = pyspark.sql.SparkSession.builder.master("local-cluster[2,1,1024]").config(map=settings).getOrCreate()
    yield session
    session.stop()


@pytest.fixture(scope="module")
def listed(spark, names):
    return spark.createDataFrame(list(enumerate(names, 1)), "id int, name string").repartition(3)


def test_the_cluster_makes_the_one_machine_graph_and_model(listed, index):
    trained = alphaembed.spark.train(listed, threads=1)
    assert trained.words.graph.labels == index.words.graph.labels
    assert (trained.words.graph.to_scipy() != index.words.graph.to_scipy()).nnz == 0
    assert trained.model.id == index.model.id
    assert all(map(np.array_equal, trained.model.tables.parents, index.model.tables.parents))


def test_encoding_to_parquet_gives_the_library_s_vectors(spark, listed, index, names, tmp_path):
    alphaembed.spark.encode(index, listed).write.parquet(str(tmp_path / "vectors"))
    rows = spark.read.parquet(str(tmp_path / "vectors")).orderBy("id").collect()
    assert np.array_equal([row.vector for row in rows], index.encode(names))


@pytest.mark.parametrize("shards", [1, 3])
def test_shards_give_the_columns_and_verdicts_of_one_machine(spark, index_of, names, shards):
    twin, vague = "鑫达五金制品有限公司", "恒润达精密机械有限公司"
    records = [(name, "ZZ-1" if row % 50 == 9 else "", "", "") for row, name in enumerate(names)]
    records += [(twin, FIRST, "", "苏州"), (twin, SECOND, "", "宁波"), ("丙岳物流有限公司", THIRD, "丁川快运;DC", "")]
    records += [(f"北京{vague}", "", "", ""), (f"上海{vague}", "", "", "")]
    master = pl.DataFrame(records, ["name", "key", "alias", "city"], orient="row").with_row_index("id", 1)
    master = master.cast({"id": pl.Int64})
    queries = [(name[:-2] + "厂", "", "") for name in names[::6]]
    queries += [(name, "", "") for name in (MISREMEMBERED, MISREMEMBERED, "", None, vague, "丁川快运", "鹅厂", "菊厂")]
    queries += [(twin, key, "") for key in ("", SECOND[8:17], THIRD, "ZZ-1")] + [(twin, "", "昆山市玉山镇")]
    queries += [("丙岳物流有限公司", FIRST[:-1], ""), ("V0017 华为技术有限公司（停用）", "9.14403E+17", "")]
    asked = pl.DataFrame(queries, ["query", "key", "city"], orient="row").with_row_index("score").cast({"score": int})
    decided = pl.DataFrame({"query": ["鹅厂", "菊厂"], "key": "", "city": "", "decision": [TENCENT, "no"]})

    columns = {"keys": master["key"], "aliases": master["alias"], "places": master["city"]}
    index = index_of(master["name"], keep=master.select("city"), **columns)
    decisions = read_decisions(index, decided, "query", "key", ["city"])
    expected = match_frame(index, asked, asked["query"], keys=asked["key"], places=asked["city"], decisions=decisions)
    found = alphaembed.spark.match(
        index,
        spark.createDataFrame(master.rows(), master.columns).repartition(3),
        spark.createDataFrame(asked.rows(), asked.columns),
        id_column="id",
        key_column="key",
        alias_columns=["alias"],
        place_columns=["city"],
        keep_columns=["city"],
        query_key_column="key",
        query_place_columns=["city"],
        decisions=decided,
        shards=shards,
    )
    assert found.columns == expected.columns
    found = pl.DataFrame(list(map(tuple, found.collect())), expected.schema, orient="row").sort("score_input")
    assert set(expected["status"]) == {"exact", "matched", "ambiguous", "none"}
    assert found["status"].to_list() == expected["status"].to_list()
    # With nothing alike in the list, the nearest name is an accident of the search.
    alike = (expected["status"] != "none") | (expected["score"] > 0.8).fill_null(True)
    assert_frame_equal(found.filter(alike).drop("confidence"), expected.filter(alike).drop("confidence"))
    assert (found["confidence"] - expected["confidence"]).abs().filter(alike).max() < 0.01


def test_numbers_and_arrays_give_the_texts_of_one_machine(spark, index_of):
    schema = "name string, id double, key double, aliases array<string>, rate float, limit decimal(20, 8), on boolean"
    records = [
        (TENCENT, 12345678.0, 440301103097413.0, ["鹅厂", None, "企鹅科技|南山必胜客"], 2e7, Decimal("12.5"), True),
        ("华为技术有限公司", 7.0, None, None, float("nan"), Decimal(0), None),
        ("小米汽车有限公司", 0.0001, 88001234.0, [], 0.5, None, False),
    ]
    queries = [("鹅厂", None), ("南山必胜客", None), ("华为技术有限公司", None), ("小米汽车", 88001234.0)]
    listed, kept = spark.createDataFrame(records, schema), ["rate", "limit", "on"]
    columns = dict(zip(listed.columns, zip(*listed.collect(), strict=True), strict=True))
    index = index_of(
        columns["name"],
        ids=columns["id"],
        keys=columns["key"],
        aliases=columns["aliases"],
        keep={header: columns[header] for header in kept},
    )
    # The key is a double in the list and an integer in the queries.
    asked = [(row, name, key and int(key)) for row, (name, key) in enumerate(queries)]
    found = alphaembed.spark.match(
        index,
        listed,
        spark.createDataFrame(asked, "row int, query string, key long"),
        id_column="id",
        key_column="key",
        alias_columns=["aliases"],
        keep_columns=kept,
        query_key_column="key",
        shards=1,
    )
    shown = ["match_id", "status", *(f"match_{header}" for header in kept)]
    found = [tuple(row) for row in found.orderBy("row").select(shown).collect()]
    texts, keys = zip(*queries, strict=True)
    assert found == match_frame(index, pl.DataFrame(), texts, keys=keys).select(shown).rows()
    assert [row[0] for row in found] == ["12345678", "12345678", "7", "0.0001"]
    assert found[0][2:] == ("20000000", "12.50000000", "True")


def test_a_column_that_is_repeated_or_holds_no_texts_is_refused(spark, index, listed):
    queries = spark.createDataFrame([("华为", ["a"])], "query string, tags array<string>")
    with pytest.raises(alphaembed.InputError, match="2 columns named 'name'"):
        alphaembed.spark.match(index, listed.select("name", "name"), queries, shards=1)
    with pytest.raises(alphaembed.InputError, match="2 columns named 'id'"):
        alphaembed.spark.encode(index, listed.select("id", "id", "name"))
    with pytest.raises(alphaembed.InputError, match="'tags', not array<string>"):
        alphaembed.spark.match(index, listed, queries, query_column="tags", shards=1)


def test_the_job_survives_a_killed_executor(spark, listed, index, names, tmp_path):
    marker = tmp_path / "killed"

    def kill_own_executor_once(batches):
        if pyspark.TaskContext.get().partitionId() == 2 and not marker.exists():
            daemon = Path(f"/proc/{os.getppid()}/stat").read_text()
            executor = int(daemon.rpartition(")")[2].split()[1])
            marker.write_text(Path(f"/proc/{executor}/cmdline").read_text())
            os.kill(executor, signal.SIGKILL)
        yield from batches

    fragile = listed.mapInArrow(kill_own_executor_once, listed.schema)
    rows = alphaembed.spark.match(
        index, fragile, spark.createDataFrame([[name] for name in names], "query string"), shards=2
    ).collect()
    assert "ExecutorBackend" in marker.read_text()
    assert sorted(row.match for row in rows) == sorted(names)


def test_the_manual_s_example_runs(spark, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code = blocks(ROOT / "docs/spark.md")[0][1].replace("examples/", f"{ROOT}/examples/")
    exec(code.replace('"out/', f'"{tmp_path}/out/'), {"spark": spark})
    assert spark.read.parquet(f"{tmp_path}/out/matches").filter(f"match = '{TENCENT}'").count() == 1
