"""A person's yes or no to pairs of rows: the table that asks for them, and the clusters that follow."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations, product
from typing import Any, NamedTuple

import networkx
import numpy as np
import polars as pl

from alphaembed.errors import InputError
from alphaembed.jobs.dedupe.review import DoubtfulPair
from alphaembed.matching.questions import (
    Question,
    Spelling,
    as_table,
    has_column,
    questions,
    row_label,
    texts_or_blank,
    yes_or_no,
)
from alphaembed.messages import Message, Notice, Phrase, Problem, Reason
from alphaembed.records.keys import NATIONAL, Key, as_keys
from alphaembed.records.rows import as_text
from graphs.kernels import Ints

_DECIMALS = 4
_NO_SPELLING = -1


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
    # The file and row, if it came from a file.
    source: str = ""

    @property
    def is_same(self) -> bool | None:
        """None if the answer is neither yes nor no. A pair has no id to choose, so 1 and 0 are clear."""
        text = as_text(self.answer)
        return {"1": True, "0": False}.get(text, yes_or_no(text))


class Outcome(NamedTuple):
    # The cluster of each row.
    clusters: pl.Series
    # Pairs of clusters that were said to differ, the lower number first.
    apart: set[tuple[int, int]]
    # Pairs of rows whose decision cannot be followed.
    reopened: list[tuple[int, int]]
    problems: list[Message]


class _Pair(NamedTuple):
    """The rows that each side of a ruling stands for."""

    first: list[int]
    second: list[int]
    source: str

    @property
    def overlaps(self) -> bool:
        return not set(self.first).isdisjoint(self.second)


class _Pairs(NamedTuple):
    """Rulings by their answer, and a warning for each that is unclear or about no row."""

    yes: list[_Pair]
    no: list[_Pair]
    unclear: list[_Pair]
    problems: list[Message]


class _Refusal(NamedTuple):
    """Two clusters that a no keeps apart."""

    cluster: int
    other: int
    source: str


def review_table(pairs: Sequence[DoubtfulPair], rows: Sequence[tuple[int, int]], others: pl.DataFrame) -> pl.DataFrame:
    """The pairs, an empty `decision`, and both rows' cells from `others` as `<header>_1` and `<header>_2`."""
    table = pl.DataFrame(pairs, dict(DoubtfulPair.__annotations__), orient="row")
    table = table.with_columns(pl.col("score").round(_DECIMALS), decision=pl.lit(None, pl.String))
    sides = pl.DataFrame(rows, {"1": pl.Int64, "2": pl.Int64}, orient="row")
    return table.hstack([cells[side].alias(f"{cells.name}_{side.name}") for cells in others for side in sides])


def read_rulings(source: Any, key_column: str | None = None, place_columns: Sequence[str] = ()) -> list[Ruling]:
    """From a `review_table` that was filled in."""
    table, required = as_table(source), ("name", "other", "decision")
    if not all(has_column(table, header) for header in required):
        raise InputError(Problem.NOT_A_PAIR_REVIEW(source=table.source))
    keys = (texts_or_blank(table, key_column and f"{key_column}_{side}") for side in (1, 2))
    places = (texts_or_blank(table, *(f"{header}_{side}" for header in place_columns)) for side in (1, 2))
    rulings = map(Ruling, *map(table.texts, required), *keys, *places)
    return [ruling._replace(source=row_label(table, row)) for row, ruling in enumerate(rulings) if ruling.answer]


def follow(rows: pl.DataFrame, rulings: Sequence[Ruling]) -> Outcome:
    """Split and merge clusters as ruled. A yes that meets a no, or two companies' keys, merges nothing."""
    if not rulings:
        return Outcome(rows["cluster"], apart=set(), reopened=[], problems=[])
    yes, no, unclear, problems = _find_pairs(rows, rulings)
    clusters, spellings = rows["cluster"].to_numpy().copy(), rows["spelling"].fill_null(_NO_SPELLING).to_numpy()
    reopened = [(pair.first[0], pair.second[-1]) for pair in unclear]
    # Somebody had a view on an unclear pair, so it does not merge by itself either.
    for pair in [*no, *unclear]:
        if pair.overlaps:
            problems.append(Notice.DECISION_NOT_FOLLOWED(where=pair.source, cause=Reason.SIDES_OVERLAP()))
            involved = sorted({*pair.first, *pair.second})
            clusters[involved] = clusters.max() + 1 + np.arange(len(involved))
            reopened += [(involved[0], row) for row in involved[1:]]
        else:
            _split(clusters, spellings, pair)

    refusals = [
        _Refusal(cluster, other, pair.source)
        for pair in no
        if not pair.overlaps
        for cluster, other in product(set(clusters[pair.first].tolist()), set(clusters[pair.second].tolist()))
    ]
    merged, contradicted = _merge(rows.select("key", cluster=pl.Series(clusters)), yes, refusals)
    for pair, cause in contradicted:
        problems.append(Notice.DECISION_NOT_FOLLOWED(where=pair.source, cause=Reason.YES_CONTRADICTED(cause=cause)))
        reopened.append((pair.first[0], pair.second[0]))
    ends = [(merged.get(cluster, cluster), merged.get(other, other)) for cluster, other, _ in refusals]
    return Outcome(pl.Series(clusters).replace(merged), {(min(each), max(each)) for each in ends}, reopened, problems)


def _split(clusters: Ints, spellings: Ints, pair: _Pair) -> None:
    """Where the two sides would have merged by themselves, move the second out, with the other rows of its spelling."""
    for shared in np.intersect1d(clusters[pair.first], clusters[pair.second]):
        is_moving = np.isin(spellings, np.setdiff1d(spellings[pair.second], spellings[pair.first]))
        is_moving[pair.second] = True
        clusters[is_moving & (clusters == shared)] = clusters.max() + 1


class _Side(NamedTuple):
    """One side of a ruling."""

    # The name as it was written.
    text: str
    question: Question

    @property
    def order(self) -> tuple[str, str]:
        return self.text, str(self.question)


def _sides(names: Sequence[Any], keys: Sequence[Any], places: Sequence[Any]) -> list[_Side]:
    texts, key_texts, place_texts = (list(map(as_text, cells)) for cells in (names, keys, places))
    return list(map(_Side, texts, questions(texts, key_texts, place_texts)))


class _RowFinder:
    """Finds the rows that the sides of a ruling stand for."""

    def __init__(self, rows: pl.DataFrame) -> None:
        self._cells = rows["cell"].to_list()
        self._by_question: dict[Question, list[int]] = defaultdict(list)
        self._by_name: dict[Spelling, list[int]] = defaultdict(list)
        for row, question in enumerate(questions(self._cells, rows["cell_key"].to_list(), rows["place"].to_list())):
            if question.name:
                self._by_question[question].append(row)
                self._by_name[question.name].append(row)
        self._questions_per_name = Counter(question.name for question in self._by_question)

    def find(self, first: _Side, second: _Side, is_yes: bool) -> tuple[list[int], list[int]]:
        first_rows, second_rows = self._rows_of(first.question, is_yes), self._rows_of(second.question, is_yes)
        if first_rows == second_rows and first.text != second.text:
            # The two names fold alike, so only how they are written tells their rows apart.
            return self._written_as(first.text, first_rows), self._written_as(second.text, second_rows)
        return first_rows, second_rows

    def _rows_of(self, question: Question, is_yes: bool) -> list[int]:
        """A no outlives a change of key or address: it is then about every row of that name.

        A yes does not. But one that gives neither is followed if the name has only one key and one place.
        """
        if question in self._by_question:
            return self._by_question[question]
        if is_yes and (question.key or question.place or self._questions_per_name[question.name] > 1):
            return []
        return self._by_name.get(question.name, [])

    def _written_as(self, text: str, rows: list[int]) -> list[int]:
        return [row for row in rows if self._cells[row] == text] or rows


def _find_pairs(rows: pl.DataFrame, rulings: Sequence[Ruling]) -> _Pairs:
    finder, pairs = _RowFinder(rows), _Pairs(yes=[], no=[], unclear=[], problems=[])
    names, others, _, keys, other_keys, places, other_places, _ = zip(*rulings, strict=True)
    sides = zip(rulings, _sides(names, keys, places), _sides(others, other_keys, other_places), strict=True)
    for number, (ruling, first, second) in enumerate(sides, 1):
        source = ruling.source or Phrase.DECISION_NUMBER(number=number)
        first_rows, second_rows = finder.find(first, second, is_yes=bool(ruling.is_same))
        if not (first_rows and second_rows):
            missing = second if first_rows else first
            cause = Reason.PAIR_NOT_IN_LIST(name=missing.text or Phrase.BLANK_NAME())
            pairs.problems.append(Notice.DECISION_NOT_FOLLOWED(where=source, cause=cause))
        elif ruling.is_same is None:
            pairs.problems.append(Notice.DECISION_NOT_FOLLOWED(where=source, cause=Reason.NEITHER_YES_NOR_NO()))
            if as_text(ruling.answer):
                pairs.unclear.append(_Pair(first_rows, second_rows, source))
        else:
            # Which side is first must not depend on how the pair was written.
            if first.order > second.order:
                first_rows, second_rows = second_rows, first_rows
            answered_alike = pairs.yes if ruling.is_same else pairs.no
            answered_alike.append(_Pair(first_rows, second_rows, source))
    return pairs


def _merge(
    rows: pl.DataFrame, yes: list[_Pair], refusals: list[_Refusal]
) -> tuple[dict[int, int], list[tuple[_Pair, str]]]:
    """The cluster that each one joins, and each yes that is not followed, with what it contradicts.

    A chain of yes merges whole or not at all. If you said yes to A–B and B–C but no to A–C, all three stay apart.
    """
    clusters = rows["cluster"].to_numpy()
    links: networkx.MultiGraph[int] = networkx.MultiGraph()
    for pair in yes:
        links.add_edge(int(clusters[pair.first[0]]), int(clusters[pair.second[0]]), pair=pair)
    refusals_of: dict[int, list[_Refusal]] = defaultdict(list)
    for refusal in refusals:
        refusals_of[refusal.cluster].append(refusal)
    keyed = rows.drop_nulls().filter(pl.col("cluster").is_in(list(links))).unique()
    keys_of: dict[int, list[Key]] = defaultdict(list)
    for cluster, key in zip(keyed["cluster"], as_keys(keyed["key"].to_list()), strict=True):
        keys_of[cluster].append(key)

    merged: dict[int, int] = {}
    contradicted = []
    for chain in networkx.connected_components(links):
        causes = [refusal.source for cluster in chain for refusal in refusals_of[cluster] if refusal.other in chain]
        if _keys_forbid_merging([keys_of[cluster] for cluster in chain]):
            causes.append(Phrase.DIFFERENT_KEYS())
        if causes:
            pairs = sorted((edge["pair"] for *_, edge in links.edges(chain, data=True)), key=lambda pair: pair.source)
            contradicted += [(pair, min(causes)) for pair in pairs]
        else:
            merged |= dict.fromkeys(chain, min(chain))
    return merged, contradicted


def _keys_forbid_merging(keys_by_cluster: list[list[Key]]) -> bool:
    """A person may well say that two supplier numbers are one company, but two credit codes never are.

    In a longer chain, two keys may meet that nobody saw side by side, so keys of any kind count there.
    """
    is_longer_chain = len(keys_by_cluster) > 2
    keys = [key for each in keys_by_cluster for key in each if is_longer_chain or key.scheme == NATIONAL]
    return any(key.vetoes(other) for key, other in combinations(keys, 2))
