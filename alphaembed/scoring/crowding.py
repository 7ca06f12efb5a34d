"""The odds that a query means none of its candidates, which grow with how many other names resemble it.

Where a list has several names that are nearly the query, the world has more, and the query may well be one of those.
A name that leads all others by far is probably meant, even if the query is in a style that the ranker has not met.
"""

import numpy as np

from alphaembed.scoring.candidates import INEXACT, SCORE_SPREAD, Candidates
from alphaembed.scoring.confidence import CONTENDERS, first_of_its_name
from alphaembed.scoring.network import RUNNERS_UP, default_network
from graphs.kernels import Floats, kernel

# A runner-up with the usual score changes nothing. One below the least counts as that, and so does a missing one.
LEAST_SCORE, USUAL_SCORE = 0.05, 0.18


def odds_of_none(candidates: Candidates) -> Floats:
    """For each row of sorted candidates, the log odds of "none of them" on the ranker's scale."""
    scores = np.zeros((len(candidates.odds), RUNNERS_UP), np.float32)
    _find_runners_up(candidates, scores)
    return np.asarray(crowding_by(scores).sum(axis=1))


def crowding_by(scores: Floats) -> Floats:
    """What each runner-up adds to the log odds of "none of them", from their scores: (rows, RUNNERS_UP), best first."""
    weights = SCORE_SPREAD * default_network().crowding
    return np.asarray(weights * np.log(np.maximum(scores, LEAST_SCORE) / USUAL_SCORE))


def less_odds_of_none(candidates: Candidates, of_none: Floats) -> Candidates:
    """With each row's odds taken relative to these. An exact name leaves no room for "none of them"."""
    return candidates._replace(odds=candidates.odds - of_none[:, None] * (candidates.exactness == INEXACT))


@kernel
def _find_runners_up(candidates: Candidates, scores: Floats) -> None:
    for row in range(len(scores)):
        found = 0
        for slot in range(1, min(candidates.entry.shape[1], CONTENDERS)):
            # A name counts once, however many of its aliases are candidates.
            if found < RUNNERS_UP and first_of_its_name(candidates, row, slot) == slot:
                scores[row, found] = candidates.score[row, slot]
                found += 1
