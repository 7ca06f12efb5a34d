"""Why a row's best candidate must not be accepted, whatever its odds: the names differ in something unrecognised."""

import numpy as np

from alphaembed.embedding.model import Model
from alphaembed.matching.candidates import Queries, marks_of_entries
from alphaembed.matching.cells import Cells
from alphaembed.names.marks import conflicting_marks, only_omitted
from alphaembed.names.parser import origins
from alphaembed.names.tokens import AFTER_BREAK, CODE, Names
from alphaembed.records.listing import Listing
from alphaembed.scoring.features import QUERY
from alphaembed.scoring.qualifiers import qualifiers
from alphaembed.scoring.ranking import LISTED_ODDS
from graphs.kernels import Ints

# The most confidence that a candidate keeps once it is in doubt.
DOUBTED = 0.5
_FIRST_CHINESE = ord("㐀")


def doubts(model: Model, listing: Listing, cells: Cells, rows: Ints) -> dict[int, str]:
    """Of these rows, the ones whose best candidate is in doubt, each with the reason."""
    best = cells.found[rows, 0]
    reasons: dict[int, str] = {}
    inexact = (best["score"] >= 0) & (best["odds"] < LISTED_ODDS)
    for segment, part in enumerate(listing.parts):
        chosen = inexact & (best["segment"] == segment)
        if chosen.any():
            own, entries = rows[chosen], best["entry"][chosen].astype(np.int64)
            queries, names = cells.queries.take(own), part.segment.entries.names.take(entries)
            found = _other_qualifiers(model, queries, names) | _other_marks(
                queries, names, marks_of_entries(part, entries)
            )
            reasons |= {int(own[at]): reason for at, reason in found.items()}
    return reasons | {row: _not_in_the_name(rest) for row, rest in cells.unread.items()}


def _not_in_the_name(text: str) -> str:
    return f"not in the listed name: {text}"


def _other_qualifiers(model: Model, queries: Queries, names: Names) -> dict[int, str]:
    reasons = {}
    for row, (side, begin, end) in qualifiers(model, queries.names, names).items():
        if side == QUERY:
            text = queries.texts[row]
            at = origins(text, model.tables.lexicon)
            reasons[row] = _not_in_the_name(text[at[begin] : at[end - 1] + 1])
        else:
            tokens = names.tokens[names.starts[row] :][begin:end].tolist()
            text = "".join(" " * bool(token & AFTER_BREAK) + chr(token & CODE) for token in tokens)
            reasons[row] = f"only in the listed name: {text.strip()}"
    return reasons


def _other_marks(queries: Queries, names: Names, listed: dict[int, str]) -> dict[int, str]:
    reasons = {}
    for row in {*queries.marks, *listed}:
        marks, others = queries.marks.get(row, ""), listed.get(row, "")
        typed, named = (side.tokens[side.starts[row] : side.starts[row + 1]] & CODE for side in (queries.names, names))
        if not len(typed) or (typed.max() < _FIRST_CHINESE) != (named.max() < _FIRST_CHINESE):
            continue  # a translation has signs of its own
        shown = conflicting_marks(marks, others)
        if shown or (np.array_equal(typed, named) and not only_omitted(marks, others)):
            reasons[row] = f"the names differ in a sign or an accent: {' '.join(shown)}".rstrip(": ")
    return reasons
