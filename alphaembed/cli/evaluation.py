"""Commands that measure a model against right answers, or fit it to them."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option, Typer

import alphaembed
from alphaembed.cli import options
from alphaembed.cli.inputs import open_index
from alphaembed.cli.printing import print_json, print_table
from alphaembed.progress import log

if TYPE_CHECKING:
    import polars as pl

    from alphaembed.jobs.evaluate import Evaluation

app = Typer()


@app.command()
def evaluate(
    model: options.ModelOrNames,
    pairs: options.Pairs,
    misses: Annotated[Path | None, Option("--misses", "-o", help="Write the misses to this table.")] = None,
    k: options.K = 10,
    column: options.Column = None,
    answer_column: options.AnswerColumn = None,
    encoding: options.Encoding = None,
    sheet: options.Sheet = None,
    json: options.Json = False,
) -> None:
    """Measure recall, and precision and coverage by confidence.

    Example: alphaembed evaluate model checked.csv --misses misses.xlsx
    """
    from alphaembed.cli.pairs import read_pairs
    from alphaembed.tables import check_output, write_table

    if misses:
        check_output(misses, model, *pairs)
    index = open_index(model)
    queries, answers = read_pairs(index, pairs, column, answer_column, encoding, sheet)
    result = alphaembed.evaluate(index, queries, answers, k)
    if json:
        print_json(_figures(result) | {"thresholds": [row._asdict() for row in result.thresholds]})
    else:
        print_table(_figures(result).items())
        print()
        print_table([("min confidence", "precision", "coverage"), *result.thresholds])
    if misses:
        write_table(misses, [_misses_frame(index, result)])


@app.command()
def tune(
    model: options.Model,
    pairs: options.Pairs,
    column: options.Column = None,
    answer_column: options.AnswerColumn = None,
    encoding: options.Encoding = None,
    sheet: options.Sheet = None,
) -> None:
    """Fit the scoring to your corrected matches, if that helps.

    Example: alphaembed tune model checked.csv
    """
    from alphaembed.cli.pairs import read_pairs

    with alphaembed.update(model) as index:
        queries, answers = read_pairs(index, pairs, column, answer_column, encoding, sheet)
        result = alphaembed.tune(index, queries, answers)
    before, after = _figures(result.before), _figures(result.after)
    rows = [(figure, before[figure], after[figure]) for figure in before]
    print_table([("on the pairs set aside", "before", "after"), *rows])
    log.info("Saved the new coefficients, and the pairs" if result.kept else "No gain, so the model is unchanged")


def _figures(result: "Evaluation") -> dict[str, Any]:
    return {
        "queries": result.queries,
        **{f"recall@{k}": recall for k, recall in result.recall.items()},
        "mrr": result.mrr,
        "precision": result.default.precision,
        "coverage": result.default.coverage,
        "misses": len(result.misses),
    }


def _misses_frame(index: "alphaembed.Index", result: "Evaluation") -> "pl.DataFrame":
    """Each miss, with the name that came first instead and how it differs from the query."""
    import polars as pl

    from alphaembed.scoring.explanation import describe

    best_headers = ["best", "score", "confidence", "why"]
    rows = []
    for miss in result.misses:
        best_cells: list[object] = [None] * len(best_headers)
        if best := miss.best:
            best_cells = [best.name, best.score, best.confidence, describe(index.explain(miss.query, best.name))]
        rows.append([miss.query, miss.answer, miss.rank, *best_cells])
    headers = ["query", "answer", "answer_rank", *best_headers]
    return pl.DataFrame(rows, headers, orient="row", infer_schema_length=None)
