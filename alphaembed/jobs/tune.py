"""Fits the scoring to a user's own corrected matches, without giving up what it already gets right."""

import random
import zlib
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import scipy.optimize
import scipy.sparse
from scipy.special import log_softmax, softmax

from alphaembed.embedding.model import Model
from alphaembed.errors import InputError
from alphaembed.index import Index
from alphaembed.jobs.evaluate import Evaluation, answer_names, evaluate
from alphaembed.matching.results import MIN_CONFIDENCE
from alphaembed.names.parser import normalise, parse
from alphaembed.names.tokens import CODE
from alphaembed.records.rows import Column, as_texts, beside
from alphaembed.scoring.examples import Examples, collect
from alphaembed.scoring.features import COLUMNS, SIZE
from alphaembed.scoring.ranking import NO_ODDS
from graphs.kernels import Floats

MIN_PAIRS = 40
# More than this add time and memory, but nothing that one weight for each feature could learn.
_MOST_FITTED = 10_000
_SET_ASIDE = 4
# Listed names that are rewritten to stand for all other queries: half hold the fit in place, and half check it.
_PROBES = 1200
# How hard the weights are held to their defaults, which many more examples went into.
_PULL = 1.5
# The share of the probes that may go from right to not accepted. None may become a wrong match, on balance.
_TOLERANCE = 0.005
_WRONG_MATCH_COST = 5


class Tuning(NamedTuple):
    """Both evaluations are on the pairs set aside."""

    before: Evaluation
    after: Evaluation
    kept: bool


def tune(index: Index, queries: Column, answers: Column) -> Tuning:
    """Fit on three quarters of the pairs. Keep the result if the other quarter gains and nothing else loses.

    It starts from the default scoring, so give it all the pairs each time. Vectors do not change.
    """
    texts = as_texts(queries)
    pairs = sorted(set(zip(texts, answer_names(index, beside(texts, answers, "answers")), strict=True)))
    # Split by company, so that the pairs set aside say something about new ones.
    pairs.sort(key=lambda pair: zlib.crc32((pair[1] or pair[0]).encode(errors="replace")))
    if sum(bool(answer) for _, answer in pairs) < MIN_PAIRS:
        raise InputError(f"tuning needs at least {MIN_PAIRS} different pairs that have an answer")
    cut = len(pairs) // _SET_ASIDE
    aside = [query for query, _ in pairs[:cut]], [answer for _, answer in pairs[:cut]]
    original, plain, before = index.model, replace(index.model, tuning={}), evaluate(index, *aside)

    given = _examples(index, plain, pairs[cut:][:_MOST_FITTED])
    given = given.where(given.inexact)
    if not given.right.any():
        raise InputError(
            "no answer is among its query's inexact candidates: are the answers names or ids in the model?"
        )
    probes = _examples(index, plain, _probes(index))
    # With the answer hidden, any query shows what a company that the list lacks looks like.
    probes = Examples.join([probes, _without_answers(probes), _without_answers(given)])
    probes = probes.where(probes.inexact)
    change, checks = _fit(given, probes.where(slice(0, None, 2))), probes.where(slice(1, None, 2))

    right, wrong = _accepted(checks, 0 * change)
    for share in (1, 0.7, 0.5, 0.3, 0.15):
        still_right, now_wrong = _accepted(checks, share * change)
        if still_right >= right - _TOLERANCE and now_wrong <= wrong:
            weights = zip(COLUMNS, (share * change).round(3).tolist(), strict=True)
            index.model = replace(original, tuning={column: weight for column, weight in weights if weight})
            break
    after = evaluate(index, *aside)
    kept = _merit(after) > _merit(before)
    if not kept:
        index.model = original
    return Tuning(before, after, kept)


def _examples(index: Index, model: Model, pairs: Sequence[tuple[str, str]]) -> Examples:
    queries, answers = [query for query, _ in pairs], [answer for _, answer in pairs]
    return Examples.join(
        [collect(model, part.searcher, queries, answers, part.hidden) for part in index.listing.parts], 1
    )


def _probes(index: Index) -> list[tuple[str, str]]:
    """Listed names as they are, with a slip of sound or shape, without their legal form, and as brand and trade."""
    generator, alphabet, numbers = random.Random(0), index.model.tables.alphabet, index.listing.numbers()
    pairs = []
    for name in index.listing.cells("name", numbers[:: max(len(numbers) // _PROBES, 1)]):
        parts, text = parse(name), normalise(name)
        at = generator.randrange(len(text))
        slip = chr(alphabet.neighbours[alphabet.rows[ord(text[at]) & CODE], generator.randint(1, 4)])
        queries = name, text[:at] + slip + text[at + 1 :], name.replace(parts.legal_form, ""), parts.brand + parts.trade
        pairs += [(query, name) for query in dict.fromkeys(queries) if query]
    generator.shuffle(pairs)
    return pairs


def _without_answers(examples: Examples) -> Examples:
    return examples._replace(odds=np.where(examples.right, NO_ODDS, examples.odds), right=examples.right & False)


def _with_none(values: Any, none: Any = 0.0) -> Any:
    """Add a last column for "none of them"."""
    return np.column_stack([values, np.broadcast_to(none, len(values))])


def _matrix(examples: Examples) -> Any:
    flat = examples.features.reshape(-1, SIZE)
    cells = np.nonzero(flat)
    return scipy.sparse.csr_array((flat[cells].astype(np.float64), cells), flat.shape)


def _fit(given: Examples, probes: Examples) -> Floats:
    """The change in each feature's direct weight that best explains the pairs while the probes stay as they are."""
    both = Examples.join([given, probes])
    matrix, right = _matrix(both), _with_none(given.right, ~given.right.any(axis=1))
    wanted = np.vstack([right / right.sum(axis=1, keepdims=True), softmax(_with_none(probes.odds), axis=1)])
    weights = np.repeat([1, max(len(right) / max(len(probes.odds), 1), 1)], [len(right), len(probes.odds)])[:, None]

    def loss(change: Any) -> tuple[float, Any]:
        chances = log_softmax(_with_none(both.odds + (matrix @ change).reshape(both.odds.shape)), axis=1)
        slopes = (weights * (np.exp(chances) - wanted))[:, :-1].ravel()
        return _PULL / 2 * change @ change - (weights * wanted * chances).sum(), slopes @ matrix + _PULL * change

    return scipy.optimize.minimize(loss, np.zeros(SIZE), jac=True, method="L-BFGS-B", options={"maxiter": 100}).x  # type: ignore[return-value]


def _accepted(examples: Examples, change: Any) -> tuple[float, float]:
    """The shares of the queries that are matched rightly, and wrongly."""
    chances = softmax(_with_none(examples.odds + (_matrix(examples) @ change).reshape(examples.odds.shape)), axis=1)
    accepted = chances[:, :-1] >= MIN_CONFIDENCE
    return (accepted & examples.right).any(axis=1).mean(), (accepted & ~examples.right).any(axis=1).mean()


def _merit(evaluation: Evaluation) -> tuple[float, float]:
    """Right matches less what the wrong ones cost; then recall at rank 1."""
    default, precision = evaluation.default, evaluation.default.precision or 0
    return default.coverage * (precision - _WRONG_MATCH_COST * (1 - precision)), evaluation.recall.get(1, 0)
