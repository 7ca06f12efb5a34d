"""Once each reading of a cell has its candidates, chooses the reading that stands for the cell."""

from typing import NamedTuple

import numpy as np

from alphaembed.matching.cells import VERBATIM, Cells
from alphaembed.names.notes import Reading, Trust
from alphaembed.scoring.adjustments import NAME_FOUND_ODDS, UNSURE_READING_ODDS
from alphaembed.scoring.candidates import INEXACT, Candidates
from alphaembed.scoring.queries import Queries


class Choice(NamedTuple):
    """How a cell that holds more than a name was read."""

    # The notes that were set aside.
    notes: str = ""
    # Where only a part of the name found a record: the rest of that name, which is not recognised.
    unread: str = ""
    # True if its names find different records.
    is_contested: bool = False

    @classmethod
    def of(cls, reading: Reading) -> "Choice":
        return cls(unread=reading.aside) if reading.trust == Trust.PART else cls(notes=reading.aside)


class _Strength(NamedTuple):
    """Of a reading's best candidate. These compare as candidates do."""

    exactness: int
    odds: float


class _Best(NamedTuple):
    """A reading's best candidate."""

    identity: int
    strength: _Strength

    @property
    def is_exact(self) -> bool:
        return self.strength.exactness != INEXACT


_UNSURE = _Strength(INEXACT, UNSURE_READING_ODDS)
_FOUND = _Strength(INEXACT, NAME_FOUND_ODDS)
_EVEN = _Strength(INEXACT, 0.0)


def choose_readings(cells: Cells, candidates: Candidates) -> tuple[Queries, Candidates, dict[int, Choice]]:
    """From the candidates of each query, each row's query and candidates; and the choices, for rows that had one."""
    if not cells.readings:
        return cells.queries, candidates, {}
    best = candidates.best
    identities, exactness, odds = best.identity.tolist(), best.exactness.tolist(), best.odds.tolist()
    chosen, choices = cells.main_queries(), {}
    # By row, the queries whose candidates are to be put together, each with the strength that its best is to have.
    pools: dict[int, dict[int, _Strength]] = {}
    for row, readings in cells.readings.items():
        if len(readings) == 1:
            choices[row] = Choice.of(*readings.values())
            continue
        found = {query: _Best(identities[query], _Strength(exactness[query], odds[query])) for query in readings}
        query, pool, is_contested = _choose(readings, found)
        chosen[row], choices[row] = query, Choice(is_contested=True) if is_contested else Choice.of(readings[query])
        if pool != {query: found[query].strength}:
            pools[row] = pool
    by_row = candidates.take(chosen)
    if pools:
        for field, pooled in zip(by_row, _pooled(candidates, list(pools.values())), strict=True):
            field[list(pools)] = pooled
    return cells.queries.take(chosen), by_row, choices


def _choose(readings: dict[int, Reading], found: dict[int, _Best]) -> tuple[int, dict[int, _Strength], bool]:
    """The query that stands for the cell, all those whose candidates count, and whether they find different records."""
    counting = [query for query, reading in readings.items() if reading.trust == Trust.SURE or found[query].is_exact]
    if readings[first := counting[0]] is VERBATIM:
        return first, {first: found[first].strength}, False
    parts = [query for query in counting if readings[query].trust == Trust.PART]
    strengths = {
        query: found[query].strength if readings[query].trust == Trust.SURE else _UNSURE
        for query in counting
        if query not in parts
    }
    strongest = max(strengths, key=strengths.__getitem__)
    identity = found[strongest].identity
    # Of the readings that find that record, one that is listed exactly explains the cell best.
    best = next(
        (query for query in strengths if found[query].is_exact and found[query].identity == identity), strongest
    )

    # A part of a name speaks where the whole name finds nothing, or only the record that the part names.
    finds_only_the_part = not found[best].is_exact and any(found[part].identity == identity for part in parts)
    parts_speak = bool(parts) and (strengths[best] < _EVEN or finds_only_the_part)
    weakest_first = sorted(strengths, key=strengths.__getitem__)
    strongest_by_name = {readings[query].name: query for query in weakest_first if strengths[query] >= _FOUND}
    winners = parts if parts_speak else list(strongest_by_name.values())
    is_contested = len({found[query].identity for query in winners}) > 1
    if parts_speak or is_contested:
        return winners[0], dict.fromkeys(winners, _UNSURE), is_contested
    return best, strengths, False


def _pooled(candidates: Candidates, pools: list[dict[int, _Strength]]) -> Candidates:
    """For each pool, the candidates of its queries together, with each entry once."""
    queries = [query for pool in pools for query in pool]
    moved = _with_strengths(candidates.take(queries), [strength for pool in pools for strength in pool.values()])
    # A row for each pool, with the slots of its queries side by side. The shorter pools repeat their last query.
    sizes, slots = np.array([len(pool) for pool in pools]), candidates.entry.shape[1]
    members = (np.cumsum(sizes) - sizes)[:, None] + np.minimum(np.arange(sizes.max()), sizes[:, None] - 1)
    together = moved.at((members[:, :, None] * slots + np.arange(slots)).reshape(len(pools), -1)).sorted()
    return Candidates._make(field[:, :slots] for field in together.without(together.repeats()))


def _with_strengths(candidates: Candidates, strengths: list[_Strength]) -> Candidates:
    """Gives each row's best candidate a strength, and keeps the others as far behind it as they were."""
    exactness = np.array([[strength.exactness] for strength in strengths])
    odds = np.array([[strength.odds] for strength in strengths], np.float32)
    is_moved = (exactness != candidates.exactness[:, :1]) | (odds != candidates.odds[:, :1])
    return candidates._replace(
        exactness=np.minimum(candidates.exactness, exactness),
        odds=np.where(is_moved, odds - candidates.lag(), candidates.odds),
    )
