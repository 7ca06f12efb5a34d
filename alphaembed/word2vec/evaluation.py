"""The usual tests of word vectors. Items with an unknown word are left out, and `coverage` says how many remain."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from alphaembed.errors import InputError
from alphaembed.messages import Problem
from alphaembed.word2vec.vectors import Vectors
from graphs.kernels import spans

# Each question in a batch takes a row of cosines as long as the vocabulary.
_QUESTIONS_PER_BATCH = 128


class Result(NamedTuple):
    value: float
    coverage: float


def word_pairs(vectors: Vectors, ratings: Iterable[tuple[str, str, float]]) -> Result:
    """Spearman's correlation between the cosines and the ratings."""
    from scipy.stats import spearmanr

    rows = list(ratings)
    known = [(vectors.similarity(a, b), float(rating)) for a, b, rating in rows if a in vectors and b in vectors]
    if len(known) < 2:
        raise InputError(Problem.TOO_FEW_KNOWN_PAIRS())
    cosines, rated = np.array(known).T
    return Result(float(spearmanr(cosines, rated).statistic), len(known) / len(rows))


def analogies(vectors: Vectors, questions: Iterable[Sequence[str]]) -> Result:
    """The share of questions "a is to b as c is to d" where d is the nearest other word to b - a + c."""
    rows = list(questions)
    known = np.array([[vectors.rows[word] for word in row] for row in rows if all(word in vectors for word in row)])
    if not len(known):
        raise InputError(Problem.NO_KNOWN_ANALOGY())
    right = 0
    for part in spans(len(known), _QUESTIONS_PER_BATCH):
        a, b, c, d = known[part].T
        cosines = (vectors.units[b] - vectors.units[a] + vectors.units[c]) @ vectors.units.T
        # A word of the question is never its answer.
        np.put_along_axis(cosines, np.column_stack([a, b, c]), -np.inf, axis=1)
        right += int((cosines.argmax(axis=1) == d).sum())
    return Result(right / len(known), len(known) / len(rows))


def mean_average_precision(vectors: Vectors, relevant: Mapping[str, Collection[str]], k: int = 20) -> Result:
    """MAP@k: the precision at each relevant word among a query's `k` nearest, summed, over the most there could be."""
    precisions = []
    for query, wanted in relevant.items():
        if query in vectors and wanted:
            ranks = [rank for rank, (word, _) in enumerate(vectors.most_similar(query, topn=k), 1) if word in wanted]
            precisions.append(sum(found / rank for found, rank in enumerate(ranks, 1)) / min(k, len(wanted)))
    if not precisions:
        raise InputError(Problem.NO_KNOWN_QUERY())
    return Result(float(np.mean(precisions)), len(precisions) / len(relevant))
