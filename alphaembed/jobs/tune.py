"""Fits the scoring to a user's own corrected matches."""

import zlib
from dataclasses import replace
from typing import NamedTuple

from alphaembed.errors import InputError
from alphaembed.index import Index
from alphaembed.jobs.evaluate import Evaluation, answer_names, evaluate
from alphaembed.records.rows import Column, as_texts, beside
from alphaembed.scoring.coefficients import coefficients_of
from alphaembed.scoring.confusion import CHANNELS
from alphaembed.scoring.fitting import collect, fit_costs, fit_doubt

MIN_PAIRS = 40
# More than this add time and memory, but nothing that a hundred coefficients could learn.
_MOST_FITTED = 30_000
_SET_ASIDE = 4
# How hard the coefficients are held to their present values, which many more examples went into.
_PULL = 3.0


class Tuning(NamedTuple):
    """Both evaluations are on the pairs set aside."""

    before: Evaluation
    after: Evaluation
    kept: bool


def tune(index: Index, queries: Column, answers: Column) -> Tuning:
    """Fit on three quarters of the pairs, and keep the result if the other quarter gains. Vectors do not change."""
    texts = as_texts(queries)
    pairs = sorted(set(zip(texts, answer_names(index, beside(texts, answers, "answers")), strict=True)))
    # Split by company, so that the pairs set aside say something about new ones.
    pairs.sort(key=lambda pair: zlib.crc32((pair[1] or pair[0]).encode(errors="replace")))
    if sum(bool(answer) for _, answer in pairs) < MIN_PAIRS:
        raise InputError(f"tuning needs at least {MIN_PAIRS} different pairs that have an answer")
    cut = len(pairs) // _SET_ASIDE
    aside, fitted = (list(zip(*part, strict=True)) for part in (pairs[:cut], pairs[cut:][:_MOST_FITTED]))
    original, before = index.model, evaluate(index, aside[0], aside[1])

    examples = collect(original, index.searchers, *fitted)
    if not examples.right.any():
        raise InputError(
            "no answer is among its query's inexact candidates: are the answers names or ids in the model?"
        )
    model = replace(original, tuning=fit_costs(examples, coefficients_of(original), [*CHANNELS, "cost"], _PULL))
    # Each answer, with its own entry hidden, shows what a company that the list lacks looks like.
    examples = collect(model, index.searchers, fitted[0] + fitted[1], fitted[1] + ("",) * len(fitted[1]))
    index.model = replace(model, tuning=fit_doubt(examples, coefficients_of(model), _PULL))
    after = evaluate(index, aside[0], aside[1])
    kept = _merit(after) > _merit(before)
    if not kept:
        index.model = original
    return Tuning(before, after, kept)


def _merit(evaluation: Evaluation) -> tuple[float, float]:
    """Recall at rank 1; then right matches less wrong ones."""
    default = evaluation.default
    return evaluation.recall.get(1, 0), default.coverage * (2 * (default.precision or 0) - 1)
