"""The Spark jobs on two separate executors, against one machine; `match` runs again with one executor killed midway.

Linux only, because the executor is found through /proc.
"""

import operator
import os
import random
import signal
import tempfile
import threading
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

import alphaembed
import alphaembed.spark
from scripts.measuring import header, local_cluster, parser, row, timed


def an_executor(spark: Any) -> int:
    """The process id of one of this session's executors: a task's parent is a daemon that the executor started."""

    def grandparent(_: int) -> int:
        return int(Path(f"/proc/{os.getppid()}/stat").read_text().rpartition(")")[2].split()[1])

    executor = int(spark.sparkContext.parallelize([0], 1).map(grandparent).first())
    assert "ExecutorBackend" in Path(f"/proc/{executor}/cmdline").read_text()
    return executor


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--names", type=int, help="a sample of this size, in place of the whole list")
    arguments = options.parse_args()
    names, (queries, answers) = arguments.data.names("companies"), arguments.data.queries("companies.recalled")
    names = random.Random(0).sample(names, arguments.names or len(names))
    alone = alphaembed.build(names)
    expected = [(each.status, each.match and each.match.name) for each in alone.match(queries)]

    spark = local_cluster(memory_mib=2048, **{"driver.memory": "4g"})
    query_frame = spark.createDataFrame(list(enumerate(queries)), "row int, query string")
    alphaembed.spark.train(query_frame, "query")  # starts the executors
    with tempfile.TemporaryDirectory() as folder:
        pl.DataFrame({"name": names}).write_parquet(f"{folder}/names.parquet")
        listed = spark.read.parquet(f"{folder}/names.parquet").repartition(4)
        index, training = timed(partial(alphaembed.spark.train, listed))
        ours, theirs = index.words.graph, alone.words.graph
        same = ours.labels == theirs.labels and not (ours.to_scipy() != theirs.to_scipy()).nnz
        encoding = timed(partial(alphaembed.spark.encode(index, listed).write.parquet, f"{folder}/vectors"))[1]
        header("Names", "Train, s", "Same graph", "Encode to Parquet, s")
        row([f"{len(names):,}", f"{training:.0f}", same, f"{encoding:.0f}"])

        def match() -> list[tuple[str, str | None]]:
            found = alphaembed.spark.match(alone, listed, query_frame, shards=4).collect()
            return [(each.status, each.match) for each in sorted(found)]

        undisturbed, seconds = timed(match)
        killer = threading.Timer(seconds / 2, os.kill, (an_executor(spark), signal.SIGKILL))
        killer.start()
        disturbed, longer = timed(match)
        killer.join()
    spark.stop()

    header(f"Match {len(queries):,}", "Seconds", "Accepted and right", "Verdicts as on one machine", "As undisturbed")
    runs = (
        ("One machine", expected, None),
        ("4 shards", undisturbed, seconds),
        ("An executor killed", disturbed, longer),
    )
    for label, verdicts, time in runs:
        right = sum(name == answer for (_, name), answer in zip(verdicts, answers, strict=True)) / len(answers)
        agreeing = [sum(map(operator.eq, verdicts, other)) / len(answers) for other in (expected, undisturbed)]
        row([label, f"{time:.0f}" if time else "", right, *agreeing])


if __name__ == "__main__":
    main()
