"""What a row's `why` records of its decisions: that it inherited one, or was sent back for review, and how often.

A person may change an answer that a row inherited. That raises its revision, and the highest revision stands, so the
order in which files are given does not matter.
"""

import re
from typing import NamedTuple

from alphaembed.messages import Message, Reason, separated

# A user's file has only the words of a reason, not its code. These are the only words that are read back.
_DECIDED, _REOPENED = Reason.DECIDED(), Reason.REOPENED()
_REVISION = re.compile(re.escape(Reason.REVISED(reason="", revision="NUMBER").strip()).replace("NUMBER", r"(\d+)"))


class History(NamedTuple):
    # Whether the run that wrote the row followed an earlier decision on it, or tried to.
    was_decided: bool
    # Whether that decision could not be followed, so that the row waits for a new one.
    was_reopened: bool
    revision: int


_NO_HISTORY = History(was_decided=False, was_reopened=False, revision=0)


def read_history(why: str) -> History:
    """From a `why` cell of a user's file."""
    was_reopened = _REOPENED in why
    if not (was_reopened or why.startswith(_DECIDED)):
        return _NO_HISTORY
    found = _REVISION.search(why)
    return History(was_decided=True, was_reopened=was_reopened, revision=int(found[1]) if found else 0)


def decided_in(where: Message, revision: int) -> Message:
    return _with_revision(Reason.DECIDED_IN(where=where), revision)


def reopened_because(cause: Message, revision: int = 0) -> Message:
    return _with_revision(Reason.REOPENED_BECAUSE(cause=cause), revision)


def decided_after(reason: str) -> Message:
    """The reason to record once a person decides a row whose verdict has this one. It outranks what it replaces."""
    for part in separated(reason):
        if isinstance(part, Message) and part.code is Reason.REVISED:
            return _with_revision(_DECIDED, part.values["revision"] + 1)
        if isinstance(part, Message) and part.code in (Reason.DECIDED_IN, Reason.REOPENED_BECAUSE):
            return _with_revision(_DECIDED, 1)
    return _DECIDED


def _with_revision(reason: Message, revision: int) -> Message:
    return Reason.REVISED(reason=reason, revision=revision) if revision else reason
