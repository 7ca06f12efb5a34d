"""What people decided about the rows of earlier results, laid over today's verdicts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, Protocol

from alphaembed.embedding.model import Model
from alphaembed.matching.questions import Question, as_table, has_column, questions, texts_or_blank, where, yes_or_no
from alphaembed.matching.references import Reference, read_labels, resolve
from alphaembed.matching.results import Hit, Match
from alphaembed.records.listing import Listing
from alphaembed.scoring.searcher import compare
from alphaembed.tables import Table

_NOBODY = Reference("", "")


class Listed(Protocol):
    """An `Index`."""

    model: Model
    listing: Listing


class Decision(NamedTuple):
    query: str
    accepted: bool
    # The record's number; None for a "no" to nothing in particular, or if there is trouble.
    number: int | None
    source: str
    # Why it cannot be followed.
    trouble: str = ""


class Decisions:
    """The `decision` cells of results files, as they apply to an index."""

    def __init__(self, index: Listed) -> None:
        self._model, self._listing = index.model, index.listing
        self._decided: dict[Question, list[Decision]] = defaultdict(list)
        self._notes: list[str] = []

    def __len__(self) -> int:
        return len(self._decided)

    questions = staticmethod(questions)

    def record(self, name: str, id: str) -> int | None:
        """The number in `index.listing` of the record that a file calls `name [id]`."""
        numbers = resolve(self._model, self._listing, [Reference(name, id)])[0]
        return numbers[0] if len(numbers) == 1 else None

    def read(self, table: Any, key_column: str | None = None, place_columns: Sequence[str] = ()) -> "Decisions":
        """Take in a results file or data frame, if it has a `decision` column. Name the columns that `match` used."""
        table = as_table(table)
        cells = texts_or_blank(table, "decision")
        rows = [row for row, cell in enumerate(cells) if cell]
        if not rows:
            return self
        given = [header for header in (key_column, *place_columns) if header]
        for header in given:
            if not has_column(table, header):
                self._notes.append(
                    f"{table.source} has no column {header!r}, so it decides only rows where that is blank"
                )
        if table.column and not has_column(table, table.column):
            table = replace(table, column=None)
        texts = table.texts(table.names_besides(*(header for header in given if has_column(table, header))))
        columns = texts, texts_or_blank(table, key_column), texts_or_blank(table, *place_columns)
        asked = questions(*([column[row] for row in rows] for column in columns))
        for row, question, (numbers, trouble) in zip(rows, asked, self._subjects(table, cells, rows), strict=True):
            accepted = yes_or_no(cells[row]) is not False
            if accepted and not (question.name or question.key):
                numbers, trouble = [], "the row has no name or key to know it by"
            self._decided[question] += [
                Decision(texts[row], accepted, number, where(table, row), trouble) for number in numbers or [None]
            ]
        return self

    def _subjects(self, table: Table, cells: list[str], rows: list[int]) -> Iterator[tuple[Sequence[int | None], str]]:
        """For each of these rows, the records that its decision is about, or what is wrong with it."""
        shown, names_by_id = shown_in(table)
        meant = {row: _meanings(cells[row], shown[row], names_by_id) for row in rows}
        references = list({reference for each in meant.values() for reference in each})
        found = dict(zip(references, resolve(self._model, self._listing, references), strict=True))
        # A bare id means what it meant when the file was written, and row numbers may have changed since.
        stale = any(found[each] for each in references if not each.name) and self._renumbered(names_by_id)
        for row in rows:
            answer, first = yes_or_no(cells[row]), meant[row][0]
            numbers = list(dict.fromkeys(number for each in meant[row] for number in found[each]))
            if first == _NOBODY:
                yield [], "there is no candidate to say yes to" if answer else ""
            elif not numbers:
                yield (
                    [],
                    f"{first} is not in the model"
                    if first.name and first.id
                    else f"{first} is not yes, no, or an id or name in the model",
                )
            elif answer is False:
                yield numbers, ""
            elif len(numbers) > 1:
                yield [], f"{first} could be several records: write it as name [id]"
            elif stale and any(found[each] for each in meant[row] if not each.name):
                yield [], f"the model's ids have changed, so {first} is unclear: write the name"
            else:
                yield numbers, ""

    def _renumbered(self, names_by_id: dict[str, str]) -> bool:
        found = resolve(self._model, self._listing, [Reference(name, label) for label, name in names_by_id.items()])
        kept = {label: numbers[0] for label, numbers in zip(names_by_id, found, strict=True) if numbers}
        return list(kept) != self._listing.cells("id", list(kept.values()))

    @property
    def problems(self) -> list[str]:
        """A line for each row that cannot be followed. Its query goes back for review."""
        lines = list(self._notes)
        for decisions in self._decided.values():
            lines += [f"{each.source}: {each.trouble}" for each in decisions if each.trouble]
            if clash := _clash(decisions):
                lines.append(f"{clash[0].source}: contradicts {' and '.join(each.source for each in clash[1:])}")
        return lines

    def pairs(self) -> tuple[list[str], list[str]]:
        """Queries and their answers, for `evaluate` and `tune`. After a "no" alone, nothing should match."""
        settled = [each for each in map(_outcome, self._decided.values()) if each]
        names = iter(self._listing.cells("name", [each.number or 0 for each in settled if each.accepted]))
        return [each.query for each in settled], [next(names) if each.accepted else "" for each in settled]

    def apply(
        self,
        queries: Sequence[str],
        keys: Sequence[str] | None,
        places: Sequence[str] | None,
        verdicts: Sequence[list[Match]],
    ) -> list[list[Match]]:
        """The verdicts, with one in place of all ranks for each row that was decided."""
        result, accepted = list(verdicts), {}
        for row, question in enumerate(questions(queries, keys, places)):
            if decisions := self._decided.get(question):
                outcome = _outcome(decisions)
                if outcome and outcome.accepted:
                    accepted[row] = outcome
                else:
                    result[row] = self._rejected(decisions, verdicts[row]) if outcome else _reopened(verdicts[row])
        numbers = [decision.number or 0 for decision in accepted.values()]
        records, kept = self._listing.records(numbers), self._listing.kept(numbers) if self._listing.headers else None
        scores = compare(self._model, [queries[row] for row in accepted], [record.name for record in records])
        for at, ((row, decision), record, score) in enumerate(zip(accepted.items(), records, scores, strict=True)):
            hit, reason = Hit(record.name, record.id, score, 1.0), f"decided in {decision.source}"
            cells = kept[at] if kept else None
            result[row] = [Match("exact" if score == 1 else "matched", hit, None, reason, kept=cells, decision="yes")]
        return result

    def _rejected(self, decisions: list[Decision], ranks: list[Match]) -> list[Match]:
        """A "no" is to one record: another that fits later, such as one added for this row, is not hidden."""
        first = ranks[0]
        ids = self._listing.cells("id", [each.number for each in decisions if each.number is not None])
        refused = [hit for hit in (first.match, first.nearest, *first.rivals) if hit and hit.id in ids]
        if first.status != "none" and not refused:
            return ranks
        nearest = refused[0] if refused else first.nearest
        return [Match("none", None, nearest, f"decided in {decisions[0].source}", decision="no")]


def shown_in(table: Table) -> tuple[list[Reference], dict[str, str]]:
    """Each row's candidate, and the name that the file gives for each id."""
    matches, nearest = (
        map(Reference, texts_or_blank(table, header), texts_or_blank(table, f"{header}_id"))
        for header in ("match", "nearest")
    )
    shown = [match if any(match) else near for match, near in zip(matches, nearest, strict=True)]
    rivals = [rival for cell in texts_or_blank(table, "rivals") for rival in read_labels(cell)]
    return shown, {each.id: each.name for each in [*rivals, *shown] if all(each)}


def mentioned_in(table: Table) -> set[Reference]:
    """Every way in which reading this table may ask for a record."""
    shown, names_by_id = shown_in(table)
    cells = zip(texts_or_blank(table, "decision"), shown, strict=True)
    meant = {each for cell, candidate in cells if cell for each in _meanings(cell, candidate, names_by_id)}
    bare = any(each.id and not each.name for each in meant)
    return meant | {Reference(name, label) for label, name in names_by_id.items() if bare}


def _meanings(cell: str, shown: Reference, names_by_id: dict[str, str]) -> list[Reference]:
    if yes_or_no(cell) is not None:
        return [shown]
    if labels := read_labels(cell):
        return [*labels, Reference(cell, "")]
    return [Reference(shown.name if cell == shown.id else names_by_id.get(cell, ""), cell), Reference(cell, "")]


def _clash(decisions: list[Decision]) -> list[Decision]:
    """The decisions that cannot all hold: a yes to two records, or a yes and a no to one."""
    chosen = {each.number for each in decisions if each.accepted and not each.trouble}
    about = [each for each in decisions if each.number in chosen]
    return about if len(chosen) > 1 or not all(each.accepted for each in about) else []


def _outcome(decisions: list[Decision]) -> Decision | None:
    """The decision that settles the question, if any does."""
    if _clash(decisions):
        return None
    accepted = [each for each in decisions if each.accepted]
    return next((each for each in accepted if not each.trouble), None) if accepted else decisions[0]


def _reopened(ranks: list[Match]) -> list[Match]:
    """Somebody had a view on this row, so the spelling alone must not settle it."""
    first, reason = ranks[0], "its decision cannot be followed"
    if first.match:
        return [Match("ambiguous", None, first.match, reason)]
    return [first._replace(reason="; ".join(filter(None, (first.reason, reason)))), *ranks[1:]]
