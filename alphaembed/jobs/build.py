"""From a list of names to an index."""

import numpy as np

from alphaembed.embedding.census import Census
from alphaembed.embedding.model import Model, Parents
from alphaembed.embedding.training import Recipe, train_model
from alphaembed.errors import InputError
from alphaembed.index import Index
from alphaembed.messages import Problem
from alphaembed.names.tokens import Names
from alphaembed.names.vocabulary import default_lexicon
from alphaembed.progress import log
from alphaembed.records.listing import Listing
from alphaembed.records.rows import Aliases, Column, Kept, prepare
from graphs.edges import word_edges
from graphs.kernels import parallel, spans

# A shorter list builds too quickly for its stages to be worth announcing.
_MIN_ROWS_TO_ANNOUNCE = 100_000
_NAMES_PER_TASK = 2**17


def build(
    names: Column,
    *,
    ids: Column | None = None,
    keys: Column | None = None,
    aliases: Aliases | None = None,
    places: Column | None = None,
    keep: Kept | None = None,
    recipe: Recipe | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> Index:
    """Train a model on the names and index them.

    Without `ids`, a record's id is its row number, from 1. `aliases` holds other or former names for each record,
    in a list or in one text split at `;`. `keep` has other columns, by header, for matches to carry. With
    `threads=1`, the same seed gives the same model, bit for bit.
    """
    batch = prepare(names, default_lexicon(), threads, ids=ids, keys=keys, aliases=aliases, places=places, keep=keep)
    if not batch.records.size:
        raise InputError(Problem.NO_NAMES_TO_BUILD())
    announce = log.info if batch.rows >= _MIN_ROWS_TO_ANNOUNCE else log.debug
    announce(f"Learning from {batch.records.size:,} names")
    model = learn(batch.names, recipe or Recipe(), seed, threads)
    announce("Indexing")
    return Index(model, Listing().plus(model, batch, threads, own_ids=ids is not None))


def learn(names: Names, recipe: Recipe, seed: int, threads: int | None) -> Model:
    """Train a model on tokenised names, without indexing them."""

    def count(rows: slice) -> Census:
        return Census.of(Names(names.tokens, names.starts[rows.start : rows.stop + 1]))

    census = Census.sum(parallel(count, spans(len(names.starts) - 1, _NAMES_PER_TASK), threads))
    parents = Parents(*np.unique(census.parents, return_counts=True))
    edges = word_edges(list(census.words), recipe.style)
    return train_model(edges, census.characters, parents, names, recipe, seed, threads)
