"""Fits the scoring to a user's own corrected matches, without giving up what it already gets right."""

import zlib
from dataclasses import replace
from typing import NamedTuple

from alphaembed.embedding.model import Pair, Tuning, pack_pairs
from alphaembed.index import Index
from alphaembed.jobs.evaluate import Evaluation, answer_names, evaluate_together
from alphaembed.records.rows import Column, as_texts, beside
from alphaembed.scoring.network import ranker_digest
from alphaembed.tuning.judging import Shares
from alphaembed.tuning.learning import learn

# More than this add time and memory, but nothing that one weight for each feature could learn.
_MOST_PAIRS = 10_000


class Tuned(NamedTuple):
    """In both evaluations, each pair is judged by a scoring that was not fitted on it."""

    before: Evaluation
    after: Evaluation
    kept: bool


def tune(index: Index, queries: Column, answers: Column) -> Tuned:
    """Fit on the pairs. Keep the result, and the pairs, if cross-validation shows a gain and nothing else loses.

    It starts from the default scoring, so give it all the pairs each time. Vectors do not change.
    """
    texts, model = as_texts(queries), index.model
    distinct = set(map(Pair, texts, answer_names(index, beside(texts, answers, "answers"))))
    # They are ordered by a hash, so that any that are left out are as good as a random choice.
    pairs = sorted(distinct, key=lambda pair: (zlib.crc32(pair.query.encode(errors="replace")), pair))[:_MOST_PAIRS]
    learnt = learn(model, index.listing, pairs)

    # An earlier tuning would look too good on its own pairs, so the default scoring stands in for it there.
    earlier = set(model.tuning.pairs() if model.tuning else ())
    seen, new = [pair for pair in pairs if pair in earlier], [pair for pair in pairs if pair not in earlier]
    before = evaluate_together(index.listing, [(replace(model, tuning=None), seen), (model, new)])
    if not learnt:
        return Tuned(before, before, False)
    after = evaluate_together(index.listing, learnt.folds)
    kept = _merit(after) > _merit(before)
    if kept:
        index.model = replace(model, tuning=Tuning(learnt.changes, ranker_digest(), packed_pairs=pack_pairs(pairs)))
    return Tuned(before, after, kept)


def _merit(evaluation: Evaluation) -> tuple[float, float]:
    """Right matches less what the wrong ones cost; then recall at rank 1."""
    coverage, precision = evaluation.default.coverage, evaluation.default.precision or 0
    return Shares(coverage * precision, coverage * (1 - precision)).merit, evaluation.recall.get(1, 0)
