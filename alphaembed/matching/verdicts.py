"""The one way from a row's name, key and place to its verdict, for the library, the command line, HTTP and Spark."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from alphaembed.embedding.model import Model
from alphaembed.matching.by_key import by_key, veto
from alphaembed.matching.cells import Cells
from alphaembed.matching.doubts import DOUBTED, doubts
from alphaembed.matching.lookup import Ranking, rank
from alphaembed.matching.namesakes import MOST_RIVALS, contest, has_namesakes, namesakes
from alphaembed.matching.places import PLACE_DECIDES, elsewhere, find_with_places, weigh
from alphaembed.matching.results import Judged, Match
from alphaembed.messages import Reason, joined
from alphaembed.records.keys import NO_KEY, Key
from alphaembed.records.listing import Listing
from alphaembed.scoring.searcher import RIVALS, settle
from graphs.kernels import Ints

# A rival has at least this share of the nearest candidate's confidence.
_RIVAL_SHARE = 0.2
_NOTHING = Match("none", None, None)
_NONE_BARRED: frozenset[int] = frozenset()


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
    cells, asked = find_with_places(model, listing, texts, places, k)
    keys = keys or [NO_KEY] * len(texts)
    judged = by_key(model, listing, cells, keys, asked, k, min_confidence) if any(key.text for key in keys) else {}
    rows = [row for row in range(len(texts)) if row not in judged]
    if judged:
        cells, keys, asked = cells.take(np.array(rows, np.int64)), [keys[row] for row in rows], asked[rows]
    judged.update(zip(rows, _by_name(model, listing, cells, keys, asked, k, min_confidence), strict=True))
    ordered = [judged[row] for row in range(len(judged))]
    return _with_kept(listing, ordered) if listing.headers else [each.matches for each in ordered]


def _by_name(
    model: Model, listing: Listing, cells: Cells, keys: Sequence[Key], asked: Ints, k: int, min_confidence: float
) -> list[Judged]:
    found, texts = cells.found, cells.queries.texts
    barred: list[frozenset[int]] = []
    vetoed: dict[int, Judged] = {}
    if listing.has("key") and any(key.text for key in keys):
        found, barred, vetoed = veto(listing, keys, found)
    remarks: dict[int, str] = {}
    if asked.any():
        found, remarks = weigh(model, listing, cells.queries.names, asked, found)
        barred = barred or [_NONE_BARRED] * len(texts)
        for row, numbers in elsewhere(listing, asked, found, barred):
            barred[row], remarks[row] = barred[row] | numbers, PLACE_DECIDES
    settle(found)
    judged = list(_by_confidence(listing, rank(listing, texts, found, k, barred), min_confidence))
    cells = cells._replace(found=found)
    _find_rivals(listing, cells, barred, min_confidence, judged)

    if listing.own_ids or listing.headers or listing.has("key") or listing.has("place"):
        for row in np.flatnonzero(has_namesakes(listing, found)).tolist():
            if judged[row].matches[0].match:
                ruled_out = barred[row] if barred else _NONE_BARRED
                contest(listing, [n for n in namesakes(listing, found[row]) if n not in ruled_out], judged[row])
    for row, reason in doubts(model, listing, cells, ~cells.contested).items():
        judged[row].matches[:] = [_in_doubt(match, min_confidence) for match in judged[row].matches]
        _remark(judged[row], reason)
    for row, remark in remarks.items():
        if judged[row].matches[0].match or remark != PLACE_DECIDES:
            _remark(judged[row], remark)
    if listing.has("key"):
        _remark_on_keys(keys, vetoed, judged)
    for row, aside in cells.asides.items():
        if aside and judged[row].matches[0].status != "none":
            judged[row].matches[:] = [m._replace(status="matched") if m.match else m for m in judged[row].matches]
            _remark(judged[row], Reason.SET_ASIDE(notes=aside))
    return judged


def _find_rivals(
    listing: Listing, cells: Cells, barred: list[frozenset[int]], min_confidence: float, judged: list[Judged]
) -> None:
    """Make a row ambiguous if no candidate is likely enough but one is probably meant, or if its cell names several."""
    found = cells.found
    best, presence = found["confidence"][:, 0], _presence(found)
    # A key may have ruled out all but one of the records that a cell names. The cell still names other parties.
    contested = cells.contested & (found["score"][:, 0] >= 0)
    rows = np.flatnonzero(((best < min_confidence) & (presence >= min_confidence)) | contested).tolist()
    if not rows:
        return
    texts = [cells.queries.texts[row] for row in rows]
    rivalry = rank(listing, texts, found[rows], 1 + MOST_RIVALS, barred and [barred[row] for row in rows])
    for row, (first, *others) in zip(rows, rivalry.hits(listing), strict=True):
        rivals = tuple(hit for hit in others if hit.confidence >= _RIVAL_SHARE * first.confidence)
        head, *tail = (Match("ambiguous", None, match.match or match.nearest) for match in judged[row].matches)
        reason = Reason.CELL_NAMES_SEVERAL() if contested[row] else Reason.SEVERAL_FIT()
        judged[row].matches[:] = [head._replace(reason=reason, rivals=rivals), *tail]


def _in_doubt(match: Match, min_confidence: float) -> Match:
    """Not accepted, unless the user asks for any candidate at all."""
    if not (hit := match.match or match.nearest):
        return match
    nearest = hit._replace(confidence=min(hit.confidence, DOUBTED))
    if match.match and not min_confidence:
        return match._replace(match=nearest)
    return match._replace(status="ambiguous" if match.match else match.status, match=None, nearest=nearest)


def _remark_on_keys(keys: Sequence[Key], vetoed: dict[int, Judged], judged: list[Judged]) -> None:
    for row, key in enumerate(keys):
        if row in vetoed and judged[row].matches[0].status == "none":
            judged[row] = vetoed[row]
        elif row in vetoed and (ruled_out := vetoed[row].matches[0].nearest):
            _remark(judged[row], Reason.BEST_HAS_OTHER_KEY(name=ruled_out.name))
        elif key.is_masked:
            _remark(judged[row], Reason.KEY_MASKED())
        elif key.is_mistyped:
            _remark(judged[row], Reason.KEY_MISTYPED())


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


def _remark(judged: Judged, remark: str) -> None:
    first = judged.matches[0]
    judged.matches[0] = first._replace(reason=joined(first.reason, remark))


def _with_kept(listing: Listing, judged: Sequence[Judged]) -> list[list[Match]]:
    accepted = [number for each in judged for match, number in zip(*each, strict=False) if match.match]
    kept = iter(listing.kept(accepted))
    return [[match._replace(kept=next(kept)) if match.match else match for match in each.matches] for each in judged]
