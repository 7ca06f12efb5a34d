"""From a list of names to an index."""

import numpy as np

from alphaembed.embedding.census import Census
from alphaembed.embedding.model import Model, Parents
from alphaembed.embedding.training import Recipe, train_model
from alphaembed.errors import InputError
from alphaembed.index import Index
from alphaembed.names.tokens import Names
from alphaembed.names.vocabulary import default_lexicon
from alphaembed.progress import log
from alphaembed.records.listing import Listing
from alphaembed.records.rows import Aliases, Column, Kept, prepare
from graphs.edges import word_edges
from graphs.kernels import parallel, spans

_CHATTY_FROM = 100_000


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
        raise InputError("there are no names to build from")
    say = log.info if batch.rows >= _CHATTY_FROM else log.debug
    say(f"Learning from {batch.records.size:,} names")
    model = learn(batch.names, recipe or Recipe(), seed, threads)
    say("Indexing")
    return Index(model, Listing().plus(model, batch, threads, own_ids=ids is not None))


def learn(names: Names, recipe: Recipe, seed: int, threads: int | None) -> Model:
    def count(rows: slice) -> Census:
        return Census.of(Names(names.tokens, names.starts[rows.start : rows.stop + 1]))

    census = Census.sum(parallel(count, spans(len(names.starts) - 1, 1 << 17), threads))
    parents = Parents(*np.unique(census.parents, return_counts=True))
    return train_model(
        word_edges(list(census.words), recipe.style), census.characters, parents, names, recipe, seed, threads
    )
