"""Fits the ranker's network in PyTorch, by the likelihood of the right candidate under a softmax."""

import sys
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from alphaembed.scoring.network import HIDDEN
from graphs.kernels.lanes import WIDTH

# The shipped weights were fitted with these.
SEED, EPOCHS = 0, 10
BATCH, RATE, WARM_UP, DECAY, DROPOUT = 256, 0.008, 0.1, 0.3, 0.1
# The weight of a second loss, without "none of them", which keeps even unlikely candidates in a sensible order.
ORDER_WEIGHT = 0.6
# A wrong label is taken to be any one of about this many outcomes.
WRONG_LABELS = 4
# An epoch trains only on the answers, the hard negatives and a share of the rest. At first the hard negatives are the
# head of each shortlist. After that they are mined every few epochs, as those within a margin of the best log odds.
HEAD_OF_SHORTLIST, EPOCHS_PER_MINING, HARD_MARGIN, EASY_SHARE = 4, 4, 6.0, 0.05
# The log odds of an empty slot. They are finite so that no gradient is NaN.
IMPOSSIBLE = -1e4


class TrainingSet(NamedTuple):
    # (queries, candidates, features)
    features: np.ndarray
    # (queries, candidates): whether the slot holds a candidate, and whether that is the answer.
    present: np.ndarray
    right: np.ndarray
    # For each query: how much it counts, and the chance that its label is wrong.
    weights: np.ndarray
    noise: np.ndarray


class Ranker(nn.Module):
    """The network of `scoring.network`."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.first, self.direct = nn.Linear(size, HIDDEN, bias=False), nn.Linear(size, 1, bias=False)
        self.second, self.last = nn.Linear(HIDDEN, WIDTH), nn.Linear(WIDTH, 1, bias=False)

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        hidden = nn.functional.dropout(self.first(features).relu(), DROPOUT, self.training)
        return (self.last(self.second(hidden).relu()) + self.direct(features)).squeeze(-1)

    @torch.no_grad()
    def stored(self) -> dict[str, np.ndarray]:
        """The weights as `scoring.network` reads them."""
        second = torch.vstack([self.second.weight.T, self.second.bias, self.last.weight])
        arrays = {"first": self.first.weight.T, "second": second, "direct": self.direct.weight[0]}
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
    batches = len(used) // BATCH
    optimiser = torch.optim.AdamW(ranker.parameters(), RATE, weight_decay=DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, epochs * batches, pct_start=WARM_UP)
    hard = examples.present & (np.arange(slots) < HEAD_OF_SHORTLIST)
    for epoch in range(epochs):
        if epoch % EPOCHS_PER_MINING == 1:
            hard = _hard_candidates(ranker, examples)
        easy = examples.present & (generator.random(hard.shape, np.float32) < EASY_SHARE)
        chosen, mean_loss = examples.right | hard | easy, 0.0
        ranker.train()
        for rows in np.array_split(generator.permutation(used), batches):
            loss = _loss(_log_odds(ranker, examples, rows, chosen[rows]), examples, rows)
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
            mean_loss += loss.item() / batches
        candidates = chosen[used].sum(axis=1).mean()
        print(f"Epoch {epoch + 1}: loss {mean_loss:.4f}, {candidates:.1f} candidates a query", file=sys.stderr)
    # The flag is the whole thread's, and would change the arithmetic of whatever runs next.
    torch.set_flush_denormal(False)
    return ranker.stored()


@torch.no_grad()
def _hard_candidates(ranker: Ranker, examples: TrainingSet) -> np.ndarray:
    ranker.eval()
    odds = torch.cat([ranker(part.float()) for part in torch.from_numpy(examples.features).split(BATCH)]).numpy()
    odds = np.where(examples.present, odds, IMPOSSIBLE)
    best = odds.max(axis=1)
    # Where the right answer is "none of them", its log odds of 0 are the ones to come near.
    best = np.where(examples.right.any(axis=1), best, np.maximum(best, 0))
    return odds > best[:, None] - HARD_MARGIN


def _log_odds(ranker: Ranker, examples: TrainingSet, rows: np.ndarray, chosen: np.ndarray) -> torch.Tensor:
    """(rows, candidates). Only the chosen candidates are scored, and the others count as absent."""
    queries, slots = np.nonzero(chosen)
    odds = torch.full(chosen.shape, IMPOSSIBLE)
    odds[queries, slots] = ranker(torch.from_numpy(examples.features[rows[queries], slots]).float())
    return odds


def _loss(odds: torch.Tensor, examples: TrainingSet, rows: np.ndarray) -> torch.Tensor:
    right, weights, noise = (
        torch.from_numpy(array[rows]) for array in (examples.right, examples.weights, examples.noise)
    )
    answered = right.any(1, keepdim=True)
    # "None of them" is one more candidate, with log odds of 0.
    with_none = _log_likelihood(nn.functional.pad(odds, (0, 1)), torch.cat([right, ~answered], 1))
    among_candidates = torch.where(answered[:, 0], _log_likelihood(odds, right), 0)
    # No case can be less likely than a wrong label is, so a wrong label cannot pull the weights far.
    floor = (noise / WRONG_LABELS).log()
    return -(weights * (with_none.logaddexp(floor) + ORDER_WEIGHT * among_candidates.logaddexp(floor))).mean()


def _log_likelihood(odds: torch.Tensor, right: torch.Tensor) -> torch.Tensor:
    return odds.log_softmax(1).masked_fill(~right, IMPOSSIBLE).logsumexp(1)
