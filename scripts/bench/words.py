"""How often a mistyped brand's nearest word is the one meant, and how often a reversal is nearer than a homophone."""

import tempfile
from collections import defaultdict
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


def through_gensim(vectors: KeyedVectors, typos: QuerySet) -> float:
    """Keys with a prefix, such as the subword with the query's own text, are passed over. Other typos are not."""

    def nearest(query: str) -> str:
        keys = [key for key, _ in vectors.most_similar(query)] if query in vectors else []
        return next((key for key in keys if ":" not in key), "")

    return float(np.mean(np.array([nearest(query) for query in typos.queries]) == typos.answers))


def reversals_and_homophones(brands: list[str]) -> list[tuple[str, str, str]]:
    """Each two-character brand whose reversal is listed, with that and each listed brand of the same two syllables."""
    listed, by_sound = {brand for brand in brands if len(brand) == 2}, defaultdict(list)
    for brand in sorted(listed):
        if all(sounds := [sounds_of(character) for character in brand]):
            by_sound[sounds[0][0], sounds[1][0]].append(brand)
    return [
        (brand, brand[::-1], homophone)
        for (first, second), alike in by_sound.items()
        for brand in alike
        if first != second and brand[::-1] in listed and held_out(brand, brand)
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

    header("Set", "Rows", "`neighbours`", "`.bin` in gensim", "`--average`")
    for name, typos in sets.items():
        recalls = through_neighbours(words, typos), through_gensim(exported, typos)
        row([f"`{name}`", len(typos.queries), *recalls, through_neighbours(words, typos, average=True)])

    triples = reversals_and_homophones([normalise(brand) for brand in brands])
    wins = [
        words.vector(brand) @ (words.vector(reversal) - words.vector(homophone)) >= 0
        for brand, reversal, homophone in triples
    ]
    print(f"\nA reversal is as near as a homophone in {np.mean(wins):.3f} of {len(triples):,} cases")


if __name__ == "__main__":
    main()
