"""The one way from a row's name, key and place to its verdict, for the library, the command line, HTTP and Spark."""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from alphaembed.embedding.model import Model
from alphaembed.matching.candidates import first_members, has_namesakes, members, namesakes
from alphaembed.matching.lookup import MOST_EXAMINED, Ranking, rank
from alphaembed.matching.places import elsewhere, find_with_places, weigh
from alphaembed.matching.results import Hit, Match
from alphaembed.names.addresses import differ
from alphaembed.records.columns import SEPARATOR
from alphaembed.records.keys import NO_KEY, Key
from alphaembed.records.listing import Listing
from alphaembed.scoring.searcher import EMPTY, RIVALS, compare, merge, settle
from graphs.kernels import Ints

MOST_RIVALS = 5
# A rival has at least this share of the nearest candidate's confidence.
_RIVAL_SHARE = 0.2
_NOTHING = Match("none", None, None)


class Judged(NamedTuple):
    """A row's verdicts, best first, and the record that each is about."""

    matches: list[Match]
    numbers: list[int]


def decide(
    model: Model,
    listing: Listing,
    texts: Sequence[str],
    keys: Sequence[Key] | None,
    places: Sequence[str] | None,
    k: int,
    min_confidence: float,
) -> list[list[Match]]:
    """For each row, a verdict on each of its `k` best records, or one on having none."""
    (found, texts, asides, contested), asked = find_with_places(model, listing, texts, places, k)
    keys = keys or [NO_KEY] * len(texts)
    judged = _by_key(model, listing, texts, keys, found, k) if any(key.text for key in keys) else {}
    rows = [row for row in range(len(texts)) if row not in judged]
    if judged:
        found, texts, keys = found[rows], [texts[row] for row in rows], [keys[row] for row in rows]
        asked, contested = asked[rows], contested[rows]
    by_name = _by_name(model, listing, texts, keys, asked, found, contested, k, min_confidence)
    for row, each in zip(rows, by_name, strict=True):
        if asides.get(row) and each.matches[0].status != "none":
            each.matches[:] = [m._replace(status="matched") if m.status == "exact" else m for m in each.matches]
            _remark(each, f"set aside: {asides[row]}")
        judged[row] = each
    ordered = [judged[row] for row in range(len(judged))]
    return _with_kept(listing, ordered) if listing.headers else [each.matches for each in ordered]


def _by_key(
    model: Model, listing: Listing, texts: Sequence[str], keys: Sequence[Key], found: Ints, k: int
) -> dict[int, Judged]:
    """The rows whose key is listed. The key decides, unless the name is exactly another record's."""
    holders = {row: numbers[:MOST_EXAMINED] for row, numbers in enumerate(listing.with_keys(keys)) if numbers}
    numbers = [number for each in holders.values() for number in each]
    names, ids, aliases = (listing.cells(field, numbers) for field in ("name", "id", "aliases"))
    scores = compare(model, [texts[row] for row, each in holders.items() for _ in each], names)
    listed = zip(numbers, map(Hit, names, ids, scores, [1.0] * len(ids)), aliases, strict=True)
    judged, named = {}, (found["score"][:, 0] == 1).tolist()
    for row, each in holders.items():
        own = sorted(islice(listed, len(each)), key=lambda item: -item[1].score)
        number, hit, _ = own[0]
        others = [alias for _, _, cell in own if cell for alias in cell.split(SEPARATOR)]
        if named[row] and hit.score < 1 and 1 not in compare(model, [texts[row]] * len(others), others):
            rivals = _hits(listing, namesakes(listing, found[row], MOST_RIVALS)[:MOST_RIVALS], 1.0, 0.5)
            reason = f"the key is that of {hit.name}, but the name is that of another record"
            judged[row] = Judged([Match("ambiguous", None, hit._replace(confidence=0.5), reason, rivals)], [number])
        else:
            matches = [Match("exact", hit, None, "" if hit.score == 1 else "same key") for _, hit, _ in own[:k]]
            judged[row] = Judged(matches, [number for number, _, _ in own[:k]])
    return judged


def _by_name(
    model: Model,
    listing: Listing,
    texts: Sequence[str],
    keys: Sequence[Key],
    asked: Ints,
    found: Ints,
    contested: Ints,
    k: int,
    min_confidence: float,
) -> list[Judged]:
    barred: list[frozenset[int]] = []
    vetoed: dict[int, Judged] = {}
    if listing.has("key") and any(key.text for key in keys):
        found, barred, vetoed = _veto(listing, keys, found)
    remarks: dict[int, str] = {}
    if asked.any():
        found, remarks = weigh(model, listing, texts, asked, found)
        barred = barred or [frozenset()] * len(texts)
        for row, numbers in elsewhere(listing, asked, found, barred):
            barred[row], remarks[row] = barred[row] | numbers, "the place decides"
    settle(found)
    ranking = rank(listing, texts, found, k, barred)
    judged = list(_by_confidence(listing, ranking, min_confidence))

    # No candidate is likely enough, but one of them is probably meant.
    best, presence = found["confidence"][:, 0], _presence(found)
    contested = contested & (presence - best > _RIVAL_SHARE * best)
    rows = np.flatnonzero(((best < min_confidence) & (presence >= min_confidence)) | contested).tolist()
    if rows:
        rivalry = rank(
            listing,
            [texts[row] for row in rows],
            found[rows],
            1 + MOST_RIVALS,
            barred and [barred[row] for row in rows],
        )
        for row, (first, *others) in zip(rows, rivalry.hits(listing), strict=True):
            rivals = tuple(hit for hit in others if hit.confidence >= _RIVAL_SHARE * first.confidence)
            head, *tail = (Match("ambiguous", None, match.match or match.nearest) for match in judged[row].matches)
            reason = "the cell names several records" if contested[row] else "several records fit"
            judged[row].matches[:] = [head._replace(reason=reason, rivals=rivals), *tail]

    if listing.has("key") or listing.has("place"):
        for row in np.flatnonzero(has_namesakes(listing, found)).tolist():
            if judged[row].matches[0].match:
                _contest(listing, found[row], barred[row] if barred else frozenset(), judged[row])
    for row, remark in remarks.items():
        if judged[row].matches[0].match or remark != "the place decides":
            _remark(judged[row], remark)
    if listing.has("key"):
        for row, key in enumerate(keys):
            if row in vetoed and judged[row].matches[0].status == "none":
                judged[row] = vetoed[row]
            elif row in vetoed:
                _remark(judged[row], f"{vetoed[row].matches[0].nearest.name} has another key")  # type: ignore[union-attr]
            elif key.text and key.is_mistyped:
                _remark(judged[row], "the key fails its check, so the name decides")
    return judged


def _by_confidence(listing: Listing, ranking: Ranking, min_confidence: float) -> Iterator[Judged]:
    numbers = ranking.numbers.tolist()
    for hits, (begin, end) in zip(ranking.hits(listing), pairwise(ranking.starts), strict=True):
        matches = [
            Match("exact" if hit.score == 1 else "matched", hit, None)
            if hit.confidence >= min_confidence
            else Match("none", None, hit)
            for hit in hits
        ]
        yield Judged(matches or [_NOTHING], numbers[begin:end])


def _presence(found: Ints) -> Ints:
    """For each row, the confidence of its distinct names together."""
    identities, confidences = found["identity"][:, :RIVALS], found["confidence"][:, :RIVALS]
    repeated = np.tril(identities[:, :, None] == identities[:, None, :], -1).any(axis=2)
    return np.asarray(np.where(repeated, 0, confidences).sum(axis=1))


def _veto(listing: Listing, keys: Sequence[Key], found: Ints) -> tuple[Ints, list[frozenset[int]], dict[int, Judged]]:
    """Rule out the records whose key contradicts the row's.

    Returns the candidates that are left, each row's barred records, and a verdict for each row that lost its best.
    """
    firsts, counts = first_members(listing, found)
    rows, slots = np.nonzero(counts * np.array([bool(key.text) for key in keys])[:, None])
    groups = [
        [first] if count == 1 else members(listing, found[row, slot])
        for row, slot, first, count in zip(
            *(each.tolist() for each in (rows, slots, firsts[rows, slots], counts[rows, slots])), strict=True
        )
    ]
    held = iter(listing.keys([number for group in groups for number in group]))
    barred: list[set[int]] = [set() for _ in keys]
    lost = np.zeros(found.shape, bool)
    for row, slot, group in zip(rows.tolist(), slots.tolist(), groups, strict=True):
        ruled_out = [number for number in group if keys[row].vetoes(next(held))]
        barred[row].update(ruled_out)
        lost[row, slot] = len(ruled_out) == len(group)
    losers = np.flatnonzero(lost[:, 0])
    vetoed = {
        row: Judged(
            [Match("none", None, Hit(record.name, record.id, score, 0.0), f"another key: {record.key}")], [number]
        )
        for row, number, score, record in zip(
            *(each.tolist() for each in (losers, firsts[losers, 0], found["score"][losers, 0])),
            listing.records(firsts[losers, 0]),
            strict=True,
        )
    }
    found["score"][lost] = EMPTY
    return merge([found]), list(map(frozenset, barred)), vetoed


def _contest(listing: Listing, found: Ints, barred: frozenset[int], judged: Judged) -> None:
    """A name that is listed under different keys or in different places stands for different companies."""
    numbers = [number for number in namesakes(listing, found, MOST_EXAMINED + len(barred)) if number not in barred]
    keyed = _under_different_keys(listing, numbers)
    companies = keyed if len(keyed) > 1 else _in_different_places(listing, numbers)
    if len(companies) < 2:
        return
    reason = "this name is listed under several keys" if len(keyed) > 1 else "this name is listed in several places"
    hits = [match.match or match.nearest for match in judged.matches]
    shared = [hit._replace(confidence=hit.confidence / len(companies)) for hit in hits if hit]
    others = [number for number in companies if number != judged.numbers[0]][:MOST_RIVALS]
    rivals = _hits(listing, others, shared[0].score, shared[0].confidence)
    judged.matches[:] = [
        Match("ambiguous", None, shared[0], reason, rivals),
        *(Match("ambiguous", None, hit) for hit in shared[1:]),
    ]


def _under_different_keys(listing: Listing, numbers: Sequence[int]) -> list[int]:
    companies: dict[int, Key] = {}
    for number, key in zip(numbers, listing.keys(numbers), strict=True):
        if key.text and len(companies) <= MOST_RIVALS and all(map(key.differs_from, companies.values())):
            companies[number] = key
    return list(companies)


def _in_different_places(listing: Listing, numbers: Sequence[int]) -> list[int]:
    """Records that share an id or a key are one company with several addresses."""
    if not listing.has("place"):
        return []
    sites, ids, keys = listing.sites(numbers), listing.cells("id", numbers), listing.keys(numbers)
    placed = np.flatnonzero(sites[:, 0])
    apart = differ(sites[np.repeat(placed, len(placed))], sites[np.tile(placed, len(placed))])
    apart = apart.reshape(len(placed), len(placed))
    chosen: dict[int, int] = {}
    for slot, at in enumerate(placed.tolist()):
        if all(
            apart[slot, other_slot] and ids[at] != ids[other] and not (keys[at].text and keys[at].same_as(keys[other]))
            for other_slot, other in chosen.items()
        ):
            chosen[slot] = at
    return [numbers[at] for at in chosen.values()]


def _hits(listing: Listing, numbers: Sequence[int], score: float, confidence: float) -> tuple[Hit, ...]:
    return tuple(Hit(record.name, record.id, score, confidence) for record in listing.records(numbers))


def _remark(judged: Judged, remark: str) -> None:
    first = judged.matches[0]
    judged.matches[0] = first._replace(reason="; ".join(filter(None, (first.reason, remark))))


def _with_kept(listing: Listing, judged: Sequence[Judged]) -> list[list[Match]]:
    accepted = [number for each in judged for match, number in zip(*each, strict=False) if match.match]
    kept = iter(listing.kept(accepted))
    return [[match._replace(kept=next(kept)) if match.match else match for match in each.matches] for each in judged]
