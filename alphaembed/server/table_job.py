"""Matches a table that the page sent, with the decisions of earlier files laid over it."""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from typing import Any

from pydantic import BaseModel, Field

from alphaembed.index import Index
from alphaembed.matching.decisions import Decisions
from alphaembed.matching.questions import has_column, key_headers, place_headers, questions, texts_or_blank
from alphaembed.matching.references import Reference
from alphaembed.matching.reviews import DECIDED, revision_in, with_revision
from alphaembed.names.tokens import MAX_NAME_LENGTH
from alphaembed.records.keys import clean_keys, report_ignored
from alphaembed.server.candidates import cells_of, verdicts_of
from alphaembed.server.notices import noticing
from alphaembed.server.uploads import Upload, is_result, shown_cells, without_results
from alphaembed.tables import Table

MAX_REVIEWS = 120


class TableRequest(BaseModel):
    file: Upload
    key: str | None = None
    places: list[str] = []
    reviews: list[Upload] = Field([], max_length=MAX_REVIEWS)
    # The name, id and stamp of each record that the person accepted before this run.
    chosen: list[tuple[str, str, str]] = []


class TableJob:
    """Identical rows are looked up once. Its length is the number of lookups."""

    def __init__(self, index: Index, request: TableRequest) -> None:
        self._index, self._decisions = index, Decisions(index)
        with noticing() as notices:
            whole = request.file.read()
            table = without_results(whole)
            queries = table.texts(table.name_column)
            keys = texts_or_blank(table, request.key and table.find(request.key))
            places = texts_or_blank(table, *map(table.find, request.places))
            report_ignored(keys, [key.text for key in index.listing.as_keys(clean_keys(keys))])
        with noticing():
            for review in [*(upload.read() for upload in request.reviews), *filter(is_result, [whole])]:
                self._read_review(review, table.name_column, request)
        self._context = [header for header in self._decisions.context_headers if has_column(table, header)]
        rows = list(zip(queries, keys, places, *map(table.texts, self._context), strict=True))
        self._lookups = list(dict.fromkeys(rows))
        self.outline = {
            "headers": table.frame.columns,
            "cells": shown_cells(table.frame),
            "row_numbers": list(map(table.row_number, range(len(rows)))),
            "count": len(self._lookups),
            # For each row, which verdict is its own, and which rows a decision on it also settles.
            "lookups": _numbered(rows),
            "questions": _numbered(questions(queries, keys, places)),
            "kept": index.kept_columns,
            "chosen": self._as_listed_now(request.chosen),
            "problems": self._decisions.problems,
            "notices": notices,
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
        numbers = self._decisions.records([Reference(*each) for each in chosen])
        listed = iter(cells_of(self._index, [number for number in numbers if number is not None]))
        return [None if number is None else next(listed) for number in numbers]

    def verdicts(self, lookups: slice) -> dict[str, Any]:
        width = 3 + len(self._context)
        queries, keys, places, *context = ([each[cell] for each in self._lookups[lookups]] for cell in range(width))
        columns = dict(zip(self._context, context, strict=True))
        with noticing():  # the outline has said it for all rows
            ranks = self._index.match_ranks(queries, 1, keys=keys, places=places, threads=1)
        matches = [first for first, *_ in self._decisions.apply(queries, keys, places, ranks, columns)]
        verdicts = verdicts_of(self._index, queries, matches)
        for query, verdict in zip(queries, verdicts, strict=True):
            # What `why` is to say if the person decides this row, so that later runs prefer it to what it replaces.
            inherited = revision_in(verdict["reason"])
            verdict["if_decided"] = with_revision(DECIDED, 0 if inherited is None else inherited + 1)
            if not (query or verdict["candidates"]):
                verdict["blank"] = True
            elif len(query) > MAX_NAME_LENGTH and not verdict["candidates"]:
                verdict |= {"overlong": True, "why": verdict["why"] or "the cell is too long to be a name"}
        return {"verdicts": verdicts}


def _numbered(items: Iterable[Hashable]) -> list[int]:
    """Equal items get equal numbers, counted from 0 in order of appearance."""
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(item, len(numbers)) for item in items]
