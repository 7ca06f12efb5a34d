"""Why a row's best candidate must not be accepted, whatever its odds: the names differ in something unrecognised.

Doubts are checked on the best candidate alone, after ranking, so that they never promote another.
"""

import numpy as np

from alphaembed.embedding.model import Model
from alphaembed.matching.rows import Rows
from alphaembed.messages import Message, Reason
from alphaembed.names.marks import conflicting_marks, only_omitted
from alphaembed.names.parser import origins
from alphaembed.names.tokens import AFTER_BREAK, CODE, Names
from alphaembed.scoring.candidates import INEXACT, NO_ENTRY
from alphaembed.scoring.entries import Entries
from alphaembed.scoring.features import QUERY
from alphaembed.scoring.qualifiers import Qualifier, qualifiers
from graphs.kernels import Ints

_FIRST_CHINESE = ord("㐀")


def doubts(rows: Rows, is_checked: Ints) -> dict[int, Message]:
    """Of the rows that `is_checked` flags, those whose best candidate is in doubt, each with the reason."""
    candidates = rows.candidates
    reasons: dict[int, Message] = {}
    is_inexact = is_checked & (candidates.exactness[:, 0] == INEXACT)
    if is_inexact.any():
        for number, part in enumerate(rows.listing.parts):
            best = np.where(is_inexact & (candidates.part[:, 0] == number), candidates.entry[:, 0], NO_ENTRY)
            reasons |= _about_names(rows, part.segment.entries, best)
    for row, choice in rows.choices.items():
        if choice.unread:
            reasons[row] = Reason.NOT_IN_LISTED_NAME(text=choice.unread)
    return reasons


def _about_names(rows: Rows, entries: Entries, best: Ints) -> dict[int, Message]:
    """`best` has each row's entry, or NO_ENTRY for a row that is not to be checked."""
    queries, reasons = rows.queries, {}
    for row, qualifier in qualifiers(rows.model, queries.names, entries.names, best).items():
        reasons[row] = _about_qualifier(rows.model, queries.texts[row], _tokens(entries.names, best[row]), qualifier)
    listed_marks = entries.marks_of(best)
    for row in {*queries.marks, *listed_marks}:
        if best[row] != NO_ENTRY:
            typed, listed = _tokens(queries.names, row), _tokens(entries.names, best[row])
            if reason := _about_marks(typed, queries.marks.get(row, ""), listed, listed_marks.get(row, "")):
                reasons[row] = reason
    return reasons


def _tokens(names: Names, row: int) -> list[int]:
    return list(names.tokens[names.starts[row] : names.starts[row + 1]].tolist())


def _about_qualifier(model: Model, query: str, name: list[int], qualifier: Qualifier) -> Message:
    side, begin, end = qualifier
    if side == QUERY:
        origin = origins(query, model.tables.lexicon)
        return Reason.NOT_IN_LISTED_NAME(text=query[origin[begin] : origin[end - 1] + 1])
    text = "".join((" " if token & AFTER_BREAK else "") + chr(token & CODE) for token in name[begin:end])
    return Reason.ONLY_IN_LISTED_NAME(text=text.strip())


def _about_marks(typed: list[int], typed_marks: str, listed: list[int], listed_marks: str) -> Message | None:
    typed_codes, listed_codes = ([token & CODE for token in side] for side in (typed, listed))
    is_translation = (max(typed_codes) < _FIRST_CHINESE) != (max(listed_codes) < _FIRST_CHINESE)
    if is_translation:  # it has signs of its own
        return None
    if conflicting := conflicting_marks(typed_marks, listed_marks):
        return Reason.THESE_MARKS_DIFFER(marks=" ".join(conflicting))
    if typed_codes == listed_codes and not only_omitted(typed_marks, listed_marks):
        return Reason.MARKS_DIFFER()
    return None
