"""From the odds of a row's candidates to the confidence in each."""

import math

import numpy as np

from alphaembed.scoring.adjustments import REGION_MARGIN
from alphaembed.scoring.candidates import INEXACT, NO_ENTRY, Candidates
from graphs.kernels import Floats, inline, kernel

# Confidence is shared among this many candidates and "none of them", however many hits are asked for.
CONTENDERS = 8


def confidence_of(candidates: Candidates) -> Floats:
    """(queries, slots): a softmax over the distinct names, and "none of them" at log odds of 0."""
    confidence = np.zeros(candidates.odds.shape, np.float32)
    _softmax(candidates, confidence)
    return confidence


def confidence_in_any(candidates: Candidates, confidence: Floats) -> Floats:
    """For each row, the confidence that one of its candidates is meant. A name counts once, with its aliases."""
    identity = candidates.identity[:, :CONTENDERS]
    repeated = np.tril(identity[:, :, None] == identity[:, None, :], -1).any(axis=2)
    return np.asarray(np.where(repeated, 0, confidence[:, :CONTENDERS]).sum(axis=1))


@inline
def first_of_its_name(candidates: Candidates, row: int, slot: int) -> int:
    first = 0
    while candidates.identity[row, first] != candidates.identity[row, slot]:
        first += 1
    return first


@kernel
def _softmax(candidates: Candidates, confidence: Floats) -> None:
    rows, slots = confidence.shape
    for row in range(rows):
        best, exactness = candidates.odds[row, 0], candidates.exactness[row, 0]
        # All odds are taken relative to the highest, so that no exponential overflows.
        highest = max(best, 0.0) if exactness == INEXACT else best
        total = math.exp(-highest) if exactness == INEXACT else 0.0
        for slot in range(slots):
            if candidates.entry[row, slot] == NO_ENTRY:
                break
            first = first_of_its_name(candidates, row, slot)
            if first < slot:
                confidence[row, slot] = confidence[row, first]
            elif candidates.exactness[row, slot] == exactness:
                margin = REGION_MARGIN if candidates.core[row, slot] == candidates.core[row, 0] else 0.0
                confidence[row, slot] = math.exp(min(candidates.odds[row, slot] + margin, best) - highest)
                if slot < CONTENDERS:
                    total += confidence[row, slot]
        for slot in range(slots):
            confidence[row, slot] /= total
