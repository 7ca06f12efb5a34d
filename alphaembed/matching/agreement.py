"""Whether two names that share a key could be one company's. If not, the key may have been pasted by mistake."""

from collections.abc import Sequence

import numpy as np

from alphaembed.embedding.model import Model
from alphaembed.names.fingerprints import fingerprints
from alphaembed.names.parser import tokenise
from alphaembed.scoring.adjustments import PLAUSIBLE_ODDS
from alphaembed.scoring.pairs import compare_tokens
from graphs.kernels import Ints


def names_agree(model: Model, names: Sequence[str], others: Sequence[str]) -> Ints:
    """Pair by pair, read in either direction. A branch agrees with its head office, and a blank name with any."""
    left, right = (tokenise(side, model.tables.lexicon) for side in (names, others))
    odds = np.maximum(compare_tokens(model, left, right), compare_tokens(model, right, left))
    (spelling, parent, is_branch), (other_spelling, other_parent, other_is_branch) = map(fingerprints, (left, right))
    is_family = (parent == other_parent) & ((is_branch | other_is_branch) > 0)
    return np.asarray((odds >= PLAUSIBLE_ODDS) | is_family | (spelling == 0) | (other_spelling == 0))
