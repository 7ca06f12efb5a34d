"""A person's yes or no to pairs of rows: the table that asks for them, and the clusters that follow."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from typing import Any, NamedTuple

import networkx
import polars as pl

from alphaembed.errors import InputError
from alphaembed.jobs.dedupe.review import Doubt
from alphaembed.matching.questions import Question, as_table, has_column, questions, texts_or_blank, where, yes_or_no
from alphaembed.records.keys import as_keys


class Ruling(NamedTuple):
    """Whether two rows, each known by its name, key and place, are one company. None if the answer is unreadable."""

    name: str
    other: str
    same: bool | None
    key: str = ""
    other_key: str = ""
    place: str = ""
    other_place: str = ""
    source: str = ""


class Outcome(NamedTuple):
    clusters: pl.Series
    # Pairs of clusters that were said to differ, the lower number first.
    apart: set[tuple[int, int]]
    problems: list[str]


def review_table(doubts: Sequence[Doubt], rows: Sequence[tuple[int, int]], others: pl.DataFrame) -> pl.DataFrame:
    """The pairs, an empty `decision`, and both rows' cells from `others` as `<header>_1` and `<header>_2`."""
    table = pl.DataFrame(doubts, dict(Doubt.__annotations__), orient="row")
    table = table.with_columns(pl.col("score").round(4), decision=pl.lit(None, pl.String))
    sides = {side + 1: pl.Series([pair[side] for pair in rows], dtype=pl.Int64) for side in (0, 1)}
    return table.hstack([cells[at].alias(f"{cells.name}_{side}") for cells in others for side, at in sides.items()])


def read_rulings(source: Any, key_column: str | None = None, place_columns: Sequence[str] = ()) -> list[Ruling]:
    """From a `review_table` that was filled in."""
    table = as_table(source)
    if not all(has_column(table, header) for header in ("name", "other", "decision")):
        raise InputError(f"{table.source} is not a review of pairs: it needs the columns name, other and decision")
    keys = (texts_or_blank(table, key_column and f"{key_column}_{side}") for side in (1, 2))
    places = (texts_or_blank(table, *(f"{header}_{side}" for header in place_columns)) for side in (1, 2))
    rows = zip(*map(table.texts, ("name", "other", "decision")), *keys, *places, strict=True)
    return [
        Ruling(name, other, yes_or_no(cell), *rest)._replace(source=where(table, row))
        for row, (name, other, cell, *rest) in enumerate(rows)
        if cell
    ]


def follow(rows: pl.DataFrame, rulings: Sequence[Ruling]) -> Outcome:
    """Merge and split clusters as ruled. A chain of yes that meets a no, or two keys, merges nothing."""
    members = defaultdict(list)
    for row, question in enumerate(
        questions(rows["cell"].to_list(), rows["cell_key"].to_list(), rows["place"].to_list())
    ):
        members[question].append(row)
    names, others, _, keys, other_keys, places, other_places, _ = zip(*rulings, strict=True)
    clusters, problems = rows["cluster"].to_numpy().copy(), []
    yes: list[tuple[Question, Question, str]] = []
    no: list[tuple[Question, Question, str]] = []
    for number, (ruling, *ends) in enumerate(
        zip(rulings, questions(names, keys, places), questions(others, other_keys, other_places), strict=True), 1
    ):
        source = ruling.source or f"decision {number}"
        if missing := [name for name, end in zip(ruling[:2], ends, strict=True) if end not in members or not end.name]:
            problems.append(f"{source}: {missing[0] or 'a blank name'} is not in the list, with that key and place")
        elif ruling.same is None:
            problems.append(f"{source}: the decision is neither yes nor no")
        elif ends[0] != ends[1]:
            (yes if ruling.same else no).append((min(ends, key=str), max(ends, key=str), source))

    # Rows that would have merged by themselves part company.
    for first, second, _ in sorted(no, key=str):
        if clusters[members[first][0]] == clusters[members[second][0]]:
            clusters[members[second]] = clusters.max() + 1
    links: networkx.MultiGraph[int] = networkx.MultiGraph()
    for first, second, source in yes:
        links.add_edge(int(clusters[members[first][0]]), int(clusters[members[second][0]]), source=source)
    refused = [(int(clusters[members[first][0]]), int(clusters[members[second][0]]), at) for first, second, at in no]
    refusals = defaultdict(list)
    for one, other, source in refused:
        refusals[one].append((other, source))
    keyed = rows.select("key", cluster=pl.Series(clusters)).drop_nulls().filter(pl.col("cluster").is_in(list(links)))
    key_of = dict(zip(keyed["cluster"], as_keys(keyed["key"].to_list()), strict=True))

    merged: dict[int, int] = {}
    for chain in networkx.connected_components(links):
        against = [source for one in chain for other, source in refusals[one] if other in chain]
        chained_keys = [key_of[each] for each in chain if each in key_of]
        if len(chain) > 2 and any(a.vetoes(b) for a, b in combinations(chained_keys, 2)):
            against.append("the rows' different keys")
        if against:
            sources = sorted(edge["source"] for *_, edge in links.edges(chain, data=True))
            problems += [f"{source}: this yes is not followed, as it contradicts {min(against)}" for source in sources]
        else:
            merged |= dict.fromkeys(chain, min(chain))
    apart = [sorted((merged.get(one, one), merged.get(other, other))) for one, other, _ in refused]
    return Outcome(pl.Series(clusters).replace(merged), {(low, high) for low, high in apart}, problems)
