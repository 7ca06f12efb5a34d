"""Reads what a person decided about each row of a results file."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from alphaembed.embedding.model import Model
from alphaembed.matching.agreement import names_agree
from alphaembed.matching.questions import Question, row_label, spellings, texts_or_blank, yes_or_no
from alphaembed.matching.references import Reference, Resolved, Resolver, read_labels, read_stamps, unresolved
from alphaembed.matching.why import read_history
from alphaembed.messages import Message, Reason
from alphaembed.records.listing import Listing
from alphaembed.tables import Table

# A row's cells in columns of keys and places that the run does not read, each after its header.
Context = tuple[tuple[str, str], ...]


class Decision(NamedTuple):
    query: str
    # False only for a no. Naming a record accepts it.
    accepted: bool
    # The record that was accepted or refused. It has no number if a no was to nothing in particular.
    numbers: tuple[int, ...]
    # The file and row.
    source: Message
    # Why it cannot be followed.
    trouble: Message | None
    # How often a person changed an answer that the row had inherited. The highest revision stands.
    revision: int
    # True if nobody has answered since an earlier decision was sent back for review.
    is_pending: bool = False
    # A decision that chose among namesakes may rest on these cells, so it holds only for rows that have them too.
    context: Context = ()
    # True for a no to one of a row's further candidates, which says nothing about its first.
    is_to_runner_up: bool = False


class _Row(NamedTuple):
    """A row of results, as the person left it."""

    # Its `decision` cell.
    answer: str
    why: str
    # Whether the run that wrote it accepted its candidate.
    is_match: bool
    # Whether it has a query's best candidate. A run with `k` above 1 writes a row for each of the others too.
    is_first: bool
    # Its candidate, and then the rivals.
    offered: list[Reference]


class Review:
    """A results file, with the records that each of its rows offered."""

    def __init__(self, table: Table) -> None:
        self._table, self._rows = table, _read_rows(table)
        self._shown_by_id = {each.id: each for row in self._rows for each in row.offered if each.name and each.id}
        # The positions of the rows that have a decision, or that still wait for a new one.
        self.decided_rows = [
            position for position, row in enumerate(self._rows) if row.answer or read_history(row.why).was_reopened
        ]
        self._meanings = {position: self._meanings_of(self._rows[position]) for position in self.decided_rows}

    def references(self) -> tuple[list[Reference], list[Reference]]:
        """The records that the file shows, and every record that its answers could mean."""
        meant = {each for meanings in self._meanings.values() for each in meanings}
        return list(self._shown_by_id.values()), list(meant)

    def decisions(
        self,
        model: Model,
        listing: Listing,
        queries: Sequence[str],
        questions: Sequence[Question],
        unread_headers: Sequence[str],
    ) -> list[Decision]:
        """A decision for each of `decided_rows`.

        `queries` and `questions` have an item for every row. `unread_headers` are the file's columns of keys and
        places that are not part of those questions.
        """
        shown, meant = self.references()
        resolver = Resolver(model, listing, shown, meant)
        resolved = {reference: resolver.resolve(reference) for reference in meant}
        incomplete = self._incomplete_questions(questions)
        unread = {header: self._table.texts(header) for header in unread_headers}

        def decision_at(position: int) -> Decision:
            row, meanings = self._rows[position], self._meanings[position]
            query, question, source = queries[position], questions[position], row_label(self._table, position)
            accepted, revision = yes_or_no(row.answer) is not False, _revision(row, meanings)
            if not row.answer:
                return Decision(query, accepted, (), source, Reason.NOT_DECIDED_AGAIN(), revision, is_pending=True)

            numbers, trouble = _subject(row, meanings, resolved)
            if not accepted:
                trouble = None  # a no holds even if its record is gone
            elif not (question.name or question.key):
                trouble = Reason.ROW_IS_BLANK()
            elif numbers and self._is_unverified_row_number(row, model, listing, query, numbers[0]):
                trouble = Reason.BARE_ROW_NUMBER(cell=row.answer)
            if question in incomplete and not unread:
                trouble = trouble or Reason.DEPENDS_ON_UNREAD_COLUMN()

            chose_among_namesakes = question in incomplete or any(map(resolver.has_namesakes, meanings))
            return Decision(
                query,
                accepted,
                tuple(numbers),
                source,
                trouble,
                revision,
                context=_context(unread, position) if chose_among_namesakes else (),
                is_to_runner_up=not accepted and not row.is_first,
            )

        return list(map(decision_at, self.decided_rows))

    def _meanings_of(self, row: _Row) -> list[Reference]:
        """Every record that the row's answer could mean. It is yes or no, `name [id]`, an id or a name."""
        if not row.answer:
            return []
        if yes_or_no(row.answer) is not None:
            return row.offered[:1]
        as_name = Reference(name=row.answer, id="")
        if labels := read_labels(row.answer):  # a name may end in square brackets too
            return [*(self._with_shown_stamp(each, row) for each in labels), as_name]
        answer, *names = spellings([row.answer, *(each.name for each in row.offered)])
        offered_by_name = [each for each, name in zip(row.offered, names, strict=True) if name == answer]
        return [self._shown_with_id(row.answer, row), *(offered_by_name or [as_name])]

    def _shown_with_id(self, record_id: str, row: _Row) -> Reference:
        """What this row, or else the file, says about the record with this id."""
        elsewhere = self._shown_by_id.get(record_id, Reference(name="", id=record_id))
        return next((each for each in row.offered if each.id == record_id), elsewhere)

    def _with_shown_stamp(self, written: Reference, row: _Row) -> Reference:
        """A person writes only a name and an id. If the file shows that record, it also has its stamp."""
        shown = self._shown_with_id(written.id, row)
        return shown if shown.name == written.name else written

    def _is_unverified_row_number(self, row: _Row, model: Model, listing: Listing, query: str, number: int) -> bool:
        """A bare row number that the file does not show counts only while its record resembles the row."""
        if listing.own_ids or not row.answer.isdigit() or row.answer in self._shown_by_id:
            return False
        return not names_agree(model, [query], listing.cells("name", [number]))[0]

    def _incomplete_questions(self, questions: Sequence[Question]) -> set[Question]:
        """The questions whose rows were offered different records, so the run that wrote them read more columns."""
        best: dict[Question, set[tuple[str, str]]] = defaultdict(set)
        for question, row in zip(questions, self._rows, strict=True):
            if row.offered and row.is_first:
                candidate = row.offered[0]
                best[question].add((candidate.name, candidate.id))
        return {question for question, records in best.items() if len(records) > 1}


def _subject(row: _Row, meanings: list[Reference], resolved: Mapping[Reference, Resolved]) -> Resolved:
    """The record that the row's answer is about."""
    if not meanings:
        return unresolved(Reason.NO_CANDIDATE())
    # People also write 1 and 0 for yes and no. Only if 1 is the id of the row's own candidate do both meanings agree.
    if row.answer == "0":
        return unresolved(Reason.ID_OR_NO())
    if row.answer == "1" and not (row.offered and row.offered[0].id == "1"):
        return unresolved(Reason.ID_OR_YES())
    found = {tuple(resolved[each].numbers) for each in meanings if resolved[each].numbers}
    means_several_offered = len(set(meanings).intersection(row.offered)) > 1
    if len(found) > 1 or means_several_offered:
        return unresolved(Reason.COULD_BE_SEVERAL(cell=row.answer))
    if found:
        return Resolved(list(found.pop()))
    # An answer is tried as an id and as a name, so one attempt is always not understood. The other says more.
    troubles = [trouble for each in meanings if (trouble := resolved[each].trouble)]
    return unresolved(next((each for each in troubles if each.code is not Reason.NOT_UNDERSTOOD), troubles[0]))


def _revision(row: _Row, meanings: list[Reference]) -> int:
    """The revision that the row inherited, or the next if the person has given another answer since."""
    history = read_history(row.why)
    if not (history.was_decided and row.answer):
        return history.revision
    if yes_or_no(row.answer) is False:
        repeats_verdict = not row.is_match
    else:
        repeats_verdict = row.is_match and row.offered[0] in meanings
    return history.revision if repeats_verdict and not history.was_reopened else history.revision + 1


def _context(unread: Mapping[str, Sequence[str]], position: int) -> Context:
    """Empty if all the cells are blank, since the decision then rests on none of them."""
    context = tuple((header, cells[position]) for header, cells in unread.items())
    return context if any(cell for _, cell in context) else ()


def _read_rows(table: Table) -> list[_Row]:
    """A person may have deleted any of the result columns."""

    def column(header: str) -> list[str]:
        return texts_or_blank(table, header)

    rows = []
    matches = map(Reference, column("match"), column("match_id"))
    nearest = map(Reference, column("nearest"), column("nearest_id"))
    others = map(column, ("rivals", "stamp", "decision", "why", "rank"))
    for match, near, rivals, stamps, answer, why, rank in zip(matches, nearest, *others, strict=True):
        is_match = bool(match.name or match.id)
        shown = [each for each in (match if is_match else near, *read_labels(rivals)) if each.name or each.id]
        rows.append(_Row(answer, why, is_match, rank in ("", "1"), _with_stamps(shown, read_stamps(stamps))))
    return rows


def _with_stamps(shown: list[Reference], stamp_by_id: Mapping[str, str]) -> list[Reference]:
    """Gives each of a row's records its stamp, and marks those that only an id tells apart."""
    looks = [(each.name, stamp_by_id.get(each.id, "")) for each in shown]
    return [
        Reference(name, each.id, stamp, has_twin=looks.count((name, stamp)) > 1)
        for each, (name, stamp) in zip(shown, looks, strict=True)
    ]
