"""The facade: a list of names that can be searched, changed, encoded and saved."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from alphaembed.embedding.model import Model
from alphaembed.errors import InputError, check_k
from alphaembed.matching.lookup import look_up, records_named, search
from alphaembed.matching.results import MIN_CONFIDENCE, Hit, Match, check_confidence
from alphaembed.matching.tasks import in_tasks
from alphaembed.matching.verdicts import decide
from alphaembed.messages import Problem
from alphaembed.names.parser import check_length
from alphaembed.records import store
from alphaembed.records.encoder import Dtype, Encoder
from alphaembed.records.forgetting import forget
from alphaembed.records.keys import clean_keys, report_ignored
from alphaembed.records.listing import Listing
from alphaembed.records.manifest import read_manifest
from alphaembed.records.rows import Aliases, Column, Kept, as_texts, beside, prepare
from alphaembed.scoring.explanation import Difference, explain
from alphaembed.scoring.pairs import compare
from alphaembed.tuning.upkeep import on_opening, on_rebuilding, on_removing
from graphs.kernels import Floats, spans

if TYPE_CHECKING:
    from alphaembed.embedding.words import Words


class Index:
    """Made by `build` or `load`. Any number of threads may search it while one changes it, and it can be pickled."""

    def __init__(self, model: Model, listing: Listing | None = None, origin: store.Origin | None = None) -> None:
        self.model = model
        # Replaced whole by each change, so a search that holds it sees one state of the list.
        self.listing = Listing() if listing is None else listing
        self._origin = origin

    def __len__(self) -> int:
        return len(self.listing)

    @property
    def keyed(self) -> int:
        """How many records have a key."""
        return self.listing.keyed

    @property
    def kept_columns(self) -> tuple[str, ...]:
        return self.listing.headers

    def __repr__(self) -> str:
        return f"<alphaembed.Index {self.model.id} of {len(self):,} names>"

    def search(self, query: str, k: int = 10, *, prefix: bool = False) -> list[Hit]:
        """The `k` likeliest records, best first. A query with no letter, digit or character finds nothing.

        With `prefix`, the query is half typed: names and brands that begin with it come first, the best known leading.
        """
        check_k(k)
        check_length(query)
        return search(self.model, self.listing, [query], k, prefix)[0]

    def search_many(
        self, queries: Column, k: int = 10, *, prefix: bool = False, threads: int | None = None
    ) -> list[list[Hit]]:
        """`search` for each query, on all cores. A missing or overlong query finds nothing."""
        check_k(k)
        texts, listing = as_texts(queries), self.listing
        return in_tasks(lambda rows: search(self.model, listing, texts[rows], k, prefix), len(texts), threads)

    def match(
        self,
        queries: Column,
        *,
        keys: Column | None = None,
        places: Column | None = None,
        min_confidence: float = MIN_CONFIDENCE,
        threads: int | None = None,
    ) -> list[Match]:
        """A verdict for each query. Equal keys match, two sound and different keys veto, or else names decide.

        A place is a province, a city or an address. It chooses among names that fit about equally well.
        """
        return [
            ranks[0]
            for ranks in self.match_ranks(
                queries, 1, keys=keys, places=places, min_confidence=min_confidence, threads=threads
            )
        ]

    def match_ranks(
        self,
        queries: Column,
        k: int,
        *,
        keys: Column | None = None,
        places: Column | None = None,
        min_confidence: float = MIN_CONFIDENCE,
        threads: int | None = None,
    ) -> list[list[Match]]:
        """`match`, with a verdict on each of the `k` best candidates."""
        check_k(k)
        check_confidence(min_confidence)
        texts, listing = as_texts(queries), self.listing
        cells = [] if keys is None else beside(texts, keys, "keys")
        known = listing.as_keys(clean_keys(cells))
        report_ignored(cells, [key.text for key in known])
        addresses = [] if places is None else beside(texts, places, "places")

        def verdicts(rows: slice) -> list[list[Match]]:
            weighed = look_up(self.model, listing, texts[rows], k, known[rows], addresses[rows])
            return decide(weighed, k, min_confidence)

        return in_tasks(verdicts, len(texts), threads)

    def rescore(self, query: str, names: Column) -> list[float]:
        """The `score` of each name for the query, whether or not it is in the list: for hits from a vector index."""
        check_length(query)
        texts = as_texts(names)
        return compare(self.model, [query] * len(texts), texts)

    def explain(self, query: str, name: str) -> list[Difference]:
        """Which fields and characters differ, and how; empty if the two are the same name."""
        check_length(query)
        check_length(name)
        return next(explain(self.model, [query], [name]))

    def encode(self, names: Column, *, dtype: Dtype = "float32", threads: int | None = None) -> Floats:
        """(names, 256) unit vectors, to compare by inner product. As int8 their length is 320."""
        return self.encoder.encode(names, dtype=dtype, threads=threads)

    @cached_property
    def encoder(self) -> Encoder:
        return Encoder.of(self.model)

    def records(self, batch: int = 1 << 14) -> Iterator[tuple[list[str], list[str]]]:
        """The ids and names, in the order they were added, a batch at a time."""
        listing = self.listing
        numbers = listing.numbers()
        for rows in spans(len(numbers), batch):
            yield listing.cells("id", numbers[rows]), listing.cells("name", numbers[rows])

    @cached_property
    def words(self) -> "Words":
        """The graph and its node vectors."""
        from alphaembed.embedding.words import Words

        return Words(self.model, [part.segment.entries.names for part in self.listing.parts])

    def add(
        self,
        names: Column,
        *,
        ids: Column | None = None,
        keys: Column | None = None,
        aliases: Aliases | None = None,
        places: Column | None = None,
        keep: Kept | None = None,
        threads: int | None = None,
    ) -> int:
        """Add records and return how many. Nothing is retrained, so exported vectors and scores stay valid.

        Without `ids`, a record's id is its row number; among ids of your own it is marked as one, such as "#7".
        """
        listing, own_ids = self.listing, ids is not None
        if listing.own_ids and not own_ids:
            names = as_texts(names)
            ids = [""] * len(names)  # a blank id becomes a marked row number
        batch = prepare(
            names,
            self.model.tables.lexicon,
            threads,
            ids=ids,
            keys=keys,
            aliases=aliases,
            places=places,
            keep=keep,
            rows_before=listing.rows,
            headers=listing.headers,
        )
        self.listing = listing.plus(self.model, batch, threads, own_ids=own_ids)
        vars(self).pop("words", None)  # cached from the list as it was
        return batch.records.size

    def remove(self, ids: Column, *, threads: int | None = None) -> int:
        """Erase the records with these ids and return how many. An unknown id is an error, and nothing is removed."""
        wanted, listing = as_texts(ids), self.listing
        found = listing.with_ids(wanted)
        if not all(found):
            raise InputError(Problem.UNKNOWN_ID(id=wanted[found.index([])]))
        removed = [number for numbers in found for number in numbers]
        remaining = listing.minus(self.model, removed, threads)
        model = forget(self.model, listing.cells("name", removed), listing.cells("aliases", removed), remaining)
        self.model = on_removing(model, listing, removed)
        self.listing = remaining
        vars(self).pop("words", None)  # cached from the graph as it was
        return len(listing) - len(self)

    def ids_of(self, records: Column, by: Literal["id", "name"] | None = None) -> list[str]:
        """The ids that these ids or exact names stand for. A text that could be either needs `by`."""
        texts, listing, ids = as_texts(records), self.listing, []
        neither: list[list[int]] = [[]] * len(texts)
        with_id = neither if by == "name" else listing.with_ids(texts)
        with_name = neither if by == "id" else records_named(self.model, listing, texts)
        for text, as_id, as_name in zip(texts, with_id, with_name, strict=True):
            if as_id and not set(as_name) <= set(as_id):
                raise InputError(Problem.BOTH_ID_AND_NAME(text=text, name=listing.cells("name", as_id)[0]))
            if not (as_id or as_name):
                problem = {"id": Problem.NOT_AN_ID, "name": Problem.NOT_A_NAME, None: Problem.NEITHER_ID_NOR_NAME}[by]
                raise InputError(problem(text=text))
            ids += [text] if as_id else listing.cells("id", as_name)
        return ids

    def save(self, path: str | PathLike[str]) -> None:
        """Write a model folder, or replace one atomically and keep its tuning. Any other existing folder is refused."""
        folder, model, listing = Path(path), self.model, self.listing
        self.model, self._origin = store.save(
            folder, model, listing, self._origin, lambda tuning: on_rebuilding(folder, model, tuning, listing)
        )


def load(path: str | PathLike[str]) -> Index:
    """Open a saved model, memory-mapped. Every file is checked first, and damage raises `InputError`.

    A model that was tuned for another ranker is tuned again, in memory.
    """
    model, listing, origin = store.load(Path(path))
    return Index(on_opening(Path(path), model, listing), listing, origin)


@contextmanager
def update(path: str | PathLike[str]) -> Iterator[Index]:
    """Load a model, let the block change it, and save it; other writers wait their turn."""
    read_manifest(Path(path))
    with store.writing(Path(path)):
        index = load(path)
        yield index
        index.save(path)
