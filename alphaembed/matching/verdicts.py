"""The one way from a row's name and key to its verdict, for the library, the command line, HTTP and Spark."""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from alphaembed.embedding.model import Model
from alphaembed.matching.lookup import MOST_EXAMINED, Ranking, find, first_members, members, rank
from alphaembed.matching.results import Hit, Match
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
    model: Model, listing: Listing, texts: Sequence[str], keys: Sequence[Key] | None, k: int, min_confidence: float
) -> list[list[Match]]:
    """For each row, a verdict on each of its `k` best records, or one on having none."""
    found = find(model, listing, texts, k)
    keys = keys or [NO_KEY] * len(texts)
    judged = _by_key(model, listing, texts, keys, found, k) if any(key.text for key in keys) else {}
    rows = [row for row in range(len(texts)) if row not in judged]
    if judged:
        found, texts, keys = found[rows], [texts[row] for row in rows], [keys[row] for row in rows]
    judged.update(zip(rows, _by_name(model, listing, texts, keys, found, k, min_confidence), strict=True))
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
            rivals = _hits(listing, _namesakes(listing, found[row])[:MOST_RIVALS], 1.0, 0.5)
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
    found: Ints,
    k: int,
    min_confidence: float,
) -> list[Judged]:
    barred: list[frozenset[int]] = []
    vetoed: dict[int, Judged] = {}
    if listing.has("key") and any(key.text for key in keys):
        found, barred, vetoed = _veto(listing, keys, found)
    settle(found)
    ranking = rank(listing, texts, found, k, barred)
    judged = list(_by_confidence(listing, ranking, min_confidence))

    # No candidate is likely enough, but one of them is probably meant.
    best, listed = found["confidence"][:, 0], _presence(found) >= min_confidence
    rows = np.flatnonzero((best < min_confidence) & listed).tolist()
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
            head, *tail = (match._replace(status="ambiguous") for match in judged[row].matches)
            judged[row].matches[:] = [head._replace(reason="several records fit", rivals=rivals), *tail]

    if listing.has("key"):
        shared = (first_members(listing, found[:, :1])[1][:, 0] > 1) | (
            found["identity"][:, 0] == found["identity"][:, 1]
        )
        for row in np.flatnonzero(shared).tolist():
            if judged[row].matches[0].match:
                _contest(listing, found[row], barred[row] if barred else frozenset(), judged[row])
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
    """A name that is listed under different keys stands for different companies, and the row's key picked none."""
    numbers = [number for number in _namesakes(listing, found) if number not in barred]
    companies: dict[int, Key] = {}
    for number, key in zip(numbers, listing.keys(numbers), strict=True):
        if key.text and len(companies) <= MOST_RIVALS and all(map(key.differs_from, companies.values())):
            companies[number] = key
    if len(companies) < 2:
        return
    hits = [match.match or match.nearest for match in judged.matches]
    shared = [hit._replace(confidence=hit.confidence / len(companies)) for hit in hits if hit]
    others = [number for number in companies if number != judged.numbers[0]][:MOST_RIVALS]
    rivals = _hits(listing, others, shared[0].score, shared[0].confidence)
    judged.matches[:] = [
        Match("ambiguous", None, shared[0], "this name is listed under several keys", rivals),
        *(Match("ambiguous", None, hit) for hit in shared[1:]),
    ]


def _namesakes(listing: Listing, found: Ints) -> list[int]:
    """The records that have the best candidate's name."""
    slots = found[(found["identity"] == found["identity"][0]) & (found["score"] >= found["score"][0])]
    return list(dict.fromkeys(number for slot in slots for number in members(listing, slot, MOST_EXAMINED)))


def _hits(listing: Listing, numbers: Sequence[int], score: float, confidence: float) -> tuple[Hit, ...]:
    return tuple(Hit(record.name, record.id, score, confidence) for record in listing.records(numbers))


def _remark(judged: Judged, remark: str) -> None:
    first = judged.matches[0]
    judged.matches[0] = first._replace(reason="; ".join(filter(None, (first.reason, remark))))


def _with_kept(listing: Listing, judged: Sequence[Judged]) -> list[list[Match]]:
    accepted = [number for each in judged for match, number in zip(*each, strict=False) if match.match]
    kept = iter(listing.kept(accepted))
    return [[match._replace(kept=next(kept)) if match.match else match for match in each.matches] for each in judged]
