"""The peer: a matcher put together from scikit-learn, sparse_dot_topn and RapidFuzz.

TF-IDF over characters, syllables and their pairs retrieves a hundred names, which edit distance then reorders.
"""

import re
import unicodedata
from functools import cache
from itertools import pairwise

import numpy as np
import opencc
from pypinyin import lazy_pinyin
from rapidfuzz.distance import Indel
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import TfidfVectorizer
from sparse_dot_topn import sp_matmul_topn

from graphs.kernels import thread_count
from graphs.readings import syllables

CANDIDATES = 100
# The cosine counts as much as the two edit similarities together.
_COSINE_WEIGHT = 2
_FORM = re.compile("(?<=..)(?:集团|股份|有限|责任)*公司$")
_UNIT = re.compile("|".join(sorted((each for each in syllables() if len(each) > 1), key=len, reverse=True)) + r"|\w")
_simplified = opencc.OpenCC("t2s").convert


@cache
def _syllable(unit: str) -> str:
    return unit if unit.isascii() else lazy_pinyin(unit)[0]


def _units(name: str) -> list[str]:
    """Its characters, or its syllables if it has letters, without the legal form."""
    text = _FORM.sub("", _simplified(unicodedata.normalize("NFKC", name)).lower())
    return (_UNIT if re.search("[a-z]", text) else re.compile(r"\w")).findall(text)


def _terms(units: list[str]) -> list[str]:
    spoken = [f"/{_syllable(unit)}" for unit in units]
    return [*units, *spoken, *(a + b for row in (units, spoken) for a, b in pairwise(["<", *row, ">"]))]


class Baseline:
    def __init__(self, names: list[str]) -> None:
        self.names, self._units = names, [_units(name) for name in names]
        self._vectoriser = TfidfVectorizer(analyzer=_terms, dtype=np.float32)
        self._matrix = self._vectoriser.fit_transform(self._units).T.tocsr()

    def retrieve(self, queries: list[str]) -> csr_matrix:
        """(queries, names): the cosines of each query's candidates, best first."""
        vectors = self._vectoriser.transform(map(_units, queries))
        return sp_matmul_topn(vectors, self._matrix, CANDIDATES, sort=True, n_threads=thread_count(None))

    def firsts(self, queries: list[str], found: csr_matrix) -> list[tuple[str, str]]:
        """For each query, the best name by TF-IDF alone, and by that and edit distance together."""
        firsts = []
        for query, (begin, end) in zip(map(_units, queries), pairwise(found.indptr), strict=True):
            rows, spoken = found.indices[begin:end].tolist(), " ".join(map(_syllable, query))
            merits = [
                _COSINE_WEIGHT * cosine
                + Indel.normalized_similarity(query, self._units[row])
                + Indel.normalized_similarity(spoken, " ".join(map(_syllable, self._units[row])))
                for row, cosine in zip(rows, found.data[begin:end].tolist(), strict=True)
            ]
            firsts.append((self.names[rows[0]], self.names[rows[merits.index(max(merits))]]) if rows else ("", ""))
        return firsts
