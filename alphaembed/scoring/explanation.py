"""Says in words how a query differs from a name. The words are those of the features that score the pair."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from alphaembed.embedding.model import Model
from alphaembed.names.marks import marks_of
from alphaembed.names.parser import origins, tokenise
from alphaembed.names.tokens import BRAND, FIELD_NAMES, FORM, Names, fields_of
from alphaembed.scoring.edits import NO_REASON
from alphaembed.scoring.features import Feature
from alphaembed.scoring.pairs import compare_tokens
from alphaembed.scoring.ranking import PARTNERS, REASONS, Details
from graphs.kernels import Ints, spans

_WORDINGS = {feature.value: feature.wording for feature in Feature}
# The reasons of characters that the other side has nothing for.
_ONE_SIDED = (Feature.LEFT_OUT, Feature.ADDED, Feature.EXCHANGE_MARK)
_PAIRS_IN_A_BATCH = 4096


class Difference(NamedTuple):
    """`typed` is `query[slice(*query_span)]`, and `listed` likewise for the name; either may be empty."""

    field: str
    reason: str
    typed: str
    listed: str
    query_span: tuple[int, int]
    name_span: tuple[int, int]

    def __str__(self) -> str:
        texts = [self.typed] if self.typed == self.listed else [self.typed, self.listed]
        change = "→".join(text for text in texts if text)
        return f"{self.field.replace('_', ' ')} {change}: {self.reason}"


class _Run(NamedTuple):
    """Neighbouring tokens of one side that differ from the other side in one way."""

    field: int
    reason: int
    positions: list[int]


class _TracedText(NamedTuple):
    """One side of a scored pair. The lists have an item for each token."""

    text: str
    fields: list[int]
    reasons: list[int]
    partners: list[int]
    # The index in `text` of the character that each token came from.
    origins: Sequence[int]

    def span(self, positions: Sequence[int]) -> tuple[int, int]:
        """The span of `text` from the first of these tokens to the last."""
        return (self.origins[positions[0]], self.origins[positions[-1]] + 1) if positions else (0, 0)

    def runs(self) -> Iterator[_Run]:
        # A run ends with its field, except that one synonym may span several fields.
        keys = [
            (reason, None if reason == Feature.SYNONYM else field)
            for reason, field in zip(self.reasons, self.fields, strict=True)
        ]
        for (reason, _), run in groupby(range(len(keys)), keys.__getitem__):
            if reason != NO_REASON:
                positions = list(run)
                yield _Run(self.fields[positions[0]], reason, positions)

    def legal_form(self) -> list[int]:
        """The positions of the last run of legal form, since a 集团 may also stand earlier in the name."""
        runs = [list(run) for field, run in groupby(range(len(self.fields)), self.fields.__getitem__) if field == FORM]
        return runs[-1] if runs else []


class _Change(NamedTuple):
    """A difference, with the positions of its tokens on each side."""

    field: int
    wording: str
    typed: list[int]
    listed: list[int]


def describe(differences: list[Difference]) -> str:
    return "; ".join(map(str, differences)) or "same name"


def explain(model: Model, queries: Sequence[str], names: Sequence[str]) -> Iterator[list[Difference]]:
    """The differences between each query and the name in the same row."""
    for batch in spans(len(queries), _PAIRS_IN_A_BATCH):
        typed, listed = tokenise(queries[batch], model.tables.lexicon), tokenise(names[batch], model.tables.lexicon)
        details = Details.for_tracing(typed, listed)
        compare_tokens(model, typed, listed, details)
        traced_queries = _traced_texts(model, queries[batch], typed, details.query_trace)
        traced_names = _traced_texts(model, names[batch], listed, details.name_trace)
        yield from map(_differences, traced_queries, traced_names)


def _traced_texts(model: Model, texts: Sequence[str], names: Names, trace: Ints) -> Iterator[_TracedText]:
    fields = fields_of(names.tokens).tolist()
    reasons, partners = trace[REASONS].tolist(), trace[PARTNERS].tolist()
    for text, (begin, end) in zip(texts, pairwise(names.starts.tolist()), strict=True):
        sources = origins(text, model.tables.lexicon)
        yield _TracedText(text, fields[begin:end], reasons[begin:end], partners[begin:end], sources)


def _differences(query: _TracedText, name: _TracedText) -> list[Difference]:
    if changes := _changes(query, name) or _reordering(query, name):
        return [_difference(change, query, name) for change in changes]
    # Tokens are folded, so signs and accents show only in the texts.
    if marks_of(query.text) != marks_of(name.text):
        whole_spans = (0, len(query.text)), (0, len(name.text))
        return [Difference(FIELD_NAMES[BRAND], "other signs or accents", query.text, name.text, *whole_spans)]
    return []


def _changes(query: _TracedText, name: _TracedText) -> list[_Change]:
    """The changes along the name, then what only the query has, and last the legal form as one change."""
    changes: list[_Change] = []
    form_differs = False
    for run in name.runs():
        if run.reason not in _ONE_SIDED:
            changes.append(_Change(run.field, _WORDINGS[run.reason], _typed_for(run, query, name), run.positions))
        elif run.field == FORM:
            form_differs = True
        else:
            changes.append(_Change(run.field, _one_sided_wording(run, Feature.LEFT_OUT), [], run.positions))
    for run in query.runs():
        if run.reason not in _ONE_SIDED:
            continue
        if run.field == FORM:
            form_differs = True
        else:
            changes.append(_Change(run.field, _one_sided_wording(run, Feature.ADDED), run.positions, []))
    if form_differs:
        typed, listed = query.legal_form(), name.legal_form()
        changes.append(_Change(FORM, "another form" if typed and listed else "ignored", typed, listed))
    return changes


def _typed_for(run: _Run, query: _TracedText, name: _TracedText) -> list[int]:
    """The positions in the query of what stands for a run of the name."""
    positions = [
        at for at, partner in enumerate(query.partners) if partner in run.positions and query.reasons[at] == run.reason
    ]
    return positions or [name.partners[run.positions[0]]]


def _one_sided_wording(run: _Run, usual: Feature) -> str:
    """The run's own reason will not do: the ranker swaps the sides of a Chinese query and an English name."""
    return _WORDINGS[run.reason if run.reason == Feature.EXCHANGE_MARK else usual]


def _reordering(query: _TracedText, name: _TracedText) -> list[_Change]:
    """A number pairs with its equal wherever that stands, so two names can differ in order alone with no reason set."""
    if query.partners == sorted(query.partners):
        return []
    return [_Change(name.fields[0], Feature.MOVED.wording, [0, len(query.fields) - 1], [0, len(name.fields) - 1])]


def _difference(change: _Change, query: _TracedText, name: _TracedText) -> Difference:
    query_span, name_span = query.span(change.typed), name.span(change.listed)
    typed, listed = query.text[slice(*query_span)], name.text[slice(*name_span)]
    return Difference(FIELD_NAMES[change.field], change.wording, typed, listed, query_span, name_span)
