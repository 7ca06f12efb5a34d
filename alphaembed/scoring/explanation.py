"""Says in words how a query differs from a name, from the same alignment that scores them."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from alphaembed.embedding.alphabet import Alphabet
from alphaembed.embedding.model import Model
from alphaembed.embedding.pinyin import find_syllables
from alphaembed.names.parser import origins, tokenise
from alphaembed.names.tokens import FIELD_NAMES, FIELD_SHIFT, FORM, OPTIONAL, PLACE, Names
from alphaembed.retrieval.terms import new_term_scratch
from alphaembed.scoring.alignment import (
    GAP,
    INITIAL,
    LOOSE,
    MARK,
    MOVED,
    PARTNER,
    RESPELLED,
    SAME,
    SPELLED,
    SWAPPED,
    TYPO,
    Alignment,
    align,
    new_alignment,
    prepare_query,
)
from alphaembed.scoring.coefficients import weights_of
from alphaembed.scoring.confusion import CHANNELS, FEATURES, pair_features
from graphs.kernels import Ints, kernel, spans

# Typos get marks of their own here, after the alignment's: one for each confusion channel, then homophones.
_FIRST_CHANNEL = GAP + 1
_HOMOPHONE = _FIRST_CHANNEL + len(CHANNELS)
# How much likelier than chance, in nats, sound or shape must make a slip to be given as its reason.
_CONVINCING = (1.5, 2.0, 0.0)
_REASONS = {
    SPELLED: "pinyin",
    LOOSE: "pinyin",
    INITIAL: "initials",
    RESPELLED: "same number",
    SWAPPED: "swapped",
    MOVED: "moved",
    GAP: "left out",
    **dict(enumerate(("similar sound", "similar shape", "different character", "same sound"), _FIRST_CHANNEL)),
}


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
    tokens: list[int]
    fields: list[int]
    marks: list[int]
    partners: list[int]
    origins: Sequence[int]

    def span(self, positions: Sequence[int]) -> tuple[int, int]:
        return (self.origins[positions[0]], self.origins[positions[-1]] + 1) if positions else (0, 0)

    def runs(self) -> Iterator[tuple[int, int, list[int]]]:
        """The field, mark and positions of each stretch that differs in one way."""
        differing = [at for at, mark in enumerate(self.marks) if mark != SAME]
        for (field, mark, _), run in groupby(
            enumerate(differing), lambda item: (self.fields[item[1]], self.marks[item[1]], item[1] - item[0])
        ):
            yield field, mark, [at for _, at in run]

    def legal_form(self) -> list[int]:
        """The last run of it: a 集团 may also stand earlier in the name."""
        runs = [list(run) for field, run in groupby(range(len(self.fields)), self.fields.__getitem__) if field == FORM]
        return runs[-1] if runs else []


def describe(differences: list[Difference]) -> str:
    return "; ".join(map(str, differences)) or "same name"


def explain(model: Model, queries: Sequence[str], names: Sequence[str]) -> Iterator[list[Difference]]:
    """The differences of each pair."""
    tables = model.tables
    for part in spans(len(queries), 4096):
        typed, listed = tokenise(queries[part], tables.lexicon), tokenise(names[part], tables.lexicon)
        asked, named = np.zeros((2, len(typed.tokens)), np.int64), np.zeros((2, len(listed.tokens)), np.int64)
        _align_pairs(tables.alphabet, typed, listed, new_term_scratch().syllables, new_alignment(), asked, named)

        typos = np.flatnonzero(named[MARK] == TYPO)
        partners = typed.starts[np.searchsorted(listed.starts, typos, "right") - 1] + named[PARTNER, typos]
        features = pair_features(tables.alphabet, typed.tokens[partners], listed.tokens[typos])
        channels = (features @ weights_of(model)[: len(CHANNELS), : len(FEATURES)].T - _CONVINCING).argmax(axis=1)
        homophones = features[:, [FEATURES.index("same_syllable"), FEATURES.index("other_reading")]].any(axis=1)
        named[MARK, typos] = np.where(homophones, _HOMOPHONE, _FIRST_CHANNEL + channels)
        yield from map(
            _differences, _sides(model, queries[part], typed, asked), _sides(model, names[part], listed, named)
        )


def _sides(model: Model, texts: Sequence[str], names: Names, marks: Ints) -> Iterator[_Side]:
    tokens, fields, marked, partners = (
        array.tolist() for array in (names.tokens, names.tokens >> FIELD_SHIFT & 7, *marks)
    )
    for text, part in zip(texts, map(slice, names.starts.tolist(), names.starts[1:].tolist()), strict=True):
        yield _Side(text, tokens[part], fields[part], marked[part], partners[part], origins(text, model.tables.lexicon))


def _differences(query: _Side, name: _Side) -> list[Difference]:
    notes = []
    form_differs = False
    for field, mark, run in name.runs():
        if mark == GAP and field == FORM:
            form_differs = True
        else:
            paired = (
                []
                if mark == GAP
                else [at for at, partner in enumerate(query.partners) if partner in run and query.marks[at] != GAP]
            )
            notes.append((field, _REASONS[mark], paired, run))
    for field, mark, run in query.runs():
        if mark == GAP and field == FORM:
            form_differs = True
        elif mark == GAP:
            notes.append(
                (
                    field,
                    "exchange mark" if query.tokens[run[0]] & (OPTIONAL | PLACE) == OPTIONAL else "not in the name",
                    run,
                    [],
                )
            )
    if form_differs:
        forms = query.legal_form(), name.legal_form()
        notes.append((FORM, "another form" if all(forms) else "ignored", *forms))
    spanned = [(field, reason, query.span(typed), name.span(listed)) for field, reason, typed, listed in notes]
    return [
        Difference(FIELD_NAMES[field], reason, query.text[slice(*a)], name.text[slice(*b)], a, b)
        for field, reason, a, b in spanned
    ]


@kernel
def _align_pairs(
    alphabet: Alphabet, queries: Names, names: Names, syllables: Ints, alignment: Alignment, asked: Ints, named: Ints
) -> None:
    for pair in range(len(queries.starts) - 1):
        query = queries.tokens[queries.starts[pair] : queries.starts[pair + 1]]
        name = names.tokens[names.starts[pair] : names.starts[pair + 1]]
        find_syllables(alphabet.spellings, query, syllables)
        prepare_query(alphabet, query, alignment.query)
        align(alphabet, query, name, syllables, alignment)
        for row in (MARK, PARTNER):
            for i in range(len(query)):
                asked[row, queries.starts[pair] + i] = alignment.query[row, i]
            for j in range(len(name)):
                named[row, names.starts[pair] + j] = alignment.name[row, j]
