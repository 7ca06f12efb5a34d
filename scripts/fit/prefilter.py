"""Fits the prefilter. `scripts.fit.ranker` runs this first, since the ranker sees only what the prefilter picks."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch

from alphaembed.embedding.encoded import Encoded
from alphaembed.embedding.model import Model
from alphaembed.names.fingerprints import fingerprints
from alphaembed.names.parser import tokenise
from alphaembed.names.tokens import ENGLISH, LATIN
from alphaembed.retrieval.prefilter import SCRIPTS, WEIGHTS_PATH, Feature, prefilter_weights
from alphaembed.retrieval.retriever import FULL
from alphaembed.scoring.entries import Entries
from scripts.fit.cases import Case, View

# All the cases that people wrote are used, and all in pinyin, which are few. Of the others, one in so many is.
_THINNING = 6
_ITERATIONS, _WEIGHT_PENALTY, _DECIMALS = 40, 1e-4, 3
# Low enough to count for nothing in a sum of probabilities, and finite so that its gradient is too.
_LOG_OF_NOTHING = -1e4


class Example(NamedTuple):
    """One query's pool."""

    script: str
    # (pool, features)
    features: np.ndarray
    is_answer: np.ndarray


def write_prefilter(lists: list[tuple[View, Model, Entries]]) -> None:
    examples = [
        example
        for view, model, entries in lists
        if not view.tiny
        for example in examples_of(view.cases, model, entries)
    ]
    by_script = [fit_prefilter([example for example in examples if example.script == script]) for script in SCRIPTS]
    weights = np.array(by_script, float).round(_DECIMALS)
    lines = (f' "{feature.name.lower()}": {weights[:, feature].tolist()}' for feature in Feature)
    WEIGHTS_PATH.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
    prefilter_weights.cache_clear()


def examples_of(cases: list[Case], model: Model, entries: Entries) -> Iterator[Example]:
    """Only a pool that holds the answer can teach how to pick it."""
    tables, retriever = model.tables, entries.retriever()
    whole_pool = FULL._replace(shortlist=FULL.pool)
    for number, case in enumerate(cases):
        if case.answer and (number % _THINNING == 0 or case.written_by_people or case.kind == "pinyin"):
            query = Encoded.of(model, tokenise([case.query], tables.lexicon))
            (answer,), _, _ = fingerprints(tokenise([case.answer], tables.lexicon))
            pool = retriever.pool(model, query, whole_pool)
            is_answer = entries.identities[pool.entries] == answer
            if is_answer.any():
                first = query.names.tokens[0]
                script = "english" if first & ENGLISH else "pinyin" if first & LATIN else "chinese"
                yield Example(script, pool.features, is_answer)


def fit_prefilter(examples: list[Example]) -> np.ndarray:
    """The weights under which a softmax over each pool gives its answer the highest chance."""
    full_size = max(len(example.features) for example in examples)  # a very short list cannot fill a pool
    examples = [example for example in examples if len(example.features) == full_size]
    features = torch.from_numpy(np.array([example.features for example in examples]))
    is_wrong = ~torch.from_numpy(np.array([example.is_answer for example in examples]))
    weights = torch.zeros(len(Feature), requires_grad=True)
    optimiser = torch.optim.LBFGS([weights], max_iter=_ITERATIONS, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        log_chances = (features @ weights).log_softmax(1)
        of_answers = log_chances.masked_fill(is_wrong, _LOG_OF_NOTHING).logsumexp(1)
        value = -of_answers.mean() + _WEIGHT_PENALTY * weights @ weights
        value.backward()
        return value

    optimiser.step(loss)
    return weights.detach().numpy()
