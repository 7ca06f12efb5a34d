"""Fits the prefilter. `scripts.fit.ranker` runs this first, since the ranker sees only what the prefilter picks."""

import re

import numpy as np
import torch

from alphaembed.embedding.model import Model
from alphaembed.names.fingerprints import fingerprints
from alphaembed.names.parser import tokenise
from alphaembed.names.tokens import ENGLISH, LATIN
from alphaembed.names.vocabulary import default_lexicon
from alphaembed.retrieval import prefilter
from alphaembed.retrieval.shortlist import ENGLISH_POOL
from alphaembed.scoring.entries import Entries
from alphaembed.scoring.searcher import FULL, Searcher
from scripts.fit.cases import View


def write_prefilter(lists: list[tuple[View, Model, Entries]]) -> None:
    """Fit it on the real cases and a share of the others, if the answer is in the pool."""
    pools: list[list[tuple[np.ndarray, np.ndarray]]] = [[] for _ in prefilter.SCRIPTS]
    for view, model, entries in lists:
        searcher, effort = Searcher(entries), FULL._replace(shortlist=FULL.pool)
        space = searcher.new_workspace()
        for at, case in enumerate(view.cases * (not view.tiny)):
            if case.answer and (at % 6 == 0 or re.search(r"(filing|ticker|english|pinyin)\*", case.source)):
                tokens = tokenise([case.query, case.answer], default_lexicon())
                size = (
                    searcher.candidates(model, tokens.take(np.arange(1)), FULL.pool, effort, None, space) >= 0
                ).sum()
                rows = np.arange(FULL.pool * (ENGLISH_POOL if tokens.tokens[0] & ENGLISH else 1))
                right = entries.identities[space.tally.touched[rows] & 0xFFFFFFFF] == fingerprints(tokens)[0, 1]
                if right.any() and size == FULL.pool:
                    script = bool(tokens.tokens[0] & LATIN) + bool(tokens.tokens[0] & ENGLISH)
                    pools[script].append((space.clues[rows, : len(prefilter.Clue)], right))
    weights = np.round([fit_prefilter(*map(np.array, zip(*each, strict=True))) for each in pools], 3).astype(float)
    lines = (f' "{clue.name.lower()}": {weights[:, clue].round(3).tolist()}' for clue in prefilter.Clue)
    prefilter.WEIGHTS_PATH.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
    prefilter.prefilter_weights.cache_clear()


def fit_prefilter(clues: np.ndarray, right: np.ndarray) -> np.ndarray:
    features, wrong = torch.from_numpy(clues), torch.from_numpy(~right)
    weights = torch.zeros(clues.shape[-1], requires_grad=True)
    optimiser = torch.optim.LBFGS([weights], max_iter=40, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        value = (
            -(features @ weights).log_softmax(1).masked_fill(wrong, -1e4).logsumexp(1).mean() + 1e-4 * weights @ weights
        )
        value.backward()
        return value

    optimiser.step(loss)
    return weights.detach().numpy()
