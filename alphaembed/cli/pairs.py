"""Reading the queries and right answers that `evaluate` and `tune` work from."""

from pathlib import Path
from typing import NamedTuple

from alphaembed.errors import InputError
from alphaembed.index import Index
from alphaembed.jobs.match import read_decisions
from alphaembed.matching.questions import texts_or_blank
from alphaembed.messages import Problem
from alphaembed.progress import log
from alphaembed.tables import Table, header_key, read_table

# If a table has several of these, the earliest holds the answers.
_ANSWER_HEADERS = ("answer", "expected", "correct", "target", "wanted", "match", "name", "正确名称", "标准名称")


class Pairs(NamedTuple):
    queries: list[str]
    answers: list[str]  # An answer is blank if the list has no right one for that query.


def read_pairs(
    index: Index,
    paths: list[Path],
    column: str | None,
    answer_column: str | None,
    encoding: str | None,
    sheet: str | None,
) -> Pairs:
    """A file is a table of queries and answers, or results with decisions, of which only the decided rows count."""
    tables = [read_table(path, column=column, encoding=encoding, sheet=sheet, text_column="column_1") for path in paths]
    reviewed = [table for table in tables if not answer_column and any(texts_or_blank(table, "decision"))]
    parts = [_pairs_in_columns(table, column, answer_column) for table in tables if table not in reviewed]
    if reviewed:
        decisions = read_decisions(index, reviewed, column, key_column=None, place_columns=[])
        parts.append(Pairs(*decisions.pairs()))
    return Pairs(
        queries=[query for part in parts for query in part.queries],
        answers=[answer for part in parts for answer in part.answers],
    )


def _pairs_in_columns(table: Table, column: str | None, answer_column: str | None) -> Pairs:
    headers = table.frame.columns
    headers_by_key = {header_key(header): header for header in headers}
    query_column = table.find(column) if column else headers_by_key.get("query", headers[0])
    answer_column = answer_column or _find_answer_column(table, query_column)
    log.info("%s: reading queries from the column %r and answers from %r", table.source, query_column, answer_column)
    answers = table.texts(answer_column) if answer_column else [""] * table.frame.height
    return Pairs(table.texts(query_column), answers)


def _find_answer_column(table: Table, query_column: str) -> str | None:
    """The column that is headed as answers, or else the only other one. A table of queries alone has none."""
    others = [header for header in table.frame.columns if header != query_column]
    others_by_key = {header_key(header): header for header in others}
    for key in _ANSWER_HEADERS:
        if key in others_by_key:
            return others_by_key[key]
    if len(others) > 1:
        raise InputError(Problem.UNCLEAR_ANSWER_COLUMN(source=table.source, headers=others))
    return others[0] if others else None
