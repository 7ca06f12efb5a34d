"""The search kernel: candidates for each query, their costs and scores, and the confidence in each."""

import math
from typing import NamedTuple

import numpy as np

from alphaembed.embedding.alphabet import Alphabet
from alphaembed.names.tokens import Names, code_of
from alphaembed.retrieval.postings import Postings, Tally, gather, new_tally
from alphaembed.retrieval.terms import TermScratch, make_terms, new_term_scratch
from alphaembed.scoring.alignment import MARK, PARTNER, TYPO, Alignment, align, new_alignment, prepare_query
from alphaembed.scoring.confusion import confusion_cost
from alphaembed.scoring.differences import D, count_differences, form_of, information_in, rarity_of
from graphs.kernels import Floats, Ints, inline, kernel, prefetch
from graphs.kernels.lanes import WIDTH, aligned_rows, load, spread, store, total

# Rows of the weight matrix, after the three confusion channels.
COST_ROW, DOUBT_ROW = 3, 4
# Confidence is shared among this many distinct names, whatever k is.
RIVALS = 8
NOWHERE = 1e9
# The score of a slot that holds no candidate.
EMPTY = -1.0
_LEAST_COST = 0.05
_ALIAS_COST = 0.04

ENTRY = np.dtype(
    [
        # A hash of the record's own name, also on the entries of its aliases.
        ("identity", "i8"),
        # From 0, for a company with thousands of branches, to 1 for one with none.
        ("obscurity", "f4"),
        ("alias", "i4"),
    ]
)
FOUND = np.dtype(
    [
        ("cost", "f4"),
        ("score", "f4"),
        ("confidence", "f4"),
        # The log odds that the query means a company outside the list, before the list's size is counted.
        ("doubt", "f4"),
        ("identity", "i8"),
        ("entry", "i4"),
        ("segment", "i4"),
    ]
)


class Entries(NamedTuple):
    """The distinct spellings in one segment of a list."""

    names: Names
    facts: Ints
    postings: Postings


class Scratch(NamedTuple):
    terms: TermScratch
    alignment: Alignment
    tally: Tally
    # Rows: a pair's differences, and a typo's features.
    features: Floats


def new_scratch(entries: int, budget: int) -> Scratch:
    return Scratch(new_term_scratch(), new_alignment(), new_tally(entries, budget), aligned_rows(2, WIDTH))


@inline
def _price(
    alphabet: Alphabet,
    weights: Floats,
    query: Ints,
    form: int,
    name: Ints,
    obscurity: float,
    scratch: Scratch,
    limit: float,
) -> float:
    """The pair's cost, with its differences left in `scratch.features[0]`; or any lower bound above `limit`."""
    out, named = scratch.features[0], scratch.alignment.name
    store(out, 0, spread(0.0))
    if align(alphabet, query, name, scratch.terms.syllables, scratch.alignment):
        return 0.0
    count_differences(query, form, name, obscurity, scratch.alignment, out)
    cost = np.float64(total(load(out, 0) * load(weights, COST_ROW * WIDTH)))
    for j in range(len(name)):
        if named[MARK, j] == TYPO and cost <= limit:
            typed = query[named[PARTNER, j]]
            slip = confusion_cost(alphabet, weights, typed, name[j], scratch.features[1])
            cost += weights[COST_ROW, D.TYPO_COST.value] * slip
            out[D.TYPO_COST.value] += slip
            if slip > 0:
                out[D.TYPED.value], out[D.MEANT.value] = code_of(typed), code_of(name[j])
            out[D.TYPO_RARITY.value] += rarity_of(alphabet, typed)
    return max(cost, _LEAST_COST)


@kernel
def search(
    alphabet: Alphabet,
    weights: Floats,
    entries: Entries,
    queries: Names,
    effort: tuple[int, int, bool],
    given: Ints,
    hidden: Ints,
    scratch: Scratch,
    found: Ints,
    features: Floats,
) -> None:
    """Fill each query's row of `found` with its cheapest entries, in order.

    `effort` is an `Effort`. If `given` has columns, its rows are
    the candidates. `hidden` is empty, or flags the entries to pass over.
    If `features` (queries, found, WIDTH) is not empty, it receives the differences.
    """
    tokens, starts = entries.names
    chosen, keep, out = scratch.tally.touched, found.shape[1], scratch.features[0]
    for number in range(len(found)):
        query, best = queries.tokens[queries.starts[number] : queries.starts[number + 1]], found[number]
        for slot in range(keep):
            best[slot]["cost"], best[slot]["score"] = NOWHERE, EMPTY
        if not len(query):
            continue
        terms = scratch.terms.terms[: make_terms(alphabet, query, scratch.terms, effort[2], False)]
        count = given.shape[1]
        for i in range(count):
            chosen[i] = given[number, i]
        if not count:
            count = gather(entries.postings, terms, scratch.tally, effort[0], keep, effort[1])
            count = _pad(chosen, count, keep, len(entries.facts), hidden)
        for i in range(count):
            prefetch(starts, chosen[i])
            prefetch(entries.facts, chosen[i])
        for i in range(count):
            prefetch(tokens, starts[chosen[i]])
            prefetch(tokens, starts[chosen[i] + 1] - 1)

        prepare_query(alphabet, query, scratch.alignment.query)
        form, information = form_of(query), information_in(alphabet, query)
        for i in range(count):
            entry, facts = chosen[i], entries.facts[chosen[i]]
            name, limit = tokens[starts[entry] : starts[entry + 1]], np.float64(best[keep - 1]["cost"])
            cost = _price(alphabet, weights, query, form, name, np.float64(facts["obscurity"]), scratch, limit)
            cost = float(np.float32(cost + _ALIAS_COST * facts["alias"]))  # as it is stored, so that ties are seen
            if cost > limit or (cost == limit and facts["identity"] >= best[keep - 1]["identity"]):
                continue
            slot = keep - 1
            while slot and _precedes(cost, facts["identity"], best[slot - 1]):
                best[slot] = best[slot - 1]
                if len(features):
                    store(features, (number * keep + slot) * WIDTH, load(features, (number * keep + slot - 1) * WIDTH))
                slot -= 1
            out[D.COST.value], out[D.INFORMATION.value] = cost, min(information, 50)
            if len(features):
                store(features, (number * keep + slot) * WIDTH, load(out, 0))
            hit, loss = best[slot], cost / (information + 20)
            hit["cost"], hit["score"], hit["entry"] = cost, math.exp(-loss - loss * loss), entry
            hit["doubt"] = total(load(out, 0) * load(weights, DOUBT_ROW * WIDTH)) if out[D.INEXACT.value] else -NOWHERE
            hit["identity"] = facts["identity"]


@inline
def _pad(chosen: Ints, count: int, wanted: int, entries: int, hidden: Ints) -> int:
    """Drop the hidden entries. A search always ranks, so make up the numbers with the best known ones."""
    if len(hidden):
        shown = 0
        for i in range(count):
            chosen[shown] = chosen[i]
            shown += not hidden[chosen[i]]
        count = shown
    entry, gathered = 0, count
    while count < wanted and entry < entries:
        chosen[count] = entry
        new = not (len(hidden) and hidden[entry])
        for i in range(gathered):
            new &= chosen[i] != entry
        count, entry = count + new, entry + 1
    return count


@inline
def _precedes(cost: float, identity: int, other: Ints) -> bool:
    """Ties go by the name's hash, so that the order does not depend on how the list is split or sorted."""
    return bool(cost < other["cost"] or (cost == other["cost"] and identity < other["identity"]))


@kernel
def share_confidence(found: Ints, size_doubt: float) -> None:
    """Set the confidences of rows that are sorted by cost: a name's share of the likelihood, if any is meant."""
    for number in range(len(found)):
        best = found[number]
        likelihood, rivals = 0.0, 0
        for slot in range(len(best)):
            hit, new = best[slot], True
            for earlier in range(slot):
                if best[earlier]["identity"] == hit["identity"] and new:
                    new, hit["confidence"] = False, best[earlier]["confidence"]
            if new:
                # Next to an exact name, nothing else is in the running.
                hit["confidence"] = math.exp(best[0]["cost"] - hit["cost"]) * (best[0]["cost"] > 0 or hit["cost"] == 0)
                likelihood += hit["confidence"] * (rivals < RIVALS)
                rivals += 1
        for slot in range(len(best)):
            doubt = min(best[slot]["doubt"] + size_doubt, 50.0)
            best[slot]["confidence"] *= (best[slot]["cost"] < NOWHERE) / (likelihood * (1 + math.exp(doubt)))
