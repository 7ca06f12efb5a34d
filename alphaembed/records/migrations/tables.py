"""Carries what a model has learnt over to today's vocabulary, and keeps its id only if its name vectors stay."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from alphaembed.embedding.model import Model, Nodes
from alphaembed.messages import Notice
from alphaembed.names.lexicon import Lexicon
from alphaembed.names.tokens import Names
from alphaembed.names.vocabulary import default_lexicon
from alphaembed.progress import log
from alphaembed.records.encoder import MigratedModel, encoder_lexicon_of
from alphaembed.records.fingerprint import Fingerprint, current_fingerprint, digest
from graphs.edges import Kind
from graphs.kernels import Floats, Ints


def migrate_model(path: Path, model: Model, built_with: Fingerprint, names: Names) -> Model:
    """The model with today's lexicon. `names` are today's tokens of its records.

    Statistics and branch counts are keyed by the text of words, not by their kinds, so another vocabulary alone leaves
    them valid. They are kept where possible, because the list may no longer be the one that they were learnt from.
    """
    today, old = current_fingerprint(), model.tables
    tables = old._replace(lexicon=default_lexicon())

    if built_with.tables != today.tables:
        log.warning(Notice.STATISTICS_LEARNT_AGAIN(path=path))
        relearnt = relearn_model(model.id, old.nodes, old.alphabet.vectors, old.alphabet.rows, model.training, names)
        return replace(relearnt, tuning=model.tuning)
    if built_with.parser != today.parser:
        log.warning(Notice.PARSED_OTHERWISE(path=path))
        return Model(_new_id(model.id), tables, model.tuning, model.training)

    migrated, encoder_lexicon = Model(model.id, tables, model.tuning, model.training), encoder_lexicon_of(model)
    return migrated if _are_equal(encoder_lexicon, tables.lexicon) else MigratedModel.of(migrated, encoder_lexicon)


def relearn_model(
    old_id: str, nodes: Nodes, vectors: Floats, rows: Ints, training: dict[str, object], names: Names
) -> Model:
    """Keep the graph and its trained vectors, and learn every other table from `names`.

    The nodes have their vectors in half precision, so those of characters are taken from `vectors[rows[code point]]`.
    """
    from alphaembed.embedding.restoring import restore_model  # imports the trainer, which most migrations can skip

    labels = nodes.labels.cells()
    codes = [ord(labels[node][-1]) for node in np.flatnonzero(nodes.kinds == Kind.CHARACTER).tolist()]
    model = restore_model(names, nodes, vectors[rows[codes]], old_id, training)
    return replace(model, id=_new_id(model.id))


def _new_id(old_id: str) -> str:
    """Every opening by one release gives the same id. Another release may give other vectors, and so another id."""
    return digest([old_id, *current_fingerprint()])


def _are_equal(lexicon: Lexicon, other: Lexicon) -> bool:
    return all(map(np.array_equal, lexicon, other))
