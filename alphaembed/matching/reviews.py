"""Reads what a person decided about each row of a results file."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from alphaembed.embedding.model import Model
from alphaembed.matching.agreement import names_agree
from alphaembed.matching.questions import (
    Question,
    spellings,
    texts_or_blank,
    where,
    yes_or_no,
)
from alphaembed.matching.references import Reference, Resolved, Resolver, read_labels, read_stamps
from alphaembed.records.listing import Listing
from alphaembed.tables import Table

# Results say these in `why`, and later runs read them back.
DECIDED, REOPENED = "decided", "its decision cannot be followed"
UNREAD_COLUMN = "it may depend on a key or place that this run does not read"
_REVISION = re.compile(r"\(revision (\d+)\)")


class Decision(NamedTuple):
    query: str
    accepted: bool
    # The record that was accepted or refused. It has no number if a no was to nothing in particular.
    numbers: tuple[int, ...]
    source: str
    # Why it cannot be followed.
    trouble: str
    # How often a person changed an answer that the row had inherited. The highest revision stands.
    revision: int
    # True if nobody has answered since an earlier decision was sent back for review.
    is_pending: bool = False
    # If it chose among namesakes: the row's keys and places that the run does not read, each with its header.
    context: tuple[tuple[str, str], ...] = ()
    # True for a no to one of a row's further candidates, which says nothing about its first.
    is_to_runner_up: bool = False


def with_revision(reason: str, revision: int) -> str:
    return f"{reason} (revision {revision})" if revision else reason


def revision_in(why: str) -> int | None:
    """None unless the row was decided before, or sent back."""
    if not (why.startswith(DECIDED) or REOPENED in why):
        return None
    found = _REVISION.search(why)
    return int(found[1]) if found else 0


class Review:
    """A results file, with the records that each of its rows offered."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self._cells, self._why = texts_or_blank(table, "decision"), texts_or_blank(table, "why")
        self._is_match = [
            any(cells) for cells in zip(*(texts_or_blank(table, h) for h in ("match", "match_id")), strict=True)
        ]
        self._offered, self._ranks = _offered(table), texts_or_blank(table, "rank")
        self._by_id = {each.id: each for offered in self._offered for each in offered if each.name and each.id}
        # The rows that have a decision, or that still wait for a new one.
        self.rows = [row for row, cell in enumerate(self._cells) if cell or REOPENED in self._why[row]]
        self._meant = {row: self._meanings(row) for row in self.rows}

    def references(self) -> tuple[list[Reference], list[Reference]]:
        """The records that the file shows, and every way in which its decisions may ask for one."""
        return list(self._by_id.values()), list({each for row in self.rows for each in self._meant[row]})

    def decisions(
        self, model: Model, listing: Listing, texts: Sequence[str], asked: Sequence[Question], unread: Sequence[str]
    ) -> list[Decision]:
        """One for each of `rows`. `asked` has every row's question; the columns `unread` may hold more of it."""
        resolver, unlike = Resolver(model, listing, *self.references()), self._asked_unlike(asked)
        resolved = {each: resolver.resolve(each) for row in self.rows for each in self._meant[row]}
        columns = {header: self.table.texts(header) for header in unread}
        decisions = []
        for row in self.rows:
            cell, inherited = self._cells[row], revision_in(self._why[row])
            decision = Decision(
                texts[row], yes_or_no(cell) is not False, (), where(self.table, row), "", inherited or 0
            )
            if not cell:
                decisions.append(decision._replace(trouble="it has not been made again", is_pending=True))
                continue
            numbers, trouble = self._subject(row, resolved)
            if not decision.accepted:
                trouble = ""
            elif not (asked[row].name or asked[row].key):
                trouble = "the row has no name or key to know it by"
            elif numbers and self._is_unverified_row_number(row, model, listing, texts[row], numbers):
                trouble = f"row numbers change with a rebuild, so {cell} is unclear: write the name"
            has_namesakes = asked[row] in unlike or any(resolver.namesakes(each)[1:] for each in self._meant[row])
            context = tuple((header, cells[row]) for header, cells in columns.items() if has_namesakes)
            if asked[row] in unlike and not context:
                trouble = trouble or UNREAD_COLUMN
            decisions.append(
                decision._replace(
                    numbers=tuple(numbers),
                    trouble=trouble,
                    revision=decision.revision + (inherited is not None and self._was_changed(row)),
                    context=context * any(cell for _, cell in context),
                    is_to_runner_up=not decision.accepted and self._ranks[row] not in ("", "1"),
                )
            )
        return decisions

    def _is_unverified_row_number(
        self, row: int, model: Model, listing: Listing, query: str, numbers: list[int]
    ) -> bool:
        """A bare row number that the file does not show counts only while its record resembles the row."""
        cell = self._cells[row]
        if listing.own_ids or not cell.isdigit() or cell in self._by_id:
            return False
        return not names_agree(model, [query], listing.cells("name", numbers[:1]))[0]

    def _meanings(self, row: int) -> list[Reference]:
        cell, offered = self._cells[row], self._offered[row]
        if not cell:
            return []
        if yes_or_no(cell) is not None:
            return offered[:1]
        if labels := read_labels(cell):
            shown = ((each, self._shown_as(each.id, row)) for each in labels)
            return [*(known if known.name == each.name else each for each, known in shown), Reference(cell, "")]
        by_id = self._shown_as(cell, row)
        names = spellings([cell, *(each.name for each in offered)])
        by_name = [each for each, name in zip(offered, names[1:], strict=True) if name == names[0]]
        return [by_id, *(by_name or [Reference(cell, "")])]

    def _shown_as(self, label: str, row: int) -> Reference:
        """What this row, or else the file, says about the record with this id."""
        known = self._by_id.get(label, Reference("", label))
        return next((each for each in self._offered[row] if each.id == label), known)

    def _subject(self, row: int, resolved: dict[Reference, Resolved]) -> Resolved:
        """The record that the row's decision is about."""
        cell, meanings, offered = self._cells[row], self._meant[row], self._offered[row]
        if not meanings:
            return Resolved([], "there is no candidate to say yes to")
        # People also write these for yes and no. Only if 1 is the row's own candidate do both meanings agree.
        if cell == "0" or (cell == "1" and not (offered and offered[0].id == cell)):
            return Resolved([], f"{cell} could be an id, or mean {'yes' if int(cell) else 'no'}: write it out")
        found = {tuple(resolved[each].numbers) for each in meanings if resolved[each].numbers}
        if len(found) > 1 or sum(each in offered for each in set(meanings)) > 1:
            return Resolved([], f"{cell} could be several records: write it as name [id]")
        if found:
            return Resolved(list(found.pop()))
        troubles = [resolved[each].trouble for each in meanings]
        return Resolved([], next((each for each in troubles if "is not yes, no" not in each), troubles[0]))

    def _was_changed(self, row: int) -> bool:
        """Whether a row that was decided before, or sent back, now says something else than the run wrote."""
        if REOPENED in self._why[row]:
            return True
        if yes_or_no(self._cells[row]) is False:
            return self._is_match[row]
        return not (self._is_match[row] and self._offered[row][0] in self._meant[row])

    def _asked_unlike(self, asked: Sequence[Question]) -> set[Question]:
        """The questions whose rows were offered different records, so the run that wrote them knew more."""
        firsts: dict[Question, set[tuple[str, str]]] = defaultdict(set)
        for question, rank, offered in zip(asked, self._ranks, self._offered, strict=True):
            if offered and rank in ("", "1"):
                firsts[question].add((offered[0].name, offered[0].id))
        return {question for question, records in firsts.items() if len(records) > 1}


def _offered(table: Table) -> list[list[Reference]]:
    """For each row, its candidate and then its rivals."""
    matches, nearest = (
        map(Reference, texts_or_blank(table, header), texts_or_blank(table, f"{header}_id"))
        for header in ("match", "nearest")
    )
    rows = []
    for match, near, rivals, cell in zip(
        matches, nearest, texts_or_blank(table, "rivals"), texts_or_blank(table, "stamp"), strict=True
    ):
        stamp_of = read_stamps(cell)
        shown = [
            each for each in (match if match.name or match.id else near, *read_labels(rivals)) if each.name or each.id
        ]
        looks = [(each.name, stamp_of.get(each.id, "")) for each in shown]
        rows.append(
            [
                Reference(each.name, each.id, look[1], looks.count(look) > 1)
                for each, look in zip(shown, looks, strict=True)
            ]
        )
    return rows
