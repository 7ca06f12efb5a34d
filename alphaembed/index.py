"""The facade: a list of names that can be searched, changed, encoded and saved."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from alphaembed.embedding.encoder import DIMENSIONS, encode
from alphaembed.embedding.model import Model
from alphaembed.errors import InputError, check_k
from alphaembed.matching.lookup import Searcher, compare, look_up, presence
from alphaembed.matching.results import MIN_CONFIDENCE, Hit, Match, check_confidence, judge
from alphaembed.names.parser import check_length, tokenise
from alphaembed.names.texts import Texts
from alphaembed.records import store
from alphaembed.records.rows import Column, as_texts, clean_keys, prepare
from alphaembed.records.segment import CELLS, ID, KEY, NAME, Segment, make_segment
from alphaembed.scoring.explanation import Difference, explain
from graphs.kernels import Floats, parallel, spans

if TYPE_CHECKING:
    from alphaembed.embedding.words import Words

Result = TypeVar("Result")
Aliases = Iterable[Iterable[str] | None]
_QUERIES_PER_TASK = 128


class Index:
    """Made by `build` or `load`. Any number of threads may search it while one changes it."""

    def __init__(self, contents: store.Contents, origin: store.Origin | None = None) -> None:
        self.model: Model = contents.model
        self.searchers = [Searcher(segment) for segment in contents.segments]
        self._rows = contents.rows
        self._origin = origin

    def __len__(self) -> int:
        return sum(searcher.segment.size for searcher in self.searchers)

    def __repr__(self) -> str:
        return f"<alphaembed.Index {self.model.id} of {len(self):,} names>"

    def search(self, query: str, k: int = 10) -> list[Hit]:
        """The `k` likeliest records, best first. A query with no letter, digit or character finds nothing."""
        check_k(k)
        check_length(query)
        return look_up(self.model, self.searchers, [query], k)[0][0]

    def search_many(self, queries: Column, k: int = 10, *, threads: int | None = None) -> list[list[Hit]]:
        """`search` for each query, on all cores. A missing or overlong query finds nothing."""
        check_k(k)
        texts, searchers = as_texts(queries), self.searchers
        return _in_tasks(lambda rows: look_up(self.model, searchers, texts[rows], k)[0], len(texts), threads)

    def match(
        self,
        queries: Column,
        *,
        keys: Column | None = None,
        min_confidence: float = MIN_CONFIDENCE,
        threads: int | None = None,
    ) -> list[Match]:
        """A verdict for each query. Equal keys match and different keys veto; blank ones leave it to the name."""
        return [
            ranks[0]
            for ranks in self.match_ranks(queries, 1, keys=keys, min_confidence=min_confidence, threads=threads)
        ]

    def match_ranks(
        self,
        queries: Column,
        k: int,
        *,
        keys: Column | None = None,
        min_confidence: float = MIN_CONFIDENCE,
        threads: int | None = None,
    ) -> list[list[Match]]:
        """`match`, with a verdict on each of the `k` best candidates."""
        check_k(k)
        check_confidence(min_confidence)
        texts, searchers = as_texts(queries), self.searchers
        cleaned = None if keys is None else clean_keys(texts, keys)

        def decide(rows: slice) -> list[list[Match]]:
            hits, found = look_up(self.model, searchers, texts[rows], k, cleaned and cleaned[rows])
            verdicts = [judge(*pair, min_confidence) for pair in zip(hits, presence(found), strict=True)]
            for row, records in enumerate(self._with_keys(cleaned[rows]) if cleaned else []):
                if records:
                    ranked = self.rescore(texts[rows][row], [cells[NAME] for cells in records])
                    best = sorted(zip(ranked, records, strict=True), key=lambda pair: -pair[0])[:k]
                    verdicts[row] = [
                        Match("exact", Hit(cells[NAME], cells[ID], score, 1.0), None) for score, cells in best
                    ]
            return verdicts

        return _in_tasks(decide, len(texts), threads)

    def _with_keys(self, keys: Sequence[str]) -> list[list[list[str]]]:
        records: list[list[list[str]]] = [[] for _ in keys]
        for searcher in self.searchers:
            for found, numbers in zip(records, searcher.segment.find(KEY, keys), strict=True):
                found += map(searcher.segment.record, numbers[:100])
        return records

    def rescore(self, query: str, names: Column) -> list[float]:
        """The `score` of each name for the query, whether or not it is in the list: for hits from a vector index."""
        check_length(query)
        return compare(self.model, query, as_texts(names))

    def explain(self, query: str, name: str) -> list[Difference]:
        """Which fields and characters differ, and how; empty if the two are the same name."""
        check_length(query)
        check_length(name)
        return next(explain(self.model, [query], [name]))

    def encode(self, names: Column, *, threads: int | None = None) -> Floats:
        """(names, 512) unit vectors, to compare by inner product."""
        texts, tables = as_texts(names), self.model.tables
        vectors = np.empty((len(texts), DIMENSIONS), np.float32)
        parallel(
            lambda rows: encode(tables.alphabet, tokenise(texts[rows], tables.lexicon), vectors[rows]),
            spans(len(texts), 2048),
            threads,
        )
        return vectors

    def records(self, batch: int = 1 << 14) -> Iterator[tuple[list[str], list[str]]]:
        """The ids and names, in the order they were added, a batch at a time."""
        for searcher in self.searchers:
            for rows in spans(searcher.segment.size, batch):
                cells = searcher.segment.records.cells(rows.start, rows.stop)
                yield cells[ID::CELLS], cells[NAME::CELLS]

    @cached_property
    def words(self) -> "Words":
        """The graph and its node vectors."""
        from alphaembed.embedding.words import Words

        return Words(self.model)

    def add(
        self,
        names: Column,
        *,
        ids: Column | None = None,
        keys: Column | None = None,
        aliases: Aliases | None = None,
        threads: int | None = None,
    ) -> int:
        """Add records and return how many. Nothing is retrained, so exported vectors and scores stay valid."""
        records, tokens, rows = prepare(names, ids, keys, aliases, self._rows, self.model.tables.lexicon, threads)
        segments = [searcher.segment for searcher in self.searchers]
        new_ids = records.cells()[ID::CELLS]
        for segment in segments:
            for new_id, taken in zip(new_ids, segment.find(ID, new_ids), strict=True):
                if taken:
                    raise InputError(
                        f"id {new_id} is already in the model: remove it first, or give the new names other ids"
                    )
        if new_ids:
            # Each segment stays over twice the size of the next, so there are few and most adds touch only small ones.
            merged = [records]
            while segments and segments[-1].size <= 2 * sum(len(part.starts) - 1 for part in merged):
                merged.insert(0, segments.pop().records)
            self._set_segments(
                [*segments, make_segment(self.model, Texts.join(merged), threads, None if merged[1:] else tokens)]
            )
        self._rows += rows
        return len(new_ids)

    def remove(self, ids: Column, *, threads: int | None = None) -> int:
        """Remove the records with these ids and return how many. An unknown id is an error, and nothing is removed."""
        wanted, before = as_texts(ids), len(self)
        found = [searcher.segment.find(ID, wanted) for searcher in self.searchers]
        for label, *places in zip(wanted, *found, strict=True):
            if not any(places):
                raise InputError(f"id {label!r} is not in the model")
        segments = []
        for searcher, places in zip(self.searchers, found, strict=True):
            segment = searcher.segment
            kept = np.delete(np.arange(segment.size), [number for numbers in places for number in numbers])
            if len(kept):
                segments.append(
                    segment
                    if len(kept) == segment.size
                    else make_segment(self.model, segment.records.take(kept), threads)
                )
        self._set_segments(segments)
        return before - len(self)

    def ids_of(self, records: Column) -> list[str]:
        """Each text that is an id, and for each other the ids of the records with exactly that name."""
        texts, ids = as_texts(records), []
        known = [searcher.segment.find(ID, texts) for searcher in self.searchers]
        for text, *places in zip(texts, *known, strict=True):
            named = [text] if any(places) else [cells[ID] for cells in self._named(text)]
            if not named:
                raise InputError(f"{text!r} is neither an id nor a name in the model")
            ids += named
        return ids

    def _named(self, name: str) -> Iterator[list[str]]:
        query = tokenise([name], self.model.tables.lexicon)
        for searcher in self.searchers:
            best = searcher.find(self.model, query, 1)[0, 0]
            if best["cost"] == 0:
                yield from searcher.members(best.item(), None)

    def _set_segments(self, segments: list[Segment]) -> None:
        existing = {id(searcher.segment): searcher for searcher in self.searchers}
        self.searchers = [existing.get(id(segment)) or Searcher(segment) for segment in segments]

    def save(self, path: str | PathLike[str]) -> None:
        """Write a model folder, or replace one atomically. Any other existing folder is refused."""
        contents = store.Contents(self.model, [searcher.segment for searcher in self.searchers], self._rows)
        self._origin = store.save(Path(path), contents, self._origin)


def load(path: str | PathLike[str]) -> Index:
    """Open a saved model. It is memory-mapped, so this is quick whatever its size."""
    return Index(*store.load(Path(path)))


@contextmanager
def update(path: str | PathLike[str]) -> Iterator[Index]:
    """Load a model, let the block change it, and save it; other writers wait their turn."""
    store.read_manifest(Path(path))
    with store.writing(Path(path)):
        index = load(path)
        yield index
        index.save(path)


def _in_tasks(work: Callable[[slice], list[Result]], count: int, threads: int | None) -> list[Result]:
    return [result for part in parallel(work, spans(count, _QUERIES_PER_TASK), threads) for result in part]
