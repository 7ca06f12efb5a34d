"""Hits and verdicts as JSON, with all that a person needs to judge them."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from alphaembed.index import Index
from alphaembed.matching.references import is_stamped, stamps
from alphaembed.matching.results import Hit, Match
from alphaembed.messages import joined, separated
from alphaembed.scoring.explanation import Difference, describe, explain
from alphaembed.server.translation import translated, translated_difference


def explain_hits(index: Index, queries: Sequence[str], hits: Sequence[Hit]) -> Iterator[list[Difference]]:
    return explain(index.model, queries, [hit.name for hit in hits])


def differences_json(differences: list[Difference]) -> list[dict[str, Any]]:
    """In the form of `schemas.Difference`."""
    return [difference._asdict() | {"text": translated_difference(difference)} for difference in differences]


def records_json(index: Index, numbers: Sequence[int]) -> list[dict[str, Any]]:
    """Each record with its key, place and kept cells, which are what tells namesakes apart."""
    listing = index.listing
    kept = listing.kept(numbers) if listing.headers else [{}] * len(numbers)
    stamped = stamps(listing, numbers) if is_stamped(listing) else [""] * len(numbers)
    return [
        {"name": record.name, "id": record.id, "key": record.key, "place": record.place, "kept": cells, "stamp": stamp}
        for record, cells, stamp in zip(listing.records(numbers), kept, stamped, strict=True)
    ]


def detailed_hits_json(index: Index, hits: Sequence[Hit]) -> list[dict[str, Any]]:
    """In the form of `schemas.Hit`, with the cells of each hit's record."""
    listing, numbers = index.listing, []
    for hit, with_id in zip(hits, listing.with_ids([hit.id for hit in hits]), strict=True):
        # Several records may share an id of the user's own. The name then tells which was hit.
        position = listing.cells("name", with_id).index(hit.name) if len(with_id) > 1 else 0
        numbers.append(with_id[position])
    return [hit._asdict() | record for hit, record in zip(hits, records_json(index, numbers), strict=True)]


def verdicts_json(index: Index, queries: Sequence[str], matches: Sequence[Match]) -> list[dict[str, Any]]:
    """In the form of `schemas.Verdict`."""
    # The candidates of all verdicts are looked up and explained in one batch, and then dealt out again.
    shown = [match.shown for match in matches]
    hits = [hit for own in shown for hit in own]
    query_of_each = [query for query, own in zip(queries, shown, strict=True) for _ in own]
    details, explanations = iter(detailed_hits_json(index, hits)), explain_hits(index, query_of_each, hits)
    return [
        _verdict_json(match, list(islice(details, len(own))), list(islice(explanations, len(own))))
        for match, own in zip(matches, shown, strict=True)
    ]


def _verdict_json(
    match: Match, candidates: list[dict[str, Any]], explanations: list[list[Difference]]
) -> dict[str, Any]:
    # Marking the differences of a rejected candidate would make it look like a near match.
    is_rejected = match.status == "none"
    return {
        "status": match.status,
        "decision": match.decision,
        "reason": match.reason,
        "reasons": list(map(translated, separated(match.reason))),
        "why": joined(match.reason, describe(explanations[0])) if explanations else match.reason,
        "candidates": [
            candidate | {"differences": [] if is_rejected else differences_json(differences)}
            for candidate, differences in zip(candidates, explanations, strict=True)
        ],
    }
