"""What people decided about the rows of earlier results, laid over today's verdicts.

A decision is applied, or its row goes back for review. It never gives way to an automatic match.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, Protocol

from alphaembed.embedding.model import Model
from alphaembed.matching.columns import result_schema
from alphaembed.matching.questions import (
    Question,
    as_table,
    bare_names,
    has_column,
    holds_places,
    key_headers,
    own_headers,
    place_headers,
    questions,
    texts_or_blank,
)
from alphaembed.matching.references import Reference, Resolver
from alphaembed.matching.results import Hit, Match
from alphaembed.matching.reviews import DECIDED, REOPENED, UNREAD_COLUMN, Decision, Review, with_revision
from alphaembed.records.keys import as_keys
from alphaembed.records.listing import Listing
from alphaembed.scoring.searcher import compare
from alphaembed.tables import Table


class Listed(Protocol):
    """An `Index`."""

    model: Model
    listing: Listing


class Decisions:
    """The `decision` cells of results files, as they apply to an index."""

    def __init__(self, index: Listed) -> None:
        self._model, self._listing = index.model, index.listing
        self._decided: dict[Question, list[Decision]] = defaultdict(list)
        # By bare name: each question that was decided, and all that its file asked about that name.
        self._by_name: dict[int | str, dict[Question, set[Question]]] = defaultdict(dict)
        self._notes: list[str] = []

    def __len__(self) -> int:
        return len(self._decided)

    questions = staticmethod(questions)

    def records(self, references: Sequence[Reference]) -> list[int | None]:
        """The number in `index.listing` of each record that earlier results showed, if it is surely still there."""
        resolver = Resolver(self._model, self._listing, references, ())
        return [next(iter(resolver.resolve(each).numbers), None) for each in references]

    def read(self, table: Any, key_column: str | None = None, place_columns: Sequence[str] = ()) -> "Decisions":
        """Take in a results file or data frame, if it has a `decision` column. Name the columns that `match` used."""
        table = as_table(table)
        review = Review(table)
        if not review.rows:
            return self
        given = [header for header in (key_column, *place_columns) if header]
        used = [header for header in given if has_column(table, header)]
        self._notes += [
            f"{table.source} has no column {header!r}, so it decides only rows where that is blank"
            for header in given
            if header not in used
        ]
        if table.column and not has_column(table, table.column):
            table = replace(table, column=None)
        header = table.names_besides(*used)
        texts = table.texts(header)
        asked = questions(texts, texts_or_blank(table, key_column), texts_or_blank(table, *place_columns))
        names, in_file = bare_names(texts), defaultdict(set)
        for name, question in zip(names, asked, strict=True):
            in_file[name].add(question)
        unread = [*([] if key_column else key_headers(table)), *([] if place_columns else _places_in(table, header))]
        for row, decision in zip(
            review.rows, review.decisions(self._model, self._listing, texts, asked, unread), strict=True
        ):
            self._decided[asked[row]].append(decision)
            if names[row]:
                earlier, beside = self._by_name[names[row]].get(asked[row]), in_file[names[row]]
                self._by_name[names[row]][asked[row]] = beside if earlier in (None, beside) else beside & earlier
        return self

    @property
    def context_headers(self) -> set[str]:
        """The columns of today's table that `apply` would compare, if it is given them."""
        return {header for decisions in self._decided.values() for each in decisions for header, _ in each.context}

    def _groups(self) -> Iterator[list[Decision]]:
        """The standing decisions on each question, apart for each context."""
        for decisions in self._decided.values():
            for context in dict.fromkeys(each.context for each in decisions):
                yield _standing([each for each in decisions if each.context == context])

    @property
    def problems(self) -> list[str]:
        """A line for each row that cannot be followed. Its query goes back for review."""
        lines = list(self._notes)
        for decisions in self._groups():
            lines += [f"{each.source}: {each.trouble}" for each in decisions if each.trouble and not each.is_pending]
            if clash := _clash(decisions):
                lines.append(f"{clash[0].source}: contradicts {' and '.join(each.source for each in clash[1:])}")
        return lines

    def pairs(self) -> tuple[list[str], list[str]]:
        """Queries and their answers, for `evaluate` and `tune`. After a "no" alone, nothing should match."""
        settled = [each for each in map(_outcome, self._groups()) if each]
        names = iter(self._listing.cells("name", [each.numbers[0] for each in settled if each.accepted]))
        return [each.query for each in settled], [next(names) if each.accepted else "" for each in settled]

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
        result, accepted, names = list(verdicts), {}, bare_names(queries)
        for row, question in enumerate(questions(queries, keys, places)):
            if question not in self._decided:
                if self._was_decided_otherwise(names[row], question, verdicts[row][0]):
                    result[row] = _reopened(verdicts[row], "it was made for another spelling, key or place", 0)
                continue
            fitting = [each for each in self._decided[question] if _fits(each, columns or {}, row)]
            if not fitting:
                result[row] = _reopened(verdicts[row], UNREAD_COLUMN, 0)
                continue
            decisions = _standing(fitting)
            outcome = _outcome(decisions)
            if not outcome:
                trouble = next(
                    (each.trouble for each in decisions if each.trouble), "the decisions contradict each other"
                )
                result[row] = _reopened(verdicts[row], trouble, decisions[0].revision)
            elif outcome.accepted:
                accepted[row] = outcome
            else:
                result[row] = self._rejected(decisions, verdicts[row])
        for row, match in zip(
            accepted, self._accepted([queries[row] for row in accepted], list(accepted.values())), strict=True
        ):
            result[row] = [match]
        return result

    def _was_decided_otherwise(self, name: int | str, question: Question, verdict: Match) -> bool:
        """Whether a row of this name, but written otherwise, was decided against today's verdict.

        It may be this very row, with a new note or address, or a key that a spreadsheet spoilt.
        """
        for other, beside in self._by_name.get(name, {}).items():
            if question in beside:
                continue
            decisions, (key, other_key) = _standing(self._decided[other]), as_keys([question.key, other.key])
            outcome, is_about_match = _outcome(decisions), self._is_about(decisions, verdict.match)
            if outcome and is_about_match:
                if not outcome.accepted:
                    return True
            elif not key.vetoes(other_key):
                return True
        return False

    def _is_about(self, decisions: list[Decision], hit: Hit | None) -> bool:
        return bool(hit and hit.id in self._listing.cells("id", [n for each in decisions for n in each.numbers]))

    def _accepted(self, queries: list[str], decisions: list[Decision]) -> list[Match]:
        listing = self._listing
        records = listing.records([decision.numbers[0] for decision in decisions])
        scores = compare(self._model, queries, [record.name for record in records])
        matches = []
        for decision, record, score in zip(decisions, records, scores, strict=True):
            kept = _cells_in_common(listing.kept(decision.numbers)) if listing.headers else None
            hit, reason = Hit(record.name, record.id, score, 1.0), _decided_in(decision)
            matches.append(Match("exact" if score == 1 else "matched", hit, None, reason, kept=kept, decision="yes"))
        return matches

    def _rejected(self, decisions: list[Decision], ranks: list[Match]) -> list[Match]:
        """A "no" is to one record. If another fits now, such as one added for this row, a person should see it."""
        first = ranks[0]
        candidate = first.match or first.nearest
        is_refused = self._is_about(decisions, candidate)
        if not is_refused and all(each.is_to_runner_up and each.numbers for each in decisions):
            return ranks
        if first.status != "none" and not is_refused:
            return _reopened(ranks, "it was a no, and perhaps not to this record", decisions[0].revision)
        return [Match("none", None, candidate, _decided_in(decisions[0]), decision="no")]


def _places_in(table: Table, name_header: str) -> list[str]:
    """The user's own columns that hold places, by their header or by their cells."""
    others, by_header = {name_header, *result_schema()}, place_headers(table)
    own = [each for each in own_headers(table) if each not in others]
    return [each for each in own if each in by_header or holds_places(table, each)]


def _fits(decision: Decision, columns: Mapping[str, Sequence[str]], row: int) -> bool:
    return all(header in columns and columns[header][row].strip() == cell for header, cell in decision.context)


def _standing(decisions: list[Decision]) -> list[Decision]:
    """Those that no later one has replaced."""
    decisions = [each for each in decisions if not each.is_pending] or decisions
    latest = max(each.revision for each in decisions)
    return [each for each in decisions if each.revision == latest]


def _decided_in(decision: Decision) -> str:
    return with_revision(f"{DECIDED} in {decision.source}", decision.revision)


def _cells_in_common(records: list[dict[str, str]]) -> dict[str, str]:
    """A decision cannot choose among records that share a name and an id, so it carries only the cells they share."""
    return {
        header: cell if all(each[header] == cell for each in records) else "" for header, cell in records[0].items()
    }


def _clash(decisions: list[Decision]) -> list[Decision]:
    """The decisions that cannot all hold: a yes to two records, or a yes and a no to one."""
    sound = [each for each in decisions if not each.trouble]
    chosen = {each.numbers for each in sound if each.accepted}
    about = [each for each in sound if each.numbers in chosen]
    return about if len(chosen) > 1 or not all(each.accepted for each in about) else []


def _outcome(decisions: list[Decision]) -> Decision | None:
    """The decision that settles the question, if any does."""
    sound = [each for each in decisions if not each.trouble]
    if _clash(decisions) or not sound:
        return None
    # A yes that cannot be followed still outweighs a no to some other record.
    is_accepted = any(each.accepted for each in decisions)
    return next((each for each in sound if each.accepted == is_accepted), None)


def _reopened(ranks: list[Match], cause: str, revision: int) -> list[Match]:
    """Somebody had a view on this row, so the spelling alone must not settle it."""
    first, reason = ranks[0], with_revision(f"{REOPENED}: {cause}", revision)
    if first.match:
        return [Match("ambiguous", None, first.match, reason)]
    return [first._replace(reason="; ".join(filter(None, (first.reason, reason)))), *ranks[1:]]
