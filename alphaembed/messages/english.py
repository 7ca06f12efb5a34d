"""Every code, with its wording in English.

Files of results hold these words and are read back by later runs, so a `Reason` must keep its wording.
"""

from collections.abc import Sequence
from enum import unique

from alphaembed.messages.message import Code, Message


@unique
class Reason(Code):
    """What, beyond the spelling, led to a verdict."""

    BOTH = "{first}; {second}"

    # The cell.
    SET_ASIDE = "set aside: {notes}"
    CELL_TOO_LONG = "the cell is too long to be a name"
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

    # A person's decision.
    DECIDED = "decided"
    DECIDED_IN = DECIDED + " in {where}"
    REOPENED = "its decision cannot be followed"
    REOPENED_BECAUSE = REOPENED + ": {cause}"
    REVISED = "{reason} (revision {revision})"

    # Why a decision cannot be followed.
    NOT_DECIDED_AGAIN = "it has not been made again"
    DECIDED_FOR_OTHER_ROW = "it was made for another spelling, key or place"
    DEPENDS_ON_UNREAD_COLUMN = "it may depend on a key or place that this run does not read"
    REFUSED_ANOTHER_RECORD = "it was a no, and perhaps not to this record"
    DECISIONS_CONTRADICT = "the decisions contradict each other"
    CONTRADICTS = "contradicts {others}"
    LIST_CHANGED = "the list has changed"
    ROW_IS_BLANK = "the row has no name or key to know it by"
    NO_CANDIDATE = "there is no candidate to say yes to"
    ID_OR_YES = "1 could be an id, or mean yes: write it out"
    ID_OR_NO = "0 could be an id, or mean no: write it out"
    NOT_UNDERSTOOD = "{cell} is not yes, no, or an id or name in the model"
    COULD_BE_SEVERAL = "{cell} could be several records: write it as name [id]"
    IDS_CHANGED = "the model's ids have changed, so {cell} is unclear: write the name"
    BARE_ROW_NUMBER = "row numbers change with a rebuild, so {cell} is unclear: write the name"
    RECORD_GONE = "{record} is not in the model"
    RECORD_CHANGED = "{record} has changed, and may be another record"
    NAMESAKES_RENUMBERED = "{record} has namesakes, and their row numbers may have changed"

    # Why `dedupe` lists a pair for review.
    NAME_HAS_SEVERAL_KEYS = "no key, and several keys have this name"
    SAME_NAME_OTHER_PLACE = "the same name in another place"
    CELL_HAS_BOTH_NAMES = "one cell has both names"
    ONLY_IN_ONE_NAME = "only in one name: {text}"

    # Why a decision on a pair cannot be followed.
    PAIR_NOT_IN_LIST = "{name} is not in the list, with that key and place"
    NEITHER_YES_NOR_NO = "the decision is neither yes nor no"
    SIDES_OVERLAP = "nothing tells which rows this is about, so they all stay apart"
    YES_CONTRADICTED = "this yes is not followed, as it contradicts {cause}"


@unique
class Problem(Code):
    """Why a file, name or setting cannot be used. An `InputError` carries one."""

    # Settings.
    K_OUT_OF_RANGE = "k must be between 1 and {limit:,}, not {k:,}"
    EXTRA_MISSING = "this needs {module}: install alphaembed with its '{extra}' extra"
    NAME_TOO_LONG = "a name may have at most {limit} characters, not {length:,}"

    # Decisions.
    NO_DECISION_COLUMN = "{source} has no `decision` column: give a file of results that was reviewed"
    NOT_A_PAIR_REVIEW = "{source} is not a review of pairs: it needs the columns name, other and decision"

    # Any file that is read.
    IN_FILE = "{source}: {problem}"
    TOO_MANY_BYTES = "the contents pass the limit of {mebibytes:,.5g} MiB; split the file"
    NO_ROWS = "the table has no rows"

    # Requests to the server.
    INVALID_REQUEST = "{field}: {cause}"
    FOREIGN_HOST = "the Host header must name a loopback address"
    REQUEST_TOO_LARGE = "a request body may have at most {limit:,} bytes"
    SERVER_BUSY = "the server is busy with {requests} large requests; try again shortly"
    TOO_MANY_REVIEWS = "add at most {limit} earlier files"
    RESULTS_OF_OTHER_TABLE = "these results do not belong to this table; match it again"


@unique
class Notice(Code):
    """A warning: the work goes on, but the user should know."""

    # Decisions.
    DECISION_NOT_FOLLOWED = "{where}: {cause}"
    DECISIONS_LACK_COLUMN = "{source} has no column {header!r}, so it decides only rows where that is blank"

    # The server.
    NO_LOGIN = "Anyone who can reach {host} can search this list: there is no login"
    STILL_SERVING = "Still serving the previous model: {cause}"


@unique
class Phrase(Code):
    """A part of other messages."""

    AND = "{first} and {second}"
    ROW_OF = "{source}, row {row}"
    DECISION_NUMBER = "decision {number}"
    BLANK_NAME = "a blank name"
    DIFFERENT_KEYS = "the rows' different keys"


# The page's English, where a wording speaks of the model or of a command-line option, which its users never see.
ON_THE_PAGE: dict[Code, str] = {
    Reason.NOT_UNDERSTOOD: "{cell} is not yes, no, or an id or name in the list",
    Reason.RECORD_GONE: "{record} is no longer in the list",
    Problem.REQUEST_TOO_LARGE: (
        "the files together pass the limit of {limit:,} bytes; remove some earlier ones, or split this table"
    ),
}


def joined(first: str, second: str) -> str:
    """Two reasons as one. Either may be empty."""
    return Reason.BOTH(first=first, second=second) if first and second else first or second


def separated(reason: str) -> list[str]:
    """The reasons that `joined` made into this one."""
    if isinstance(reason, Message) and reason.code is Reason.BOTH:
        return [*separated(reason.values["first"]), *separated(reason.values["second"])]
    return [reason] if reason else []


def all_of(items: Sequence[str]) -> str:
    """One or more items, with "and" between them."""
    if len(items) == 1:
        return items[0]
    # Halving keeps the nesting shallow, however many items there are.
    middle = len(items) // 2
    return Phrase.AND(first=all_of(items[:middle]), second=all_of(items[middle:]))
