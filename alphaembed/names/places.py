"""Places as a hierarchy. A place is its six-digit code: two digits each for province, city and county."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from graphs.kernels import Ints, inline

PROVINCE, CITY, COUNTY = range(3)
# How one place lies to another, from the nearest to the furthest. UNPLACED says nothing either way.
SAME_PLACE, CONTAINS, INSIDE, SAME_CITY, SAME_PROVINCE, APART, UNPLACED = range(7)
# One spelling may stand for this many places: four cities have a 鼓楼区.
NAMESAKES = 4
# A code is a multiple of these if it is a whole province or a whole city.
_PROVINCE_STEP, _CITY_STEP = 10_000, 100
_FIRST_PROVINCE, _PROVINCE_BITS = 10, 63
# 北京, 天津, 上海 and 重庆 are coded as provinces.
_MUNICIPALITIES = (110_000, 120_000, 310_000, 500_000)

# An autonomous region has the names of its peoples between its stem and its suffix: 延边朝鲜族自治州.
_PEOPLES = (
    "壮 回 满 苗 彝 藏 侗 瑶 白 黎 傣 畲 羌 土 怒 佤 水 土家 朝鲜 蒙古 布依 哈尼 傈僳 景颇 拉祜 "
    "纳西 仡佬 仫佬 毛南 布朗 撒拉 普米 独龙 裕固 东乡 保安 各"
)
_STEM = re.compile(
    rf"(..+?)(?:(?:{'|'.join(_PEOPLES.split())})族|维吾尔|哈萨克|蒙古|柯尔克孜)*"
    "(?:自治[区州县旗]|特别行政区|地区|新区|林区|[省市区县盟旗])"
)
# Counties become cities and districts, and old names stay on licences.
_OTHER_SUFFIXES = {PROVINCE: (), CITY: ("市", "州", "地区"), COUNTY: ("市", "县", "区")}


class Region(NamedTuple):
    name: str
    code: int
    pinyin: list[str]

    @property
    def level(self) -> int:
        return COUNTY if self.code % _CITY_STEP else CITY if self.code % _PROVINCE_STEP else PROVINCE

    @property
    def stem(self) -> str:
        return stem_of(self.name)


def stem_of(name: str) -> str:
    """A place's name without its suffix; empty if that would leave one character."""
    found = _STEM.fullmatch(name)
    return found[1] if found else ""


def province_bit(code: int) -> int:
    """A bit for the place's province, so that one integer holds a set of provinces."""
    return 1 << ((code // _PROVINCE_STEP - _FIRST_PROVINCE) % _PROVINCE_BITS)


def regions(former_names: Iterable[tuple[str, str]] = ()) -> list[Region]:
    """Today's provinces, cities and counties, larger first, and then these other names of them."""
    lines = (Path(__file__).with_name("data") / "regions.tsv").read_text("utf-8").splitlines()[1:]
    rows = [Region(name, int(code), pinyin.split()) for name, code, pinyin in (line.split("\t") for line in lines)]
    codes = {region.name: region.code for region in reversed(rows)}
    return rows + [Region(former, codes[present], []) for former, present in former_names]


def spellings(rows: list[Region]) -> dict[str, tuple[int, ...]]:
    """The places that each name, stem and outdated name may stand for."""
    official = {region.name for region in rows}
    codes: dict[str, dict[int, None]] = defaultdict(dict)
    for region in rows:
        codes[region.name][region.code] = None
        if stem := region.stem:
            for other in {stem, *(stem + suffix for suffix in _OTHER_SUFFIXES[region.level])} - official:
                codes[other][region.code] = None
    return {spelling: tuple(found)[:NAMESAKES] for spelling, found in codes.items()}


@inline
def size_of(code: int) -> int:
    """PROVINCE, CITY or COUNTY. Unlike `Region.level`, this takes a municipality for the city that it is."""
    if code % _CITY_STEP:
        return COUNTY
    return CITY if code % _PROVINCE_STEP or code in _MUNICIPALITIES else PROVINCE


@inline
def relation(place: int, other: int) -> int:
    """How `place` lies to `other`."""
    province, other_province = place - place % _PROVINCE_STEP, other - other % _PROVINCE_STEP
    if province != other_province:
        return APART
    if place == other:
        return SAME_PLACE
    city, other_city = place - place % _CITY_STEP, other - other % _CITY_STEP
    if place in (province, other_city):
        return CONTAINS
    if other in (province, city):
        return INSIDE
    return SAME_CITY if city == other_city else SAME_PROVINCE


@inline
def nearest_relation(places: Ints, meaning: int, other: int) -> int:
    """Between two rows of `Lexicon.places`, taking each name for whichever of its places fits best."""
    nearest = UNPLACED
    for i in range(NAMESAKES):
        for j in range(NAMESAKES):
            if places[meaning, i] and places[other, j]:
                nearest = min(nearest, relation(places[meaning, i], places[other, j]))
    return nearest
