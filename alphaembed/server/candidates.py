"""Hits and verdicts with all that a person needs to judge them."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from alphaembed.index import Index
from alphaembed.matching.references import is_stamped, stamps
from alphaembed.matching.results import Hit, Match
from alphaembed.scoring.explanation import Difference, describe, explain


def differences_of(index: Index, queries: Sequence[str], hits: Sequence[Hit]) -> Iterator[list[Difference]]:
    return explain(index.model, queries, [hit.name for hit in hits])


def cells_of(index: Index, numbers: Sequence[int]) -> list[dict[str, Any]]:
    """Each record with its key, place and kept cells, which are what tells namesakes apart."""
    listing = index.listing
    kept = listing.kept(numbers) if listing.headers else [{}] * len(numbers)
    stamped = stamps(listing, numbers) if is_stamped(listing) else [""] * len(numbers)
    return [
        {"name": record.name, "id": record.id, "key": record.key, "place": record.place, "kept": cells, "stamp": stamp}
        for record, cells, stamp in zip(listing.records(numbers), kept, stamped, strict=True)
    ]


def records_of(index: Index, hits: Sequence[Hit]) -> list[dict[str, Any]]:
    listing, numbers = index.listing, []
    for hit, holders in zip(hits, listing.with_ids([hit.id for hit in hits]), strict=True):
        numbers.append(holders[listing.cells("name", holders).index(hit.name) if holders[1:] else 0])
    return [hit._asdict() | cells for hit, cells in zip(hits, cells_of(index, numbers), strict=True)]


def verdicts_of(index: Index, queries: Sequence[str], matches: Sequence[Match]) -> list[dict[str, Any]]:
    """In the form of `schemas.Verdict`."""
    shown = [match.shown for match in matches]
    hits = [hit for each in shown for hit in each]
    asked = [query for query, each in zip(queries, shown, strict=True) for _ in each]
    explained = zip(records_of(index, hits), differences_of(index, asked, hits), strict=True)
    verdicts = []
    for match, each in zip(matches, shown, strict=True):
        own = list(islice(explained, len(each)))
        marked = match.status != "none"  # a rejected candidate is shown bare
        verdicts.append(
            {
                "status": match.status,
                "decision": match.decision,
                "reason": match.reason,
                "why": "; ".join(filter(None, (match.reason, describe(own[0][1]) if own else ""))),
                "candidates": [
                    {**record, "differences": [difference._asdict() for difference in differences if marked]}
                    for record, differences in own
                ],
            }
        )
    return verdicts
