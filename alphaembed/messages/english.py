"""Every code, with its wording in English."""

from enum import unique

from alphaembed.messages.message import Code


@unique
class Reason(Code):
    """What, beyond the spelling, led to a verdict."""

    BOTH = "{first}; {second}"

    # The cell.
    SET_ASIDE = "set aside: {notes}"
    CELL_NAMES_SEVERAL = "the cell names several records"
    NOT_IN_LISTED_NAME = "not in the listed name: {text}"
    ONLY_IN_LISTED_NAME = "only in the listed name: {text}"
    MARKS_DIFFER = "the names differ in a sign or an accent"
    THESE_MARKS_DIFFER = "the names differ in a sign or an accent: {marks}"

    # The list.
    SEVERAL_FIT = "several records fit"
    NAMESAKES_BY_KEY = "this name is listed under several keys"
    NAMESAKES_BY_PLACE = "this name is listed in several places"
    NAMESAKES_BY_ID = "this name is listed under several ids"
    NAMESAKES_BY_KEPT_CELLS = "this name is listed with different kept cells"

    # The key.
    SAME_KEY = "same key"
    SAME_KEY_OTHER_NAME = "same key, but the names differ"
    KEY_AND_NAME_DISAGREE = "the names differ: the key is that of {name}, but the name is that of another record"
    OTHER_KEY = "another key: {key}"
    BEST_HAS_OTHER_KEY = "{name} has another key"
    KEY_MASKED = "the key is masked, so the name decides"
    KEY_MISTYPED = "the key fails its check, so the name decides"

    # The place.
    PLACE_DECIDES = "the place decides"
    LISTED_ELSEWHERE = "listed in another place"


def joined(first: str, second: str) -> str:
    """Two reasons as one. Either may be empty."""
    return Reason.BOTH(first=first, second=second) if first and second else first or second
