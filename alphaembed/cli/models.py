"""Commands that make, change or measure a model."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option, Typer

import alphaembed
from alphaembed.cli import options as o
from alphaembed.cli.inputs import open_index, read_pairs
from alphaembed.cli.printing import print_json, print_table
from alphaembed.errors import InputError
from alphaembed.progress import log

if TYPE_CHECKING:
    from alphaembed.jobs.evaluate import Evaluation

app = Typer()


@app.command()
def build(
    names: o.Names,
    output: Annotated[Path, Option("--output", "-o", help="The model folder to write or replace.")],
    column: o.Column = None,
    id_column: o.IdColumn = None,
    key_column: o.KeyColumn = None,
    alias_column: o.AliasColumns = None,
    place_column: o.PlaceColumns = None,
    keep_column: o.KeepColumns = None,
    encoding: o.Encoding = None,
    sheet: o.Sheet = None,
    style: Annotated[Literal["fasttext", "combination"], Option(help="How words link to their parts.")] = "fasttext",
    walk: Annotated[Literal["bfs", "dfs", "metapath"], Option(help="How the graph is walked.")] = "bfs",
    weight: Annotated[list[str] | None, Option(metavar="KIND=X", help="An edge weight, such as sound=0.7.")] = None,
    article: Annotated[
        bool, Option("--article", help="Train as long as the article did: 30 walks, 20 epochs.")
    ] = False,
    threads: o.Threads = None,
    seed: o.Seed = 0,
) -> None:
    """Build a model from a list of names.

    Example: alphaembed build companies.xlsx -o model --id-column 编号
    """
    from alphaembed.cli.rehearsal import share_compiling
    from alphaembed.cli.sources import choose_columns, from_options, record_columns
    from alphaembed.embedding.training import ARTICLE, Recipe
    from alphaembed.records.source import NO_COLUMNS
    from alphaembed.records.store import check_destination
    from alphaembed.tables import read_table
    from graphs.weights import Weights

    check_destination(output)
    by_kind = {kind: value for kind, _, value in (item.partition("=") for item in weight or [])}
    if len(by_kind) < len(weight or []):
        raise InputError("--weight is given twice for one kind")
    try:
        weights = Weights(**{kind: float(value) for kind, value in by_kind.items()})
    except (TypeError, ValueError) as error:
        raise InputError(
            f"--weight takes KIND=X, with X from 0 to 1e6 and KIND in {', '.join(vars(Weights()))}"
        ) from error
    table = read_table(names, column=column, encoding=encoding, sheet=sheet)
    given = from_options(column, id_column, key_column, alias_column, place_column, keep_column)
    columns = choose_columns(table, given, NO_COLUMNS)
    records = record_columns(table, columns)
    recipe = Recipe(style, walk, weights, **(ARTICLE if article else {}))
    share_compiling()
    index = alphaembed.build(**records, recipe=recipe, seed=seed, threads=threads)
    index.listing = replace(index.listing, source=columns)
    index.save(output)
    log.info(f"Saved {len(index):,} names to {output}")


@app.command()
def add(
    model: o.Model,
    names: o.Names,
    column: o.Column = None,
    id_column: o.IdColumn = None,
    key_column: o.KeyColumn = None,
    alias_column: o.AliasColumns = None,
    place_column: o.PlaceColumns = None,
    keep_column: o.KeepColumns = None,
    encoding: o.Encoding = None,
    sheet: o.Sheet = None,
) -> None:
    """Add names without retraining; exported vectors stay valid.

    It reads the columns that the model was built from, unless an option names another.

    Example: alphaembed add model today.csv
    """
    from alphaembed.cli.sources import choose_columns, from_options, record_columns, report_gaps
    from alphaembed.tables import read_table

    given = from_options(column, id_column, key_column, alias_column, place_column, keep_column)
    with alphaembed.update(model) as index:
        remembered = index.listing.source
        table = read_table(names, column=column or remembered.name or None, encoding=encoding, sheet=sheet)
        columns = choose_columns(table, given, remembered)
        report_gaps(table, given, columns, index.listing)
        # A field that had no column has one from now on. The names can be found without, so theirs is not learnt.
        index.listing = replace(index.listing, source=remembered.otherwise(columns._replace(name="")))
        added = index.add(**record_columns(table, columns))
    log.info(f"Added {added:,} names; {model} now has {len(index):,}")


@app.command()
def remove(
    model: o.Model,
    records: Annotated[list[str], Argument(metavar="RECORDS...", help="Ids or exact names, or one file of them.")],
    column: o.Column = None,
    id_column: Annotated[str | None, Option(help="The file's column of ids, to remove by id.")] = None,
    by: Annotated[Literal["id", "name"] | None, Option(help="What the records are, if one could be either.")] = None,
    encoding: o.Encoding = None,
    sheet: o.Sheet = None,
) -> None:
    """Remove records and erase their text. Their row numbers are not reused.

    Example: alphaembed remove model 17 205
    """
    path = Path(records[0])
    if len(records) == 1 and (records[0] == "-" or (path.suffix and path.is_file())):
        from alphaembed.tables import read_table

        table = read_table(path, column=id_column or column, encoding=encoding, sheet=sheet)
        records = [text for text in table.texts(table.name_column) if text]
    with alphaembed.update(model) as index:
        removed = index.remove(index.ids_of(records, "id" if id_column else by))
    log.info(f"Removed {removed:,} names; {model} now has {len(index):,}")


@app.command()
def upgrade(model: o.Model) -> None:
    """Save a model from an earlier release in today's format, so that it opens quickly.

    Example: alphaembed upgrade model
    """
    with alphaembed.update(model) as index:
        pass
    log.info(f"{model} is up to date, with {len(index):,} names")


@app.command()
def info(model: o.Model, json: o.Json = False) -> None:
    """Describe a model.

    Example: alphaembed info model
    """
    from alphaembed.embedding.encoder import DIMENSIONS
    from alphaembed.records.manifest import read_manifest

    index = alphaembed.load(model)
    nodes = index.model.tables.nodes
    facts = {
        "model": index.model.id,
        "format version": read_manifest(model)["version"],
        "names": len(index),
        "with a key": index.keyed,
        "kept columns": list(index.kept_columns),
        "tuned": bool(index.model.tuning),
        "dimensions": DIMENSIONS,
        "graph nodes": len(nodes.kinds),
        "graph edges": len(nodes.indices) // 2,
        "bytes": sum(file.stat().st_size for file in model.glob("*/*.npy")),
        **index.model.training,
    }
    print_json(facts) if json else print_table(facts.items())


@app.command()
def evaluate(
    model: o.ModelOrNames,
    pairs: o.Pairs,
    misses: Annotated[Path | None, Option("--misses", "-o", help="Write the misses to this table.")] = None,
    k: o.K = 10,
    column: o.Column = None,
    answer_column: o.AnswerColumn = None,
    encoding: o.Encoding = None,
    sheet: o.Sheet = None,
    json: o.Json = False,
) -> None:
    """Measure recall, and precision and coverage by confidence.

    Example: alphaembed evaluate model checked.csv --misses misses.xlsx
    """
    import polars as pl

    from alphaembed.scoring.explanation import describe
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
        rows = [
            (
                query,
                answer,
                rank,
                *(
                    (best.name, best.score, best.confidence, describe(index.explain(query, best.name)))
                    if best
                    else [None] * 4
                ),
            )
            for query, answer, rank, best in result.misses
        ]
        columns = ["query", "answer", "answer_rank", "best", "score", "confidence", "why"]
        write_table(misses, [pl.DataFrame(rows, columns, orient="row", infer_schema_length=None)])


@app.command()
def tune(
    model: o.Model,
    pairs: o.Pairs,
    column: o.Column = None,
    answer_column: o.AnswerColumn = None,
    encoding: o.Encoding = None,
    sheet: o.Sheet = None,
) -> None:
    """Fit the scoring to your corrected matches, if that helps.

    Example: alphaembed tune model checked.csv
    """
    with alphaembed.update(model) as index:
        queries, answers = read_pairs(index, pairs, column, answer_column, encoding, sheet)
        result = alphaembed.tune(index, queries, answers)
    before, after = _figures(result.before), _figures(result.after)
    print_table(
        [("on the pairs set aside", "before", "after"), *((name, before[name], after[name]) for name in before)]
    )
    log.info("Saved the new coefficients" if result.kept else "No gain, so the model is unchanged")


def _figures(result: "Evaluation") -> dict[str, Any]:
    recalls = {f"recall@{at}": value for at, value in result.recall.items()}
    default = {"precision": result.default.precision, "coverage": result.default.coverage}
    return {"queries": result.queries, **recalls, "mrr": result.mrr, **default, "misses": len(result.misses)}
