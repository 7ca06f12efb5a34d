"""What runs on the driver: the plans of the three jobs, and the one training run."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import polars as pl
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as sql
from pyspark.sql.types import (
    ArrayType,
    BinaryType,
    BooleanType,
    DoubleType,
    FloatType,
    FractionalType,
    LongType,
    MapType,
    StringType,
    StructField,
    StructType,
)

from alphaembed.embedding.alphabet import CODE_POINTS
from alphaembed.embedding.model import Model, Nodes, Parents, pack_pairs
from alphaembed.embedding.statistics import SAMPLE
from alphaembed.embedding.training import Recipe, train_model
from alphaembed.errors import InputError, check_k
from alphaembed.index import Index
from alphaembed.jobs.match import decision_tables, read_decisions
from alphaembed.matching.columns import result_schema
from alphaembed.matching.questions import spellings
from alphaembed.matching.results import MIN_CONFIDENCE, check_confidence
from alphaembed.matching.reviews import Review
from alphaembed.messages import Problem
from alphaembed.names.parser import tokenise
from alphaembed.names.vocabulary import default_lexicon
from alphaembed.records.columns import SEPARATOR, Record
from alphaembed.records.keys import placeholders
from alphaembed.records.listing import Listing
from alphaembed.records.rows import alias_text, as_text
from alphaembed.records.source import SourceColumns
from alphaembed.spark import tasks
from alphaembed.tables.frames import refuse_repeated
from alphaembed.tables.table import Table, input_renames
from graphs.edges import Edges

NAMES_PER_SHARD = 2_000_000
_TYPES = {pl.Int64: LongType(), pl.Float64: DoubleType(), pl.String: StringType()}
# Placeholder keys are judged from this many names for each key, and a sample of this many keys that look sound.
_NAMES_PER_KEY, _KEYS_SAMPLED = 200, 1000
# Among this many numbers for each partition, some number is all but sure to hash to every one.
_LABELS_TRIED = 64


def train(
    names: DataFrame, column: str = "name", *, recipe: Recipe | None = None, seed: int = 0, threads: int | None = None
) -> Index:
    """Parse, count and link on the cluster, then train on the driver. The index it returns holds no names."""
    recipe = recipe or Recipe()
    census = names.select(_text(names, column)).mapInArrow(tasks.count, tasks.CENSUS)
    census = census.groupBy("word", "character", "parent").agg(sql.sum("count").alias("count")).persist()
    try:
        counts = _collect(census.filter("word is null"))
        words = census.filter("word is not null").select("word")
        edges = _collect(words.mapInArrow(partial(tasks.link, recipe.style), tasks.EDGES).distinct())
    finally:
        census.unpersist()
    if counts.is_empty():
        raise InputError(Problem.NO_NAMES_TO_TRAIN())
    characters, parents = counts.drop_nulls("character"), counts.drop_nulls("parent").sort("parent")
    in_brands = np.zeros(CODE_POINTS, np.int64)
    in_brands[characters["character"].to_numpy()] = characters["count"]
    dtypes = (np.uint8, np.str_, np.uint8, np.str_, np.float32)
    linked = Edges(*(column.to_numpy().astype(dtype) for column, dtype in zip(edges, dtypes, strict=True)))
    branches = Parents(parents["parent"].to_numpy().copy(), parents["count"].to_numpy().copy())
    distinct = names.select(_text(names, column).alias("name")).distinct()
    sample = tokenise(
        _collect(distinct.orderBy(sql.xxhash64("name")).limit(SAMPLE))["name"].to_list(), default_lexicon(), threads
    )
    return Index(train_model(linked, in_brands, branches, sample, recipe, seed, threads))


def encode(index: Index, names: DataFrame, column: str = "name") -> DataFrame:
    """`names` with a `vector` column, ready for `.write.parquet`."""
    refuse_repeated(names.columns)
    _text(names, column)
    position, model = names.columns.index(column), names.sparkSession.sparkContext.broadcast(_without_graph(index))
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
    key_column: str | None = None,
    alias_columns: Sequence[str] = (),
    place_columns: Sequence[str] = (),
    keep_columns: Sequence[str] = (),
    query_column: str = "query",
    query_key_column: str | None = None,
    query_place_columns: Sequence[str] = (),
    decisions: Any = (),
    k: int = 1,
    min_confidence: float = MIN_CONFIDENCE,
    explain: bool = False,
    shards: int | None = None,
) -> DataFrame:
    """`queries` with the columns of `alphaembed match`, matched against `names` by the index's model.

    Each shard of the list is indexed by one task and shortlists records for every distinct query. Without
    `id_column`, a name is its own id. `decisions` are reviewed results: paths on the driver, or local frames.
    """
    check_k(k)
    check_confidence(min_confidence)
    if query_key_column and not key_column:
        raise InputError(Problem.LIST_HAS_NO_KEYS())
    shards = -(-max(names.count(), 1) // NAMES_PER_SHARD) if shards is None else shards
    if shards < 1:
        raise InputError(Problem.TOO_FEW_SHARDS(shards=shards))
    records = names.select(
        _text(names, column).alias("name"),
        _text(names, id_column or column).alias("id"),
        _joined(names, key_column).alias("key"),
        _joined(names, alias_columns, ";", _aliases).alias("aliases"),
        _joined(names, place_columns).alias("place"),
        _joined(names, keep_columns, SEPARATOR).alias("kept"),
    )
    row_cells = _text(queries, query_column), _joined(queries, query_key_column), _joined(queries, query_place_columns)
    listing = Listing(
        source=SourceColumns(kept=_several(keep_columns)),
        ignored_keys=_placeholders(records) if key_column else frozenset(),
        own_ids=True,
    )
    options: dict[str, Any] = {"k": k, "min_confidence": min_confidence, "explain": explain}
    plan = tasks.Job(_without_graph(index), listing, options)
    if tables := decision_tables(decisions, query_column):
        mentioned = _mentioned(plan, records, tables)
        options["decisions"] = read_decisions(
            mentioned, tables, query_column, query_key_column, _several(query_place_columns)
        )
    job = names.sparkSession.sparkContext.broadcast(plan)

    work = _deal(records, queries.select(*row_cells).toDF(*tasks.ROW_FIELDS).distinct(), shards)
    found = work.mapInArrow(lambda batches: tasks.search_shards(job.value, batches), tasks.SHORTLISTS)
    found = found.groupBy(*tasks.ROW_FIELDS).agg(sql.collect_list("records").alias("records"))
    added = result_schema(listing.headers)
    fields = [(field, StringType()) for field in tasks.ROW_FIELDS] + [
        (name, _TYPES[type(kind)]) for name, kind in added.items()
    ]
    verdicts = found.mapInArrow(
        lambda batches: tasks.decide(job.value, batches), StructType([StructField(*field) for field in fields])
    )

    on = [f"alphaembed_{field}" for field in tasks.ROW_FIELDS]
    inputs = queries.withColumns(dict(zip(on, row_cells, strict=True)))
    inputs = inputs.withColumnsRenamed(input_renames(queries.columns, list(added)))
    return inputs.join(verdicts.toDF(*on, *added), on, "left").drop(*on)


def _deal(records: DataFrame, rows: DataFrame, shards: int) -> DataFrame:
    """A partition for each shard, with its records and then its queries."""
    spark = records.sparkSession
    # Spare cores each take a copy of a shard, and a share of the queries.
    copies = max(spark.sparkContext.defaultParallelism // shards, 1)

    def its_own(parts: int) -> Column:
        return sql.pmod(sql.xxhash64("name"), sql.lit(parts)).cast("int")

    def each_of(parts: int) -> Column:
        return sql.explode(sql.sequence(sql.lit(0), sql.lit(parts - 1)))

    records = records.select(
        "*", its_own(shards).alias("part"), each_of(copies).alias("copy"), sql.lit(False).alias("is_query")
    )
    rows = rows.select(
        "*", each_of(shards).alias("part"), its_own(copies).alias("copy"), sql.lit(True).alias("is_query")
    )
    # Spark places rows by hash, so each shard is labelled with a number that hashes to a partition of its own.
    tasks_in_all = shards * copies
    numbers = spark.range(_LABELS_TRIED * tasks_in_all, numPartitions=1).groupBy(
        sql.pmod(sql.hash("id"), sql.lit(tasks_in_all))
    )
    labels = sql.array(*(sql.lit(label).cast("long") for _, label in sorted(numbers.agg(sql.min("id")).collect())))
    work = records.unionByName(rows, allowMissingColumns=True)
    work = work.select(*Record._fields, "is_query", labels[sql.col("part") * copies + sql.col("copy")].alias("shard"))
    return work.repartition(tasks_in_all, "shard").sortWithinPartitions("shard", "is_query", sql.length("id"), "id")


def _mentioned(job: tasks.Job, records: DataFrame, tables: Sequence[Table]) -> Index:
    """An index of just the records that these decisions could be about."""
    references = {reference for table in tables for each in Review(table).references() for reference in each}
    names, ids = set(spellings([each.name for each in references])), {each.id for each in references}
    rows = _collect(records.mapInArrow(partial(tasks.select, names, ids), records.schema))
    job = job._replace(listing=replace(job.listing, rows=records.count()))
    return job.indexed(tasks.as_records(job, rows))


def _placeholders(records: DataFrame) -> frozenset[str]:
    """Judged from the keys that are words or are shared, and a sample of the others."""
    keys = records.select("key", "name").mapInArrow(tasks.keys, tasks.KEYS).filter("key != ''").groupBy("key")
    holders = keys.agg(sql.slice(sql.sort_array(sql.collect_set("name")), 1, _NAMES_PER_KEY).alias("name"))
    doubtful = (sql.size("name") > 1) | ~sql.col("key").rlike("[0-9]")
    sample = holders.filter(doubtful).union(holders.filter(~doubtful).orderBy("key").limit(_KEYS_SAMPLED))
    rows = _collect(sample.select("key", sql.explode("name").alias("name")))
    return frozenset(placeholders(rows["name"].to_list(), rows["key"].to_list()))


def _collect(frame: DataFrame) -> pl.DataFrame:
    parts = [pl.read_ipc_stream(bytes(row[0])) for row in frame.mapInArrow(tasks.pack, tasks.PACKED).collect()]
    return pl.concat(parts) if parts else pl.DataFrame(schema=dict.fromkeys(frame.columns, pl.String))


def _several(columns: str | Sequence[str] | None) -> tuple[str, ...]:
    return (columns,) if isinstance(columns, str) else tuple(dict.fromkeys(columns or ()))


def _cells(frame: DataFrame, column: str) -> Column:
    if column not in frame.columns:
        raise InputError(Problem.FRAME_LACKS_COLUMN(header=column, headers=", ".join(frame.columns)))
    refuse_repeated(header for header in frame.columns if header == column)
    return frame[f"`{column.replace('`', '``')}`"]


def _text(frame: DataFrame, column: str) -> Column:
    """The column as the text that one machine makes of it."""
    cells, kind = _cells(frame, column), frame.schema[column].dataType
    if isinstance(kind, ArrayType | MapType | StructType | BinaryType):
        raise InputError(Problem.COLUMN_NOT_TEXTS(header=column, type=kind.simpleString()))
    if isinstance(kind, FractionalType | BooleanType):  # Spark's own cast would write 12345678.0 as 1.2345678E7
        return _in_python(as_text, cells)
    return sql.coalesce(cells.cast("string"), sql.lit(""))


def _aliases(frame: DataFrame, column: str) -> Column:
    """As `_text`, but a cell may also be an array of names."""
    cells = _cells(frame, column)
    return (
        _in_python(alias_text, cells) if isinstance(frame.schema[column].dataType, ArrayType) else _text(frame, column)
    )


def _in_python(function: Callable[[Any], str], cells: Column) -> Column:
    # Not through Arrow, whose way to Python leads through pandas and turns integers beside a null into floats.
    return sql.udf(function, StringType(), useArrow=False)(cells)


def _joined(
    frame: DataFrame,
    columns: str | Sequence[str] | None,
    separator: str = " ",
    text: Callable[[DataFrame, str], Column] = _text,
) -> Column:
    cells = (sql.translate(text(frame, column), SEPARATOR, " ") for column in _several(columns))
    return sql.concat_ws(separator, *cells) if columns else sql.lit("")


def _without_graph(index: Index) -> Model:
    """Executors need neither the graph, which is most of what would be broadcast, nor the pairs of a tuning."""
    tables = index.model.tables
    nodes = Nodes._make(
        part.take(np.zeros(0, np.int64)) if isinstance(part, tuple) else part[:0] for part in tables.nodes
    )
    tuning = index.model.tuning and replace(index.model.tuning, packed_pairs=pack_pairs())
    return replace(index.model, tables=tables._replace(nodes=nodes), tuning=tuning)
