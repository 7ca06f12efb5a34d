"""Commands that look names up."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import alphaembed
from alphaembed.cli import options as o
from alphaembed.cli.inputs import joined, open_index
from alphaembed.cli.printing import print_json, print_table
from alphaembed.errors import InputError, check_k, require
from alphaembed.matching.results import MIN_CONFIDENCE, check_confidence
from alphaembed.progress import log, progress

app = Typer()
_ROWS_PER_BATCH = 1 << 15


@app.command()
def search(
    model: o.ModelOrNames,
    queries: Annotated[list[str], Argument(metavar="QUERY...")],
    k: o.K = 10,
    json: Annotated[bool, Option("--json", help="Print a line of JSON for each query.")] = False,
    explain: o.Explain = False,
    prefix: Annotated[bool, Option("--prefix", help="Complete half-typed names, the best known first.")] = False,
) -> None:
    """Rank the names most like each query.

    Example: alphaembed search model 腾迅科技 -k 3 --explain
    """
    from alphaembed.names.parser import check_length
    from alphaembed.scoring.explanation import describe

    check_k(k)
    for query in queries:
        check_length(query)
        if not any(map(str.isalnum, query)):
            raise InputError(f"the query {query!r} has no letter, digit or character")
    index = open_index(model)
    for number, (query, hits) in enumerate(zip(queries, index.search_many(queries, k, prefix=prefix), strict=True)):
        rows = [hit._asdict() | ({"why": describe(index.explain(query, hit.name))} if explain else {}) for hit in hits]
        if json:
            print_json({"query": query, "hits": rows})
            continue
        if len(queries) > 1:
            print_table([[""]] * bool(number) + [[query]])
        print_table([list(row) for row in rows[:1]] + [list(row.values()) for row in rows])


@app.command()
def match(
    model: o.ModelOrNames,
    queries: Annotated[Path, Argument(metavar="QUERIES", help="A table of names to look up; - for stdin.")],
    output: o.Output = Path("-"),
    column: o.Column = None,
    key_column: o.KeyColumn = None,
    place_column: o.PlaceColumns = None,
    decisions: o.Decisions = None,
    k: o.K = 1,
    min_confidence: Annotated[
        float, Option(help="Below this, `match` stays empty; 0 accepts any candidate.")
    ] = MIN_CONFIDENCE,
    explain: o.Explain = False,
    encoding: o.Encoding = None,
    sheet: o.Sheet = None,
    threads: o.Threads = None,
) -> None:
    """Match every row of a table, keeping its other columns.

    Example: alphaembed match model suppliers.xlsx -o matched.xlsx
    """
    import polars as pl

    from alphaembed.jobs.match import match_frame, read_decisions
    from alphaembed.matching.columns import result_schema
    from alphaembed.matching.references import is_stamped
    from alphaembed.records.rows import report_unusable
    from alphaembed.tables import check_fits, check_output, frame_for, read_table, write_table
    from graphs.kernels import spans

    check_k(k)
    check_confidence(min_confidence)
    check_output(output, model, queries, *decisions or [])
    table = read_table(queries, column=column, encoding=encoding, sheet=sheet, text_column="query")
    header = table.names_besides(key_column, *place_column or [])
    texts, keys, places = (
        table.texts(header),
        table.texts(key_column) if key_column else None,
        joined(table, place_column),
    )
    check_fits(output.name, table, len(result_schema()))  # opening the model may mean building it
    index = open_index(model)
    # A name gets a row for each candidate, and a blank gets one.
    most_rows = len(texts) + sum(map(bool, texts)) * max(min(k, len(index)) - 1, 0)
    check_fits(output.name, table, len(result_schema(index.kept_columns, is_stamped(index.listing))), most_rows)
    inputs = frame_for(output.name, table)
    if keys and not index.listing.has("key"):
        raise InputError(f"{model} has no keys to compare: build it with --key-column")
    decided = read_decisions(index, decisions or [], header, key_column, place_column or [])
    statuses: Counter[str] = Counter()
    unanswered: list[bool] = []

    def frames() -> Iterator[pl.DataFrame]:
        with progress("Matching", len(texts), "names") as bar:
            for rows in spans(len(texts), max(_ROWS_PER_BATCH // k, 256)) or [slice(0)]:
                frame = match_frame(
                    index,
                    inputs[rows],
                    texts[rows],
                    keys=keys and keys[rows],
                    places=places and places[rows],
                    decisions=decided,
                    k=k,
                    min_confidence=min_confidence,
                    explain=explain,
                    threads=threads,
                )
                firsts = frame.select("rank", "status", "decision").filter(pl.col("rank").fill_null(1) == 1)
                statuses.update(firsts["status"].to_list(), decided=firsts["decision"].count())
                unanswered.extend(firsts["rank"].is_null())
                yield frame
                bar.update(firsts.height)

    write_table(output, frames())
    report_unusable(texts, unanswered, "left unmatched")
    log.info(
        f"{len(texts):,} rows: "
        + ", ".join(f"{statuses[status]:,} {status}" for status in ("exact", "matched", "ambiguous", "none"))
        + (f"; {statuses['decided']:,} of them as decided" if decisions else "")
    )


@app.command()
def dedupe(
    names: o.Names,
    output: o.Output = Path("-"),
    review: Annotated[Path | None, Option(help="Write the doubtful pairs, with reasons, to this table.")] = None,
    column: o.Column = None,
    key_column: o.KeyColumn = None,
    place_column: o.PlaceColumns = None,
    decisions: o.Decisions = None,
    encoding: o.Encoding = None,
    sheet: o.Sheet = None,
    threads: o.Threads = None,
) -> None:
    """Group the rows that are safely the same company.

    Example: alphaembed dedupe suppliers.xlsx -o grouped.xlsx --review doubtful.xlsx
    """
    import polars as pl

    from alphaembed.cli.rehearsal import share_compiling
    from alphaembed.jobs.dedupe.rulings import read_rulings, review_table
    from alphaembed.tables import check_fits, check_output, frame_for, read_table, with_columns, write_table

    for path in filter(None, (output, review)):
        check_output(path, names, *decisions or [])
    if review and review.resolve() == output.resolve():
        raise InputError("--review and --output must be different files")
    table = read_table(names, column=column, encoding=encoding, sheet=sheet)
    header = table.names_besides(key_column, *place_column or [])
    schema = {"group": pl.Int64, "canonical": pl.String, "head_office": pl.String}
    check_fits(output.name, table, len(schema))
    share_compiling()
    found = alphaembed.dedupe(
        table.texts(header),
        keys=table.texts(key_column) if key_column else None,
        places=joined(table, place_column),
        decisions=[ruling for path in decisions or [] for ruling in read_rulings(path, key_column, place_column or [])],
        threads=threads,
    )
    added = pl.DataFrame([found.groups, found.canonical, found.head_office], schema, orient="col")
    write_table(output, [with_columns(frame_for(output.name, table), added)])
    if review:
        others = pl.DataFrame([cells for cells in frame_for(review.name, table) if cells.name != header])
        write_table(review, [review_table(found.review, found.review_rows, others)])
    where = f" in {review}" if review else " (--review FILE lists them)"
    log.info(f"{added.height:,} rows in {len(set(found.groups)):,} groups; {len(found.review):,} doubtful pairs{where}")


@app.command()
def serve(
    model: o.Model,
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
