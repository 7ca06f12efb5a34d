"""Commands that make, change or describe a model."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option, Typer

import alphaembed
from alphaembed.cli import options
from alphaembed.cli.printing import print_json, print_table
from alphaembed.errors import InputError
from alphaembed.messages import Problem
from alphaembed.progress import log

if TYPE_CHECKING:
    from graphs.weights import Weights

app = Typer()


@app.command()
def build(
    names: options.Names,
    output: Annotated[Path, Option("--output", "-o", help="The model folder to write or replace.")],
    column: options.Column = None,
    id_column: options.IdColumn = None,
    key_column: options.KeyColumn = None,
    alias_column: options.AliasColumns = None,
    place_column: options.PlaceColumns = None,
    keep_column: options.KeepColumns = None,
    encoding: options.Encoding = None,
    sheet: options.Sheet = None,
    style: Annotated[Literal["fasttext", "combination"], Option(help="How words link to their parts.")] = "fasttext",
    walk: Annotated[Literal["bfs", "dfs", "metapath"], Option(help="How the graph is walked.")] = "bfs",
    weight: Annotated[list[str] | None, Option(metavar="KIND=X", help="An edge weight, such as sound=0.7.")] = None,
    article: Annotated[
        bool, Option("--article", help="Train as the article did, and keep the word vectors as trained.")
    ] = False,
    threads: options.Threads = None,
    seed: options.Seed = 0,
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

    check_destination(output)
    weights = _parse_weights(weight or [])
    table = read_table(names, column=column, encoding=encoding, sheet=sheet)
    given = from_options(column, id_column, key_column, alias_column, place_column, keep_column)
    columns = choose_columns(table, given, NO_COLUMNS)
    records = record_columns(table, columns)
    recipe = Recipe(style=style, walk=walk, weights=weights, **(ARTICLE if article else {}))
    share_compiling()
    index = alphaembed.build(**records, recipe=recipe, seed=seed, threads=threads)
    index.listing = replace(index.listing, source=columns)
    index.save(output)
    log.info(f"Saved {len(index):,} names to {output}")


def _parse_weights(settings: list[str]) -> "Weights":
    """Each setting is like sound=0.7."""
    from graphs.weights import Weights

    by_kind = {kind: value for kind, _, value in (setting.partition("=") for setting in settings)}
    if len(by_kind) < len(settings):
        raise InputError(Problem.WEIGHT_REPEATED())
    try:
        return Weights(**{kind: float(value) for kind, value in by_kind.items()})
    except (TypeError, ValueError) as error:
        raise InputError(Problem.BAD_WEIGHT(kinds=", ".join(vars(Weights())))) from error


@app.command()
def add(
    model: options.Model,
    names: options.Names,
    column: options.Column = None,
    id_column: options.IdColumn = None,
    key_column: options.KeyColumn = None,
    alias_column: options.AliasColumns = None,
    place_column: options.PlaceColumns = None,
    keep_column: options.KeepColumns = None,
    encoding: options.Encoding = None,
    sheet: options.Sheet = None,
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
        # The model remembers a column for any field that had none. That of the names is left out, because it can be
        # found again in each file, whatever its header.
        index.listing = replace(index.listing, source=remembered.otherwise(columns._replace(name="")))
        added = index.add(**record_columns(table, columns))
    log.info(f"Added {added:,} names; {model} now has {len(index):,}")


@app.command()
def remove(
    model: options.Model,
    records: Annotated[list[str], Argument(metavar="RECORDS...", help="Ids or exact names, or one file of them.")],
    column: options.Column = None,
    id_column: Annotated[str | None, Option(help="The file's column of ids, to remove by id.")] = None,
    by: Annotated[Literal["id", "name"] | None, Option(help="What the records are, if one could be either.")] = None,
    encoding: options.Encoding = None,
    sheet: options.Sheet = None,
) -> None:
    """Remove records and erase their text. Their row numbers are not reused.

    Example: alphaembed remove model 17 205
    """
    if path := _file_of_records(records):
        from alphaembed.tables import read_table

        table = read_table(path, column=id_column or column, encoding=encoding, sheet=sheet)
        records = [text for text in table.texts(table.name_column) if text]
    with alphaembed.update(model) as index:
        removed = index.remove(index.ids_of(records, "id" if id_column else by))
    log.info(f"Removed {removed:,} names; {model} now has {len(index):,}")


def _file_of_records(arguments: list[str]) -> Path | None:
    """The file that a lone argument names. It needs an extension, so that a stray file called 17 hides no id."""
    if len(arguments) > 1:
        return None
    [argument] = arguments
    path = Path(argument)
    return path if argument == "-" or (path.suffix and path.is_file()) else None


@app.command()
def upgrade(model: options.Model) -> None:
    """Save a model from an earlier release in today's format, so that it opens quickly.

    Example: alphaembed upgrade model
    """
    with alphaembed.update(model) as index:
        pass  # Opening the model converts it, and leaving the block saves it.
    log.info(f"{model} is up to date, with {len(index):,} names")


@app.command()
def info(model: options.Model, json: options.Json = False) -> None:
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
        "graph edges": len(nodes.indices) // 2,  # Each edge is stored from both of its ends.
        "bytes": sum(file.stat().st_size for file in model.glob("*/*.npy")),
        **index.model.training,
    }
    if json:
        print_json(facts)
    else:
        print_table(facts.items())
