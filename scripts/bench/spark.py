"""The Spark jobs on two separate executors, against one machine, at three sizes of list."""

import random
import tempfile
from functools import partial

import pyarrow

import alphaembed
import alphaembed.spark
from scripts.measuring import header, local_cluster, parser, recall, row, timed


def main() -> None:
    data = parser(__doc__).parse_args().data
    companies, (queries, answers) = data.names("companies"), data.queries("companies.recalled")
    spark = local_cluster(2048, **{"driver.memory": "4g"})
    asked = spark.createDataFrame(pyarrow.table({"query": queries, "answer": answers}))
    alphaembed.spark.train(asked, "query")  # starts the executors
    header("Names", "Train, s", "Same graph", "Encode to Parquet, s", "Match 2,000, s", "Recall@1", "On one machine")
    for size in (100, 10_000, len(companies)):
        names = random.Random(0).sample(companies, size)
        with tempfile.TemporaryDirectory() as folder:
            spark.createDataFrame(pyarrow.table({"name": names})).repartition(4).write.parquet(f"{folder}/names")
            listed, alone = spark.read.parquet(f"{folder}/names"), alphaembed.build(names)
            index, training = timed(partial(alphaembed.spark.train, listed))
            ours, theirs = index.words.graph, alone.words.graph
            same = ours.labels == theirs.labels and not (ours.to_scipy() != theirs.to_scipy()).nnz
            encoding = timed(partial(alphaembed.spark.encode(index, listed).write.parquet, f"{folder}/vectors"))[1]
            rows, matching = timed(
                alphaembed.spark.match(index, listed, asked, min_confidence=0, shards=4 if size > 10_000 else 1).collect
            )
        recalls = [sum(found.match == found.answer for found in rows) / len(rows), recall(alone, queries, answers)]
        row(
            [
                f"{size:,}",
                f"{training:.0f}",
                same,
                f"{encoding:.0f}",
                f"{matching:.0f}",
                *(recalls if size > 10_000 else ["", ""]),
            ]
        )
    spark.stop()


if __name__ == "__main__":
    main()
