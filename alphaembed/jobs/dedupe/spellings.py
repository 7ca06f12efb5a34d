"""Finds the name inside each cell, and which names are spellings of one company's."""

from typing import NamedTuple

import numpy as np
import polars as pl

from alphaembed.matching.cells import read_list
from alphaembed.matching.variants import same_company
from alphaembed.names.fingerprints import TEXT_HASH, fingerprints
from alphaembed.names.marks import marks_by_row, spelling_hashes, with_marks
from alphaembed.names.parser import tokenise
from alphaembed.names.tokens import Names
from alphaembed.names.vocabulary import default_lexicon


class Spellings(NamedTuple):
    """The distinct normal forms of some names. A spelling's number is its position in `tokens`."""

    tokens: Names
    # The signs and accents of each spelling that has any.
    marks: dict[int, str]
    # A row for each name that has a normal form: the `name` as written, its `spelling`, that spelling's `hash`, the
    # `company` that several spellings may share, and its `length` in tokens.
    table: pl.DataFrame

    @property
    def size(self) -> int:
        return len(self.tokens.starts) - 1

    @classmethod
    def of(cls, names: pl.Series, threads: int | None) -> "Spellings":
        written = names.unique().sort()
        texts = written.to_list()
        tokens, marks_by_name = tokenise(texts, default_lexicon(), threads), marks_by_row(texts)
        hashes = with_marks(fingerprints(tokens)[TEXT_HASH], marks_by_name)
        usable = np.flatnonzero(hashes)
        _, firsts, spelling_of = np.unique(hashes[usable], return_index=True, return_inverse=True)
        # The first name of each spelling stands for it.
        examples = usable[firsts]
        distinct = tokens.take(examples)
        marked = np.flatnonzero(np.isin(examples, list(marks_by_name))).tolist()
        marks = {spelling: marks_by_name[examples[spelling]] for spelling in marked}
        table = {
            "name": written[usable],
            "spelling": spelling_of,
            "hash": hashes[usable],
            "company": same_company(distinct, marks)[spelling_of],
            "length": np.diff(tokens.starts)[usable],
        }
        return cls(distinct, marks, pl.DataFrame(table))


def with_names(rows: pl.DataFrame, threads: int | None) -> tuple[pl.DataFrame, Spellings, pl.DataFrame]:
    """The rows with their names, the spellings of those names, and the parts of cells that could be names.

    The rows gain `name`, which is the cell without its notes, and the other columns of `Spellings.table`.

    A cell may have several names, such as a current and a former one. It then goes with the first that another row
    has on its own, so that no cell links two companies. `is_renamed` says that this is not its first name, and
    `companies_in_cell` lists the companies of all of them.

    The parts are a frame of a `cell`, the `hash` of a part's spelling, and the `rest` of the cell.
    """
    cells = rows["cell"].unique()
    texts = cells.to_list()
    inside = read_list(texts, default_lexicon(), threads)
    names = _names_of_cells(cells, texts, inside.names)
    spellings = Spellings.of(names["name"], threads)
    names = names.join(spellings.table, "name", "left", maintain_order="left")

    names = names.with_columns(has_own_row=pl.col("is_alone").max().over("company"))
    chosen = names.sort("has_own_row", descending=True, maintain_order=True).unique("cell", keep="first")
    is_renamed = pl.col("name") != pl.col("first_name")
    chosen = chosen.select("cell", "spelling", "hash", "company", "length", name="first_name", is_renamed=is_renamed)
    several = names.filter(~pl.col("is_alone")).group_by("cell").agg(companies_in_cell="company")
    rows = rows.join(chosen.join(several, "cell", "left"), "cell", "left", maintain_order="left")

    part_rows = [(texts[row], part, rest) for row, found in inside.parts.items() for part, rest in found]
    parts = pl.DataFrame(part_rows, dict.fromkeys(("cell", "part", "rest"), pl.String), orient="row")
    parts = parts.with_columns(hash=pl.Series(spelling_hashes(parts["part"].to_list()))).drop("part")
    return rows, spellings, parts


def _names_of_cells(cells: pl.Series, texts: list[str], inside: dict[int, list[str]]) -> pl.DataFrame:
    """A row for each name of each cell. `inside` has the names of the cells that hold more than a name, by position."""
    schema = {"cell": pl.String, "name": pl.String, "first_name": pl.String, "is_alone": pl.Boolean}
    found = [(texts[row], name, names[0], len(names) == 1) for row, names in inside.items() for name in names]
    with_notes = pl.DataFrame(found, schema, orient="row")
    plain = (
        cells.to_frame().join(with_notes, "cell", "anti").with_columns(name="cell", first_name="cell", is_alone=True)
    )
    return pl.concat([plain, with_notes])
