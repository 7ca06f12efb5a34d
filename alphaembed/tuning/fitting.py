"""The fit itself: a multinomial logistic regression over each query's candidates, on top of the ranker's log odds."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import scipy.optimize
import scipy.sparse
from scipy.special import expit, log_softmax, softmax

from alphaembed.embedding.model import Model, Pair
from alphaembed.matching.examples import collect
from alphaembed.records.listing import Listing
from alphaembed.scoring.candidates import BEST_INEXACT_SCORE, SCORE_SPREAD
from alphaembed.scoring.crowding import crowding_by
from alphaembed.scoring.features import COLUMNS, SIZE
from alphaembed.scoring.network import RUNNERS_UP
from graphs.kernels import Floats, Ints, spans

# How hard the weights are held to their defaults, which many more examples went into.
_PULL = 1.5
_MOST_ITERATIONS = 50
# All the probes together weigh as much as the pairs, or as this many if there are fewer.
_LEAST_PROBE_WEIGHT = 500
# A probe's wrong candidate, if likelier than not, is held this many log odds lower than it is. No fit holds the probes
# exactly, and so they drift to the safe side.
_SAFETY_MARGIN = 0.5
# Log odds that are as good as impossible, but finite, so that the loss stays a number.
_LOWEST_ODDS = -1e4
# Slopes are measured over this change in log odds.
_STEP = 1e-4
# Features are dense until they are collected, so only this many pairs' are at a time.
_PAIRS_PER_BATCH = 1024


class Caution(NamedTuple):
    """How much the two guards against wrong matches weigh."""

    # Each pair with its answer hidden, for which nothing should match, against the pair itself.
    hidden: float
    # The probes against the pairs.
    probes: float


class Choices(NamedTuple):
    """The candidates of some pairs."""

    # Sparse, with a row for each candidate of each pair and a column for each feature.
    features: Any
    # (pairs, candidates): what the ranker gives, which is infinite for an exact name, and flags for the answers.
    odds: Floats
    right: Ints

    @classmethod
    def of(cls, model: Model, listing: Listing, pairs: Sequence[Pair]) -> "Choices":
        batches = []
        for rows in spans(len(pairs), _PAIRS_PER_BATCH):
            queries, answers = zip(*pairs[rows], strict=True)
            examples = collect(model, listing, queries, answers)
            features = scipy.sparse.csr_array(examples.features.reshape(-1, SIZE).astype(np.float32))
            batches.append(cls(features, examples.odds.clip(min=_LOWEST_ODDS), examples.right))
        return cls.join(batches)

    @classmethod
    def join(cls, parts: Sequence["Choices"]) -> "Choices":
        features, odds, right = zip(*parts, strict=True)
        return cls(scipy.sparse.vstack(features, format="csr"), np.vstack(odds), np.vstack(right))

    def where(self, flags: Ints) -> "Choices":
        candidates = np.flatnonzero(np.repeat(flags, self.odds.shape[1]))
        return Choices(self.features[candidates], self.odds[flags], self.right[flags])

    def inexact(self) -> "Choices":
        """Only the pairs that have no exact candidate, since no weight changes the others."""
        return self.where(np.asarray(np.isfinite(self.odds).all(axis=1)))

    def hidden(self) -> "Choices":
        """With its answer hidden, a pair shows what a company that the list lacks looks like."""
        without = Choices(self.features, np.where(self.right, _LOWEST_ODDS, self.odds), np.zeros_like(self.right))
        return without.where(np.asarray(self.right.any(axis=1)))

    def answers(self) -> Floats:
        """(pairs, candidates + 1): the chance that each candidate should get, and lastly "none of them"."""
        right = np.column_stack([self.right, ~self.right.any(axis=1)])
        return np.asarray(right / right.sum(axis=1, keepdims=True))


def fit(pairs: Choices, probes: Choices, caution: Caution) -> dict[str, float]:
    """The change in each column's direct weight that best explains the pairs while the probes stay in place."""
    given, hidden, held = pairs.inexact(), pairs.hidden().inexact(), Choices.join([probes, probes.hidden()]).inexact()
    # A probe is to choose what it chooses today. Teaching it its answer would retrain the ranker on made-up queries.
    probe_targets = softmax(_with_none(held.odds - _SAFETY_MARGIN * (held.odds > 0) * ~held.right), axis=1)
    probe_weight = caution.probes * max(len(given.odds), _LEAST_PROBE_WEIGHT) / max(len(held.odds), 1)
    # A row of targets adds up to the weight of its example.
    targets = np.vstack([given.answers(), caution.hidden * hidden.answers(), probe_weight * probe_targets])
    weights = targets.sum(axis=1, keepdims=True)
    features, odds, _ = Choices.join([given, hidden, held])
    features = features.astype(np.float64)

    def loss_and_gradient(change: Any) -> tuple[float, Any]:
        changed = odds + (features @ change).reshape(odds.shape)
        log_chances = log_softmax(_with_none(changed), axis=1)
        errors = weights * np.exp(log_chances) - targets
        slopes = (errors[:, :-1] + errors[:, -1:] * _slopes_of_none(changed)).ravel()
        return _PULL / 2 * change @ change - (targets * log_chances).sum(), slopes @ features + _PULL * change

    options: Any = {"maxiter": _MOST_ITERATIONS}
    fitted = scipy.optimize.minimize(loss_and_gradient, np.zeros(SIZE), jac=True, method="L-BFGS-B", options=options)
    return {column: change for column, change in zip(COLUMNS, fitted.x.round(3).tolist(), strict=True) if change}


def _with_none(odds: Any) -> Any:
    """Add a last column for "none of them"."""
    return np.column_stack([odds, _crowding(np.take_along_axis(odds, _runners_up(odds), axis=1)).sum(axis=1)])


def _slopes_of_none(odds: Any) -> Any:
    """How fast the log odds of "none of them" grow with each candidate's."""
    slots, slopes = _runners_up(odds), np.zeros_like(odds)
    own = np.take_along_axis(odds, slots, axis=1)
    np.put_along_axis(slopes, slots, (_crowding(own + _STEP) - _crowding(own)) / _STEP, axis=1)
    return slopes


def _runners_up(odds: Any) -> Any:
    return np.argsort(-odds, axis=1)[:, 1 : 1 + RUNNERS_UP]


def _crowding(odds: Any) -> Any:
    return crowding_by(BEST_INEXACT_SCORE * expit(odds / SCORE_SPREAD))
