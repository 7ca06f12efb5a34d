"""From the log odds of candidates to their order, their scores, and the confidence in each."""

import math

import numpy as np

from alphaembed.names.fingerprints import core_hash
from alphaembed.names.tokens import Names, prefetch_name
from alphaembed.scoring.ranking import EXACT, NO_ODDS
from graphs.kernels import Floats, Ints, inline, kernel, prefetch

# Confidence is shared among this many candidates and "none of them", whatever k is.
RIVALS = 8
# The score of a slot with no candidate.
EMPTY = -1.0
# A record's own name beats an equally good alias of another.
_ALIAS_HANDICAP = 0.04
# Between names that differ only in their region, so much of a lead is mere prior, and is no reason to pay either.
_NAMESAKE_MARGIN = 1.5
_SCORE_SPREAD, _BEST_INEXACT = 4.0, 0.9999

FOUND = np.dtype(
    [
        ("odds", "f4"),
        ("score", "f4"),
        ("confidence", "f4"),
        ("entry", "i4"),
        ("identity", "i8"),
        ("segment", "i8"),
        ("core", "i8"),
    ]
)


def score_of(odds: float) -> float:
    return 1.0 if odds >= EXACT else EMPTY if odds <= NO_ODDS else _BEST_INEXACT / (1 + math.exp(-odds / _SCORE_SPREAD))


_score_of = inline(score_of)


@kernel
def arrange(
    candidates: Ints, odds: Floats, names: Names, identities: Ints, is_alias: Ints, block: int, found: Ints
) -> None:
    """Sort each block of a query's candidates, best first.

    No candidate passes one of an earlier block, so asking for more never changes the head of the list. Ties go by
    the name's hash, so that the order does not depend on how the list is split or sorted.
    """
    for number in range(len(found)):
        best, ceiling = found[number], np.float32(EXACT)
        for entry in candidates[min(number + 1, len(found) - 1)]:
            prefetch_name(names, max(entry, 0))
            prefetch(identities, entry)
            prefetch(is_alias, entry)
        for slot in range(len(best)):
            first, entry, value = slot - slot % block, candidates[number, slot], odds[number, slot]
            if slot and slot == first:
                ceiling = best[slot - 1]["odds"] - np.float32(0.001)
            identity = identities[entry] if entry >= 0 else 0
            if entry >= 0 and is_alias[entry]:
                value = np.float32(EXACT / 2 if value == EXACT else value - _ALIAS_HANDICAP)
            value = min(value, ceiling)
            while slot > first and (value, -identity) > (best[slot - 1]["odds"], -best[slot - 1]["identity"]):
                best[slot] = best[slot - 1]
                slot -= 1
            hit = best[slot]
            hit["odds"], hit["score"], hit["entry"], hit["identity"] = (
                value,
                _score_of(float(value)),
                max(entry, 0),
                identity,
            )
            hit["core"] = core_hash(names.tokens[names.starts[max(entry, 0)] : names.starts[entry + 1]])


@kernel
def settle(found: Ints) -> None:
    """Fill in the confidences of sorted rows: a softmax over the distinct names, and "none of them" at odds of 0."""
    for number in range(len(found)):
        best = found[number]
        top = max(best[0]["odds"], 0.0)
        likelihood = math.exp(-top)
        for slot in range(len(best)):
            hit, new = best[slot], True
            for earlier in range(slot):
                if new and best[earlier]["identity"] == hit["identity"]:
                    new, hit["confidence"] = False, best[earlier]["confidence"]
            if new:
                lifted = min(hit["odds"] + _NAMESAKE_MARGIN * (hit["core"] == best[0]["core"]), best[0]["odds"])
                hit["confidence"] = math.exp(lifted - top)
                likelihood += hit["confidence"] * (slot < RIVALS)
        for slot in range(len(best)):
            best[slot]["confidence"] *= (best[slot]["score"] >= 0) / likelihood
