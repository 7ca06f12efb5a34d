"""Judges a model by what `match` makes of some pairs, both with their answers listed and with them hidden."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from alphaembed.embedding.model import Model, Pair
from alphaembed.matching.lookup import look_up
from alphaembed.matching.results import MIN_CONFIDENCE
from alphaembed.matching.rows import Rows
from alphaembed.matching.tasks import in_tasks
from alphaembed.matching.verdicts import decide
from alphaembed.names.marks import spelling_hashes
from alphaembed.records.listing import Listing
from alphaembed.scoring.crowding import less_odds_of_none, odds_of_none

# A wrong match costs as much as this many right ones gain.
_WRONG_MATCH_COST = 5
# Users seldom give pairs whose company the list lacks, so this share of the queries is taken to be of that kind.
_ABSENT_SHARE = 0.2
# Any change of weights tips a few close calls each way, so the loss of this many right matches is put down to chance.
# As a share of the queries, that is kept within these bounds.
_TOLERATED_LOSS, _LEAST_TOLERANCE, _MOST_TOLERANCE = 10, 0.005, 0.05

# A model, and the pairs that it is to be judged on.
Trial = tuple[Model, Sequence[Pair]]


class Shares(NamedTuple):
    """Of some queries, the shares that are matched rightly and wrongly."""

    right: float
    wrong: float

    @property
    def merit(self) -> float:
        return self.right - _WRONG_MATCH_COST * self.wrong


def judge(listing: Listing, *trials: Trial) -> Shares:
    """The shares over the pairs of all trials, if the list lacked some of their answers."""
    accepted = [names for model, pairs in trials for names in _accepted(model, listing, pairs)]
    if not accepted:
        return Shares(0, 0)
    if_listed, if_hidden = (spelling_hashes(names) for names in zip(*accepted, strict=True))
    answers = spelling_hashes([pair.answer for _, pairs in trials for pair in pairs])
    right, wrong = (
        np.mean((if_listed != 0) & (if_listed == answers)),
        np.mean((if_listed != 0) & (if_listed != answers)),
    )
    listed_share = 1 - _ABSENT_SHARE
    return Shares(listed_share * right, listed_share * wrong + _ABSENT_SHARE * np.mean(if_hidden != 0))


def guard(plain: Model, listing: Listing, *checks: Sequence[Pair]) -> Callable[[Model], bool]:
    """A test of whether a model does no worse than the plain one on each set of pairs, in right matches and merit."""
    untuned = [(pairs, judge(listing, (plain, pairs))) for pairs in checks if pairs]

    def is_no_worse(model: Model, pairs: Sequence[Pair], before: Shares) -> bool:
        after = judge(listing, (model, pairs))
        tolerance = min(max(_TOLERATED_LOSS / len(pairs), _LEAST_TOLERANCE), _MOST_TOLERANCE)
        return max(before.right - after.right, before.merit - after.merit) <= tolerance

    return lambda model: all(is_no_worse(model, pairs, before) for pairs, before in untuned)


def _accepted(model: Model, listing: Listing, pairs: Sequence[Pair]) -> list[tuple[str, str]]:
    """For each pair, the name that is accepted, and the one that is accepted once its answer is hidden; or ""."""

    def names(rows: Rows) -> list[str]:
        return [first.match.name if first.match else "" for (first,) in decide(rows, 1, MIN_CONFIDENCE)]

    def both(task: slice) -> list[tuple[str, str]]:
        rows = look_up(model, listing, [pair.query for pair in pairs[task]], k=1)
        is_answer = rows.candidates.identity == spelling_hashes([pair.answer for pair in pairs[task]])[:, None]
        others = rows.candidates.without(is_answer)
        others = less_odds_of_none(others, odds_of_none(others) - odds_of_none(rows.candidates))
        return list(zip(names(rows), names(rows._replace(candidates=others)), strict=True))

    return in_tasks(both, len(pairs), None)
