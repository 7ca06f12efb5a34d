"""What a lookup returns."""

from typing import Literal, NamedTuple

from alphaembed.errors import InputError

MIN_CONFIDENCE = 0.6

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


class Judged(NamedTuple):
    """A row's verdicts, best first, and the record that each is about."""

    matches: list[Match]
    numbers: list[int]


def check_confidence(min_confidence: float) -> None:
    if not 0 <= min_confidence <= 1:
        raise InputError(f"the minimum confidence must be between 0 and 1, not {min_confidence}")
