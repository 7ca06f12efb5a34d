"""The parser's tables: how characters fold, and a trie of places, trades and legal forms."""

import re
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from alphaembed.names.tokens import code_of
from graphs.kernels import Ints, inline

_DATA = Path(__file__).with_name("data")

# The kinds of word, as bit numbers. FULL_PLACE has its suffix (深圳市); CITY (or province) and COUNTY do not.
FULL_PLACE, CITY, COUNTY, NATION, ABROAD, ZONE, CLOSING, FORM_WORD, CUT_FORM = range(9)
UNIT, HEAD, BRANCH_WORD, TRADE_ENDING, BRAND_WORD, TRADE_WORD, KINDS = range(9, 16)
_SECTIONS = {
    "country": NATION,
    "abroad": ABROAD,
    "zone": ZONE,
    "closing": CLOSING,
    "form": FORM_WORD,
    "cut form": CUT_FORM,
    "unit": UNIT,
    "head": HEAD,
    "branch": BRANCH_WORD,
    "trade ending": TRADE_ENDING,
    "brand word": BRAND_WORD,
    "trade": TRADE_WORD,
}
_PEOPLES = (
    "壮 回 满 苗 彝 藏 侗 瑶 白 黎 傣 畲 羌 土 怒 佤 水 土家 朝鲜 蒙古 布依 哈尼 傈僳 景颇 拉祜 "
    "纳西 仡佬 仫佬 毛南 布朗 撒拉 普米 独龙 裕固 东乡 保安 各"
)
_PLACE = re.compile(
    rf"(..+?)(?:(?:{'|'.join(_PEOPLES.split())})族|维吾尔|哈萨克|蒙古|柯尔克孜)*(?:自治[区州县旗]|地区|新区|林区|[省市区县盟旗])"
)
_STEP = 40503


class Lexicon(NamedTuple):
    # The normal form of each code point, or 0 to drop it.
    folds: Ints
    # A hash table of trie edges, (slots, 3): parent slot and character, kinds of word, provinces it lies in.
    trie: Ints


@cache
def default_lexicon() -> Lexicon:
    shifts = np.load(_DATA / "folds.npz")["shifts"]
    kinds: dict[str, int] = defaultdict(int)
    provinces: dict[str, int] = defaultdict(int)
    for section, words in re.findall(r"^\[(.+)\]\n([^\[#]*)", (_DATA / "words.txt").read_text("utf-8"), re.M):
        for word in words.split():
            kinds[word] |= 1 << _SECTIONS[section]
    for line in (_DATA / "regions.tsv").read_text("utf-8").splitlines()[1:]:
        name, level, province = line.split("\t")
        spellings = {name: FULL_PLACE}
        if stem := _PLACE.fullmatch(name):
            spellings[stem[1]] = COUNTY if level == "2" else CITY
            # Counties become cities and districts, and old names stay on licences.
            spellings |= {stem[1] + suffix: FULL_PLACE for suffix in ("", "市州", "市县区")[int(level)]}
        for spelling, kind in spellings.items():
            kinds[spelling] |= 1 << kind
            provinces[spelling] |= 1 << int(province) - 10
    return Lexicon(shifts + np.arange(len(shifts), dtype=np.int32), _build_trie(kinds, provinces))


def _build_trie(kinds: dict[str, int], provinces: dict[str, int]) -> Ints:
    size = 1 << 16
    rows: dict[int, tuple[int, int, int]] = {}
    slots = {"": size}
    for prefix in sorted({word[:end] for word in kinds for end in range(1, len(word) + 1)}):
        parent = slots[prefix[:-1]]
        slot = (parent * _STEP + ord(prefix[-1]) * 31) % size
        while slot in rows:
            slot = (slot + 1) % size
        slots[prefix] = slot
        rows[slot] = parent << 21 | ord(prefix[-1]), kinds.get(prefix, 0), provinces.get(prefix, 0)
    trie = np.zeros((size, 3), np.int64)
    trie[list(rows)] = list(rows.values())
    return trie


@inline
def find_words(trie: Ints, name: Ints, words: Ints) -> None:
    """Set bit `n` of `words[i, kind]` where a word of that kind and length `n` starts at `i`.

    `words[i, KINDS]` gets the provinces of the places that start there.
    """
    for begin in range(len(name) + 1):
        for kind in range(KINDS + 1):
            words[begin, kind] = 0
        parent = len(trie)
        for end in range(begin, len(name)):
            edge = parent << 21 | code_of(name[end])
            slot = (parent * _STEP + code_of(name[end]) * 31) & (len(trie) - 1)
            while trie[slot, 0] and trie[slot, 0] != edge:
                slot = (slot + 1) & (len(trie) - 1)
            if not trie[slot, 0]:
                break
            for kind in range(KINDS):
                words[begin, kind] |= (trie[slot, 1] >> kind & 1) << (end + 1 - begin)
            words[begin, KINDS] |= trie[slot, 2]
            parent = slot
