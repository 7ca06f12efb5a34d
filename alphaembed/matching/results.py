"""What a lookup returns, and the rule that accepts or rejects a candidate."""

from typing import Literal, NamedTuple

from alphaembed.errors import InputError

MIN_CONFIDENCE = 0.5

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


def check_confidence(min_confidence: float) -> None:
    if not 0 <= min_confidence <= 1:
        raise InputError(f"the minimum confidence must be between 0 and 1, not {min_confidence}")


def judge(hits: list[Hit], present: float, min_confidence: float) -> list[Match]:
    """A verdict on each hit, or one on having none. `present` is the confidence of all candidates together."""
    undecided = bool(hits) and hits[0].confidence < min_confidence <= present
    return [
        Match("exact" if hit.score == 1 else "matched", hit, None)
        if hit.confidence >= min_confidence
        else Match("ambiguous" if undecided else "none", None, hit)
        for hit in hits
    ] or [Match("none", None, None)]
