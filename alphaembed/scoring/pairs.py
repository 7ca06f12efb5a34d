"""Scores given pairs of names, which need not be in any list."""

from collections.abc import Sequence

import numpy as np

from alphaembed.embedding.encoded import Encoded
from alphaembed.embedding.model import Model
from alphaembed.names.fingerprints import fingerprints
from alphaembed.names.marks import marks_by_row
from alphaembed.names.parser import tokenise
from alphaembed.names.tokens import Names
from alphaembed.scoring.adjustments import OTHER_MARKS_ODDS
from alphaembed.scoring.candidates import score_of
from alphaembed.scoring.ranking import CERTAIN, NO_DETAILS, Details, score
from graphs.kernels import Floats


def compare_tokens(model: Model, queries: Names, names: Names, details: Details = NO_DETAILS) -> Floats:
    """The ranker's log odds for each query and the name in the same row."""
    _, parents, _ = fingerprints(names)
    typed, listed = Encoded.of(model, queries), Encoded.of(model, names)
    own_row = np.arange(len(parents)).reshape(-1, 1)
    return score(model, typed, listed, model.tables.parents.obscurity(parents), own_row, details)[:, 0]


def compare(model: Model, queries: Sequence[str], names: Sequence[str]) -> list[float]:
    """The score of each pair of a query and a name, as a search would give it. A blank text scores 0."""
    lexicon = model.tables.lexicon
    odds = compare_tokens(model, tokenise(queries, lexicon), tokenise(names, lexicon)).tolist()
    typed, listed = marks_by_row(queries), marks_by_row(names)
    for row in {*typed, *listed}:
        if odds[row] == CERTAIN and typed.get(row) != listed.get(row):
            odds[row] = OTHER_MARKS_ODDS
    scores = [1.0 if each == CERTAIN else score_of(each) for each in odds]
    return list(np.array(scores, np.float32).tolist())
