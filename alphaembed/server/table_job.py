"""Matches a table that the page sent, with the decisions of earlier files laid over it."""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from pydantic import BaseModel, Field

from alphaembed.index import Index
from alphaembed.matching.column_roles import key_headers, place_headers
from alphaembed.matching.decisions import Decisions
from alphaembed.matching.questions import has_column, questions, texts_or_blank
from alphaembed.matching.references import Reference
from alphaembed.matching.why import decided_after, reopened_because
from alphaembed.messages import Reason
from alphaembed.names.tokens import MAX_NAME_LENGTH
from alphaembed.records.keys import clean_keys, report_ignored
from alphaembed.server.candidates import records_json, verdicts_json
from alphaembed.server.notices import collecting_notices
from alphaembed.server.translation import translated
from alphaembed.server.uploads import Upload, is_result, shown_cells, without_results
from alphaembed.tables import Table

MAX_REVIEWS = 120


class TableRequest(BaseModel):
    file: Upload
    # The headers of the columns of keys and places.
    key: str | None = None
    places: list[str] = []
    reviews: list[Upload] = Field([], max_length=MAX_REVIEWS)
    # The name, id and stamp of each record that the person accepted before this run.
    chosen: list[tuple[str, str, str]] = []


class _Lookup(NamedTuple):
    """All that a row's verdict depends on."""

    query: str
    key: str
    place: str
    # Its cells in the further columns that earlier decisions rest on.
    context: tuple[str, ...]


class TableJob:
    """Identical rows are looked up once. Its length is the number of lookups."""

    def __init__(self, index: Index, request: TableRequest) -> None:
        self._index, self._decisions = index, Decisions(index)
        with collecting_notices() as notices:
            uploaded = request.file.read()
            table = without_results(uploaded)
            queries = table.texts(table.name_column)
            keys = texts_or_blank(table, request.key and table.find(request.key))
            places = texts_or_blank(table, *map(table.find, request.places))
            report_ignored(keys, [key.text for key in index.listing.as_keys(clean_keys(keys))])
        with collecting_notices():  # notes on how an earlier file is laid out would only distract
            reviews = [upload.read() for upload in request.reviews]
            if is_result(uploaded):
                reviews.append(uploaded)
            for review in reviews:
                self._read_review(review, table.name_column, request)

        self._context_headers = [header for header in self._decisions.context_headers if has_column(table, header)]
        context = [table.texts(header) for header in self._context_headers]
        rows = [
            _Lookup(query, key, place, tuple(cells))
            for query, key, place, *cells in zip(queries, keys, places, *context, strict=True)
        ]
        self._lookups = list(dict.fromkeys(rows))
        lapsed = reopened_because(Reason.LIST_CHANGED())
        # What the page needs besides the verdicts.
        self.overview = {
            "headers": table.frame.columns,
            "cells": shown_cells(table.frame),
            "row_numbers": list(map(table.row_number, range(len(rows)))),
            "count": len(self._lookups),
            # For each row, which verdict is its own, and which rows a decision on it also settles.
            "lookups": _numbered(rows),
            "questions": _numbered(questions(queries, keys, places)),
            "kept": index.kept_columns,
            "chosen": self._as_listed_now(request.chosen),
            # What a verdict is to say if the person's choice from before this run no longer holds.
            "if_lapsed": {"reason": lapsed, "reasons": [translated(lapsed)], "why": lapsed},
            "problems": list(map(translated, self._decisions.problems)),
            "notices": list(map(translated, notices)),
        }

    def __len__(self) -> int:
        return len(self._lookups)

    def _read_review(self, review: Table, name_column: str, request: TableRequest) -> None:
        """Another month's export may head the same columns differently."""
        key, places = request.key, request.places
        if has_column(review, name_column):
            review = replace(review, column=name_column)
        if key and not has_column(review, key):
            key = next(iter(key_headers(review)), key)
        if places and not any(has_column(review, header) for header in places):
            places = place_headers(review) or places
        self._decisions.read(review, key, places)

    def _as_listed_now(self, chosen: list[tuple[str, str, str]]) -> list[dict[str, Any] | None]:
        """Each chosen record as the list has it today, or None if it is gone or in doubt."""
        numbers = self._decisions.records([Reference(*each) for each in chosen])
        listed = iter(records_json(self._index, [number for number in numbers if number is not None]))
        return [None if number is None else next(listed) for number in numbers]

    def verdicts(self, span: slice) -> dict[str, Any]:
        """The verdicts on this span of the lookups."""
        lookups = self._lookups[span]
        queries = [lookup.query for lookup in lookups]
        keys = [lookup.key for lookup in lookups]
        places = [lookup.place for lookup in lookups]
        context = {
            header: [lookup.context[position] for lookup in lookups]
            for position, header in enumerate(self._context_headers)
        }
        with collecting_notices():  # the overview has them already, for all rows at once
            ranks = self._index.match_ranks(queries, k=1, keys=keys, places=places, threads=1)
        matches = [best for best, *_ in self._decisions.apply(queries, keys, places, ranks, context)]
        verdicts = verdicts_json(self._index, queries, matches)
        for query, match, verdict in zip(queries, matches, verdicts, strict=True):
            verdict["if_decided"] = decided_after(match.reason)
            if not (query or match.shown):
                verdict["blank"] = True
            elif len(query) > MAX_NAME_LENGTH and not match.shown:
                verdict |= {"overlong": True, "why": verdict["why"] or Reason.CELL_TOO_LONG()}
        return {"verdicts": verdicts}


def _numbered(items: Iterable[Hashable]) -> list[int]:
    """Equal items get equal numbers, counted from 0 in order of appearance."""
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(item, len(numbers)) for item in items]
