"""The two fits, in PyTorch. Both maximise the likelihood of the right candidate under a softmax."""

import sys
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from alphaembed.scoring.network import HIDDEN
from graphs.kernels.lanes import WIDTH

BATCH, RATE, DECAY, DROPOUT = 256, 0.008, 0.3, 0.1
# A second loss, without "none of them", keeps even unlikely candidates in a sensible order.
ORDER = 0.6
# Each round looks at every candidate once, and then trains on those that are still in the running.
EPOCHS_PER_ROUND, IN_THE_RUNNING = 4, 6.0


class Groups(NamedTuple):
    """Arrays over queries; the first three also over their candidates."""

    features: np.ndarray
    present: np.ndarray
    right: np.ndarray
    weights: np.ndarray
    noise: np.ndarray


class Ranker(nn.Module):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.first, self.direct = nn.Linear(size, HIDDEN, bias=False), nn.Linear(size, 1, bias=False)
        self.second, self.last = nn.Linear(HIDDEN, WIDTH), nn.Linear(WIDTH, 1, bias=False)

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        hidden = nn.functional.dropout(self.first(features).relu(), DROPOUT, self.training)
        return (self.last(self.second(hidden).relu()) + self.direct(features)).squeeze(-1)


@torch.no_grad()
def _all_odds(ranker: Ranker, groups: Groups) -> np.ndarray:
    ranker.eval()
    odds = torch.cat([ranker(part.float()) for part in torch.from_numpy(groups.features).split(256)]).numpy()
    return np.where(groups.present, odds, -1e4)


def fit_network(groups: Groups, epochs: int) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """The weights as `scoring.network` stores them, and the log odds of every candidate."""
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    generator, (_, width, size) = np.random.default_rng(0), groups.features.shape
    ranker, used = Ranker(size), np.flatnonzero(groups.weights)
    flat, batches = torch.from_numpy(groups.features).view(-1, size), len(used) // BATCH
    right, weights, noise = map(torch.from_numpy, groups[2:])
    right = torch.cat([right, ~right.any(1, keepdim=True)], 1)  # the last column is "none of them"
    optimiser = torch.optim.AdamW(ranker.parameters(), RATE, weight_decay=DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, epochs * batches, pct_start=0.1)
    listed = groups.right.any(axis=1, keepdims=True)
    running = groups.present & (np.arange(width) < 4)
    for epoch in range(epochs):
        if epoch % EPOCHS_PER_ROUND == 1:
            odds = _all_odds(ranker, groups)
            running = odds > np.maximum(odds.max(axis=1, keepdims=True), np.where(listed, -np.inf, 0)) - IN_THE_RUNNING
        taken = groups.right | running | (groups.present & (generator.random(running.shape, np.float32) < 0.05))
        ranker.train()
        total = 0.0
        for rows in np.array_split(generator.permutation(used), batches):
            queries, slots = np.nonzero(taken[rows])
            odds = torch.full((len(rows), width + 1), -1e4)
            odds[:, width] = 0
            odds[queries, slots] = ranker(flat.index_select(0, torch.from_numpy(rows[queries] * width + slots)).float())
            chances = odds.log_softmax(1).masked_fill(~right[rows], -1e4).logsumexp(1)
            places = odds[:, :-1].log_softmax(1).masked_fill(~right[rows, :-1], -1e4).logsumexp(1) * ~right[rows, -1]
            floor = (noise[rows] / 4).log()
            loss = -(weights[rows] * (torch.logaddexp(chances, floor) + ORDER * torch.logaddexp(places, floor))).mean()
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
            total += loss.item() / batches
        print(f"Epoch {epoch + 1}: loss {total:.4f}, {taken[used].sum(axis=1).mean():.1f} candidates", file=sys.stderr)
    first, direct, second, bias, last = (parameter.detach().numpy() for parameter in ranker.parameters())
    fitted = {"first": first.T, "second": np.vstack([second.T, bias, last]), "direct": direct[0]}
    return {name: array.astype(np.float16) for name, array in fitted.items()}, _all_odds(ranker, groups)
