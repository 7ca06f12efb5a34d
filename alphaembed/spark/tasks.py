"""What runs on the executors: each function maps a partition's Arrow batches to new ones."""

import json
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import numpy as np
import polars as pl
import pyarrow

from alphaembed.embedding.census import Census
from alphaembed.embedding.model import Model
from alphaembed.index import Index
from alphaembed.matching.columns import match_table
from alphaembed.matching.lookup import hits_of, merge, presence, size_doubt
from alphaembed.matching.results import judge
from alphaembed.names.lexicon import default_lexicon
from alphaembed.names.parser import tokenise
from alphaembed.records.rows import as_texts
from alphaembed.records.store import Contents
from alphaembed.scoring.ranking import FOUND, NOWHERE, RIVALS, settle
from graphs.edges import Style, word_edges

Batches = Iterator[pyarrow.RecordBatch]
CENSUS = "word string, character int, parent long, count long"
EDGES = "source_kind int, source string, target_kind int, target string, similarity float"
CANDIDATES = "query string, found binary, records string, entries long"


def _batch(schema: str, **columns: Any) -> pyarrow.RecordBatch:
    """Columns that are not given are null."""
    size = len(next(iter(columns.values())))
    kinds = {"int": "int32", "long": "int64"}
    fields = [field.split() for field in schema.split(", ")]
    return pyarrow.record_batch(
        {name: pyarrow.array(columns.get(name, [None] * size), kinds.get(kind, kind)) for name, kind in fields}
    )


def count(batches: Batches) -> Batches:
    for batch in batches:
        census = Census.of(tokenise(as_texts(batch.column(0)), default_lexicon()))
        characters = np.flatnonzero(census.characters)
        parents, branches = np.unique(census.parents, return_counts=True)
        yield _batch(CENSUS, word=list(census.words))
        yield _batch(CENSUS, character=characters, count=census.characters[characters])
        yield _batch(CENSUS, parent=parents, count=branches)


def link(style: Style, batches: Batches) -> Batches:
    for batch in batches:
        yield _batch(EDGES, **word_edges(batch.column(0).to_pylist(), style)._asdict())


def encode(model: Model, column: int, batches: Batches) -> Batches:
    index = Index(Contents(model, [], 0))
    for batch in batches:
        vectors = index.encode(batch.column(column), threads=1)
        starts = np.arange(len(vectors) + 1, dtype=np.int32) * vectors.shape[1]
        yield batch.append_column("vector", pyarrow.ListArray.from_arrays(starts, vectors.ravel()))


def _runs(batches: Batches) -> Iterator[tuple[tuple[int, bool], pl.DataFrame]]:
    for batch in batches:
        yield from pl.DataFrame(batch).group_by("shard", "is_query", maintain_order=True)


def search_shards(model: Model, k: int, batches: Batches) -> Batches:
    """Rows come sorted: a shard's names, then every query. Only the names are held in memory."""
    index = Index(Contents(model, [], 0))
    indexed = None
    for (shard, is_query), run in groupby(_runs(batches), lambda item: item[0]):
        frames = (frame for _, frame in run)
        if not is_query:
            names, index, indexed = pl.concat(frames), Index(Contents(model, [], 0)), shard
            index.add(names["text"], ids=names["id"], threads=1)
        elif indexed == shard and index.searchers:
            searcher = index.searchers[0]
            for frame in frames:
                queries = frame["text"].to_list()
                found = searcher.find(model, tokenise(queries, model.tables.lexicon), max(k, RIVALS))
                # Only a shard's first k can be among the first k overall; the rest count towards confidence.
                records = [
                    json.dumps(
                        {row[8]: searcher.members(row, k) for row in rows if row[0] < NOWHERE},
                        ensure_ascii=False,
                    )
                    for rows in found[:, :k].tolist()
                ]
                entries = [searcher.entries] * len(queries)
                yield _batch(
                    CANDIDATES, query=queries, found=[row.tobytes() for row in found], records=records, entries=entries
                )


def decide(model: Model, k: int, min_confidence: float, batches: Batches) -> Batches:
    """Merge what the shards found for each query, and only then work out the confidence."""
    for batch in batches:
        if not batch.num_rows:
            continue
        queries, answers = batch.column("query").to_pylist(), batch.column("shards").to_pylist()
        found = np.frombuffer(bytearray().join(shard["found"] for shards in answers for shard in shards), FOUND)
        found = found.reshape(len(queries), len(answers[0]), -1)
        found["segment"] = np.arange(found.shape[1])[:, None]
        found = merge(found.reshape(len(queries), -1))
        settle(found, size_doubt(model, sum(shard["entries"] for shard in answers[0])))
        verdicts = []
        for query, shards, rows, present in zip(
            queries, answers, found[:, : k + len(answers[0]) - 1].tolist(), presence(found), strict=True
        ):

            def members(row: tuple[Any, ...], most: int | None, shards: Any = shards) -> list[list[str]]:
                return list(json.loads(shards[row[-1]]["records"]).get(str(row[8]), []))

            verdicts.append(judge(hits_of(rows, members, query, k), present, min_confidence))
        table = match_table(pl.DataFrame({"query": queries}), queries, verdicts).to_arrow()
        plain = [
            (field.name, pyarrow.string() if field.type == pyarrow.large_string() else field.type)
            for field in table.schema
        ]
        yield from table.cast(pyarrow.schema(plain)).to_batches()
