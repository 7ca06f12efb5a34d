"""A person's yes or no to pairs of rows: the table that asks for them, and the clusters that follow."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations, product
from typing import Any, NamedTuple

import networkx
import numpy as np
import polars as pl

from alphaembed.errors import InputError
from alphaembed.jobs.dedupe.review import Doubt
from alphaembed.matching.questions import Question, as_table, has_column, questions, texts_or_blank, where, yes_or_no
from alphaembed.records.keys import NATIONAL, Key, as_keys
from alphaembed.records.rows import as_text
from graphs.kernels import Ints


class Ruling(NamedTuple):
    """Whether two rows, each known by its name, key and place, are one company."""

    name: str
    other: str
    # As it was given: True, 0, "no", "是".
    answer: Any
    key: str = ""
    other_key: str = ""
    place: str = ""
    other_place: str = ""
    source: str = ""

    @property
    def same(self) -> bool | None:
        """None if the answer is neither yes nor no."""
        text = as_text(self.answer)
        return {"1": True, "0": False}.get(text, yes_or_no(text))


class Outcome(NamedTuple):
    clusters: pl.Series
    # Pairs of clusters that were said to differ, the lower number first.
    apart: set[tuple[int, int]]
    # Pairs of rows whose decision cannot be followed.
    reopened: list[tuple[int, int]]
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
        Ruling(name, other, cell, *rest)._replace(source=where(table, row))
        for row, (name, other, cell, *rest) in enumerate(rows)
        if cell
    ]


class _Pair(NamedTuple):
    """The rows that each side of a ruling stands for."""

    first: list[int]
    second: list[int]
    source: str


def follow(rows: pl.DataFrame, rulings: Sequence[Ruling]) -> Outcome:
    """Merge and split clusters as ruled. A yes that meets a no, or two companies' keys, merges nothing."""
    yes, no, unclear, problems = _pairs(rows, rulings)
    clusters, spellings = rows["cluster"].to_numpy().copy(), rows["spelling"].fill_null(-1).to_numpy()
    # Somebody had a view on an unclear pair, so it does not merge by itself either.
    reopened = [(pair.first[0], pair.second[-1]) for pair in unclear]
    for first, second, source in [*no, *unclear]:
        if set(first).isdisjoint(second):
            _part(clusters, spellings, first, second)
        else:
            problems.append(f"{source}: nothing tells which rows this is about, so they all stay apart")
            every = sorted({*first, *second})
            clusters[every] = clusters.max() + 1 + np.arange(len(every))
            reopened += [(every[0], row) for row in every[1:]]
    no = [pair for pair in no if set(pair.first).isdisjoint(pair.second)]
    refused = [
        (one, other, source)
        for first, second, source in no
        for one, other in product(set(clusters[first].tolist()), set(clusters[second].tolist()))
    ]
    merged, unfollowed = _merge(rows.select("key", cluster=pl.Series(clusters)), yes, refused)
    problems += [f"{pair.source}: this yes is not followed, as it contradicts {cause}" for pair, cause in unfollowed]
    reopened += [(pair.first[0], pair.second[0]) for pair, _ in unfollowed]
    apart = [sorted((merged.get(one, one), merged.get(other, other))) for one, other, _ in refused]
    return Outcome(pl.Series(clusters).replace(merged), {(low, high) for low, high in apart}, reopened, problems)


def _part(clusters: Ints, spellings: Ints, first: list[int], second: list[int]) -> None:
    """Where the two sides would have merged by themselves, move the second out, with the other rows of its spelling."""
    for shared in np.intersect1d(clusters[first], clusters[second]):
        moving = np.isin(spellings, np.setdiff1d(spellings[second], spellings[first]))
        moving[second] = True
        clusters[moving & (clusters == shared)] = clusters.max() + 1


def _pairs(rows: pl.DataFrame, rulings: Sequence[Ruling]) -> tuple[list[_Pair], list[_Pair], list[_Pair], list[str]]:
    """The rulings that say yes, those that say no, those that say something else, and what is wrong."""
    cells = rows["cell"].to_list()
    by_question: dict[Question, list[int]] = defaultdict(list)
    by_name: dict[int | str, list[int]] = defaultdict(list)
    for row, question in enumerate(questions(cells, rows["cell_key"].to_list(), rows["place"].to_list())):
        if question.name:
            by_question[question].append(row)
            by_name[question.name].append(row)
    variety = Counter(question.name for question in by_question)
    names, others, _, keys, other_keys, places, other_places, _ = (
        list(map(as_text, each)) for each in zip(*rulings, strict=True)
    )
    yes: list[_Pair] = []
    no: list[_Pair] = []
    unclear: list[_Pair] = []
    problems = []
    ends = zip(questions(names, keys, places), questions(others, other_keys, other_places), strict=True)
    for at, (ruling, asked) in enumerate(zip(rulings, ends, strict=True)):
        source, texts = ruling.source or f"decision {at + 1}", (names[at], others[at])
        # A no outlives a change of key or address: it is then about every row of that name.
        # A yes that gives neither is followed if the name has only one of each.
        sides = [by_question.get(each) or by_name.get(each.name, []) for each in asked]
        if ruling.same:
            sides = [
                side if each in by_question or not (each.key or each.place or variety[each.name] > 1) else []
                for each, side in zip(asked, sides, strict=True)
            ]
        if sides[0] == sides[1] and texts[0] != texts[1]:
            # The two names fold alike, so only how they are written tells their rows apart.
            sides = [
                [row for row in side if cells[row] == text] or side for side, text in zip(sides, texts, strict=True)
            ]
        if missing := [text for text, side in zip(texts, sides, strict=True) if not side]:
            problems.append(f"{source}: {missing[0] or 'a blank name'} is not in the list, with that key and place")
        elif ruling.same is None:
            problems.append(f"{source}: the decision is neither yes nor no")
            unclear += [_Pair(sides[0], sides[1], source)] if as_text(ruling.answer) else []
        else:
            # Which side is first must not depend on how the pair was written.
            first, second = sides if (texts[0], str(asked[0])) <= (texts[1], str(asked[1])) else sides[::-1]
            (yes if ruling.same else no).append(_Pair(first, second, source))
    return yes, no, unclear, problems


def _merge(
    rows: pl.DataFrame, yes: list[_Pair], refused: list[tuple[int, int, str]]
) -> tuple[dict[int, int], list[tuple[_Pair, str]]]:
    """The cluster that each one joins, and each yes that is not followed, with what it contradicts."""
    clusters = rows["cluster"].to_numpy()
    links: networkx.MultiGraph[int] = networkx.MultiGraph()
    for pair in yes:
        links.add_edge(int(clusters[pair.first[0]]), int(clusters[pair.second[0]]), pair=pair)
    refusals = defaultdict(list)
    for one, other, source in refused:
        refusals[one].append((other, source))
    keyed = rows.drop_nulls().filter(pl.col("cluster").is_in(list(links))).unique()
    keys_of: dict[int, list[Key]] = defaultdict(list)
    for cluster, key in zip(keyed["cluster"], as_keys(keyed["key"].to_list()), strict=True):
        keys_of[cluster].append(key)

    merged: dict[int, int] = {}
    unfollowed = []
    for chain in networkx.connected_components(links):
        against = [source for one in chain for other, source in refusals[one] if other in chain]
        # A person may well say that two supplier numbers are one company, but two credit codes never are.
        keys = [key for each in chain for key in keys_of[each] if len(chain) > 2 or key.scheme == NATIONAL]
        if any(key.vetoes(other) for key, other in combinations(keys, 2)):
            against.append("the rows' different keys")
        if against:
            pairs = sorted((edge["pair"] for *_, edge in links.edges(chain, data=True)), key=lambda pair: pair.source)
            unfollowed += [(pair, min(against)) for pair in pairs]
        else:
            merged |= dict.fromkeys(chain, min(chain))
    return merged, unfollowed
