"""Whether two names that share a key could be one company's. If not, the key may have been pasted by mistake."""

from collections.abc import Sequence

import numpy as np

from alphaembed.embedding.model import Model
from alphaembed.messages import Reason
from alphaembed.names.fingerprints import fingerprints
from alphaembed.names.parser import tokenise
from alphaembed.scoring.searcher import compare_tokens
from graphs.kernels import Ints

NAMES_DIFFER = Reason.SAME_KEY_OTHER_NAME()
# A shared key is strong evidence, so the names need only be plausible: these log odds, read in either direction.
_PLAUSIBLE_ODDS = -3.0


def names_agree(model: Model, names: Sequence[str], others: Sequence[str]) -> Ints:
    """Pair by pair. A branch agrees with its head office, and a blank name with any."""
    left, right = (tokenise(side, model.tables.lexicon) for side in (names, others))
    odds = np.maximum(compare_tokens(model, left, right)["odds"], compare_tokens(model, right, left)["odds"])[:, 0]
    (spelling, parent, is_branch), (other_spelling, other_parent, other_is_branch) = map(fingerprints, (left, right))
    is_family = (parent == other_parent) & (is_branch | other_is_branch > 0)
    return np.asarray((odds >= _PLAUSIBLE_ODDS) | is_family | (spelling == 0) | (other_spelling == 0))
