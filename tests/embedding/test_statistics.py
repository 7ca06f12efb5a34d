"""The list's statistics against plain counting."""

import random
from collections import Counter
from itertools import pairwise

import numpy as np

import alphaembed
from alphaembed.embedding import statistics
from alphaembed.names.parser import tokenise
from alphaembed.names.vocabulary import default_lexicon
from graphs.edges import word_edges

CITIES = ["杭州", "宁波", "温州", "绍兴", "嘉兴", "金华"]
NAMES = [f"{city}{brand}{kind}" for city in CITIES for brand in ("文澜", "采荷", "育才") for kind in ("中学", "小学")]
NAMES += [f"{city}文澜实验中学" for city in CITIES[:4]] + [f"{city}建兰民办中学" for city in CITIES]


def counts(names):
    counted = statistics.count(tokenise(names, default_lexicon()), 1)
    table = dict(zip(counted.keys.tolist(), counted.counts.tolist(), strict=True))
    return lambda what, first, second=0: table.get(int(statistics.keys_of(what, [first], second)[0]), 0)


def unit(word):
    return int(statistics.word_units(np.array([word]))[0])


def test_pairs_are_counted_once_for_each_distinct_name():
    count = counts(random.Random(0).sample(NAMES * 3, 3 * len(NAMES)))
    for (first, second), times in Counter(pair for name in NAMES for pair in pairwise(name)).items():
        assert count(statistics.PAIR, ord(first), ord(second)) == times * (times > 1)
    assert count(statistics.NAMES, 0) == len(NAMES)


def test_the_words_that_tell_members_apart():
    count = counts(NAMES)
    assert count(statistics.EXCHANGED, *sorted([unit("中学"), unit("小学")])) == 18
    assert (count(statistics.SEEN, unit("实验")), count(statistics.DROPPED, unit("实验"))) == (4, 4)
    assert (count(statistics.SEEN, unit("民办")), count(statistics.DROPPED, unit("民办"))) == (6, 0)


def test_words_that_replace_each_other_are_linked_in_the_graph():
    graph = alphaembed.build(NAMES, threads=1).words.graph.to_networkx()
    assert graph.has_edge("中学", "小学")
    assert not graph.has_edge("中学", "民办")


def test_words_with_one_hash_are_linked_alike_in_any_order():
    words = ["大季", "庐山", "瑞昌"]
    first, twin, other = statistics.word_units(np.array(words)).tolist()
    assert first == twin
    counted = statistics.Counted(np.zeros(0), np.zeros(0), np.array([[first, other, 2]]))
    forwards, backwards = (statistics.exchange_edges(counted, word_edges(order)) for order in (words, words[::-1]))
    assert forwards.source.tolist() == backwards.source.tolist() == ["大季"]
