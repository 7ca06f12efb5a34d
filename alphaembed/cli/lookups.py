"""Commands that look names up."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option, Typer

import alphaembed
from alphaembed.cli import options
from alphaembed.cli.inputs import joined_texts, open_index, optional_texts
from alphaembed.cli.printing import print_json, print_table
from alphaembed.errors import InputError, check_k, require
from alphaembed.matching.results import MIN_CONFIDENCE, check_confidence
from alphaembed.messages import Phrase, Problem
from alphaembed.progress import log, progress

if TYPE_CHECKING:
    from alphaembed.tables import Table

app = Typer()
# `match` writes about this many rows of results at a time, so that memory does not grow with the input.
_RESULT_ROWS_PER_BATCH = 2**15
_MIN_QUERIES_PER_BATCH = 256


@app.command()
def search(
    model: options.ModelOrNames,
    queries: Annotated[list[str], Argument(metavar="QUERY...")],
    k: options.K = 10,
    json: Annotated[bool, Option("--json", help="Print a line of JSON for each query.")] = False,
    explain: options.Explain = False,
    prefix: Annotated[bool, Option("--prefix", help="Complete half-typed names, the best known first.")] = False,
) -> None:
    """Rank the names most like each query.

    Example: alphaembed search model 腾迅科技 -k 3 --explain
    """
    from alphaembed.names.parser import check_length

    check_k(k)
    for query in queries:
        check_length(query)
        if not any(map(str.isalnum, query)):
            raise InputError(Problem.QUERY_UNUSABLE(query=query))
    index = open_index(model)
    results = index.search_many(queries, k, prefix=prefix)
    for position, (query, hits) in enumerate(zip(queries, results, strict=True)):
        rows = [_hit_fields(index, query, hit, explain) for hit in hits]
        if json:
            print_json({"query": query, "hits": rows})
            continue
        if position > 0:
            print()
        if len(queries) > 1:
            print_table([[query]])
        if rows:
            headers = list(rows[0])
            print_table([headers, *(list(row.values()) for row in rows)])


def _hit_fields(index: "alphaembed.Index", query: str, hit: "alphaembed.Hit", explain: bool) -> dict[str, Any]:
    from alphaembed.scoring.explanation import describe

    fields = hit._asdict()
    if explain:
        fields["why"] = describe(index.explain(query, hit.name))
    return fields


@app.command()
def match(
    model: options.ModelOrNames,
    queries: Annotated[Path, Argument(metavar="QUERIES", help="A table of names to look up; - for stdin.")],
    output: options.Output = Path("-"),
    column: options.Column = None,
    key_column: options.KeyColumn = None,
    place_column: options.PlaceColumns = None,
    decisions: options.Decisions = None,
    k: options.K = 1,
    min_confidence: Annotated[
        float, Option(help="Below this, `match` stays empty; 0 accepts any candidate.")
    ] = MIN_CONFIDENCE,
    explain: options.Explain = False,
    encoding: options.Encoding = None,
    sheet: options.Sheet = None,
    threads: options.Threads = None,
) -> None:
    """Match every row of a table, keeping its other columns.

    Example: alphaembed match model suppliers.xlsx -o matched.xlsx
    """
    import polars as pl

    from alphaembed.cli.tally import Tally
    from alphaembed.jobs.match import match_frame, read_decisions
    from alphaembed.matching.columns import result_schema
    from alphaembed.records.rows import report_unusable
    from alphaembed.tables import check_fits, check_output, frame_for, read_table, write_table
    from graphs.kernels import spans

    place_columns, decision_files = place_column or [], decisions or []
    check_k(k)
    check_confidence(min_confidence)
    check_output(output, model, queries, *decision_files)
    table = read_table(queries, column=column, encoding=encoding, sheet=sheet, text_column="query")
    name_column = table.names_besides(key_column, *place_columns)
    names = table.texts(name_column)
    keys, places = optional_texts(table, key_column), joined_texts(table, place_columns)
    # What can be checked without the model is checked first, because opening it may mean building it.
    check_fits(output.name, table, added_columns=len(result_schema()))
    index = open_index(model)
    _check_results_fit(output, table, names, index, k)
    if keys and not index.listing.has("key"):
        raise InputError(Problem.MODEL_HAS_NO_KEYS(model=model))
    decided = read_decisions(index, decision_files, name_column, key_column, place_columns)
    inputs, tally = frame_for(output.name, table), Tally()
    # A table with no rows still gets one empty batch, which gives the output its header.
    batches = spans(len(names), max(_RESULT_ROWS_PER_BATCH // k, _MIN_QUERIES_PER_BATCH)) or [slice(0, 0)]

    def results() -> Iterator[pl.DataFrame]:
        with progress("Matching", len(names), "names") as bar:
            for rows in batches:
                frame = match_frame(
                    index,
                    inputs[rows],
                    names[rows],
                    keys=None if keys is None else keys[rows],
                    places=None if places is None else places[rows],
                    decisions=decided,
                    k=k,
                    min_confidence=min_confidence,
                    explain=explain,
                    threads=threads,
                )
                tally.add(frame)
                yield frame
                bar.update(rows.stop - rows.start)

    write_table(output, results())
    report_unusable(names, tally.has_no_candidate, Phrase.LEFT_UNMATCHED())
    log.info(tally.summary(with_decisions=bool(decision_files)))


def _check_results_fit(output: Path, table: "Table", names: list[str], index: "alphaembed.Index", k: int) -> None:
    """A name gets a row for each of its candidates, and a blank gets one row."""
    from alphaembed.matching.columns import result_schema
    from alphaembed.matching.references import is_stamped
    from alphaembed.tables import check_fits

    blanks = names.count("")
    most_rows_for_a_name = max(min(k, len(index)), 1)
    most_rows = blanks + (len(names) - blanks) * most_rows_for_a_name
    added_columns = len(result_schema(index.kept_columns, is_stamped(index.listing)))
    check_fits(output.name, table, added_columns, most_rows)


@app.command()
def dedupe(
    names: options.Names,
    output: options.Output = Path("-"),
    review: Annotated[Path | None, Option(help="Write the doubtful pairs, with reasons, to this table.")] = None,
    column: options.Column = None,
    key_column: options.KeyColumn = None,
    place_column: options.PlaceColumns = None,
    decisions: options.Decisions = None,
    encoding: options.Encoding = None,
    sheet: options.Sheet = None,
    threads: options.Threads = None,
) -> None:
    """Group the rows that are safely the same company.

    Example: alphaembed dedupe suppliers.xlsx -o grouped.xlsx --review doubtful.xlsx
    """
    import polars as pl

    from alphaembed.cli.rehearsal import share_compiling
    from alphaembed.jobs.dedupe.rulings import read_rulings, review_table
    from alphaembed.tables import check_fits, check_output, frame_for, read_table, with_columns, write_table

    place_columns, decision_files = place_column or [], decisions or []
    check_output(output, names, *decision_files)
    if review:
        check_output(review, names, *decision_files)
        if review.resolve() == output.resolve():
            raise InputError(Problem.REVIEW_IS_OUTPUT())
    table = read_table(names, column=column, encoding=encoding, sheet=sheet)
    name_column = table.names_besides(key_column, *place_columns)
    schema = {"group": pl.Int64, "canonical": pl.String, "head_office": pl.String}
    check_fits(output.name, table, added_columns=len(schema))
    share_compiling()
    found = alphaembed.dedupe(
        table.texts(name_column),
        keys=optional_texts(table, key_column),
        places=joined_texts(table, place_columns),
        decisions=[ruling for path in decision_files for ruling in read_rulings(path, key_column, place_columns)],
        threads=threads,
    )
    added = pl.DataFrame([found.groups, found.canonical, found.head_office], schema, orient="col")
    write_table(output, [with_columns(frame_for(output.name, table), added)])
    if review:
        other_columns = pl.DataFrame([cells for cells in frame_for(review.name, table) if cells.name != name_column])
        write_table(review, [review_table(found.review, found.review_rows, other_columns)])
    where = f" in {review}" if review else " (--review FILE lists them)"
    log.info(f"{added.height:,} rows in {len(set(found.groups)):,} groups; {len(found.review):,} doubtful pairs{where}")


@app.command()
def serve(
    model: options.Model,
    host: Annotated[str, Option(help="The address to listen on. There is no login.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535)] = 8000,
) -> None:
    """Serve an HTTP API and a search page.

    Example: alphaembed serve model --port 8000
    """
    for module in ("fastapi", "uvicorn"):
        require(module, "serve")
    from alphaembed.server.app import run

    run(model, host, port)
