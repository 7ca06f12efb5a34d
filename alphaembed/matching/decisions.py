"""What people decided about the rows of earlier results, laid over today's verdicts.

A decision is applied, or its row goes back for review. It never gives way to an automatic match.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, Protocol

from alphaembed.embedding.model import Model
from alphaembed.matching.column_roles import holds_places, key_headers, own_headers, place_headers
from alphaembed.matching.columns import result_schema
from alphaembed.matching.questions import (
    Question,
    Spelling,
    as_table,
    bare_names,
    has_column,
    questions,
    texts_or_blank,
)
from alphaembed.matching.references import Reference, Resolver
from alphaembed.matching.results import Hit, Match
from alphaembed.matching.reviews import Decision, Review
from alphaembed.matching.why import decided_in, reopened_because
from alphaembed.messages import Message, Notice, Reason, all_of, joined
from alphaembed.records.keys import as_keys
from alphaembed.records.listing import Listing
from alphaembed.scoring.pairs import compare
from alphaembed.tables import Table


class Listed(Protocol):
    """What is needed of an `Index`, which this layer may not import."""

    model: Model
    listing: Listing


class Decisions:
    """The `decision` cells of results files, as they apply to an index."""

    def __init__(self, index: Listed) -> None:
        self._model, self._listing = index.model, index.listing
        self._decided: dict[Question, list[Decision]] = defaultdict(list)
        # By bare name, each question that was decided, and the questions about that name that stood beside it in every
        # file that decided it. Those are known to be other rows, and not the decided row written in a new way.
        self._neighbours: dict[Spelling, dict[Question, set[Question]]] = defaultdict(dict)
        self._missing_columns: list[Message] = []

    def __len__(self) -> int:
        return len(self._decided)

    def read(self, table: Any, key_column: str | None = None, place_columns: Sequence[str] = ()) -> "Decisions":
        """Take in a results file or data frame, if it has a `decision` column. Name the columns that `match` used."""
        table = as_table(table)
        review = Review(table)
        if not review.decided_rows:
            return self
        given = [header for header in (key_column, *place_columns) if header]
        present = [header for header in given if has_column(table, header)]
        self._missing_columns += [
            Notice.DECISIONS_LACK_COLUMN(source=table.source, header=header)
            for header in given
            if header not in present
        ]
        if table.column and not has_column(table, table.column):
            table = replace(table, column=None)
        name_header = table.names_besides(*present)
        queries = table.texts(name_header)
        row_questions = questions(queries, texts_or_blank(table, key_column), texts_or_blank(table, *place_columns))
        unread_keys = [] if key_column else key_headers(table)
        unread_places = [] if place_columns else _place_columns(table, name_header)

        decisions = review.decisions(self._model, self._listing, queries, row_questions, unread_keys + unread_places)
        for row, decision in zip(review.decided_rows, decisions, strict=True):
            self._decided[row_questions[row]].append(decision)
        self._note_neighbours(bare_names(queries), row_questions, review.decided_rows)
        return self

    def _note_neighbours(self, names: list[Spelling], row_questions: list[Question], decided_rows: list[int]) -> None:
        in_file: dict[Spelling, set[Question]] = defaultdict(set)
        for name, question in zip(names, row_questions, strict=True):
            in_file[name].add(question)
        for name, question in dict.fromkeys((names[row], row_questions[row]) for row in decided_rows if names[row]):
            here = in_file[name]
            earlier = self._neighbours[name].get(question, here)
            # A name may have thousands of questions, so they share one set wherever they can.
            self._neighbours[name][question] = here if earlier is here or earlier == here else earlier & here

    def records(self, references: Sequence[Reference]) -> list[int | None]:
        """The number in `index.listing` of each record that earlier results showed, if it is surely still there."""
        resolver = Resolver(self._model, self._listing, shown=references, wanted=())
        return [next(iter(resolver.resolve(each).numbers), None) for each in references]

    @property
    def context_headers(self) -> set[str]:
        """The columns of today's table that `apply` would compare, if it is given them."""
        return {header for decisions in self._decided.values() for each in decisions for header, _ in each.context}

    @property
    def problems(self) -> list[Message]:
        """A line for each row that cannot be followed. Its query goes back for review."""
        lines = list(self._missing_columns)
        for decisions in self._standing_groups():
            for each in decisions:
                if each.trouble and not each.is_pending:
                    lines.append(Notice.DECISION_NOT_FOLLOWED(where=each.source, cause=each.trouble))
            if contradictory := _contradictory(decisions):
                first, *others = (each.source for each in contradictory)
                cause = Reason.CONTRADICTS(others=all_of(others))
                lines.append(Notice.DECISION_NOT_FOLLOWED(where=first, cause=cause))
        return lines

    def pairs(self) -> tuple[list[str], list[str]]:
        """Queries and their answers, for `evaluate` and `tune`. After a "no" alone, nothing should match."""
        settled = [each for each in map(_settling, self._standing_groups()) if each]
        names = iter(self._listing.cells("name", [each.numbers[0] for each in settled if each.accepted]))
        return [each.query for each in settled], [next(names) if each.accepted else "" for each in settled]

    def _standing_groups(self) -> Iterator[list[Decision]]:
        """The standing decisions on each question, apart for each context."""
        for decisions in self._decided.values():
            for context in dict.fromkeys(each.context for each in decisions):
                yield _standing([each for each in decisions if each.context == context])

    def apply(
        self,
        queries: Sequence[str],
        keys: Sequence[str] | None,
        places: Sequence[str] | None,
        verdicts: Sequence[list[Match]],
        columns: Mapping[str, Sequence[str]] | None = None,
    ) -> list[list[Match]]:
        """The verdicts, with one in place of all ranks for each row that was decided.

        `columns` has the cells of those of `context_headers` that the table has.
        """
        result = list(verdicts)
        undecided: dict[int, Question] = {}
        accepted: dict[int, Decision] = {}
        for row, question in enumerate(questions(queries, keys, places)):
            if question not in self._decided:
                undecided[row] = question
                continue
            fitting = [each for each in self._decided[question] if _has_same_context(each, columns or {}, row)]
            if not fitting:
                result[row] = _reopened(verdicts[row], Reason.DEPENDS_ON_UNREAD_COLUMN())
                continue
            decisions = _standing(fitting)
            settling = _settling(decisions)
            if not settling:
                trouble = next((each.trouble for each in decisions if each.trouble), Reason.DECISIONS_CONTRADICT())
                result[row] = _reopened(verdicts[row], trouble, decisions[0].revision)
            elif settling.accepted:
                accepted[row] = settling
            else:
                result[row] = self._rejected(decisions, verdicts[row])

        matches = self._accepted([queries[row] for row in accepted], list(accepted.values()))
        for row, match in zip(accepted, matches, strict=True):
            result[row] = [match]
        if undecided and self._neighbours:
            # The decided rows are read too, since they may be all that shows where another row's name ends.
            names = bare_names(queries)
            for row, question in undecided.items():
                if self._was_decided_otherwise(names[row], question, verdicts[row][0]):
                    result[row] = _reopened(verdicts[row], Reason.DECIDED_FOR_OTHER_ROW())
        return result

    def _was_decided_otherwise(self, name: Spelling, question: Question, verdict: Match) -> bool:
        """Whether a row of this name, but written otherwise, was decided against today's verdict.

        It may be this very row, with a new note or address, or a key that a spreadsheet spoilt.
        """
        for other, neighbours in self._neighbours.get(name, {}).items():
            if question in neighbours:
                continue
            decisions = _standing(self._decided[other])
            settling = _settling(decisions)
            if settling and self._are_about(decisions, verdict.match):
                if not settling.accepted:
                    return True
                continue  # the person chose the record that this row matches anyway
            key, other_key = as_keys([question.key, other.key])
            if not key.vetoes(other_key):
                return True
        return False

    def _are_about(self, decisions: list[Decision], hit: Hit | None) -> bool:
        numbers = [number for each in decisions for number in each.numbers]
        return hit is not None and hit.id in self._listing.cells("id", numbers)

    def _accepted(self, queries: list[str], decisions: list[Decision]) -> list[Match]:
        listing = self._listing
        records = listing.records([decision.numbers[0] for decision in decisions])
        scores = compare(self._model, queries, [record.name for record in records])
        return [
            Match(
                status="exact" if score == 1 else "matched",
                match=Hit(record.name, record.id, score, confidence=1.0),
                nearest=None,
                reason=decided_in(decision.source, decision.revision),
                kept=_cells_in_common(listing.kept(decision.numbers)) if listing.headers else None,
                decision="yes",
            )
            for decision, record, score in zip(decisions, records, scores, strict=True)
        ]

    def _rejected(self, decisions: list[Decision], ranks: list[Match]) -> list[Match]:
        """A "no" is to one record. If another fits now, such as one added for this row, a person should see it."""
        best, decision = ranks[0], decisions[0]
        candidate = best.match or best.nearest
        if not self._are_about(decisions, candidate):
            if all(each.is_to_runner_up and each.numbers for each in decisions):
                return ranks
            if best.status != "none":
                return _reopened(ranks, Reason.REFUSED_ANOTHER_RECORD(), decision.revision)
        reason = decided_in(decision.source, decision.revision)
        return [Match("none", match=None, nearest=candidate, reason=reason, decision="no")]


def _place_columns(table: Table, name_header: str) -> list[str]:
    """The user's own columns that hold places, by their header or by their cells."""
    not_places, by_header = {name_header, *result_schema()}, place_headers(table)
    possible = [header for header in own_headers(table) if header not in not_places]
    return [header for header in possible if header in by_header or holds_places(table, header)]


def _has_same_context(decision: Decision, columns: Mapping[str, Sequence[str]], row: int) -> bool:
    return all(header in columns and columns[header][row].strip() == cell for header, cell in decision.context)


def _standing(decisions: list[Decision]) -> list[Decision]:
    """Those that no later one has replaced. Any answer replaces a row that still waits for one."""
    answered = [each for each in decisions if not each.is_pending] or decisions
    latest = max(each.revision for each in answered)
    return [each for each in answered if each.revision == latest]


def _contradictory(decisions: list[Decision]) -> list[Decision]:
    """The decisions that cannot all hold: a yes to two records, or a yes and a no to one. A no to another is fine."""
    followable = [each for each in decisions if not each.trouble]
    chosen = {each.numbers for each in followable if each.accepted}
    about_chosen = [each for each in followable if each.numbers in chosen]
    is_also_refused = any(not each.accepted for each in about_chosen)
    return about_chosen if len(chosen) > 1 or is_also_refused else []


def _settling(decisions: list[Decision]) -> Decision | None:
    """The decision that settles the question, if any does."""
    if _contradictory(decisions):
        return None
    # A yes that cannot be followed still outweighs a no to some other record.
    is_accepted = any(each.accepted for each in decisions)
    return next((each for each in decisions if each.accepted == is_accepted and not each.trouble), None)


def _reopened(ranks: list[Match], cause: Message, revision: int = 0) -> list[Match]:
    """Somebody had a view on this row, so the spelling alone must not settle it."""
    best, *others = ranks
    reason = reopened_because(cause, revision)
    if best.match:
        return [Match("ambiguous", match=None, nearest=best.match, reason=reason)]
    return [best._replace(reason=joined(best.reason, reason)), *others]


def _cells_in_common(records: list[dict[str, str]]) -> dict[str, str]:
    """A decision cannot choose among records that share a name and an id, so it carries only the cells they share."""
    return {
        header: cell if all(each[header] == cell for each in records) else "" for header, cell in records[0].items()
    }
