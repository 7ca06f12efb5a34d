"""Says in words how a query differs from a name. The words are those of the features that score the pair."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from alphaembed.embedding.model import Model
from alphaembed.names.marks import marks_of
from alphaembed.names.parser import origins, tokenise
from alphaembed.names.tokens import BRAND, FIELD_NAMES, FIELD_SHIFT, FORM, Names
from alphaembed.scoring.features import Feature
from alphaembed.scoring.ranking import Details
from alphaembed.scoring.searcher import compare_tokens
from graphs.kernels import Ints, spans

_WORDINGS = {feature.value: feature.wording for feature in Feature}
_ONE_SIDED = (Feature.LEFT_OUT, Feature.ADDED, Feature.EXCHANGE_MARK)


class Difference(NamedTuple):
    """`typed` is `query[slice(*query_span)]`, and `listed` likewise for the name; either may be empty."""

    field: str
    reason: str
    typed: str
    listed: str
    query_span: tuple[int, int]
    name_span: tuple[int, int]

    def __str__(self) -> str:
        change = "→".join(dict.fromkeys(filter(None, (self.typed, self.listed))))
        return f"{self.field.replace('_', ' ')} {change}: {self.reason}"


class _Side(NamedTuple):
    text: str
    fields: list[int]
    reasons: list[int]
    partners: list[int]
    origins: Sequence[int]

    def span(self, positions: Sequence[int]) -> tuple[int, int]:
        return (self.origins[positions[0]], self.origins[positions[-1]] + 1) if positions else (0, 0)

    def runs(self) -> Iterator[tuple[int, int, list[int]]]:
        """The field, reason and positions of each stretch that differs in one way."""
        keys = (
            (reason, field * (reason != Feature.SYNONYM))
            for reason, field in zip(self.reasons, self.fields, strict=True)
        )
        for (reason, _), run in groupby(enumerate(keys), lambda item: item[1]):
            if reason:
                positions = [at for at, _ in run]
                yield self.fields[positions[0]], reason, positions

    def legal_form(self) -> list[int]:
        """The last run of it: a 集团 may also stand earlier in the name."""
        runs = [list(run) for field, run in groupby(range(len(self.fields)), self.fields.__getitem__) if field == FORM]
        return runs[-1] if runs else []


def describe(differences: list[Difference]) -> str:
    return "; ".join(map(str, differences)) or "same name"


def explain(model: Model, queries: Sequence[str], names: Sequence[str]) -> Iterator[list[Difference]]:
    """The differences of each pair."""
    for part in spans(len(queries), 4096):
        typed, listed = (tokenise(texts[part], model.tables.lexicon) for texts in (queries, names))
        asked, named = (np.zeros((2, len(side.tokens)), np.int32) for side in (typed, listed))
        compare_tokens(model, typed, listed, Details(asked=asked, named=named))
        yield from map(
            _differences, _sides(model, queries[part], typed, asked), _sides(model, names[part], listed, named)
        )


def _sides(model: Model, texts: Sequence[str], names: Names, marks: Ints) -> Iterator[_Side]:
    fields, partners, reasons = (array.tolist() for array in (names.tokens >> FIELD_SHIFT & 7, *marks))
    for text, part in zip(texts, map(slice, names.starts.tolist(), names.starts[1:].tolist()), strict=True):
        yield _Side(text, fields[part], reasons[part], partners[part], origins(text, model.tables.lexicon))


def _differences(query: _Side, name: _Side) -> list[Difference]:
    notes: list[tuple[int, str, list[int], list[int]]] = []
    form_differs = False
    for side in (name, query):
        for field, reason, run in side.runs():
            if reason not in _ONE_SIDED:
                if side is name:
                    paired = [at for at, to in enumerate(query.partners) if to in run and query.reasons[at] == reason]
                    notes.append((field, _WORDINGS[reason], paired or name.partners[run[0] : run[0] + 1], run))
            elif field == FORM:
                form_differs = True
            else:
                # The ranker reads an English name against a Chinese query, so its sides may be the other way round.
                lone = Feature.LEFT_OUT if side is name else Feature.ADDED
                wording = _WORDINGS[reason if reason == Feature.EXCHANGE_MARK else lone]
                notes.append((field, wording, [], run) if side is name else (field, wording, run, []))
    if form_differs:
        forms = query.legal_form(), name.legal_form()
        notes.append((FORM, "another form" if all(forms) else "ignored", *forms))
    if not notes and query.partners != sorted(query.partners):  # a number pairs with its equal, wherever that is
        notes.append((name.fields[0], Feature.MOVED.wording, [0, len(query.fields) - 1], [0, len(name.fields) - 1]))
    if not notes and marks_of(query.text) != marks_of(name.text):
        whole = (0, len(query.text)), (0, len(name.text))
        return [Difference(FIELD_NAMES[BRAND], "other signs or accents", query.text, name.text, *whole)]
    spanned = [(field, reason, query.span(typed), name.span(listed)) for field, reason, typed, listed in notes]
    return [
        Difference(FIELD_NAMES[field], reason, query.text[slice(*a)], name.text[slice(*b)], a, b)
        for field, reason, a, b in spanned
    ]
