"""Measures an index on queries whose answers are known, by the verdicts that `match` gives them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from alphaembed.embedding.model import Model, Pair
from alphaembed.errors import InputError, check_k
from alphaembed.index import Index
from alphaembed.matching.lookup import look_up
from alphaembed.matching.results import MIN_CONFIDENCE, Hit
from alphaembed.matching.tasks import in_tasks
from alphaembed.matching.verdicts import decide
from alphaembed.messages import Problem
from alphaembed.names.marks import spelling_hashes
from alphaembed.records.listing import Listing
from alphaembed.records.rows import Column, as_texts, beside

THRESHOLDS = sorted({0.0, 0.3, 0.5, 0.7, 0.9, 0.99, MIN_CONFIDENCE})


class Threshold(NamedTuple):
    min_confidence: float
    # The share of accepted matches that are right; None if none is accepted.
    precision: float | None
    # The share of all queries that get a match.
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


class _Outcome(NamedTuple):
    # The query's records, best first.
    hits: list[Hit]
    # The thresholds at which the first is accepted.
    accepted_at: list[float]


def evaluate(index: Index, queries: Column, answers: Column, k: int = 10, *, threads: int | None = None) -> Evaluation:
    """An answer is a record's name, however it is spelt, or its id; an empty answer means that nothing should match."""
    check_k(k)
    texts = as_texts(queries)
    wanted = answer_names(index, beside(texts, answers, "answers"))
    if not texts:
        raise InputError(Problem.NO_PAIRS())
    return evaluate_together(index.listing, [(index.model, list(map(Pair, texts, wanted)))], k, threads)


def evaluate_together(
    listing: Listing, trials: Sequence[tuple[Model, Sequence[Pair]]], k: int = 10, threads: int | None = None
) -> Evaluation:
    """One evaluation of several sets of pairs, each judged with its own model. Their answers are names."""
    texts: list[str] = []
    wanted: list[str] = []
    outcomes: list[_Outcome] = []
    for model, pairs in trials:
        texts += [pair.query for pair in pairs]
        wanted += [pair.answer for pair in pairs]
        outcomes += in_tasks(partial(_outcomes, model, listing, pairs, k), len(pairs), threads)
    ranks = _ranks(wanted, outcomes)

    thresholds = []
    for threshold in THRESHOLDS:
        accepted = [rank == 1 for rank, each in zip(ranks, outcomes, strict=True) if threshold in each.accepted_at]
        precision = sum(accepted) / len(accepted) if accepted else None
        thresholds.append(Threshold(threshold, precision, len(accepted) / len(texts)))
    misses = [
        Miss(query, answer, rank, next(iter(outcome.hits), None))
        for query, answer, rank, outcome in zip(texts, wanted, ranks, outcomes, strict=True)
        if (rank != 1 if answer else MIN_CONFIDENCE in outcome.accepted_at)
    ]
    answerable, found = sum(map(bool, wanted)), [rank for rank in ranks if rank]
    if not answerable:
        return Evaluation(len(texts), {}, None, thresholds, misses)
    recall = {at: sum(rank <= at for rank in found) / answerable for at in sorted({1, min(5, k), k})}
    return Evaluation(len(texts), recall, sum(1 / rank for rank in found) / answerable, thresholds, misses)


def answer_names(index: Index, answers: list[str]) -> list[str]:
    """The answers, with each id replaced by its record's name."""
    found = index.listing.with_ids(answers)
    names = iter(index.listing.cells("name", [numbers[0] for numbers in found if numbers]))
    return [next(names) if numbers else answer for answer, numbers in zip(answers, found, strict=True)]


def _outcomes(model: Model, listing: Listing, pairs: Sequence[Pair], k: int, task: slice) -> list[_Outcome]:
    """Two verdicts settle all thresholds: above zero, a higher one only withdraws the matches that fall short of it."""
    rows, outcomes = look_up(model, listing, [pair.query for pair in pairs[task]], k), []
    zero, *above_zero = THRESHOLDS
    for (at_zero,), ranks in zip(decide(rows, 1, zero), decide(rows, k, above_zero[0]), strict=True):
        accepted_at = [zero] if at_zero.match else []
        if accepted := ranks[0].match:
            accepted_at += [threshold for threshold in above_zero if accepted.confidence >= threshold]
        outcomes.append(_Outcome([hit for each in ranks if (hit := each.match or each.nearest)], accepted_at))
    return outcomes


def _ranks(answers: list[str], outcomes: list[_Outcome]) -> list[int | None]:
    """Where each answer is among its query's hits, counted from 1."""
    spellings = iter(spelling_hashes([hit.name for outcome in outcomes for hit in outcome.hits]).tolist())
    ranked = [[next(spellings) for _ in outcome.hits] for outcome in outcomes]
    answered = zip(ranked, spelling_hashes(answers).tolist(), strict=True)
    return [hits.index(answer) + 1 if answer in hits else None for hits, answer in answered]
