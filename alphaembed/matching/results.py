"""What a lookup returns."""

from typing import Literal, NamedTuple

from alphaembed.errors import InputError
from alphaembed.messages import Message, Problem, joined

MIN_CONFIDENCE = 0.6
# An ambiguous row shows at most this many records besides the nearest.
MOST_RIVALS = 5

Status = Literal["exact", "matched", "ambiguous", "none"]


class Hit(NamedTuple):
    name: str
    id: str
    # How alike the two names are, from 0 to 1, whatever else is in the list.
    score: float
    # About the chance that this is the company meant.
    confidence: float


class Match(NamedTuple):
    status: Status
    # The accepted candidate, or else the rejected one.
    match: Hit | None
    nearest: Hit | None
    # What, beyond the spelling, led to this verdict.
    reason: str = ""
    # For an ambiguous row, the records that fit about as well as `nearest`.
    rivals: tuple[Hit, ...] = ()
    # The match's cells in the list's kept columns, if there are any.
    kept: dict[str, str] | None = None
    # "yes" or "no", if a person's decision gave this verdict.
    decision: str = ""

    @property
    def shown(self) -> list[Hit]:
        """The match; or else the nearest record, and then any rivals."""
        return [hit for hit in (self.match or self.nearest, *self.rivals) if hit]


class Verdict(NamedTuple):
    """A row's `Match` for each of its records, best first, and the numbers of those records."""

    matches: list[Match]
    numbers: list[int]

    @property
    def first(self) -> Match:
        return self.matches[0]

    def because(self, reason: Message) -> "Verdict":
        """With one more reason."""
        first = self.first._replace(reason=joined(self.first.reason, reason))
        return Verdict([first, *self.matches[1:]], self.numbers)


def check_confidence(min_confidence: float) -> None:
    if not 0 <= min_confidence <= 1:
        raise InputError(Problem.CONFIDENCE_OUT_OF_RANGE(confidence=min_confidence))
