"""Writes names the ways people do, to fit on. Wrong characters come from tables of real typos."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from functools import cache
from typing import TypeVar

import numpy as np

import alphaembed
from alphaembed.names import places
from alphaembed.names.numbers import ENGLISH_NUMBERS
from alphaembed.names.tokens import BRANCH, BRAND, FORM, GENERIC, KNOWN, NUMBER, OPTIONAL, PLACE, REGION, TRADE
from alphaembed.names.vocabulary import glossary, synonyms
from graphs.characters import common_characters, outlines, usage
from graphs.readings import sounds_of, split_syllable
from scripts.fit.words import REGIONS, city_code, first_word, joined, places_in, province_code, texts, words_of
from scripts.measuring import Data

Item = TypeVar("Item")

# Here and in the calls of `pick`, an option is repeated to make it likelier.
FORMS = ["", "", "公司", "有限公司", "有限公司", "有限责任公司", "股份有限公司", "集团有限公司", "集团股份有限责任公司"]
ENGLISH_FORMS = [
    *["Co., Ltd."] * 6,
    "Co.,Ltd",
    "Company Limited",
    "Ltd.",
    "Limited",
    "Inc.",
    "Corp.",
    "Corporation",
    "",
]
VAGUE_TRADES = ["科技", "实业", "投资", "控股", "发展", "网络", "国际", "贸易"]
SPECIFIC_IN_FIRMS = "半导体 物流 食品 进出口 餐饮 置业 电子 医药 汽车 销售 能源 化工 机械 包装 发展 物业 材料".split()
SPECIFIC_IN_BODIES = (
    "海军 空军 铁路 职业 师范 医科 科技 理工 工商 工程 中医 儿童 肿瘤 第二 民族 外国语 交通 农业 工业".split()
)
PARTS_OF_FIRMS, PARTS_OF_HOSPITALS = (
    ["店", "店", "分店", "门店", "分厂", "分部"],
    ["院区", "院区", "分院", "院", "门诊部"],
)
# Each with a character that a Chinese brand of that meaning would have.
ORDINARY_BRANDS = list(
    zip("Eastern South North West Central Ocean United Golden Star Sun".split(), "东南北西中洋联金星阳", strict=True)
)
SISTER_KINDS = (("中学", "小学", "幼儿园"), ("中医院", "妇幼保健院", "卫生院", "人民医院"))
# Two banks may differ only in one of these before 银行.
RURAL_BANKS = ("农村商业", "农村合作", "村镇")
KINDS_OF_BANK = (*RURAL_BANKS, "发展", "开发", "投资", "合作", "储蓄")
DIRECTIONS = "东西南北中"
# The characters that the names of localities are made of.
LOCAL_CHARACTERS = "山湖河江桥村新南北东西安平城门园口"
# One of these for another makes another locality, though the two share a radical.
LANDFORMS = ("江河湖海溪港湾浦滨洲沙泉", "山岭峰岗岛", "桥村林", "城坊塘埠坝")
# What stands in where a table has no character to offer.
FALLBACK_CHARACTER = "盛"

_BANK_FIELD_BYTES = 30
# A change may not apply to a name, so this many names are tried for each query that is wanted.
_TRIES_PER_QUERY = 8
# Outlines are stored as unit vectors scaled to a byte.
_OUTLINES = dict(zip(common_characters(), outlines() / 127, strict=False))
_ALIKE_OUTLINES = 0.5
# The low byte of a `usage` value says how often two characters make a word together.
_TOGETHER_MASK, _OFTEN_TOGETHER = 0xFF, 24


class Numerals(Enum):
    SPOKEN = auto()  # 三十五
    ARABIC = auto()  # 35
    DIGIT_BY_DIGIT = auto()  # 三五
    FINANCIAL = auto()  # 叁拾伍


def numeral(value: int, style: Numerals = Numerals.SPOKEN) -> str:
    if style is Numerals.ARABIC:
        return str(value)
    digits, ten = ("零壹贰叁肆伍陆柒捌玖", "拾") if style is Numerals.FINANCIAL else ("〇一二三四五六七八九", "十")
    if value > 99 or (style is Numerals.DIGIT_BY_DIGIT and value > 10):
        return "".join(digits[int(digit)] for digit in str(value))
    tens, ones = divmod(value, 10)
    front = digits[tens] + ten if tens > 1 else ten if tens else ""
    return front + (digits[ones] if ones else "")


def _grouped(pairs: Iterable[tuple[str, Item]]) -> dict[str, list[Item]]:
    table = defaultdict(list)
    for key, value in pairs:
        table[key].append(value)
    return dict(table)


def _replaced_at(text: str, at: int, char: str) -> str:
    return text[:at] + char + text[at + 1 :]


def _sound_alike(char: str, other: str) -> bool:
    """They share an initial or a final, as 江 and 家 do, and 江 and 湖 do not."""
    left, right = (
        {half for sound in sounds_of(each) for half in enumerate(split_syllable(sound))} for each in (char, other)
    )
    return bool(left & right)


def _alike(char: str, other: str) -> bool:
    """Whether one could be a slip for the other: 讯 for 迅, but not 安 for 华. A rare character could be anything."""
    left, right = common_characters().get(char), common_characters().get(other)
    if not (left and right and left.strokes and right.strokes):
        return True
    share_a_part = left.radical == right.radical or left.phonetic == right.phonetic != ""
    return share_a_part or _OUTLINES[char] @ _OUTLINES[other] > _ALIKE_OUTLINES or _sound_alike(char, other)


def _word_partners() -> dict[str, list[str]]:
    """For each character, those that make a common word with it."""
    chars, (starts, others, values) = list(common_characters()), usage()
    rows = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
    common = (values & _TOGETHER_MASK) > _OFTEN_TOGETHER
    pairs = [(chars[row], chars[other]) for row, other in zip(rows[common], others[common], strict=True)]
    return _grouped(pairs + [(second, first) for first, second in pairs])


@cache
def _stems_at(level: int) -> list[tuple[places.Region, str]]:
    return [(region, region.stem) for region in REGIONS.values() if region.level == level]


@cache
def _districts_of(code: int) -> list[places.Region]:
    """Of a city, or of a municipality, whose districts are numbered as if it had two cities."""
    reach = 200 if REGIONS[code].level == places.PROVINCE else 100
    return [region for region in REGIONS.values() if code < region.code < code + reach]


class Writer:
    """Each public method but `write` turns a name into a query, or returns it unchanged where it does not apply."""

    def __init__(self, data: Data, seed: int) -> None:
        def wrong_characters(*sources: str) -> dict[str, list[str]]:
            return _grouped((right, wrong) for source in sources for wrong, right, _ in data.rows(f"typos/{source}"))

        self.random = random.Random(seed)
        self.typed, self.scanned = wrong_characters("ecspell", "mcsc", "sighan"), wrong_characters("ocr")
        self.characters, self.partners = list(self.typed), _word_partners()
        self.by_sound = _grouped((sound, char) for char in self.characters for sound in sounds_of(char)[:1])
        self.english_for = _grouped((word, english) for english, chinese in glossary() for word in chinese)
        self.short_forms, self.former_places = list(synonyms("short")), list(synonyms("place"))

    def pick(self, options: Sequence[Item]) -> Item:
        return self.random.choice(options)

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def _sometimes(self, text: str, share: float) -> str:
        return text if self.chance(share) else ""

    def write(self, names: list[str], kind: str, count: int, listed: set[str]) -> list[tuple[str, str]]:
        """Up to `count` queries by the method named `kind`, with the names they came from. None is itself listed."""
        change = getattr(self, kind)
        drawn = ((change(name), name) for name in self.random.choices(names, k=_TRIES_PER_QUERY * count))
        usable = ((query, name) for query, name in drawn if query not in listed and (query != name or kind == "same"))
        return list(dict.fromkeys(pair for pair, _ in zip(usable, range(count), strict=False)))

    def same(self, name: str) -> str:
        """For a name that has been taken out of the list."""
        return name

    # Slips.

    def _slip(self, text: str, wrong_characters: dict[str, list[str]]) -> str:
        spots = [at for at, char in enumerate(text) if char in wrong_characters]
        if not spots:
            return text
        at = self.pick(spots)
        return _replaced_at(text, at, self.pick(wrong_characters[text[at]]))

    def typo(self, name: str) -> str:
        return self._slip(name, self.typed)

    def near_typo(self, name: str) -> str:
        """By sound or shape only. Among bodies and branches, any other character makes another name."""
        query = self.typo(name)
        plausible = all(typed == meant or _alike(typed, meant) for typed, meant in zip(query, name, strict=True))
        return query if plausible else name

    def ocr(self, name: str) -> str:
        return self._slip(name, self.scanned)

    def brand_typo(self, name: str) -> str:
        brand = first_word(name, BRAND)
        return name.replace(brand, self._slip(brand, self.typed if self.chance(0.8) else self.scanned), 1)

    def fumbled(self, name: str) -> str:
        """A doubled, swapped or missing character. In a number or a direction, that would make another name."""
        at = self.random.randrange(max(len(name) - 1, 1))
        head, tail = name[:at], name[at:]
        if re.search("[0-9一二三四五六七八九十东西南北]", tail[:2]):
            return name
        doubled, swapped = head + tail[0] + tail, head + tail[:2][::-1] + tail[2:]
        missing = head + tail[1:] if len(name) > 7 else name
        return self.pick([doubled, swapped, missing])

    def cut(self, name: str) -> str:
        """As much as fits the field of a bank statement."""
        encoding = self.pick(["gb18030", "utf-8"])
        return name.encode(encoding)[:_BANK_FIELD_BYTES].decode(encoding, "ignore")

    # The same name in other words.

    def reworded(self, name: str) -> str:
        """Another legal form, with the region moved or dropped, or the trade cut short."""
        parts = alphaembed.parse(name)
        if parts.branch or not parts.brand:
            return name
        region, trade, moved, roll = parts.region, parts.trade, "", self.random.random()
        if roll < 0.27 and region:
            region, moved = "", f"（{region.rstrip('省市区县')}）"
        elif roll < 0.55:
            region = ""
        elif roll < 0.85 and len(trade) > 2:
            trade = trade[:2] if roll < 0.7 else trade[:-2] if roll < 0.8 else trade[2:]
        return region + parts.brand + trade + moved + self.pick(FORMS)

    def recalled(self, name: str) -> str:
        """Reworded, and with a typo in the brand."""
        brand, query = alphaembed.parse(name).brand, self.reworded(name)
        return query.replace(brand, self.typo(brand), 1) if query != name else name

    def casual(self, name: str) -> str:
        """What a clerk leaves out or adds without thinking."""
        edits = [
            ("股份有限公司(?=.)", ""),
            ("(?<=银行)(?!股份)(?=.)", "股份有限公司"),
            ("^中国(?!银行)", ""),
            ("(?<=..)[市省]", ""),
            ("有限责任", "有限"),
            ("有限公司", "有限责任公司"),
            ("有限(责任)?公司", ""),
            ("(股份)?有限(责任)?公司", self.pick(["", "公司"])),
            ("股份(?=有限)", ""),
            (r"[(（]有限合伙[)）]", ""),
            ("附属(第.)", r"\1附属"),
            ("(第.)附属", r"附属\1"),
            ("(?<=大学)附属(?=...)", ""),
            ("^中国人民(?=解放军)", ""),
            ("民办|教育集团", ""),
            ("(?<=[中小]学|学校)$", self._sometimes("教育集团", 0.2)),
            ("(?<=市)(?=..(中学|学校))", self._sometimes("民办", 0.2)),
            ("(?<=街道)办事处", self.pick(["", "办"])),
            ("人民(?=政府|法院|检察院)", ""),
            ("(?<=医院)$", self._sometimes("有限公司", 0.1)),
        ]
        fitting = [(pattern, replacement) for pattern, replacement in edits if re.search(pattern, name)]
        for pattern, replacement in self.random.sample(fitting, min(len(fitting), self.pick([1, 1, 2]))):
            name = re.sub(pattern, replacement, name, count=1)
        return name

    def placed(self, name: str) -> str:
        """With more or fewer of the places that contain it, or their former names."""
        found = places_in(name)
        if not found:
            return name
        (text, region), *later = found
        if text not in name:
            return name
        if later and text + later[0][0] in name and self.chance(0.7):
            return name.replace(text, "", 1)
        former = [old for old, new in self.former_places if new == region.name]
        if former and self.chance(0.5):
            return name.replace(text, self.pick(former), 1)
        if self.chance(0.25) and region.stem:
            suffix = self.pick("市县区") if region.level == places.COUNTY else region.name.removeprefix(region.stem)
            return name.replace(text, region.stem + self._sometimes(suffix, 0.7), 1)
        above = {province_code(region), city_code(region)} - {region.code}
        chosen = [REGIONS[code] for code in sorted(above) if code in REGIONS and self.chance(0.7)]
        front = "".join(each.name if self.chance(0.7) else each.stem for each in chosen if each.stem not in name)
        return name.replace(text, front + text, 1)

    def loosely_placed(self, name: str) -> str:
        """A body with a brand, without its place or with its district too."""
        found, brand = places_in(name), next((word for word in words_of(name) if word.field == BRAND), None)
        if not found or not brand or len(brand.text) < 2 or brand.has(KNOWN | NUMBER):
            return name
        last, region = found[-1]
        if region.level != places.COUNTY and _districts_of(region.code) and self.chance(0.4):
            return name.replace(last, last + self.pick(_districts_of(region.code)).name, 1)
        return name.replace(self.pick([last, "".join(text for text, _ in found)]), "", 1)

    def renumbered(self, name: str) -> str:
        """The same number in other numerals."""
        styles = [*[Numerals.SPOKEN] * 2, *[Numerals.ARABIC] * 2, Numerals.DIGIT_BY_DIGIT, Numerals.FINANCIAL]
        for word in words_of(name):
            if word.has(NUMBER) and 0 < word.meaning < 1000:
                ordinal = self._sometimes("第", 0.5) if f"第{word.text}" in name else ""
                return re.sub(f"第?{word.text}", ordinal + numeral(word.meaning, self.pick(styles)), name, count=1)
        return name

    def shortened(self, name: str) -> str:
        """With a usual short form in place of the long one, or the reverse."""
        pairs = [(long, short) for short, long in self.short_forms if long in name]
        pairs += [(short, long) for short, long in self.short_forms if short in name and self.chance(0.1)]
        numbered = re.sub(r"第(\w{1,3}?)(?:(中|小)学|人民医(院)|医(院))", r"\1\2\3\4", name)  # 第三中学 as 三中
        options = [
            *(name.replace(old, new, 1) for old, new in pairs),
            numbered,
            numbered,
            re.sub(r"附属(中|小)学", r"附\1", name),
            re.sub(r"(第\w{1,2})人民医院", r"\1医院", name),
            re.sub(r"^(.).(师|工|医|交|科|农|财)?.?大学(?=...)", r"\1\2大", name),
        ]
        return self.pick([option for option in options if option != name] or [name])

    def affiliate(self, name: str) -> str:
        """A hospital or school by its own brand or number, without its university or with just the initials."""
        found = re.fullmatch(r"(..).*?(?:大学|学院)(?:医学院)?(?:附属)?(.+?)(?:附属)?(医院|中学|小学)", name)
        if not found:
            return name
        place, own, kind = found.groups()
        if own.startswith("第"):
            if kind != "医院":
                return name
            university, number = place[0] + self.pick(["大", "医"]), own.removeprefix("第")
            return university + self.pick([f"{number}院", f"附{number}院", f"{number}附院"])
        # The same text is parsed differently alone, so it is put inside an invented name.
        own_words = words_of(f"甲乙大学{own}医院")[2:-1]
        branded = own != "附属" and not any(word.has(KNOWN) and not word.place for word in own_words)
        return self.pick(["", place]) + own + kind if branded else name

    def informal(self, name: str) -> str:
        """Two or three of the harmless changes together."""
        for change in self.random.sample([self.casual, self.placed, self.renumbered, self.shortened], 3):
            name = change(name)
        return name

    def abridged(self, name: str) -> str:
        """Harmless changes that leave its places and numbers alone."""
        return self.pick([name, name.replace("股份有限公司", ""), self.casual(name), self.shortened(self.casual(name))])

    def careless(self, name: str) -> str:
        return self.near_typo(self.informal(name))

    def short(self, name: str) -> str:
        """The brand and some of the trade."""
        parts = alphaembed.parse(name)
        if parts.branch or not parts.brand:
            return name
        tail = self.pick(["", parts.trade[:2], parts.trade[:2], parts.trade[:4], parts.trade[-2:], parts.trade])
        return self._sometimes(parts.region.rstrip("省市区县"), 0.25) + parts.brand + tail

    def inner(self, name: str) -> str:
        """Half of a long brand, and one of the trades."""
        brand, trades = joined(name, BRAND), texts(name, TRADE)
        if len(brand) < 4 or not trades or texts(name, BRANCH):
            return name
        return self.pick([brand[-2:], brand[-2:], brand[:2]]) + self.pick([trades[0], trades[-1]])

    def decoy(self, query: str) -> str:
        """The full name of another company, whose brand only sounds like this short name's."""
        sound = self._sound(query[1])
        homophones = [char for char in self.by_sound.get(sound, []) if char != query[1]] or [FALLBACK_CHARACTER]
        region = self.pick(["", "", "浙江", "深圳市"])
        return region + _replaced_at(query, 1, self.pick(homophones)) + self.pick(["股份有限公司", "有限公司"])

    def clipped(self, name: str) -> str:
        """The brand and a character of the trade, or a character of each word, as on an exchange's board."""
        brand, trades = joined(name, BRAND), texts(name, TRADE)
        if not brand or not trades or texts(name, BRANCH):
            return name
        initials = "".join(word[0] for word in texts(name, REGION, BRAND, TRADE)[:3])
        return self.pick([*[brand] * 3, *[brand + trades[0][0]] * 2, brand + trades[-1][-1], initials])

    def abbreviated(self, name: str) -> str:
        """A character from each word, as in 工行, 东航 and 中石化. Only well-known companies are treated so."""

        def character_for(word: str) -> str:
            return "行" if word == "银行" else word[0]

        words, region = texts(name, BRAND, TRADE), first_word(name, REGION)[:1]
        if not 1 <= len(words) <= 3 or len(words[0]) != 2 or not (region or words[1:]):
            return name
        if len(words) == 1:
            options = [region + character_for(words[0])]
        else:
            pair = words[0][0] + character_for(words[1])
            options = [pair] if pair.endswith("行") else [pair, region + words[0], region + pair]
        return self.pick(options) + joined(name, BRANCH)

    def padded(self, name: str) -> str:
        """With a trade word that the name does not have."""
        trade = joined(name, TRADE)
        return name.replace(trade, trade + self.pick(VAGUE_TRADES), 1) if trade else name

    def reordered(self, name: str) -> str:
        parts = alphaembed.parse(name)
        order = self.pick([(parts.brand, parts.region, parts.trade), (parts.region, parts.trade, parts.brand)])
        return "".join(order) + parts.legal_form + parts.branch

    # Letters.

    def _sound(self, char: str) -> str:
        """Mostly its usual reading."""
        sounds = sounds_of(char) or [char]
        return self.pick(sounds[:1] * 8 + sounds)

    def _spell(self, name: str, share: float = 1, letters: int | None = None) -> str:
        """The brand and trade, with this share of the characters as so many letters of their pinyin."""
        if texts(name, BRANCH) or not texts(name, BRAND):
            return name
        with_region = self.chance(0.2) or len(name) < 11
        region = first_word(name, REGION).rstrip("省市") if with_region else ""
        text = region + joined(name, BRAND, TRADE)
        return self.pick(["", " "]).join(self._sound(char)[:letters] if self.chance(share) else char for char in text)

    def pinyin(self, name: str) -> str:
        return self._spell(name)

    def mixed_pinyin(self, name: str) -> str:
        return self._spell(name, share=0.4)

    def initials(self, name: str) -> str:
        return self._spell(name, letters=1)

    def english(self, name: str) -> str:
        """A place, a brand in pinyin, a translated trade and a legal form."""
        parts = []
        for word in words_of(name):
            options = self.english_for.get(word.text)
            if word.field == BRANCH or (word.field == TRADE and not options and self.chance(0.5)):
                return name
            if word.place:
                parts.append("".join(word.place.pinyin[: len(word.place.stem) or 2]))
            elif word.field == BRAND and not word.has(KNOWN):
                parts.append(self.pick(["", "", "", " "]).join(map(self._sound, word.text)))
            elif options and (word.field != FORM or word.text == "集团") and self.chance(0.93):
                spellings = self.pick(options)
                parts.append(self.pick([spellings[0], *spellings]))
        return f"{' '.join(parts).title()} {self.pick(ENGLISH_FORMS)}".strip()

    def respelled(self, name: str) -> str:
        """An English name as another clerk would write it."""
        other_form = r"(?i)\b(Co\b|Company|Ltd|Limited|Inc\b|Corp).*", self.pick(ENGLISH_FORMS)
        singular = r"(?<=[a-z]{5})s\b", ""
        letters_swapped_or_lost = r"(?<=[a-z]{4})([a-z])([a-z])(?=[a-z]{3})", self.pick([r"\2\1", r"\1"])
        place_dropped_or_moved = r"^(\w+) (\w+ \w+)", self.pick([r"\2", r"\2 (\1)"])
        edits = [
            ("&", "and"),
            (" and ", " & "),
            (r"\bIII\b", "3"),
            (r"\bII\b", "2"),
            ("Technology", "Tech"),
            ("International", "Intl"),
            *[other_form] * 3,
            singular,
            letters_swapped_or_lost,
            place_dropped_or_moved,
        ]
        for pattern, replacement in self.random.sample(edits, 3):
            name = re.sub(pattern, replacement, name, count=1)
        return name

    def _english_number(self, name: str, step: int) -> str:
        """With its number raised by `step`, and spelled in any way."""
        found = re.search(r" (I|II|III|IV|V|VI|[23]) ", name)
        if not found:
            return name
        value = (ENGLISH_NUMBERS.get(found[1].lower()) or int(found[1])) + step
        spellings = [word.title() for word, number in ENGLISH_NUMBERS.items() if number == value]
        return name.replace(found[0], f" {self.pick([*spellings, value, value, f'No. {value}'])} ", 1)

    def renumbered_in_english(self, name: str) -> str:
        query = self._english_number(name, step=0)
        return self.respelled(query) if query != name and self.chance(0.5) else query

    # Names of organisations other than the one given.

    def other_brand(self, name: str) -> str:
        """A two-character brand with a character alike in neither sound nor shape. A place may serve as the brand."""
        words = words_of(name)
        short = [
            word
            for word in words
            if word.field in (REGION, BRAND) and len(word.text) == 2 and not word.has(GENERIC | NUMBER)
        ]
        has_own_brand = any(word.field == BRAND and not word.has(GENERIC) for word in words)
        if not short or (short[-1].field == REGION and has_own_brand):
            return name
        brand, at = short[-1].text, self.random.randrange(2)
        # Memory swaps in a character that makes a word with the right one as readily as any other.
        if self.chance(0.5):
            char = self.pick(self.partners.get(brand[at], [FALLBACK_CHARACTER]))
        else:
            char = self.pick(self.typed[self.pick(self.characters)])
        return name if _alike(char, brand[at]) else name.replace(brand, _replaced_at(brand, at, char), 1)

    def other_split(self, name: str) -> str:
        """A full name whose brand straddles two of this name's words, as 石科 does in 澜石科技."""
        parts = alphaembed.parse(name)
        if parts.branch or len(parts.brand) != 2 or not parts.trade or not parts.legal_form:
            return name
        region = self.pick([parts.region, parts.region, ""])
        return region + parts.brand[-1] + parts.trade[0] + self.pick(["集团有限公司", "有限公司", parts.legal_form])

    def other_outlet(self, name: str) -> str:
        """A branch whose own name has another character, or one more."""
        own = [
            word.text
            for word in words_of(name)
            if word.field == BRANCH and len(word.text) > 1 and not word.has(KNOWN | NUMBER | PLACE)
        ]
        if not own:
            return name
        text = own[-1]
        char = self.pick(self.partners.get(text[0], [FALLBACK_CHARACTER]) if self.chance(0.5) else LOCAL_CHARACTERS)
        at = self.random.randrange(2)
        if text[-1] in "路街" and self.chance(0.5):
            return name.replace(text, text[:-1] + self.pick(DIRECTIONS) + text[-1], 1)
        return name if _alike(char, text[at]) else name.replace(text, _replaced_at(text, at, char), 1)

    def other_landform(self, name: str) -> str:
        """A branch at another locality, such as 青河 for 青江."""
        branch = alphaembed.parse(name).branch
        spots = [(at, group) for at, char in enumerate(branch) for group in LANDFORMS if char in group]
        if not spots or not name.endswith(branch):
            return name
        at, group = spots[-1]
        char = self.pick(group)
        return name if _sound_alike(char, branch[at]) else name.removesuffix(branch) + _replaced_at(branch, at, char)

    def other_bank(self, name: str) -> str:
        """The same branch of a bank whose name has a word more or less."""
        front, bank, rest = name.partition("银行")
        if not bank or not texts(name, BRANCH):
            return name
        own_kind = next((kind for kind in KINDS_OF_BANK if front.endswith(kind)), None)
        if own_kind in RURAL_BANKS:
            front = front.removesuffix(own_kind)
        elif own_kind is None:
            front += self.pick(KINDS_OF_BANK)
        else:
            return name  # people do leave the other kinds out
        return front + bank + rest

    def other_level(self, name: str) -> str:
        """The district's own body of that name in place of the city's, or the reverse."""
        found = places_in(name)
        if not found or not all(word.has(KNOWN | NUMBER | OPTIONAL) for word in words_of(name)):
            return name
        last, region = found[-1]
        if region.level == places.CITY and _districts_of(region.code):
            return name.replace(last, last + self.pick(_districts_of(region.code)).name, 1)
        return name.replace(last, "", 1) if len(found) > 1 and region.level == places.COUNTY else name

    def other_word(self, name: str) -> str:
        """A full name with a specific word that the listed one lacks, in place of one of its own or beside it."""
        known = [word.text for word in words_of(name) if word.field in (BRAND, TRADE) and word.has(KNOWN)]
        if not known:
            return name
        is_body = not texts(name, FORM)
        new = self.pick(SPECIFIC_IN_BODIES if is_body else SPECIFIC_IN_FIRMS)
        if is_body and len(known) > 1 and self.chance(0.5):
            return name if new in name else name.replace(known[-2], new, 1)
        if new in name:
            return name
        beside = is_body or self.chance(0.5)
        return name.replace(known[-1], new + known[-1] if beside else new, 1)

    def other_trade(self, name: str) -> str:
        """The brand with a specific trade other than the name's own, as a sister company's short name would be."""
        brand, trades = joined(name, BRAND), set(texts(name, TRADE)) - set(VAGUE_TRADES)
        new = self.pick(SPECIFIC_IN_FIRMS)
        is_firm = bool(brand and trades and texts(name, FORM)) and not texts(name, BRANCH)
        return brand + new if is_firm and new not in VAGUE_TRADES and set(new).isdisjoint(name) else name

    def other_part(self, name: str) -> str:
        """An outlet or a site that is not listed. A school is left alone, as lists file its sites under its name."""
        if texts(name, BRANCH) or re.search("[学校中园]$", name):
            return name
        locality = self.pick([self.pick(DIRECTIONS), "".join(self.random.sample(LOCAL_CHARACTERS, 2))])
        locality = self.pick([locality, locality, self.pick(_stems_at(places.COUNTY))[1]])
        ending = self.pick(PARTS_OF_HOSPITALS if name.endswith("院") else PARTS_OF_FIRMS)
        return self.pick([name, self.casual(name), self.short(name)]) + locality + ending

    def other_in_english(self, name: str) -> str:
        """The English name of a look-alike."""
        other = self.pick([self.other_brand, self.other_word, self.other_place])(name)
        query = self.english(other)
        return query if other != name and query.isascii() else name

    def other_english_brand(self, name: str) -> str:
        """An English name that has an ordinary word in place of the brand, or of the place if there is no brand."""
        own, (word, meaning) = joined(name, BRAND) or first_word(name, REGION), self.pick(ORDINARY_BRANDS)
        rest = self.english(name.replace(own, "", 1)) if own and own != name and meaning not in own else name
        return f"{word} {rest}" if rest != name and rest.isascii() else name

    def other_kind(self, name: str) -> str:
        """A body of a sister kind, such as the primary school that has a secondary school's name."""
        for kinds in SISTER_KINDS:
            if own := next((kind for kind in kinds if name.endswith(kind)), None):
                return name.removesuffix(own) + self.pick(kinds)
        return name

    def other_place(self, name: str) -> str:
        """Mostly a place that shares a character or a city with the name's."""
        found = places_in(name)
        if not found:
            return name
        text, region = found[-1]
        own_stem, city, characters = region.stem, city_code(region), set(text)
        peers = [(each, stem) for each, stem in _stems_at(region.level) if stem != own_stem]
        alike = [(each, stem) for each, stem in peers if not characters.isdisjoint(stem) or city_code(each) == city]
        other, stem = self.pick(alike if alike and self.chance(0.7) else peers)
        return name.replace(text, other.name if text == region.name else stem or other.name, 1)

    def other_town(self, name: str) -> str:
        """The same body in another place, where it has no brand and so only the place tells the two apart."""
        branded = any(word.field == BRAND and not word.has(KNOWN | NUMBER) for word in words_of(name))
        return name if branded else self.other_place(name)

    def other_number(self, name: str) -> str:
        styles = [Numerals.SPOKEN, Numerals.SPOKEN, Numerals.ARABIC, Numerals.FINANCIAL]
        for word in words_of(name):
            if word.has(NUMBER):
                value = word.meaning + self.pick([1, 2, 10, 20])
                return name.replace(word.text, numeral(value % 1000, self.pick(styles)), 1)
        return name

    def other_english_number(self, name: str) -> str:
        return self._english_number(name, step=self.pick([1, 2]))

    def other_branch(self, name: str) -> str:
        """The head office for a branch."""
        return name.removesuffix(alphaembed.parse(name).branch)

    def other_street(self, name: str) -> str:
        """Another direction, as in 人民东路 for 人民中路."""
        pattern = f"[{DIRECTIONS}](?=[路街门区校院]|大[街道]|支行)|(?<=[城河桥])[{DIRECTIONS}]"
        return re.sub(pattern, lambda found: self.pick(DIRECTIONS.replace(found[0], "")), name, count=1)

    def other_syllable(self, name: str) -> str:
        """An English name whose brand is other pinyin."""
        old, new = self.pick(
            [("in", "ing"), ("ing", "in"), ("eng", "en"), ("ang", "an"), ("ua", "ui"), ("ei", "en"), ("ai", "ao")]
        )
        return re.sub(rf"^(\w+ \w*?){old}(?![gaeiou])", rf"\1{new}", name, count=1)

    def vague(self, name: str) -> str:
        """No brand at all."""
        if not texts(name, TRADE) or any(word.has(GENERIC) for word in words_of(name)):
            return name
        region, trade = first_word(name, REGION), joined(name, TRADE)
        return self.pick([region, region, trade, region + trade]) + self.pick(["", "公司", "公司", "有限公司", "集团"])
