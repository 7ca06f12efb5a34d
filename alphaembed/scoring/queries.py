"""Texts in the form that retrieval and scoring read."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from alphaembed.embedding.model import Model
from alphaembed.embedding.statistics import annotate
from alphaembed.names.marks import marks_by_row
from alphaembed.names.parser import tokenise
from alphaembed.names.tokens import Names
from graphs.kernels import Ints, offsets


class Queries(NamedTuple):
    texts: Sequence[str]
    # Their tokens, annotated with what the model has learnt.
    names: Names
    # Their signs and accents, by row, for the few that have any.
    marks: dict[int, str]

    @classmethod
    def of(cls, texts: Sequence[str], model: Model) -> "Queries":
        tables = model.tables
        names = annotate(tables.alphabet, tables.statistics, tokenise(texts, tables.lexicon))
        return cls(texts, names, marks_by_row(texts))

    def take(self, rows: Ints) -> "Queries":
        numbers = rows.tolist()
        marks = {at: self.marks[row] for at, row in enumerate(numbers) if row in self.marks} if self.marks else {}
        return Queries([self.texts[row] for row in numbers], self.names.take(rows), marks)

    def followed_by(self, others: "Queries") -> "Queries":
        tokens = np.concatenate([self.names.tokens, others.names.tokens])
        lengths = np.concatenate([np.diff(self.names.starts), np.diff(others.names.starts)])
        marks = self.marks | {len(self.texts) + row: each for row, each in others.marks.items()}
        return Queries([*self.texts, *others.texts], Names(tokens, offsets(lengths)), marks)
