"""The odds that a query means none of its candidates, which grow with how many other names resemble it.

Where a list has several names that are nearly the query, the world has more, and the query may well be one of those.
A name that leads all others by far is probably meant, even if the query is in a style that the ranker has not met.
"""

import math

import numpy as np

from alphaembed.scoring.candidates import INEXACT, NO_ENTRY, SCORE_SPREAD, Candidates
from alphaembed.scoring.confidence import CONTENDERS, first_of_its_name
from alphaembed.scoring.network import default_network
from graphs.kernels import Floats, kernel

# A runner-up with the usual score changes nothing. One below the least counts as that, and so does a missing one.
LEAST_SCORE, USUAL_SCORE = 0.05, 0.18


def odds_of_none(candidates: Candidates) -> Floats:
    """For each row of sorted candidates, the log odds of "none of them" on the ranker's scale."""
    odds = np.empty(len(candidates.odds), np.float32)
    _weigh_runners_up(candidates, default_network().crowding, odds)
    return odds


def less_odds_of_none(candidates: Candidates, of_none: Floats) -> Candidates:
    """With each row's odds taken relative to these. An exact name leaves no room for "none of them"."""
    return candidates._replace(odds=candidates.odds - of_none[:, None] * (candidates.exactness == INEXACT))


@kernel
def _weigh_runners_up(candidates: Candidates, weights: Floats, odds: Floats) -> None:
    contenders = min(candidates.entry.shape[1], CONTENDERS)
    for row in range(len(odds)):
        slot, total = 1, 0.0
        for weight in weights:
            # A name counts once, however many of its aliases are candidates.
            while slot < contenders and first_of_its_name(candidates, row, slot) < slot:
                slot += 1
            is_filled = slot < contenders and candidates.entry[row, slot] != NO_ENTRY
            score = max(candidates.score[row, slot], LEAST_SCORE) if is_filled else LEAST_SCORE
            total += weight * SCORE_SPREAD * math.log(score / USUAL_SCORE)
            slot += 1
        odds[row] = total
