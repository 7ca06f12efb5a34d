"""Says which of the hand-set changes in `adjustments` apply to a pair of names."""

from alphaembed.names.kinds import LIMITED
from alphaembed.names.tokens import LATIN, kinds_in
from alphaembed.scoring.adjustments import (
    HALF_WRONG_PENALTY,
    OTHER_NUMBER_PENALTY,
    SHORTENING_BONUS,
    UNLIKE_PENALTY,
    UNRELATED_PENALTY,
)
from alphaembed.scoring.features import NAME, QUERY, Role, by_side
from alphaembed.scoring.features import Feature as F
from graphs.kernels import Floats, Ints, inline

_ROLES = len(Role)
_SHORTEST_BRAND = 2


@inline
def adjustment_of_pair(query: Ints, features: Floats) -> float:
    """What is added to the ranker's log odds."""
    if features[F.LONGEST_RUN.value] == 0:
        return -UNRELATED_PENALTY
    has_typo = has_more_than_place = False
    for role in range(_ROLES):
        has_typo |= features[F.TYPOS + role] > 0
        if role != Role.PLACE.value and role != Role.FORM.value:
            has_more_than_place |= features[F.KEPT + by_side(role, NAME)] > 0
    adds_nothing = not has_typo and features[F.LOST_SHARE + QUERY] == 0
    is_shortened = adds_nothing and has_more_than_place and not query[0] & LATIN and not kinds_in(query) & LIMITED

    penalty = UNLIKE_PENALTY * features[F.UNLIKE.value] + OTHER_NUMBER_PENALTY * features[F.OTHER_NUMBER.value]
    if has_typo and len(query) <= _SHORTEST_BRAND:
        penalty += HALF_WRONG_PENALTY
    return float(SHORTENING_BONUS * is_shortened - penalty)
