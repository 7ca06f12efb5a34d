"""Why a row's best candidate must not be accepted, whatever its odds: the names differ in something unrecognised."""

import numpy as np

from alphaembed.embedding.model import Model
from alphaembed.matching.candidates import marks_of_entries
from alphaembed.matching.cells import Cells
from alphaembed.messages import Reason
from alphaembed.names.marks import conflicting_marks, only_omitted
from alphaembed.names.parser import origins
from alphaembed.names.tokens import AFTER_BREAK, CODE, Names
from alphaembed.records.listing import Listing
from alphaembed.scoring.features import QUERY
from alphaembed.scoring.qualifiers import Qualifier, qualifiers
from alphaembed.scoring.ranking import LISTED_ODDS
from graphs.kernels import Ints

# The most confidence that a candidate keeps once it is in doubt.
DOUBTED = 0.5
_FIRST_CHINESE = ord("㐀")


def doubts(model: Model, listing: Listing, cells: Cells, wanted: Ints) -> dict[int, str]:
    """Of the rows that `wanted` flags, those whose best candidate is in doubt, each with the reason."""
    best, queries = cells.found[:, 0], cells.queries
    reasons: dict[int, str] = {}
    inexact = wanted & (best["score"] >= 0) & (best["odds"] < LISTED_ODDS)
    for segment, part in enumerate(listing.parts if inexact.any() else ()):
        entries = np.where(inexact & (best["segment"] == segment), best["entry"], -1).astype(np.int64)
        names, listed = part.segment.entries.names, marks_of_entries(part, entries)
        for row, qualifier in qualifiers(model, queries.names, names, entries).items():
            reasons[row] = _about_qualifier(model, queries.texts[row], _tokens(names, entries[row]), qualifier)
        for row in (row for row in {*queries.marks, *listed} if entries[row] >= 0):
            typed, named = _tokens(queries.names, row), _tokens(names, entries[row])
            if reason := _about_marks(typed, queries.marks.get(row, ""), named, listed.get(row, "")):
                reasons[row] = reason
    return reasons | {row: _not_in_the_name(rest) for row, rest in cells.unread.items()}


def _tokens(names: Names, row: int) -> list[int]:
    return list(names.tokens[names.starts[row] : names.starts[row + 1]].tolist())


def _not_in_the_name(text: str) -> str:
    return Reason.NOT_IN_LISTED_NAME(text=text)


def _about_qualifier(model: Model, query: str, name: list[int], qualifier: Qualifier) -> str:
    side, begin, end = qualifier
    if side == QUERY:
        at = origins(query, model.tables.lexicon)
        return _not_in_the_name(query[at[begin] : at[end - 1] + 1])
    text = "".join(" " * bool(token & AFTER_BREAK) + chr(token & CODE) for token in name[begin:end])
    return Reason.ONLY_IN_LISTED_NAME(text=text.strip())


def _about_marks(typed: list[int], marks: str, named: list[int], others: str) -> str:
    """Empty if the marks are no obstacle."""
    codes, other_codes = ([token & CODE for token in side] for side in (typed, named))
    if (max(codes) < _FIRST_CHINESE) != (max(other_codes) < _FIRST_CHINESE):
        return ""  # a translation has signs of its own
    shown = conflicting_marks(marks, others)
    if shown or (codes == other_codes and not only_omitted(marks, others)):
        return Reason.THESE_MARKS_DIFFER(marks=" ".join(shown)) if shown else Reason.MARKS_DIFFER()
    return ""
