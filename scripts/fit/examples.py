"""From the cases to what the ranker is fitted on: each query's shortlist, and the features of its candidates."""

import random
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

import alphaembed
from alphaembed import Index
from alphaembed.embedding.model import Model, Parents
from alphaembed.embedding.statistics import count, make_statistics
from alphaembed.matching.examples import Examples, collect
from alphaembed.names.marks import spelling_hashes
from alphaembed.names.parser import tokenise
from alphaembed.scoring.entries import Entries
from alphaembed.scoring.queries import Queries
from graphs.kernels import parallel
from scripts.fit.cases import Case, View

# A tiny list is made for this many cases, from this many neighbours of each. A repeated option is likelier.
_CASES_PER_TINY_LIST = (1, 1, 2, 5, 20, 60)
_NEIGHBOURS_PER_CASE = (1, 1, 3)


class IndexedCases(NamedTuple):
    index: Index
    cases: list[Case]


class Shortlists(NamedTuple):
    """The cases that the ranker has to decide, and their candidates."""

    cases: list[Case]
    # (cases, candidates, features), in half precision.
    features: np.ndarray
    # (cases, candidates): whether the slot holds a candidate, and whether that is the answer.
    present: np.ndarray
    right: np.ndarray


def entries_of(index: Index) -> Entries:
    return index.listing.parts[0].segment.entries


def build_indexes(views: list[View], seed: int) -> list[Index]:
    """Training repeats bit for bit only on one thread, so the cores take a list each."""
    return parallel(lambda view: alphaembed.build(view.names, seed=seed, threads=1), views, None)


def indexed_cases(views: list[View], indexes: list[Index], seed: int) -> Iterator[IndexedCases]:
    """All the cases, each with the index that it is looked up in."""
    # A list of a few names learns next to nothing about characters, so all of them can share one set of vectors.
    shared = alphaembed.build(views[0].names[:2], seed=seed, threads=1).model
    for view, index in zip(views, indexes, strict=True):
        if view.tiny:
            yield from _tiny_lists(view, index, shared, random.Random(seed))
        else:
            yield IndexedCases(index, view.cases)


def shortlists(lists: Iterator[IndexedCases]) -> Shortlists:
    """A query that is spelt just like a listed name is left out, since the ranker has no say in it."""
    kept, parts = [], []
    for index, cases in lists:
        examples = collect(index.model, index.listing, [case.query for case in cases], [case.answer for case in cases])
        kept += [case for case, inexact in zip(cases, examples.inexact, strict=True) if inexact]
        parts.append(examples.where(examples.inexact))
    joined = Examples.join(parts)
    return Shortlists(kept, joined.features, joined.present, joined.right)


def _tiny_lists(view: View, whole: Index, shared: Model, generator: random.Random) -> Iterator[IndexedCases]:
    """For a few cases at a time, a list of just their answers and their nearest look-alikes."""
    name_of = dict(zip(spelling_hashes(view.names).tolist(), view.names, strict=True))
    cases = generator.sample(view.cases, len(view.cases))
    queries = Queries.of([case.query for case in cases], whole.model)
    nearest = whole.listing.parts[0].retriever.shortlist(whole.model, queries.encoded, max(_NEIGHBOURS_PER_CASE))
    begin = 0
    while begin < len(cases):
        rows = slice(begin, begin + generator.choice(_CASES_PER_TINY_LIST))
        entries = nearest[rows, : generator.choice(_NEIGHBOURS_PER_CASE)]
        names = {name_of[identity] for identity in entries_of(whole).identities[entries[entries >= 0]].tolist()}
        names |= {case.answer for case in cases[rows] if case.answer}
        if names:
            yield IndexedCases(_index_with_vectors_of(shared, sorted(names)), cases[rows])
        begin = rows.stop


def _index_with_vectors_of(model: Model, names: list[str]) -> Index:
    """Only the statistics are learnt from these names, which is far quicker than training."""
    tables, nothing = model.tables, np.zeros(0, np.int64)
    statistics = make_statistics(count(tokenise(names, tables.lexicon), 1), nothing, tables.statistics.vectors)
    index = Index(replace(model, tables=tables._replace(statistics=statistics, parents=Parents(nothing, nothing))))
    index.add(names, threads=1)
    return index
