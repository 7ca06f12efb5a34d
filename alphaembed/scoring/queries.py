"""Texts in the form that retrieval and scoring read."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from alphaembed.embedding.encoded import Encoded
from alphaembed.embedding.model import Model
from alphaembed.names.marks import marks_by_row
from alphaembed.names.parser import tokenise
from alphaembed.names.tokens import Names
from graphs.kernels import Ints, offsets


class Queries(NamedTuple):
    texts: Sequence[str]
    encoded: Encoded
    # Their signs and accents, by row, for the few that have any.
    marks: dict[int, str]

    @classmethod
    def of(cls, texts: Sequence[str], model: Model) -> "Queries":
        return cls(texts, Encoded.of(model, tokenise(texts, model.tables.lexicon)), marks_by_row(texts))

    @property
    def names(self) -> Names:
        return self.encoded.names

    def take(self, rows: Ints) -> "Queries":
        numbers = rows.tolist()
        marks = {at: self.marks[row] for at, row in enumerate(numbers) if row in self.marks} if self.marks else {}
        return Queries([self.texts[row] for row in numbers], self.encoded.take(rows), marks)

    def followed_by(self, others: "Queries") -> "Queries":
        tokens = np.concatenate([self.names.tokens, others.names.tokens])
        lengths = np.concatenate([np.diff(self.names.starts), np.diff(others.names.starts)])
        marks = self.marks | {len(self.texts) + row: each for row, each in others.marks.items()}
        vectors = np.concatenate([self.encoded.vectors, others.encoded.vectors])
        return Queries([*self.texts, *others.texts], Encoded(Names(tokens, offsets(lengths)), vectors), marks)
