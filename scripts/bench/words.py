"""How often a mistyped brand's nearest word is the one meant, and how often a reversal is nearer than a homophone."""

import tempfile
from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors

import alphaembed
from alphaembed import Index, normalise
from alphaembed.embedding.words import Words
from graphs.readings import sounds_of
from scripts.measuring import Data, QuerySet, header, held_out, parser, row

SETS = ("brands.typo", "brands.ocr", "brands.two_chars")


def typos_of(data: Data, name: str, *, development: bool = False) -> QuerySet:
    """The held-out rows, or else the others. They are normalised, as the labels of nodes are."""
    pairs = [pair for pair in zip(*data.queries(name), strict=True) if held_out(*pair) != development]
    return QuerySet([normalise(query) for query, _ in pairs], [normalise(answer) for _, answer in pairs])


def through_neighbours(words: Words, typos: QuerySet, *, average: bool = False) -> float:
    nearest = [words.neighbours(query, 1, kind="word", average=average)[0].text for query in typos.queries]
    return float(np.mean(np.array(nearest) == typos.answers))


def in_gensim(index: Index) -> KeyedVectors:
    with tempfile.TemporaryDirectory() as scratch:
        alphaembed.export(index, path := Path(scratch) / "nodes.bin")
        return KeyedVectors.load_word2vec_format(path, binary=True)


def through_gensim(vectors: KeyedVectors, typos: QuerySet, added: set[str]) -> list[float]:
    """Among the list's own words, and then with the `added` ones as rivals too.

    Keys with a prefix, such as the subword with the query's own text, are not words. A query with no key is a miss.
    """
    ranked = [[key for key, _ in vectors.most_similar(query)] if query in vectors else [] for query in typos.queries]

    def recall(passed_over: set[str]) -> float:
        nearest = [next((key for key in keys if ":" not in key and key not in passed_over), "") for keys in ranked]
        return float(np.mean(np.array(nearest) == typos.answers))

    return [recall(added), recall(set())]


def reversals_and_homophones(brands: list[str]) -> list[tuple[str, str, str]]:
    """Each held-out brand with its reversal, listed or not, and each listed brand that has the same syllables."""
    by_sound = defaultdict(list)
    for brand in sorted(set(brands)):
        if all(sounds := [sounds_of(character) for character in brand]):
            by_sound[tuple(readings[0] for readings in sounds)].append(brand)
    return [
        (brand, brand[::-1], homophone)
        for syllables, alike in by_sound.items()
        for brand in alike
        if syllables != syllables[::-1] and held_out(brand, brand)
        for homophone in alike
        if homophone != brand
    ]


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--development", action="store_true", help="measure the rows that are not held out")
    arguments = options.parse_args()
    brands = arguments.data.names("brands")
    sets = {name: typos_of(arguments.data, name, development=arguments.development) for name in SETS}
    words = alphaembed.build(brands, threads=1).words
    # A word2vec file has vectors only for its keys, so its model is of a list that holds the mistyped brands too.
    mistyped = [query for typos in sets.values() for query in typos.queries]
    exported = in_gensim(alphaembed.build(brands + mistyped, threads=1))
    added = {word for word in exported.index_to_key if word not in words.vectors}

    header("Set", "Rows", "`neighbours`", "`.bin` in gensim", "With the other typos", "`--average`")
    for name, typos in sets.items():
        recalls = through_neighbours(words, typos), *through_gensim(exported, typos, added)
        row([f"`{name}`", len(typos.queries), *recalls, through_neighbours(words, typos, average=True)])

    triples = reversals_and_homophones([normalise(brand) for brand in brands])
    vector = cache(words.vector)
    wins = np.array([vector(brand) @ (vector(reversal) - vector(other)) >= 0 for brand, reversal, other in triples])
    changed = np.array([sum(map(str.__ne__, brand, other)) for brand, _, other in triples]).clip(max=3)
    header("Characters that the homophone changes", "Pairs", "The reversal is as near")
    for label, chosen in (("1", changed == 1), ("2", changed == 2), ("3 or more", changed == 3), ("Any", changed > 0)):
        row([label, f"{chosen.sum():,}", wins[chosen].mean()])


if __name__ == "__main__":
    main()
