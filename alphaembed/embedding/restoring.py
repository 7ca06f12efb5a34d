"""A model from a graph that an earlier release trained."""

from dataclasses import replace

import numpy as np

from alphaembed.embedding.census import Census
from alphaembed.embedding.model import Model, Nodes, Parents, keeps_trained_vectors, model_id
from alphaembed.embedding.statistics import count
from alphaembed.embedding.training import centred, make_model
from alphaembed.names.tokens import Names
from graphs.edges import Kind
from graphs.kernels import Floats


def restore_model(names: Names, nodes: Nodes, characters: Floats, old_id: str, training: dict[str, object]) -> Model:
    """Keep the trained vectors, and learn the rest from the names as `build` does. The same input gives the same bits.

    `characters` has a centred, full-precision vector for each character node, in the nodes' order.
    """
    census, vectors = Census.of(names), nodes.vectors.astype(np.float32)
    if keeps_trained_vectors(training):
        vectors = centred(vectors, nodes.kinds)
    vectors[nodes.kinds == Kind.CHARACTER] = characters
    parents = Parents(*np.unique(census.parents, return_counts=True))
    counted = count(names, threads=None)
    model = make_model(nodes.graph(), vectors, census.characters, parents, counted, training, threads=1)
    identity = model_id(f"{old_id} {model.id}".encode())
    return replace(model, id=identity, tables=model.tables._replace(nodes=nodes))
