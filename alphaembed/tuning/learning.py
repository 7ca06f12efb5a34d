"""Chooses a fit to a user's pairs that gains on pairs it has not seen, and harms no other query."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from alphaembed.embedding.model import Model, Pair, Tuning
from alphaembed.errors import InputError
from alphaembed.messages import Problem
from alphaembed.records.listing import Listing
from alphaembed.scoring.network import ranker_digest
from alphaembed.tuning.fitting import Caution, Choices, fit
from alphaembed.tuning.judging import Trial, guard, judge
from alphaembed.tuning.probes import look_alikes, probes, short_forms
from graphs.kernels import Ints

MIN_PAIRS = 40
_FOLDS = 4
# The first is bold, and is only for a style that is hardly ever matched wrongly: in at most this share of its matches.
_CAUTIONS = (Caution(0.25, 1), Caution(2, 1), Caution(2, 4), Caution(2, 16), Caution(4, 64))
_MOST_WRONG_IF_BOLD = 0.03
# More anchors than this only make the fit slower.
_MOST_ANCHORS = 1500


class Learnt(NamedTuple):
    # Fitted on all the pairs.
    changes: dict[str, float]
    # The cross-validation: each fold of the pairs, with a model that was fitted in the same way on the other folds.
    folds: list[Trial]


def learn(model: Model, listing: Listing, pairs: Sequence[Pair]) -> Learnt | None:
    """None if no fit is good enough."""
    if sum(bool(pair.answer) for pair in pairs) < MIN_PAIRS:
        raise InputError(Problem.TOO_FEW_PAIRS(minimum=MIN_PAIRS))
    plain = replace(model, tuning=None)
    given = Choices.of(plain, listing, pairs) if len(listing) else None
    if not given or not given.inexact().right.any():
        raise InputError(Problem.NO_ANSWER_AMONG_CANDIDATES())
    probe_anchors, probe_checks = _anchors_and_checks(probes(plain, listing))
    short_anchors, short_checks = _anchors_and_checks(short_forms(plain, listing))
    anchors = Choices.of(plain, listing, [*probe_anchors, *short_anchors, *look_alikes(plain, listing)])
    untuned, does_no_harm = judge(listing, (plain, pairs)), guard(plain, listing, probe_checks, short_checks)

    def with_changes(changes: dict[str, float]) -> Model:
        return replace(model, tuning=Tuning(changes, ranker_digest()))

    learnt, learnt_right = None, 0.0
    for caution in _CAUTIONS:
        folds: list[Trial] = [
            (with_changes(fit(given.where(~aside), anchors, caution)), list(compress(pairs, aside)))
            for aside in _folds(pairs)
        ]
        unseen = judge(listing, *folds)
        # More caution disturbs fewer queries of other styles, so it is added for as long as it costs no match.
        if unseen.right < learnt_right:
            break
        is_too_bold = caution == _CAUTIONS[0] and unseen.wrong > _MOST_WRONG_IF_BOLD * (unseen.right + unseen.wrong)
        if is_too_bold or unseen.merit <= untuned.merit:
            continue
        changes = fit(given, anchors, caution)
        if does_no_harm(with_changes(changes)):
            learnt, learnt_right = Learnt(changes, folds), unseen.right
    return learnt


def _anchors_and_checks(made: list[Pair]) -> tuple[list[Pair], list[Pair]]:
    """Anchors hold the fit in place, and the others check it."""
    cut = min((len(made) + 1) // 2, _MOST_ANCHORS)
    return made[:cut], made[cut:]


def _folds(pairs: Sequence[Pair]) -> list[Ints]:
    """For each fold, a flag for each pair. Companies are dealt out in turn, so that a fold tells of new ones."""
    numbers: dict[str, int] = {}
    companies = np.array([numbers.setdefault(pair.answer or pair.query, len(numbers)) for pair in pairs])
    return [companies % _FOLDS == fold for fold in range(_FOLDS)]
