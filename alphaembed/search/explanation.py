"""Says in words how a query differs from a name, from the same alignment that scores them."""

from dataclasses import dataclass
from itertools import groupby

import numpy as np

from alphaembed.names.parser import origins, tokenise
from alphaembed.names.tokens import FIELD_NAMES, FIELD_SHIFT, FORM, OPTIONAL, PLACE, text_of
from alphaembed.search.alignment import GAP, INITIAL, LOOSE, MARK, MOVED, PARTNER, RESPELLED, SAME, SPELLED, SWAPPED, TYPO
from alphaembed.search.confusion import CHANNELS, OTHER, SHAPE, channel_of
from alphaembed.search.model import Model
from alphaembed.search.searcher import compare
from graphs.kernels import Ints
from graphs.readings import sounds_of

_REASONS = {
    SPELLED: "pinyin",
    LOOSE: "pinyin",
    INITIAL: "initials",
    RESPELLED: "same number",
    SWAPPED: "swapped",
    MOVED: "moved",
}


@dataclass(frozen=True, slots=True)
class Difference:
    """`typed` is `query[slice(*query_span)]`, and `listed` likewise for the name; either may be empty."""

    field: str
    reason: str
    typed: str
    listed: str
    query_span: tuple[int, int]
    name_span: tuple[int, int]

    def __str__(self) -> str:
        change = f"{self.typed}→{self.listed}" if self.typed and self.listed and self.typed != self.listed else self.typed or self.listed
        return f"{self.field.replace('_', ' ')} {change}: {self.reason}"


def describe(differences: list[Difference]) -> str:
    return "; ".join(map(str, differences)) or "same name"


def explain(model: Model, query: str, name: str) -> list[Difference]:
    lexicon = model.tables.lexicon
    typed, listed = (tokenise([text], lexicon).tokens for text in (query, name))
    if not len(typed) or not len(listed):
        return []
    alignment = compare(model, query, [name])[1]
    typed_at, listed_at = origins(query, lexicon), origins(name, lexicon)
    asked, named = alignment.query[:, : len(typed)].tolist(), alignment.name[:, : len(listed)].tolist()
    typed_fields, listed_fields = ((tokens >> FIELD_SHIFT & 7).tolist() for tokens in (typed, listed))
    differences = []

    def note(field: int, reason: str, in_query: list[int], in_name: list[int]) -> None:
        left, right = ((at[min(part)], at[max(part)] + 1) if part else (0, 0) for at, part in ((typed_at, in_query), (listed_at, in_name)))
        differences.append(Difference(FIELD_NAMES[field], reason, query[slice(*left)], name[slice(*right)], left, right))

    def reason_for(j: int) -> str:
        mark = named[MARK][j]
        if mark == TYPO:
            return _slip(model, typed[named[PARTNER][j] :][:1], listed[j : j + 1])
        return "" if mark == SAME or (mark == GAP and listed_fields[j] == FORM) else _REASONS.get(mark, "left out")

    for (field, reason), run in groupby(range(len(listed)), lambda j: (listed_fields[j], reason_for(j))):
        if reason:
            part = list(run)
            paired = [i for i in range(len(typed)) if asked[PARTNER][i] in part and asked[MARK][i] != GAP]
            note(field, reason, paired, part)
    for (field, mark), run in groupby(range(len(typed)), lambda i: (typed_fields[i], asked[MARK][i])):
        if mark == GAP and field != FORM:
            part = list(run)
            is_mark = typed[part[0]] & (OPTIONAL | PLACE) == OPTIONAL
            note(field, "exchange mark" if is_mark else "not in the name", part, [])
    if any(side[MARK][i] == GAP and fields[i] == FORM for side, fields in ((asked, typed_fields), (named, listed_fields)) for i in range(len(fields))):
        forms = [_last_form(fields) for fields in (typed_fields, listed_fields)]
        note(FORM, "legal form differs" if all(forms) else "legal form ignored", *forms)
    return differences


def _last_form(fields: list[int]) -> list[int]:
    runs = [list(run) for field, run in groupby(range(len(fields)), fields.__getitem__) if field == FORM]
    return runs[-1] if runs else []


def _slip(model: Model, typed: Ints, meant: Ints) -> str:
    if set(sounds_of(text_of(typed))) & set(sounds_of(text_of(meant))):
        return "same sound"
    return ("similar sound", "similar shape", "different character")[channel_of(model.tables.alphabet, model.weights, typed, meant)]
