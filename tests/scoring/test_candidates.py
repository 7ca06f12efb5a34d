"""Candidates and their confidence, against plain Python."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alphaembed.scoring.candidates import EXACT_NAME, INEXACT, SCORE_SPREAD, Candidates, score_of
from alphaembed.scoring.confidence import CONTENDERS, confidence_of
from alphaembed.scoring.crowding import LEAST_SCORE, USUAL_SCORE, odds_of_none
from alphaembed.scoring.network import default_network

SLOTS = 12
# An entry, how exact it is, and its odds. Few values are allowed, so that ties and repeats are common.
FOUND = st.lists(
    st.tuples(st.integers(0, 15), st.sampled_from([INEXACT] * 8 + [EXACT_NAME]), st.integers(-6, 6)), max_size=SLOTS
)
quick = settings(max_examples=150, derandomize=True, deadline=None)


def row_of(found):
    """Each entry is a name of its own, and the empty slots come first."""
    candidates = Candidates.empty(1, SLOTS)
    for slot, (entry, exactness, odds) in enumerate(found, SLOTS - len(found)):
        for field, value in zip(
            candidates, (0, entry, entry + 1, entry + 1, exactness, odds, score_of(odds)), strict=True
        ):
            field[0, slot] = value
    return candidates


def listed(candidates):
    filled = candidates.filled[0].tolist()
    assert filled == sorted(filled, reverse=True)
    fields = candidates.entry, candidates.exactness, candidates.odds
    return list(zip(*(field[0, : sum(filled)].tolist() for field in fields), strict=True))


def in_order(found):
    return sorted(found, key=lambda each: (-each[1], -each[2], each[0]))


@quick
@given(FOUND)
def test_the_more_exact_come_first_and_then_the_likelier(found):
    assert listed(row_of(found).sorted()) == in_order(found)


@quick
@given(FOUND)
def test_dropping_repeats_keeps_the_best_slot_of_each_entry(found):
    candidates, best = row_of(found).sorted(), {}
    for each in in_order(found):
        best.setdefault(each[0], each)
    assert listed(candidates.without(candidates.repeats())) == list(best.values())


@quick
@given(FOUND.map(lambda found: in_order({each[0]: each for each in found}.values())).filter(bool))
def test_confidence_is_a_softmax_among_the_most_exact(found):
    level = found[0][1]
    weights = [math.exp(odds) if exactness == level else 0 for _, exactness, odds in found]
    total = sum(weights[:CONTENDERS]) + (level == INEXACT)
    expected = [weight / total for weight in weights] + [0] * (SLOTS - len(found))
    assert confidence_of(row_of(found).sorted())[0].tolist() == pytest.approx(expected, rel=1e-5)


def test_a_row_without_candidates_has_no_confidence():
    assert not np.any(confidence_of(Candidates.empty(2, SLOTS)))


@quick
@given(FOUND)
def test_the_odds_of_none_follow_the_three_names_after_the_best(found):
    by_name = {}
    for entry, _, odds in in_order(found)[:CONTENDERS]:
        by_name.setdefault(entry, score_of(odds))
    scores = [*list(by_name.values())[1:], 0, 0, 0]
    terms = zip(default_network().crowding, scores, strict=False)
    expected = sum(weight * SCORE_SPREAD * math.log(max(score, LEAST_SCORE) / USUAL_SCORE) for weight, score in terms)
    assert odds_of_none(row_of(found).sorted())[0] == pytest.approx(expected, abs=1e-4)
