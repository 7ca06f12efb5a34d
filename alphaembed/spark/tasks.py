"""What runs on the executors: each function maps a partition's Arrow batches to new ones."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import polars as pl
import pyarrow

from alphaembed.embedding.census import Census
from alphaembed.embedding.model import Model
from alphaembed.index import Index
from alphaembed.jobs.match import match_frame
from alphaembed.matching.lookup import records_that_matter
from alphaembed.matching.questions import spellings
from alphaembed.names.parser import tokenise
from alphaembed.names.vocabulary import default_lexicon
from alphaembed.records.columns import SEPARATOR, Record, Records
from alphaembed.records.keys import clean_keys
from alphaembed.records.listing import Listing
from alphaembed.records.part import Part
from alphaembed.records.rows import as_texts, prepare
from alphaembed.records.segment import make_segment
from graphs.edges import Style, word_edges

Batches = Iterator[pyarrow.RecordBatch]
# The schemas of what the tasks return.
CENSUS = "word string, character int, parent long, count long"
EDGES = "source_kind int, source string, target_kind int, target string, similarity float"
KEYS = "key string, name string"
# What a row is matched by. Rows that agree on all three get one verdict.
ROW_FIELDS = ("name", "key", "place")
SHORTLISTS = "name string, key string, place string, records string"
PACKED = "batch binary"


class Job(NamedTuple):
    """What every task of one `match` needs."""

    model: Model
    # No records: the kept columns and placeholder keys of the whole list.
    listing: Listing
    # Keyword arguments of `match_frame`.
    options: dict[str, Any]

    def indexed(self, records: Records) -> Index:
        parts = (Part(make_segment(self.model, records, 1)),) if records.size else ()
        return Index(self.model, replace(self.listing, parts=parts))


def _batch(schema: str, **columns: Any) -> pyarrow.RecordBatch:
    """Columns that are not given are null."""
    size = len(next(iter(columns.values())))
    arrow_types = {"int": "int32", "long": "int64"}
    fields = [field.split() for field in schema.split(", ")]
    return pyarrow.record_batch(
        {name: pyarrow.array(columns.get(name, [None] * size), arrow_types.get(kind, kind)) for name, kind in fields}
    )


def pack(batches: Batches) -> Batches:
    """A row for each batch, which the driver can collect quickly on any version of Spark."""
    for batch in batches:
        yield _batch(PACKED, batch=[pl.DataFrame(batch).write_ipc_stream(None).getvalue()])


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
    index = Index(model)
    for batch in batches:
        vectors = index.encode(batch.column(column), threads=1)
        starts = np.arange(len(vectors) + 1, dtype=np.int32) * vectors.shape[1]
        column_of_vectors = pyarrow.ListArray.from_arrays(starts, vectors.ravel())
        yield pyarrow.record_batch([*batch.columns, column_of_vectors], [*batch.schema.names, "vector"])


def keys(batches: Batches) -> Batches:
    for batch in batches:
        yield _batch(KEYS, key=clean_keys(batch.column("key").to_pylist()), name=batch.column("name"))


def select(names: set[int | str], ids: set[str], batches: Batches) -> Batches:
    """The records that have one of these `spellings` or ids."""
    for batch in batches:
        rows = zip(spellings(batch.column("name").to_pylist()), batch.column("id").to_pylist(), strict=True)
        yield batch.filter(pyarrow.array([name in names or label in ids for name, label in rows], "bool"))


def as_records(job: Job, rows: pl.DataFrame) -> Records:
    """From rows with the fields of `Record`, as the user wrote them."""
    cells = rows["kept"].str.split(SEPARATOR)
    return prepare(
        rows["name"],
        job.model.tables.lexicon,
        1,
        ids=rows["id"],
        keys=rows["key"],
        aliases=rows["aliases"],
        places=rows["place"],
        keep={header: cells.list.get(at) for at, header in enumerate(job.listing.headers)},
    ).records


def _runs(batches: Batches) -> Iterator[tuple[tuple[int, bool], pl.DataFrame]]:
    for batch in batches:
        yield from pl.DataFrame(batch).group_by("shard", "is_query", maintain_order=True)


def search_shards(job: Job, batches: Batches) -> Batches:
    """Rows come sorted: a shard's records, then every query. Only the records are held in memory."""
    indexed_shard, listing = None, job.listing
    for (shard, is_query), run in groupby(_runs(batches), lambda item: item[0]):
        frames = (frame for _, frame in run)
        if not is_query:
            indexed_shard, listing = shard, job.indexed(as_records(job, pl.concat(frames))).listing
            continue
        listing = listing if indexed_shard == shard else job.listing
        for frame in frames:
            rows = {field: frame[field].to_list() for field in ROW_FIELDS}
            known = listing.as_keys(clean_keys(rows["key"]))
            found = records_that_matter(job.model, listing, rows["name"], job.options["k"], known, rows["place"])
            records = iter(listing.records([number for numbers in found for number in numbers]))
            texts = [json.dumps([next(records) for _ in numbers], ensure_ascii=False) for numbers in found]
            yield _batch(SHORTLISTS, **rows, records=texts)


def decide(job: Job, batches: Batches) -> Batches:
    """What the shards shortlisted is a small list with every record that matters: match against it as usual."""
    for batch in batches:
        if not batch.num_rows:
            continue
        frame = pl.DataFrame(batch)
        records = {
            Record(*cells) for texts in frame["records"].to_list() for text in texts for cells in json.loads(text)
        }
        index = job.indexed(_packed(sorted(records, key=lambda record: (len(record.id), record.id, record))))
        rows = frame.select(ROW_FIELDS)
        table = match_frame(
            index, rows, rows["name"], keys=rows["key"], places=rows["place"], threads=1, **job.options
        ).to_arrow()
        plain = [
            (field.name, pyarrow.string() if field.type == pyarrow.large_string() else field.type)
            for field in table.schema
        ]
        yield from table.cast(pyarrow.schema(plain)).to_batches()


def _packed(records: Sequence[Record]) -> Records:
    return Records.pack(**dict(zip(Record._fields, zip(*records, strict=True), strict=False)))
