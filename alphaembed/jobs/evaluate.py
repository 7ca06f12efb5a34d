"""Measures an index on queries whose answers are known."""

from dataclasses import dataclass
from typing import NamedTuple

from alphaembed.errors import InputError
from alphaembed.index import Index
from alphaembed.matching.results import MIN_CONFIDENCE, Hit
from alphaembed.names.marks import spelling_hashes
from alphaembed.records.rows import Column, as_texts, beside

THRESHOLDS = sorted({0.0, 0.3, 0.5, 0.7, 0.9, 0.99, MIN_CONFIDENCE})


class Threshold(NamedTuple):
    min_confidence: float
    # The share of accepted matches that are right, and of all queries that get a match; None if none is accepted.
    precision: float | None
    coverage: float


class Miss(NamedTuple):
    query: str
    answer: str
    # Where the answer ranked, if among the first k.
    rank: int | None
    best: Hit | None


@dataclass(frozen=True)
class Evaluation:
    queries: int
    # These two are over the queries that have an answer.
    recall: dict[int, float]
    mrr: float | None
    thresholds: list[Threshold]
    # The answer is not first, or there is none and a match is accepted.
    misses: list[Miss]

    @property
    def default(self) -> Threshold:
        return self.thresholds[THRESHOLDS.index(MIN_CONFIDENCE)]


def evaluate(index: Index, queries: Column, answers: Column, k: int = 10, *, threads: int | None = None) -> Evaluation:
    """An answer is a record's name, however it is spelt, or its id; an empty answer means that nothing should match."""
    texts = as_texts(queries)
    wanted = answer_names(index, beside(texts, answers, "answers"))
    if not texts:
        raise InputError("there are no pairs to evaluate")
    found = index.search_many(texts, k, threads=threads)
    listed = iter(spelling_hashes([hit.name for hits in found for hit in hits]).tolist())
    ranked = [[next(listed) for _ in hits] for hits in found]
    answered = zip(ranked, spelling_hashes(wanted).tolist(), strict=True)
    ranks = [row.index(answer) + 1 if answer in row else None for row, answer in answered]
    confidences = [hits[0].confidence if hits else -1 for hits in found]
    answerable = sum(map(bool, wanted))

    thresholds = []
    for threshold in THRESHOLDS:
        accepted = [rank == 1 for rank, confidence in zip(ranks, confidences, strict=True) if confidence >= threshold]
        thresholds.append(
            Threshold(threshold, sum(accepted) / len(accepted) if accepted else None, len(accepted) / len(texts))
        )
    misses = [
        Miss(query, answer, rank, hits[0] if hits else None)
        for query, answer, rank, hits, confidence in zip(texts, wanted, ranks, found, confidences, strict=True)
        if (rank != 1 if answer else confidence >= MIN_CONFIDENCE)
    ]
    placed = [rank for rank in ranks if rank]
    recall = {at: sum(rank <= at for rank in placed) / answerable for at in sorted({1, min(5, k), k}) if answerable}
    return Evaluation(
        len(texts), recall, sum(1 / rank for rank in placed) / answerable if answerable else None, thresholds, misses
    )


def answer_names(index: Index, answers: list[str]) -> list[str]:
    """The answers, with each id replaced by its record's name."""
    found = index.listing.with_ids(answers)
    names = iter(index.listing.cells("name", [numbers[0] for numbers in found if numbers]))
    return [next(names) if numbers else answer for answer, numbers in zip(answers, found, strict=True)]
