"""From a row's weighed candidates to its verdict: the last two steps of the pass."""

from itertools import pairwise

import numpy as np

from alphaembed.matching.doubts import doubts
from alphaembed.matching.hits import rank_records
from alphaembed.matching.members import has_namesakes, namesakes
from alphaembed.matching.namesakes import among_namesakes
from alphaembed.matching.results import MOST_RIVALS, Match, Verdict
from alphaembed.matching.rows import Remark, Rows
from alphaembed.messages import Reason
from alphaembed.records.listing import Listing
from alphaembed.scoring.adjustments import DOUBTED_CONFIDENCE
from alphaembed.scoring.confidence import confidence_in_any, confidence_of
from graphs.kernels import Floats

# A record is shown as a rival if it has at least this share of the nearest record's confidence.
_RIVAL_SHARE = 0.2
_NOTHING = Match("none", None, None)


def decide(rows: Rows, k: int, min_confidence: float) -> list[list[Match]]:
    """For each row, a verdict on each of its `k` best records, or one on having none.

    The threshold alone accepts a record. Every later rule can only withdraw that, or add a reason.
    """
    confidence = confidence_of(rows.candidates)
    verdicts = _by_threshold(rows, confidence, k, min_confidence)
    _where_several_fit(rows, confidence, min_confidence, verdicts)
    _where_the_name_is_shared(rows, verdicts)
    _where_in_doubt(rows, min_confidence, verdicts)
    for row, remarks in rows.remarks.items():
        for remark in remarks:
            verdicts[row] = _remarked(verdicts[row], remark)
    _where_notes_were_set_aside(rows, verdicts)
    for row, verdict in rows.settled.items():
        verdicts[row] = Verdict([_held_to(min_confidence, match) for match in verdict.matches[:k]], verdict.numbers)
    return _with_kept_cells(rows.listing, verdicts)


def _by_threshold(rows: Rows, confidence: Floats, k: int, min_confidence: float) -> list[Verdict]:
    ranking = rank_records(rows.listing, rows.queries.texts, rows.candidates, confidence, k, rows.ruled_out)
    numbers, verdicts = ranking.numbers.tolist(), []
    for hits, (begin, end) in zip(ranking.hits(rows.listing), pairwise(ranking.starts), strict=True):
        matches = [
            Match("exact" if hit.score == 1 else "matched", hit, None)
            if hit.confidence >= min_confidence
            else Match("none", None, hit)
            for hit in hits
        ]
        verdicts.append(Verdict(matches or [_NOTHING], numbers[begin:end]))
    return verdicts


def _where_several_fit(rows: Rows, confidence: Floats, min_confidence: float, verdicts: list[Verdict]) -> None:
    """A row is ambiguous if no candidate is likely enough but one is probably meant, or if its cell names several."""
    candidates = rows.candidates
    is_split = (confidence[:, 0] < min_confidence) & (confidence_in_any(candidates, confidence) >= min_confidence)
    reasons = dict.fromkeys(np.flatnonzero(is_split).tolist(), Reason.SEVERAL_FIT())
    if contested := rows.contested:
        # A key may have ruled out all but one of the records that a cell names. The cell still names other parties.
        has_candidate = candidates.best.filled
        reasons |= {row: Reason.CELL_NAMES_SEVERAL() for row in contested if has_candidate[row]}
    if not reasons:
        return

    split = list(reasons)
    texts = [rows.queries.texts[row] for row in split]
    ruled_out = {at: rows.ruled_out[row] for at, row in enumerate(split) if row in rows.ruled_out}
    ranking = rank_records(rows.listing, texts, candidates.take(split), confidence[split], 1 + MOST_RIVALS, ruled_out)
    for row, (nearest, *others) in zip(split, ranking.hits(rows.listing), strict=True):
        rivals = tuple(hit for hit in others if hit.confidence >= _RIVAL_SHARE * nearest.confidence)
        first, *later = (match.match or match.nearest for match in verdicts[row].matches)
        matches = [Match("ambiguous", None, first, reasons[row], rivals)]
        verdicts[row] = Verdict(matches + [Match("ambiguous", None, hit) for hit in later], verdicts[row].numbers)


def _where_the_name_is_shared(rows: Rows, verdicts: list[Verdict]) -> None:
    """A name that several companies have is no match to any one of them."""
    listing = rows.listing
    records_can_differ = listing.own_ids or listing.headers or listing.has("key") or listing.has("place")
    if not records_can_differ:
        return
    for row in np.flatnonzero(has_namesakes(listing, rows.candidates)).tolist():
        if verdicts[row].first.match:
            ruled_out = rows.ruled_out.get(row, frozenset())
            numbers = [number for number in namesakes(listing, rows.candidates, row) if number not in ruled_out]
            verdicts[row] = among_namesakes(listing, numbers, verdicts[row])


def _where_in_doubt(rows: Rows, min_confidence: float, verdicts: list[Verdict]) -> None:
    """What is not recognised goes to review. A cell that names several records is there already."""
    is_checked = np.ones(len(verdicts), bool)
    is_checked[rows.contested] = False
    for row, reason in doubts(rows, is_checked).items():
        matches = [_doubted(match, min_confidence) for match in verdicts[row].matches]
        verdicts[row] = Verdict(matches, verdicts[row].numbers).because(reason)


def _doubted(match: Match, min_confidence: float) -> Match:
    """Not accepted, unless the user asks for any candidate at all."""
    if not (hit := match.match or match.nearest):
        return match
    nearest = hit._replace(confidence=min(hit.confidence, DOUBTED_CONFIDENCE))
    if match.match and min_confidence == 0:
        return match._replace(match=nearest)
    return match._replace(status="ambiguous" if match.match else match.status, match=None, nearest=nearest)


def _remarked(verdict: Verdict, remark: Remark) -> Verdict:
    if remark.instead_of_none and verdict.first.status == "none":
        return remark.instead_of_none
    return verdict.because(remark.reason) if verdict.first.match or not remark.needs_match else verdict


def _where_notes_were_set_aside(rows: Rows, verdicts: list[Verdict]) -> None:
    """A cell with notes is never exact, since it is not the listed name as it stands."""
    for row, choice in rows.choices.items():
        if choice.notes and verdicts[row].first.status != "none":
            matches = [match._replace(status="matched") if match.match else match for match in verdicts[row].matches]
            verdicts[row] = Verdict(matches, verdicts[row].numbers).because(Reason.SET_ASIDE(notes=choice.notes))


def _held_to(min_confidence: float, match: Match) -> Match:
    """Evidence settles a row without knowing the threshold, which its match must still reach."""
    if match.match and match.match.confidence < min_confidence:
        return match._replace(status="ambiguous", match=None, nearest=match.match)
    return match


def _with_kept_cells(listing: Listing, verdicts: list[Verdict]) -> list[list[Match]]:
    if not listing.headers:
        return [verdict.matches for verdict in verdicts]
    accepted = [
        number for each in verdicts for match, number in zip(each.matches, each.numbers, strict=False) if match.match
    ]
    kept = iter(listing.kept(accepted))
    return [[match._replace(kept=next(kept)) if match.match else match for match in each.matches] for each in verdicts]
