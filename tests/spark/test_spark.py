import os
import shutil
import signal
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import MISREMEMBERED, ROOT, TENCENT
from test_docs import blocks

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
def test_shards_agree_with_one_machine(spark, listed, index, names, shards):
    queries = [name[:-2] + "厂" for name in names[::3]] + [
        MISREMEMBERED,
        MISREMEMBERED,
        TENCENT,
        "中国石油化工",
        "",
        None,
    ]
    asked = spark.createDataFrame(list(enumerate(queries)), "score int, query string")
    rows = alphaembed.spark.match(index, listed, asked, id_column="id", shards=shards).orderBy("score_input").collect()
    for row, verdict in zip(rows, index.match(queries), strict=True):
        hit = verdict.match or verdict.nearest
        assert (row.status, row.match or row.nearest, row.match_id) == (
            verdict.status,
            hit and hit.name,
            verdict.match and hit.id,
        )
        assert (row.score or 0, row.confidence or 0) == pytest.approx(hit[2:] if hit else (0, 0), abs=2e-3)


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
