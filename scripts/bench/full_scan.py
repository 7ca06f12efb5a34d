"""How often the first hit scores as high as any name of the list, on held-out rows.

Scoring a million names takes over a second for each query. So in a long list, the best is sought among the names with
the nearest vectors and the longest shortlist that retrieval can give.
"""

import math

import numpy as np

import alphaembed
from alphaembed.retrieval.nearest import MOST_SCANNED
from alphaembed.retrieval.retriever import THOROUGH
from alphaembed.scoring.candidates import BEST_INEXACT_SCORE, score_of
from alphaembed.scoring.queries import Queries
from alphaembed.scoring.ranking import score
from graphs.kernels import parallel, spans
from scripts.bench.accuracy import LISTS
from scripts.measuring import header, parser, row

NEAREST, LONGEST_SHORTLIST, QUERIES_PER_TASK = 2000, 1000, 50
ROUNDING = 1e-5
# A name that scores less than this is never matched, however far it leads.
HOPELESS = 0.3


def best_scores(index: alphaembed.Index, texts: list[str]) -> np.ndarray:
    (part,), queries = index.listing.parts, Queries.of(texts, index.model).encoded
    entries = part.segment.entries
    vectors = entries.vectors.astype(np.float32)

    def best_odds(rows: slice) -> np.ndarray:
        some = queries.between(rows)
        if len(vectors) <= MOST_SCANNED:
            chosen = np.tile(np.arange(len(vectors)), (len(some.vectors), 1))
        else:
            nearest = np.argpartition(-(some.vectors.astype(np.float32) @ vectors.T), NEAREST)[:, :NEAREST]
            longest = part.retriever.shortlist(index.model, some, LONGEST_SHORTLIST, THOROUGH._replace(margin=math.inf))
            chosen = np.hstack([nearest, longest])
        return score(index.model, some, entries.encoded, entries.obscurity, chosen).max(axis=1)

    odds = np.concatenate(parallel(best_odds, spans(len(texts), QUERIES_PER_TASK), None))
    return np.array([score_of(each) for each in odds.tolist()]).clip(max=BEST_INEXACT_SCORE)


def main() -> None:
    data = parser(__doc__).parse_args().data
    header("Set", "The best score", "Or the answer", f"Or no name scores {HOPELESS}")
    for label in LISTS:
        index = alphaembed.build(data.names(label), threads=1)
        for name in data.query_sets(label):
            queries, answers = data.held_out(name)
            if any(answers):
                firsts, best = [hits[0] for hits in index.search_many(queries, 1)], best_scores(index, queries)
                is_best = np.array([hit.score for hit in firsts]) >= best - ROUNDING
                is_as_good = is_best | np.equal([hit.name for hit in firsts], answers)
                row([name, is_best.mean(), is_as_good.mean(), (is_as_good | (best < HOPELESS)).mean()])


if __name__ == "__main__":
    main()
