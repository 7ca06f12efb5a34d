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
from alphaembed.matching.examples import Examples, collect
from alphaembed.matching.lookup import look_up
from alphaembed.matching.results import MIN_CONFIDENCE
from alphaembed.matching.tasks import in_tasks
from alphaembed.matching.verdicts import decide
from alphaembed.messages import Problem
from alphaembed.names.marks import spelling_hashes
from alphaembed.names.parser import normalise, parse
from alphaembed.records.listing import Listing
from alphaembed.records.rows import Column, as_texts, beside
from alphaembed.scoring.features import COLUMNS, SIZE
from alphaembed.scoring.ranking import IMPOSSIBLE
from graphs.kernels import Floats

MIN_PAIRS = 40
# More than this add time and memory, but nothing that one weight for each feature could learn.
_MOST_FITTED = 10_000
# One pair in this many is set aside, to judge the result.
_SET_ASIDE = 4
# This many listed names are rewritten as probes, which stand for all other queries.
_PROBED_NAMES = 1200
# A probe's slip is one of this many characters that are nearest to the right one.
_NEAREST_SLIPS = 4
# How hard the weights are held to their defaults, which many more examples went into.
_PULL = 1.5
_MOST_ITERATIONS = 100
# How many times as much the probes weigh in each try. The first fit that passes the check is kept.
_PROBE_WEIGHTS = (1, 4, 16, 64)
# A probe's wrong candidate, if likelier than not, is held this many log odds lower than it is. No fit holds the probes
# exactly, and so they drift to the safe side.
_CAUTION = 0.5
# The share of the probes that may go from right to not accepted. None may become a wrong match, on balance.
_TOLERANCE = 0.005
# A wrong match costs as much as this many right ones gain.
_WRONG_MATCH_COST = 5
# Log odds that are as good as impossible, but finite, so that the loss stays a number.
_LOWEST_ODDS = -1e4


class Tuning(NamedTuple):
    """Both evaluations are on the pairs set aside."""

    before: Evaluation
    after: Evaluation
    kept: bool


class _Pair(NamedTuple):
    query: str
    answer: str
    # With its answer hidden, any query shows what a company that the list lacks looks like.
    is_hidden: bool = False


class _Shares(NamedTuple):
    """Of some queries, the shares that are matched rightly and wrongly."""

    right: float
    wrong: float


def tune(index: Index, queries: Column, answers: Column) -> Tuning:
    """Fit on three quarters of the pairs. Keep the result if the other quarter gains and nothing else loses.

    It starts from the default scoring, so give it all the pairs each time. Vectors do not change.
    """
    texts = as_texts(queries)
    pairs = sorted(set(map(_Pair, texts, answer_names(index, beside(texts, answers, "answers")))))
    # Split by company, so that the pairs set aside say something about new ones.
    pairs.sort(key=lambda pair: zlib.crc32((pair.answer or pair.query).encode(errors="replace")))
    if sum(bool(pair.answer) for pair in pairs) < MIN_PAIRS:
        raise InputError(Problem.TOO_FEW_PAIRS(minimum=MIN_PAIRS))
    cut = len(pairs) // _SET_ASIDE
    aside = [pair.query for pair in pairs[:cut]], [pair.answer for pair in pairs[:cut]]

    original, before = index.model, evaluate(index, *aside)
    index.model = _tuned(index, pairs[cut:][:_MOST_FITTED]) or original
    after = evaluate(index, *aside)
    kept = _merit(after) > _merit(before)
    if not kept:
        index.model = original
    return Tuning(before, after, kept)


def _tuned(index: Index, pairs: list[_Pair]) -> Model | None:
    """The model with the boldest fit that the probes allow, if they allow any."""
    listing, plain = index.listing, replace(index.model, tuning={})
    pairs, given = _left_to_the_ranker(plain, listing, pairs)
    if not given.right.any():
        raise InputError(Problem.NO_ANSWER_AMONG_CANDIDATES())
    probes = _probes(index)
    probes += [pair._replace(is_hidden=True) for pair in probes + pairs]
    probes, probed = _left_to_the_ranker(plain, listing, probes)
    # Every other probe holds the fit in place, and the rest check it.
    anchors, checks = probed.where(slice(0, None, 2)), probes[1::2]

    untuned = _matched(plain, listing, checks)
    for probe_weight in _PROBE_WEIGHTS:
        weights = zip(COLUMNS, _fit(given, anchors, probe_weight).round(3).tolist(), strict=True)
        model = replace(plain, tuning={column: weight for column, weight in weights if weight})
        matched = _matched(model, listing, checks)
        if matched.right >= untuned.right - _TOLERANCE and matched.wrong <= untuned.wrong:
            return model
    return None


def _probes(index: Index) -> list[_Pair]:
    """Listed names as they are, with a slip of sound or shape, without their legal form, and as brand and trade."""
    generator, alphabet, numbers = random.Random(0), index.model.tables.alphabet, index.listing.numbers()
    pairs = []
    for name in index.listing.cells("name", numbers[:: max(len(numbers) // _PROBED_NAMES, 1)]):
        parts, text = parse(name), normalise(name)
        at = generator.randrange(len(text))
        slip = chr(alphabet.neighbours[alphabet.rows[ord(text[at])], generator.randint(1, _NEAREST_SLIPS)])
        queries = name, text[:at] + slip + text[at + 1 :], name.replace(parts.legal_form, ""), parts.brand + parts.trade
        pairs += [_Pair(query, name) for query in dict.fromkeys(queries) if query]
    generator.shuffle(pairs)
    return pairs


def _left_to_the_ranker(model: Model, listing: Listing, pairs: list[_Pair]) -> tuple[list[_Pair], Examples]:
    """The pairs that have no exact candidate, since no weight changes the others, and their examples."""
    examples = collect(model, listing, [pair.query for pair in pairs], [pair.answer for pair in pairs])
    hidden = examples.right & np.array([[pair.is_hidden] for pair in pairs])
    examples = examples._replace(odds=np.where(hidden, IMPOSSIBLE, examples.odds), right=examples.right & ~hidden)
    inexact = examples.inexact
    return [pair for pair, kept in zip(pairs, inexact, strict=True) if kept], examples.where(inexact)


def _matched(model: Model, listing: Listing, pairs: Sequence[_Pair]) -> _Shares:
    """What `match` makes of these pairs."""
    answers = spelling_hashes([pair.answer for pair in pairs])
    is_hidden = np.array([pair.is_hidden for pair in pairs])

    def accepted_names(task: slice) -> list[str]:
        rows = look_up(model, listing, [pair.query for pair in pairs[task]], k=1)
        hidden = (rows.candidates.identity == answers[task, None]) & is_hidden[task, None]
        verdicts = decide(rows._replace(candidates=rows.candidates.without(hidden)), 1, MIN_CONFIDENCE)
        return [first.match.name if first.match else "" for (first,) in verdicts]

    accepted = spelling_hashes(in_tasks(accepted_names, len(pairs), None))
    is_accepted = accepted != 0
    return _Shares(np.mean(is_accepted & (accepted == answers)), np.mean(is_accepted & (accepted != answers)))


def _with_none(values: Any, none: Any = 0.0) -> Any:
    """Add a last column for "none of them"."""
    return np.column_stack([values, np.broadcast_to(none, len(values))])


def _fit(given: Examples, probes: Examples, probe_weight: float) -> Floats:
    """The change in each feature's direct weight that best explains the pairs while the probes stay as they are."""
    both = Examples.join([given, probes])
    odds, flat = both.odds.clip(min=_LOWEST_ODDS), both.features.reshape(-1, SIZE)
    rows, columns = np.nonzero(flat)
    features = scipy.sparse.csr_array((flat[rows, columns].astype(np.float64), (rows, columns)), flat.shape)

    # A pair is to choose its answer, and a probe what it chooses today. The probes weigh at least as much in all.
    right = _with_none(given.right, ~given.right.any(axis=1))
    held_odds = probes.odds - _CAUTION * (probes.odds > 0) * ~probes.right
    wanted = np.vstack([right / right.sum(axis=1, keepdims=True), softmax(_with_none(held_odds), axis=1)])
    probe_weight *= max(len(right) / max(len(probes.odds), 1), 1)
    weights = np.repeat([1, probe_weight], [len(right), len(probes.odds)])[:, None]

    def loss_and_gradient(change: Any) -> tuple[float, Any]:
        log_chances = log_softmax(_with_none(odds + (features @ change).reshape(odds.shape)), axis=1)
        slopes = (weights * (np.exp(log_chances) - wanted))[:, :-1].ravel()
        loss = _PULL / 2 * change @ change - (weights * wanted * log_chances).sum()
        return loss, slopes @ features + _PULL * change

    options: Any = {"maxiter": _MOST_ITERATIONS}
    fitted = scipy.optimize.minimize(loss_and_gradient, np.zeros(SIZE), jac=True, method="L-BFGS-B", options=options)
    return fitted.x  # type: ignore[return-value]


def _merit(evaluation: Evaluation) -> tuple[float, float]:
    """Right matches less what the wrong ones cost; then recall at rank 1."""
    default, precision = evaluation.default, evaluation.default.precision or 0
    return default.coverage * (precision - _WRONG_MATCH_COST * (1 - precision)), evaluation.recall.get(1, 0)
