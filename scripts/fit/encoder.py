"""Fit the weights of the name encoder, and write them into the package.

Its hard negatives come from the prefilter, so `scripts.fit` runs it after the ranker's fit.
"""

import re
from itertools import pairwise
from typing import NamedTuple

import numba
import numpy as np
import torch

from alphaembed.embedding import encoder
from alphaembed.embedding.encoded import Encoded
from alphaembed.embedding.encoder import HIDDEN, Weighting, make_encoding
from alphaembed.embedding.encoder_inputs import (
    BLOCKS,
    COMPONENTS,
    DIMENSIONS,
    FEATURE_SIZES,
    FEATURE_STARTS,
    FEATURES,
    SOUNDS_AT,
    Basis,
    Component,
    Feature,
    describe,
    new_scratch,
)
from alphaembed.embedding.model import Model
from alphaembed.names.fingerprints import TEXT_HASH, fingerprints
from alphaembed.names.parser import parse, tokenise
from alphaembed.names.tokens import BRANCH, BRAND, NUMBER, TRADE, Names
from alphaembed.retrieval.retriever import FULL
from alphaembed.scoring.entries import Entries
from graphs.kernels import kernel
from graphs.kernels.lanes import WIDTH, load, spread, store, total
from graphs.readings import blur, sounds_of, syllables
from scripts.fit.cases import BODIES, BRANDS, Case, View, views
from scripts.fit.examples import build_indexes, entries_of
from scripts.fit.simulation import Writer, texts, words_of
from scripts.fit.training import make_torch_repeatable
from scripts.measuring import Data, held_out, parser

# The share of steps that each kind of list gets, by the first pattern that matches; the views of a kind split it.
LISTS = {r"companies$": 44, r"brands$": 20, r"firms$": 12, r"schools$": 12, r"hospitals$": 4, r"colleges$": 3}
LISTS |= {r"island$": 3, r"banks$": 2, r"(offices|funds|english)$": 1, r"companies.(drugs|city|short)$": 1}
# How often a case is sampled. A star marks the sets of the data folder. Initials are beyond a sum of characters.
WEIGHTS = {
    r"initials|two_chars|reverse": 0.1,
    r"english|traditional|fumbled": 0.3,
    r"ticker\*|filing": 5,
    r"\*": 2,
    "": 1,
}
REWORDED = {"dropped": 2, "moved": 1, "padded": 1, "reordered": 1, "spelled_out": 1}
FIRMS = {"pinyin": 12, "recalled": 8, "brand_typo": 8, "short": 6, "ticker": 2, "clipped": 1, "informal": 1} | REWORDED
# The kinds and number of further cases for a list.
MORE = {r"companies$": (FIRMS | {"outlet_typo": 20}, 130_000), r"firms$": (FIRMS, 6000), r"brands$": (BRANDS, 40_000)}
MORE |= {r"schools|hospitals|colleges": (BODIES | REWORDED, 2000)}
# How alike 腾讯 and 讯腾 may be: alone, with a word of the trade, and in a whole name. Few lists hold such a pair.
MOST_SIMILAR = (0.4, 0.7, 0.85)
# A query's hard negatives are its shortlist. Each step takes the nearest of them, and a sample of the others.
NEGATIVES, NEAREST, SAMPLED = 64, 6, 10
QUERIES = 64
# The chance of a wrong label that the loss allows for.
NOISE = 0.01
# A name that another query brought stands for at most this many of the list's other names.
MOST_STOOD_FOR = 20
# How many brands are reversed for each list and in each step, and the weight of their loss.
REVERSED, REVERSED_PER_STEP, ORDER_LOSS_WEIGHT = 2000, 16, 0.5
# Cosines are multiplied by a learnt sharpness before the softmax.
FIRST_SHARPNESS = 30
RATES = {"cues": 0.01, "output": 0.0033, "sounds": 0.00067}
SHARPNESS_RATE, WEIGHT_DECAY, WARM_UP = 0.005, 0.1, 0.1


class Task(NamedTuple):
    """One list. `negatives` and `answers` are rows of `names`."""

    label: str
    basis: Basis
    names: Names
    chances: np.ndarray
    queries: Names
    answers: np.ndarray
    negatives: np.ndarray
    # For each of MOST_SIMILAR in turn: a text, and the same with the first two characters of its brand exchanged.
    reversed_brands: Names


class Rewriter(Writer):
    def _trade_word(self, name: str) -> tuple[str, str]:
        """Two neighbouring words that are neither the brand nor a number."""
        words = [word.text if word.field == TRADE and not word.token & NUMBER else "" for word in words_of(name)]
        return self.pick([pair for pair in pairwise(words) if all(pair)] or [("", "")])

    def dropped(self, name: str) -> str:
        pair = self._trade_word(name)
        return name.replace("".join(pair), self.pick(pair), 1)

    def moved(self, name: str) -> str:
        first, second = self._trade_word(name)
        return name.replace(first + second, second + first, 1)

    def ticker(self, name: str) -> str:
        """A brand, or a longer stretch of the name, with the word of its legal form that people keep."""
        brand, form = "".join(texts(name, BRAND)), re.search("股份|集团|控股", name)
        return brand[: self.pick([2, 9])] + form[0] if brand and form and not texts(name, BRANCH) else name

    def outlet_typo(self, name: str) -> str:
        """A typo anywhere in a branch, factory or co-operative, whose siblings differ by little."""
        return name if name.endswith(("有限公司", "责任公司")) else self.pick([self.typo, self.typo, self.ocr])(name)

    def spelled_out(self, name: str) -> str:
        return self.pick(["", " "]).join(self._sound(char) for word in words_of(name) for char in word.text)


def by_source(table: dict[str, float], cases: list[Case]) -> np.ndarray:
    """For each case, the value of the first pattern that its source matches."""
    values = {
        source: next(value for pattern, value in table.items() if re.search(pattern, source))
        for source in {case.source for case in cases}
    }
    return np.array([values[case.source] for case in cases], np.float32)


def label_of(view: View) -> str:
    return next(case.source for case in view.cases if "*" not in case.source).rpartition(".")[0]


def more_cases(view: View, writer: Rewriter) -> list[Case]:
    """The sounds' vectors would learn the ranker's few cases by heart."""
    label, listed = label_of(view), set(view.names)
    mix, count = next((more for pattern, more in MORE.items() if re.match(pattern, label)), ({}, 0))
    usable = [name for name in writer.random.sample(view.names, min(len(listed), 2 * count)) if not held_out("", name)]
    return [
        Case(f"{label}.{kind}", *pair)
        for kind, share in mix.items()
        for pair in writer.write(usable, kind, count * share // sum(mix.values()), listed)
    ]


def reverse_brands(names: list[str]) -> list[str]:
    parts = [parse(name) for name in names]
    return [
        text
        for each in parts
        if len(each.brand) >= 2 and sounds_of(each.brand[0])[:1] != sounds_of(each.brand[1])[:1]
        for front, back in (("", ""), ("", each.brand[2:] + each.trade[:2]), (each.region, each.brand[2:] + each.trade))
        for text in (front + each.brand[:2] + back, front + each.brand[1::-1] + back)
    ]


def make_task(view: View, model: Model, entries: Entries, writer: Rewriter) -> Task:
    tables, retriever = model.tables, entries.retriever()
    cases = [case for case in view.cases if case.answer] + more_cases(view, writer)
    queries = Encoded.of(model, tokenise([case.query for case in cases], tables.lexicon))
    order = np.argsort(entries.identities)
    wanted = fingerprints(tokenise([case.answer for case in cases], tables.lexicon))[TEXT_HASH]
    effort = FULL._replace(shortlist=NEGATIVES)
    return Task(
        label_of(view),
        make_encoding(tables.lexicon, tables.alphabet, tables.statistics, first_weighting()).basis,
        entries.names,
        by_source(WEIGHTS, cases),
        queries.names,
        order[np.searchsorted(entries.identities[order], wanted)],
        retriever.shortlist(model, queries, NEGATIVES, effort),
        tokenise(reverse_brands([case.answer for case in writer.random.choices(cases, k=REVERSED)]), tables.lexicon),
    )


def rows_of(feature: Feature) -> slice:
    return slice(FEATURE_STARTS[feature], FEATURE_STARTS[feature] + FEATURE_SIZES[feature])


def first_weighting() -> Weighting:
    """Where the fit starts: random, but for a few hidden units that are set by hand.

    One unit grows with surprise, and puts sounds in three blocks and characters in the fourth. One more for each block
    fires only in a list of bare brands, and puts there the character at that position.
    """
    random = np.random.default_rng(0)
    embeddings = random.normal(0, 0.15, (FEATURE_STARTS[-1], WIDTH))
    output = random.normal(0, 0.01, (HIDDEN, BLOCKS, COMPONENTS))
    surprise_unit, set_by_hand = BLOCKS, BLOCKS + 1
    embeddings[:, :set_by_hand] = embeddings[:, HIDDEN : HIDDEN + set_by_hand] = output[:set_by_hand] = 0

    embeddings[rows_of(Feature.KIND_OF_LIST), surprise_unit] = 0.2
    embeddings[rows_of(Feature.SURPRISE), surprise_unit] = np.linspace(0, 1, FEATURE_SIZES[Feature.SURPRISE])
    output[surprise_unit, :-1, Component.SOUND], output[surprise_unit, :-1, Component.SOUND_PAIR] = 0.5, 0.4
    output[surprise_unit, -1, [Component.GRAPH, Component.CHARACTER, Component.CHARACTER_PAIR]] = 0.4, 0.2, 0.2
    for block in range(BLOCKS):
        embeddings[FEATURE_STARTS[Feature.POSITION] + block, block] = 2
        embeddings[rows_of(Feature.KIND_OF_LIST), block] = -0.2, -1.9, -1.9
        output[block, block, [Component.GRAPH, Component.SHAPE]] = 1, 0.3

    # Syllables that accents confuse start with a part of their vectors in common.
    blurred = np.unique([blur(syllable) for syllable in syllables()], return_inverse=True)[1]
    own, shared = random.normal(0, WIDTH**-0.5, (2, len(blurred), DIMENSIONS))
    sounds = np.vstack([np.zeros(DIMENSIONS), 0.8 * own + 0.6 * shared[blurred]])
    output = np.pad(output.reshape(HIDDEN, -1), [(0, 0), (0, WIDTH - BLOCKS * COMPONENTS)])
    return Weighting(*(array.astype(np.float32) for array in (embeddings, output, sounds)))


@kernel
def _describe_all(basis, names, scratch, owners, features, components):
    """`describe` for many names, with a row for each unit. `owners` says which name a unit is in."""
    size = 0
    for number in range(len(names.starts) - 1):
        for unit in range(describe(basis, names.tokens[names.starts[number] : names.starts[number + 1]], scratch)):
            owners[size] = number
            for feature in range(FEATURES):
                features[size, feature] = scratch.features[unit, feature]
            for block in range(BLOCKS):
                for component in range(COMPONENTS):
                    components[size, block, component] = scratch.components[unit, block, component]
            size += 1
    return size


@numba.njit(cache=True)
def _add_rows(table, rows, out):
    for unit in range(len(rows)):
        lanes = spread(0.0)
        for row in rows[unit]:
            lanes = lanes + load(table, row * WIDTH)
        store(out, unit * WIDTH, lanes)


@numba.njit(cache=True)
def _add_row_gradients(gradients, rows, out):
    for unit in range(len(rows)):
        for row in rows[unit]:
            store(out, row * WIDTH, load(out, row * WIDTH) + load(gradients, unit * WIDTH))


@numba.njit(cache=True)
def _add_components(vectors, owners, components, weights, out):
    for unit in range(len(owners)):
        for block in range(BLOCKS):
            lanes = load(out, owners[unit] * DIMENSIONS + block * WIDTH)
            for component in range(COMPONENTS):
                offset = components[unit, block, component]
                lanes = lanes + spread(weights[unit, block * COMPONENTS + component]) * load(vectors, offset)
            store(out, owners[unit] * DIMENSIONS + block * WIDTH, lanes)


@numba.njit(cache=True)
def _add_component_gradients(vectors, owners, components, weights, gradients, of_weights, of_sounds):
    for unit in range(len(owners)):
        for block in range(BLOCKS):
            gradient = load(gradients, owners[unit] * DIMENSIONS + block * WIDTH)
            for component in range(COMPONENTS):
                offset = components[unit, block, component]
                of_weights[unit, block * COMPONENTS + component] = total(gradient * load(vectors, offset))
                # Of the vectors, only the syllables' are learnt, and the first of those stays zero.
                at, weight = offset - SOUNDS_AT, weights[unit, block * COMPONENTS + component]
                if DIMENSIONS <= at < of_sounds.size:
                    store(of_sounds, at, load(of_sounds, at) + gradient * spread(weight))


class SumOfRows(torch.autograd.Function):
    """Like `embedding_bag`, whose backward pass is many times slower."""

    @staticmethod
    def forward(context, table, rows):
        context.rows, context.shape, out = rows, table.shape, torch.empty(len(rows), WIDTH)
        _add_rows(table.detach().numpy(), rows, out.numpy())
        return out

    @staticmethod
    def backward(context, gradients):
        _add_row_gradients(gradients.contiguous().numpy(), context.rows, (out := torch.zeros(context.shape)).numpy())
        return out, None


class SumOfComponents(torch.autograd.Function):
    """Each name's weighted sum of its units' components. It first copies the sounds so far into `vectors`."""

    @staticmethod
    def forward(context, weights, sounds, vectors, owners, components):
        vectors[SOUNDS_AT : SOUNDS_AT + sounds.numel()] = sounds.detach().numpy().ravel()
        context.inputs, context.shapes = (
            (vectors, owners, components, weights.detach().numpy()),
            (weights.shape, sounds.shape),
        )
        _add_components(*context.inputs, (out := torch.zeros(owners[-1] + 1, DIMENSIONS)).numpy())
        return out

    @staticmethod
    def backward(context, gradients):
        outs = [torch.zeros(shape) for shape in context.shapes]
        _add_component_gradients(*context.inputs, gradients.contiguous().numpy(), *(out.numpy() for out in outs))
        return *outs, None, None, None


def vectors_of(weighting: Weighting, basis: Basis, names: Names) -> torch.Tensor:
    """What `encoder.encode` gives before it adds the spelling, in a form that torch can differentiate."""
    most = 2 * len(names.tokens) + len(names.starts)
    owners, features, components = (
        np.empty(shape, np.int32) for shape in (most, (most, FEATURES), (most, BLOCKS, COMPONENTS))
    )
    size = _describe_all(basis, names, new_scratch(), owners, features, components)
    hidden = torch.maximum(*SumOfRows.apply(weighting.cues, features[:size]).split(HIDDEN, 1))
    weights = hidden @ weighting.output[:, : BLOCKS * COMPONENTS]
    summed = SumOfComponents.apply(weights, weighting.sounds, basis.vectors, owners[:size], components[:size])
    return torch.nn.functional.normalize(summed)


def loss_of(weighting: Weighting, sharpness: torch.Tensor, task: Task, random: np.random.Generator) -> torch.Tensor:
    """Each query must pick its answer from its own negatives and from all the names that the other queries brought."""
    chances = task.chances.astype(float)
    rows = random.choice(len(chances), QUERIES, p=chances / chances.sum())
    sampled = NEAREST + random.permutation(task.negatives.shape[1] - NEAREST)[:SAMPLED]
    near, far, answers = task.negatives[rows, :NEAREST], task.negatives[rows][:, sampled], task.answers[rows]
    shown = np.setdiff1d(np.concatenate([answers, near.ravel(), far.ravel()]), [-1])
    # A name that was sampled stands for those that were not.
    stands_for = np.full(
        (QUERIES, len(shown) + 1), np.log(min(len(task.names.starts) / len(shown), MOST_STOOD_FOR)), np.float32
    )
    each = np.arange(QUERIES)[:, None]
    for columns, count in (
        (task.negatives[rows], 1),
        (far, (task.negatives.shape[1] - NEAREST) / SAMPLED),
        (answers[:, None], 1),
    ):
        stands_for[each, np.where(np.isin(columns, shown), np.searchsorted(shown, columns), -1)] = np.log(count)
    names = vectors_of(weighting, task.basis, task.names.take(shown))
    odds = vectors_of(weighting, task.basis, task.queries.take(rows)) @ names.T * sharpness.exp()
    right = (odds + torch.from_numpy(stands_for[:, :-1])).softmax(1)[each[:, 0], np.searchsorted(shown, answers)]
    return -(right + NOISE / NEGATIVES).log().mean()


def order_loss_of(weighting: Weighting, task: Task, random: np.random.Generator) -> torch.Tensor:
    """By how much a text and the same with its brand reversed are more alike than they may be."""
    by_brand = np.arange(len(task.reversed_brands.starts) - 1).reshape(-1, 2 * len(MOST_SIMILAR))
    if not len(by_brand):  # an English list has no brand in characters
        return torch.zeros(())
    rows = random.choice(by_brand, REVERSED_PER_STEP).ravel()
    vectors = vectors_of(weighting, task.basis, task.reversed_brands.take(rows))
    plain, reversed_ = vectors.view(-1, len(MOST_SIMILAR), 2, DIMENSIONS).unbind(2)
    return ((plain * reversed_).sum(2) - torch.tensor(MOST_SIMILAR)).relu().mean()


def fit(tasks: list[Task], steps: int) -> Weighting:
    random, labels = np.random.default_rng(0), [task.label for task in tasks]
    shares = np.array([share_of(label) / labels.count(label) for label in labels])
    weighting = Weighting(*(torch.tensor(array, requires_grad=True) for array in first_weighting()))
    sharpness = torch.tensor(np.log(FIRST_SHARPNESS), requires_grad=True)
    groups = [{"params": [part], "weight_decay": WEIGHT_DECAY} for part in weighting]
    optimiser = torch.optim.AdamW([*groups, {"params": [sharpness], "weight_decay": 0}])
    rates = [*(RATES[field] for field in Weighting._fields), SHARPNESS_RATE]
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rates, total_steps=steps, pct_start=WARM_UP)
    for number in random.choice(len(tasks), steps, p=shares / shares.sum()):
        optimiser.zero_grad()
        task = tasks[number]
        loss = loss_of(weighting, sharpness, task, random) + ORDER_LOSS_WEIGHT * order_loss_of(weighting, task, random)
        loss.backward()
        optimiser.step()
        schedule.step()
    return Weighting(*(part.detach().numpy() for part in weighting))


def share_of(label: str) -> int:
    return next((share for pattern, share in LISTS.items() if re.match(pattern, label)), 0)


def tasks_of(data: Data) -> list[Task]:
    writer = Rewriter(data, seed=1)
    wanted = [view for view in views(data) if share_of(label_of(view))]
    indexes = build_indexes(wanted, seed=0)
    return [
        make_task(view, index.model, entries_of(index), writer) for view, index in zip(wanted, indexes, strict=True)
    ]


def save(weighting: Weighting) -> None:
    np.savez_compressed(encoder.WEIGHTS_PATH, **{k: v.astype(np.float16) for k, v in weighting._asdict().items()})


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--steps", type=int, default=6000)
    arguments = options.parse_args()
    make_torch_repeatable()
    save(fit(tasks_of(arguments.data), arguments.steps))


if __name__ == "__main__":
    main()
