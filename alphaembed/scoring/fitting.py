"""Fits the coefficients to queries whose answer is known: for the defaults, and for `tune`."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import scipy.optimize
from scipy.special import expit, log_expit, log_softmax, logsumexp, softmax

from alphaembed.embedding.model import Model
from alphaembed.names.fingerprints import fingerprints
from alphaembed.names.parser import tokenise
from alphaembed.scoring.coefficients import (
    DIFFERENCES,
    LAYOUT,
    Coefficients,
    weight_matrix,
    weights_of,
)
from alphaembed.scoring.confusion import CHANNELS, FEATURES, pair_features
from alphaembed.scoring.differences import D
from alphaembed.scoring.ranking import COST_ROW, DOUBT_ROW, NOWHERE, RIVALS
from alphaembed.scoring.searcher import Searcher, list_size
from graphs.kernels import Floats, Ints
from graphs.kernels.lanes import WIDTH

CANDIDATES = 24
# Being a listed company may break a tie, no more: it must cost less than any real difference between names.
_CEILINGS = {"unlisted": 0.9}
# No difference is free, whatever the examples say: an exact name must always win.
_FLOOR = 0.1
# Another brand, city or branch is another company, however long and alike the rest of the name.
_LEAST_DOUBT = {"number_conflict": 15, "place_conflict": 10, "brand_lost": 10, "branch_lost": 6, "places_split": 5}


class Examples(NamedTuple):
    """Arrays over (queries, CANDIDATES)."""

    differences: Floats
    # The features of each candidate's last typo, and that typo's share of TYPO_COST.
    slips: Floats
    slip_costs: Floats
    present: Ints
    right: Ints

    @classmethod
    def join(cls, parts: Sequence["Examples"]) -> "Examples":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def without_answers(self) -> "Examples":
        """As if the list lacked the companies meant."""
        hidden = self._replace(present=self.present & ~self.right, right=np.zeros_like(self.right))
        return hidden.where(hidden.present.any(axis=1))

    def where(self, rows: Any) -> "Examples":
        return Examples(*(array[rows] for array in self))


def collect(model: Model, searchers: Sequence[Searcher], queries: Sequence[str], answers: Sequence[str]) -> Examples:
    """Each query's best inexact candidates. An empty answer, or the query itself, means that none is right."""
    tokens = tokenise(queries, model.tables.lexicon)
    features = np.zeros((len(searchers), len(queries), CANDIDATES, WIDTH), np.float32)
    found = np.hstack(
        [
            searcher.find(model, tokens, CANDIDATES, features=part)
            for searcher, part in zip(searchers, features, strict=True)
        ]
    )
    order = np.argsort(found["cost"], axis=1, kind="stable")[:, :CANDIDATES]
    found = np.take_along_axis(found, order, 1)
    differences = np.take_along_axis(np.hstack(list(features)), order[..., None], 1)[..., : len(DIFFERENCES)]
    differences[..., D.LIST_SIZE] = list_size(sum(searcher.size for searcher in searchers))
    present = (found["cost"] < NOWHERE) & (differences[..., D.INEXACT] > 0)
    right = present & (found["identity"] == fingerprints(tokenise(answers, model.tables.lexicon))[0][:, None])
    slips = pair_features(model.tables.alphabet, differences[..., D.TYPED].ravel(), differences[..., D.MEANT].ravel())
    slips = slips.reshape(*right.shape, -1) * (differences[..., D.TYPED, None] > 0)
    examples = Examples(differences, slips, _slip_costs(slips, weights_of(model))[0], present, right)
    return examples.where(present.any(axis=1))


def _slip_costs(slips: Floats, weights: Any) -> tuple[Any, Any]:
    """As `confusion_cost`, and each channel's share of the slip."""
    scores = slips @ weights[: len(CHANNELS), : len(FEATURES)].T
    likelihoods = np.exp(np.minimum(scores, 30))
    total = likelihoods @ np.ones(len(CHANNELS), np.float32) + 1e-30
    costs = np.maximum(-np.log(total), 0) * slips[..., 0]
    return costs, likelihoods * ((costs > 0) / total)[..., None]


def _costs(examples: Examples, weights: Any) -> tuple[Any, Any, Any]:
    """Each candidate's cost, what the channels add to its TYPO_COST, and their shares."""
    slip_costs, shares = _slip_costs(examples.slips, weights)
    change = slip_costs - examples.slip_costs
    costs = examples.differences @ weights[COST_ROW, : len(DIFFERENCES)] + weights[COST_ROW, D.TYPO_COST] * change
    return np.where(examples.present, costs, 1e4), change, shares


def _minimise(loss: Any, start: Coefficients, groups: Sequence[str], pull: float) -> Coefficients:
    """Minimise `loss(weights) -> (value, gradient)` over these groups, pulled towards where they start."""
    free = [(group, name) for group in groups for name in start[group]]
    cells = tuple(np.array([(list(LAYOUT).index(group), LAYOUT[group].index(name)) for group, name in free]).T)
    weights = weight_matrix(start)
    first = weights[cells].astype(np.float64)

    def objective(values: Any) -> tuple[float, Any]:
        weights[cells] = values
        value, gradient = loss(weights)
        return value + pull / 2 * ((values - first) ** 2).sum(), gradient[cells] + pull * (values - first)

    bounds = [
        (_FLOOR, _CEILINGS.get(name)) if group == "cost" else (_LEAST_DOUBT.get(name), None) for group, name in free
    ]
    best = scipy.optimize.minimize(
        objective, first, jac=True, method="L-BFGS-B", bounds=bounds, options={"maxiter": 200}
    ).x
    fitted = {group: dict(values) for group, values in start.items()}
    for (group, name), value in zip(free, best.tolist(), strict=True):
        fitted[group][name] = round(value, 3)
    return fitted


def fit_costs(examples: Examples, start: Coefficients, groups: Sequence[str], pull: float) -> Coefficients:
    """Maximise the likelihood of the right name among each query's candidates."""
    examples = examples.where(examples.right.any(axis=1))

    def loss(weights: Any) -> tuple[float, Any]:
        costs, change, shares = _costs(examples, weights)
        chances = log_softmax(-costs.astype(np.float64), axis=1)
        of_right = np.where(examples.right, chances, -np.inf)
        slopes = (softmax(of_right, axis=1) - np.exp(chances)).astype(np.float32)
        gradient = np.zeros(weights.shape)
        gradient[COST_ROW, : len(DIFFERENCES)] = slopes.ravel() @ examples.differences.reshape(slopes.size, -1)
        gradient[COST_ROW, D.TYPO_COST] += (slopes * change).sum()
        by_channel = (shares * slopes[..., None]).reshape(slopes.size, -1).T @ examples.slips.reshape(slopes.size, -1)
        gradient[: len(CHANNELS), : len(FEATURES)] = -weights[COST_ROW, D.TYPO_COST] * by_channel
        return float(-logsumexp(of_right, axis=1).sum()), gradient

    return _minimise(loss, start, groups, pull)


def fit_doubt(examples: Examples, start: Coefficients, pull: float) -> Coefficients:
    """Make the best candidate's confidence its chance of being right. `examples` must come from `start`'s costs."""
    costs = _costs(examples, weight_matrix(start))[0].astype(np.float64)
    rows, best = np.arange(len(costs)), costs.argmin(axis=1)
    log_share = -costs[rows, best] - logsumexp(-np.sort(costs, axis=1)[:, :RIVALS], axis=1)
    differences, right = examples.differences[rows, best].astype(np.float64), examples.right[rows, best]

    def loss(weights: Any) -> tuple[float, Any]:
        doubts = differences @ weights[DOUBT_ROW, : len(DIFFERENCES)]
        log_confidence = np.minimum(log_share + log_expit(-doubts), -1e-9)
        wrong = -np.expm1(log_confidence)
        gradient = np.zeros(weights.shape)
        gradient[DOUBT_ROW, : len(DIFFERENCES)] = (np.where(right, 1, 1 - 1 / wrong) * expit(doubts)) @ differences
        return float(-np.where(right, log_confidence, np.log(wrong)).sum()), gradient

    return _minimise(loss, start, ["doubt"], pull)
