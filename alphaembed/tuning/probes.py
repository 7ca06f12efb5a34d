"""Queries that are made from the list's own names. They stand for all that a user's pairs do not show."""

import random
from collections import defaultdict
from itertools import chain

import numpy as np

from alphaembed.embedding.model import Model, Pair
from alphaembed.matching.lookup import search
from alphaembed.names.parser import normalise, parse, tokenise
from alphaembed.names.tokens import BRAND, CODE, FORM, WORD_START, fields_of
from alphaembed.records.listing import Listing
from graphs.kernels import Ints

_PROBED_NAMES, _MOST_LOOK_ALIKES = 1200, 1500
# A slip is one of this many characters that are nearest to the right one.
_NEAREST_SLIPS = 4
# The two ways to shorten a name, as the chance of keeping a word other than the brand, and of cutting a kept word to
# its first character. One leaves words out, as in 华宇实业; the other abbreviates, as in 中质协.
_SHORTENINGS = ((0.35, 0.0), (0.65, 0.6))
# The chance that a shortened name still ends in the last word of its legal form, such as 公司.
_ENDING_KEPT = 0.3
_ENDING_LENGTH = 2
# This many of a short form's hits are examined for another name that it could stand for.
_RIVALS = 3


def probes(model: Model, listing: Listing) -> list[Pair]:
    """Listed names as they are, with a slip, with another typing error, with no legal form, and as brand and trade."""
    generator, alphabet, pairs = random.Random(0), model.tables.alphabet, []
    for name in _sample(listing):
        parts, text = parse(name), normalise(name)
        at = generator.randrange(len(text))
        slip = chr(alphabet.neighbours[alphabet.rows[ord(text[at])], generator.randint(1, _NEAREST_SLIPS)])
        typos = text[:at] + slip + text[at + 1 :], _mistyped(text, generator)
        queries = name, *typos, name.replace(parts.legal_form, ""), parts.brand + parts.trade
        pairs += [Pair(query, name) for query in dict.fromkeys(queries) if query]
    generator.shuffle(pairs)
    return pairs


def short_forms(model: Model, listing: Listing) -> list[Pair]:
    """Listed names that are shortened at random. The ranker is unsure of many, so they show what a change does."""
    generator, names, pairs = random.Random(0), _sample(listing), []
    tokens, starts = tokenise(names, model.tables.lexicon)
    for name, own in zip(names, np.split(tokens, starts[1:-1]), strict=False):
        pairs += [Pair(_shortened(own, *chances, generator), name) for chances in _SHORTENINGS]
    generator.shuffle(pairs)
    pairs = [pair for pair in pairs if len(pair.query) > 1]
    # Which of several names a short form means is a matter of habit, and that is for the user's pairs to say.
    found = search(model, listing, [pair.query for pair in pairs], _RIVALS, prefix=False)
    return [
        pair
        for pair, hits in zip(pairs, found, strict=True)
        if not any(hit.name != pair.answer and _is_short_for(pair.query, hit.name) for hit in hits)
    ]


def look_alikes(model: Model, listing: Listing) -> list[Pair]:
    """Listed names with one word taken from another name, which mostly makes them other organisations.

    They only hold a fit in place. Too many of them are harmless rewordings for them to judge it.
    """
    generator = random.Random(0)
    tokens, starts = tokenise(_sample(listing), model.tables.lexicon)
    names = [_words_of(own) for own in np.split(tokens, starts[1:-1]) if len(own)]
    by_field = defaultdict(list)
    for field, text in chain.from_iterable(names):
        by_field[field].append(text)
    pairs = []
    for words in names:
        for at, (field, own) in enumerate(words):
            if field != FORM and (other := generator.choice(by_field[field])) != own:
                texts = [text for _, text in words]
                pairs.append(Pair("".join([*texts[:at], other, *texts[at + 1 :]]), ""))
    generator.shuffle(pairs)
    return pairs[:_MOST_LOOK_ALIKES]


def _words_of(tokens: Ints) -> list[tuple[int, str]]:
    """The field and the text of each word."""
    words = np.split(tokens, np.flatnonzero(tokens[1:] & WORD_START) + 1)
    return [(int(fields_of(word)[0]), "".join(map(chr, word & CODE))) for word in words]


def _is_short_for(query: str, name: str) -> bool:
    """Whether the name has all the query's characters, in their order."""
    rest = iter(normalise(name))
    return all(character in rest for character in query)


def _sample(listing: Listing) -> list[str]:
    numbers = listing.numbers()
    return listing.cells("name", numbers[:: max(len(numbers) // _PROBED_NAMES, 1)])


def _mistyped(text: str, generator: random.Random) -> str:
    """With one character left out, typed twice, or typed a place or two late."""
    at = generator.randrange(len(text))
    character, rest = text[at], text[at + 1 :]
    moved = [rest[:late] + character + rest[late:] for late in (1, 2)]
    return text[:at] + generator.choice([rest, 2 * character + rest, *moved])


def _shortened(tokens: Ints, keeping: float, cutting: float, generator: random.Random) -> str:
    kept, ending = "", ""
    for field, text in _words_of(tokens):
        if field == FORM:
            ending = text[-_ENDING_LENGTH:]
        elif field == BRAND or generator.random() < keeping:
            kept += text[0] if generator.random() < cutting else text
    return kept + ending if generator.random() < _ENDING_KEPT else kept
