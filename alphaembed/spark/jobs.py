"""What runs on the driver: the plans of the three jobs, and the one training run."""

from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as sql
from pyspark.sql.types import ArrayType, FloatType, StructField, StructType

from alphaembed.embedding.alphabet import CODE_POINTS
from alphaembed.embedding.model import Model, Nodes, Parents
from alphaembed.embedding.training import Recipe, train_model
from alphaembed.errors import InputError, check_k
from alphaembed.index import Index
from alphaembed.matching.results import MIN_CONFIDENCE, check_confidence
from alphaembed.records.store import Contents
from alphaembed.spark import tasks
from alphaembed.tables.table import input_renames
from graphs.edges import Edges

NAMES_PER_SHARD = 2_000_000
_VERDICTS = "rank long, match string, match_id string, score double, confidence double, status string, nearest string"
_TEXT = "alphaembed_query"


def train(
    names: DataFrame, column: str = "name", *, recipe: Recipe | None = None, seed: int = 0, threads: int | None = None
) -> Index:
    """Parse, count and link on the cluster, then train on the driver. The index it returns holds no names."""
    recipe = recipe or Recipe()
    census = names.select(_text(names, column)).mapInArrow(tasks.count, tasks.CENSUS)
    census = census.groupBy("word", "character", "parent").agg(sql.sum("count").alias("count")).persist()
    try:
        counts = pl.DataFrame(census.filter("word is null").toArrow())
        words = census.filter("word is not null").select("word")
        edges = words.mapInArrow(partial(tasks.link, recipe.style), tasks.EDGES).distinct().toArrow()
    finally:
        census.unpersist()
    if counts.is_empty():
        raise InputError("there are no names to train on")
    characters, parents = counts.drop_nulls("character"), counts.drop_nulls("parent").sort("parent")
    in_brands = np.zeros(CODE_POINTS, np.int64)
    in_brands[characters["character"].to_numpy()] = characters["count"]
    kinds = (np.uint8, np.str_, np.uint8, np.str_, np.float32)
    linked = Edges(*(column.to_numpy().astype(kind) for column, kind in zip(edges.columns, kinds, strict=True)))
    branches = Parents(parents["parent"].to_numpy().copy(), parents["count"].to_numpy().copy())
    return Index(Contents(train_model(linked, in_brands, branches, recipe, seed, threads), [], 0))


def encode(index: Index, names: DataFrame, column: str = "name") -> DataFrame:
    """`names` with a `vector` column, ready for `.write.parquet`."""
    _text(names, column)
    position, model = names.columns.index(column), names.sparkSession.sparkContext.broadcast(_light(index))
    names = names.withColumnsRenamed(input_renames(names.columns, ["vector"]))
    field = StructField("vector", ArrayType(FloatType()), metadata={"alphaembed_model": index.model.id})
    return names.mapInArrow(
        lambda batches: tasks.encode(model.value, position, batches), StructType([*names.schema, field])
    )


def match(
    index: Index,
    names: DataFrame,
    queries: DataFrame,
    *,
    column: str = "name",
    id_column: str | None = None,
    query_column: str = "query",
    k: int = 1,
    min_confidence: float = MIN_CONFIDENCE,
    shards: int | None = None,
) -> DataFrame:
    """`queries` with the columns of `alphaembed match`, matched against `names` by the index's model.

    Each shard of the list is indexed by one task and answers every distinct query. Without `id_column`, a
    name is its own id.
    """
    check_k(k)
    check_confidence(min_confidence)
    shards = -(-max(names.count(), 1) // NAMES_PER_SHARD) if shards is None else shards
    if shards < 1:
        raise InputError(f"shards must be at least 1, not {shards}")
    context, text = names.sparkSession.sparkContext, _text(names, column)
    model, asked = context.broadcast(_light(index)), _text(queries, query_column)
    # Spare cores each take a copy of a shard, and a share of the queries.
    copies = max(context.defaultParallelism // shards, 1)

    def spread(value: Column, parts: int, repeats: int) -> tuple[Column, Column]:
        return sql.pmod(sql.xxhash64(value), sql.lit(parts)).cast("int"), sql.explode(
            sql.sequence(sql.lit(0), sql.lit(repeats - 1))
        )

    own, every = spread(text, shards, copies)
    listed = names.select(
        text.alias("text"), _text(names, id_column or column).alias("id"), own.alias("part"), every.alias("copy")
    )
    own, every = spread(sql.col("text"), copies, shards)
    distinct = (
        queries.select(asked.alias("text"))
        .distinct()
        .select("text", sql.lit("").alias("id"), every.alias("part"), own.alias("copy"))
    )
    work = listed.withColumn("is_query", sql.lit(False)).unionByName(distinct.withColumn("is_query", sql.lit(True)))
    work = work.select("text", "id", "is_query", (sql.col("part") * copies + sql.col("copy")).alias("shard"))
    work = work.repartitionById(shards * copies, "shard").sortWithinPartitions("shard", "is_query", "id")
    found = work.mapInArrow(lambda batches: tasks.search_shards(model.value, k, batches), tasks.CANDIDATES)
    found = found.groupBy("query").agg(
        sql.sort_array(sql.collect_list(sql.struct("records", "found", "entries"))).alias("shards")
    )
    verdicts = found.mapInArrow(
        lambda batches: tasks.decide(model.value, k, min_confidence, batches), f"query string, {_VERDICTS}"
    )

    added = verdicts.columns[1:]
    inputs = queries.withColumn(_TEXT, asked).withColumnsRenamed(input_renames(queries.columns, added))
    joined = inputs.join(verdicts.withColumnRenamed("query", _TEXT), _TEXT, "left").drop(_TEXT)
    return joined.fillna({"status": "none"})


def _text(frame: DataFrame, column: str) -> Column:
    if column not in frame.columns:
        raise InputError(f"there is no column {column!r}; the columns are {', '.join(frame.columns)}")
    return sql.coalesce(frame[f"`{column.replace('`', '``')}`"].cast("string"), sql.lit(""))


def _light(index: Index) -> Model:
    """The model without its graph, which executors never need."""
    tables = index.model.tables
    nodes = Nodes._make(
        part.take(np.zeros(0, np.int64)) if isinstance(part, tuple) else part[:0] for part in tables.nodes
    )
    return replace(index.model, tables=tables._replace(nodes=nodes))
