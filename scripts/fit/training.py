"""Fits the ranker's network in PyTorch, by the likelihood of the right candidate under a softmax."""

import sys
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from alphaembed.scoring.candidates import BEST_INEXACT_SCORE, SCORE_SPREAD
from alphaembed.scoring.crowding import LEAST_SCORE, USUAL_SCORE
from alphaembed.scoring.network import HIDDEN, RUNNERS_UP
from graphs.kernels.lanes import WIDTH

# The shipped weights were fitted with these. A longer fit does worse on a kind that is left out.
SEED, EPOCHS = 3, 7
BATCH, BATCHES_PER_EPOCH, RATE, WARM_UP, DECAY, DROPOUT = 512, 220, 0.015, 0.1, 0.4, 0.25
# The weight of a second loss, without "none of them", which keeps even unlikely candidates in a sensible order.
ORDER_WEIGHT = 0.6
# A wrong label is taken to be any one of about this many outcomes.
WRONG_LABELS = 4
# An epoch trains only on the answers, the hard negatives and a share of the rest. At first the hard negatives are the
# head of each shortlist. After that they are mined every few epochs, as the runners-up and those within a margin of
# the best log odds.
HEAD_OF_SHORTLIST, EPOCHS_PER_MINING, HARD_MARGIN, EASY_SHARE = 5, 3, 6.0, 0.05
# So few queries' features fit in the processor's cache.
MINING_BATCH = 32
# The log odds of an empty slot. They are finite so that no gradient is NaN.
IMPOSSIBLE = -1e4


class TrainingSet(NamedTuple):
    # (queries, candidates, features)
    features: np.ndarray
    # (queries, candidates): whether the slot holds a candidate, and whether that is the answer.
    present: np.ndarray
    right: np.ndarray
    # For each query: how often it is drawn, and the chance that its label is wrong.
    weights: np.ndarray
    noise: np.ndarray


class Ranker(nn.Module):
    """The network of `scoring.network`."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.first, self.direct = nn.Linear(size, HIDDEN, bias=False), nn.Linear(size, 1, bias=False)
        self.second, self.last = nn.Linear(HIDDEN, WIDTH), nn.Linear(WIDTH, 1, bias=False)
        nn.init.zeros_(self.direct.weight)
        self.crowding = nn.Parameter(torch.zeros(RUNNERS_UP))

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        hidden = nn.functional.dropout(self.first(features).relu(), DROPOUT, self.training)
        return (self.last(self.second(hidden).relu()) + self.direct(features)).squeeze(-1)

    def odds_of_none(self, odds: torch.Tensor) -> torch.Tensor:
        """As `scoring.crowding` gives them, from (rows, candidates)."""
        scores = BEST_INEXACT_SCORE * (odds.topk(1 + RUNNERS_UP).values[:, 1:] / SCORE_SPREAD).sigmoid()
        return SCORE_SPREAD * (scores.clamp(min=LEAST_SCORE) / USUAL_SCORE).log() @ self.crowding

    @torch.no_grad()
    def stored(self) -> dict[str, np.ndarray]:
        """The weights as `scoring.network` reads them."""
        second = torch.vstack([self.second.weight.T, self.second.bias, self.last.weight])
        arrays = {"first": self.first.weight.T, "second": second, "direct": self.direct.weight[0]}
        arrays["crowding"] = self.crowding
        return {name: array.half().contiguous().numpy() for name, array in arrays.items()}


def make_torch_repeatable() -> None:
    """A sum that is split among threads is rounded differently for each number of them."""
    torch.set_num_threads(1)
    torch.use_deterministic_algorithms(True)
    torch.utils.deterministic.fill_uninitialized_memory = False


def fit_network(examples: TrainingSet, epochs: int, seed: int) -> dict[str, np.ndarray]:
    torch.manual_seed(seed)
    torch.set_flush_denormal(True)
    generator, (_, slots, size) = np.random.default_rng(seed), examples.features.shape
    ranker, used = Ranker(size), np.flatnonzero(examples.weights)
    decaying = [weights for weights in ranker.parameters() if weights is not ranker.crowding]
    groups = [{"params": decaying}, {"params": [ranker.crowding], "weight_decay": 0}]
    optimiser = torch.optim.AdamW(groups, RATE, weight_decay=DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, epochs * BATCHES_PER_EPOCH, pct_start=WARM_UP)
    chances = examples.weights / examples.weights.sum()
    hard = examples.present & (np.arange(slots) < HEAD_OF_SHORTLIST)
    for epoch in range(epochs):
        if epoch % EPOCHS_PER_MINING == 1:
            hard = _hard_candidates(ranker, examples)
        easy = examples.present & (generator.random(hard.shape, np.float32) < EASY_SHARE)
        chosen, mean_loss = examples.right | hard | easy, 0.0
        ranker.train()
        for rows in generator.choice(len(chances), (BATCHES_PER_EPOCH, BATCH), p=chances):
            odds = _log_odds(ranker, examples, rows, chosen[rows])
            loss = _loss(odds, ranker.odds_of_none(odds), examples, rows)
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
            mean_loss += loss.item() / BATCHES_PER_EPOCH
        candidates = chosen[used].sum(axis=1).mean()
        print(f"Epoch {epoch + 1}: loss {mean_loss:.4f}, {candidates:.1f} candidates a query", file=sys.stderr)
    # The flag is the whole thread's, and would change the arithmetic of whatever runs next.
    torch.set_flush_denormal(False)
    return ranker.stored()


@torch.no_grad()
def _hard_candidates(ranker: Ranker, examples: TrainingSet) -> np.ndarray:
    ranker.eval()
    odds = torch.cat([ranker(part.float()) for part in torch.from_numpy(examples.features).split(MINING_BATCH)]).numpy()
    odds = np.where(examples.present, odds, IMPOSSIBLE)
    best = odds.max(axis=1)
    # Where the right answer is "none of them", its usual log odds of 0 are the ones to come near.
    best = np.where(examples.right.any(axis=1), best, np.maximum(best, 0))
    last_runner_up = np.sort(odds, axis=1)[:, -1 - RUNNERS_UP]
    return examples.present & (odds >= np.minimum(best - HARD_MARGIN, last_runner_up)[:, None])


def _log_odds(ranker: Ranker, examples: TrainingSet, rows: np.ndarray, chosen: np.ndarray) -> torch.Tensor:
    """(rows, candidates). Only the chosen candidates are scored, and the others count as absent."""
    queries, slots = np.nonzero(chosen)
    odds = torch.full(chosen.shape, IMPOSSIBLE)
    odds[queries, slots] = ranker(torch.from_numpy(examples.features[rows[queries], slots]).float())
    return odds


def _loss(odds: torch.Tensor, odds_of_none: torch.Tensor, examples: TrainingSet, rows: np.ndarray) -> torch.Tensor:
    right, noise = torch.from_numpy(examples.right[rows]), torch.from_numpy(examples.noise[rows])
    answered = right.any(1, keepdim=True)
    # "None of them" is one more candidate.
    with_none = _log_likelihood(torch.column_stack([odds, odds_of_none]), torch.cat([right, ~answered], 1))
    among_candidates = torch.where(answered[:, 0], _log_likelihood(odds, right), 0)
    # No case can be less likely than a wrong label is, so a wrong label cannot pull the weights far.
    floor = (noise / WRONG_LABELS).log()
    return -(with_none.logaddexp(floor) + ORDER_WEIGHT * among_candidates.logaddexp(floor)).mean()


def _log_likelihood(odds: torch.Tensor, right: torch.Tensor) -> torch.Tensor:
    return odds.log_softmax(1).masked_fill(~right, IMPOSSIBLE).logsumexp(1)
