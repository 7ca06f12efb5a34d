"""Writes names the ways people do, to fit on. Wrong characters come from tables of real typos."""

import random
import re
from collections import defaultdict
from functools import cache
from typing import NamedTuple

import numpy as np

import alphaembed
from alphaembed.names import places, tokens
from alphaembed.names.numbers import ENGLISH_NUMBERS
from alphaembed.names.parser import tokenise
from alphaembed.names.tokens import BRANCH, BRAND, FORM, REGION, TRADE
from alphaembed.names.vocabulary import default_lexicon, glossary, synonyms
from graphs.characters import common_characters, outlines, usage
from graphs.readings import sounds_of, split_syllable
from scripts.measuring import Data

FORMS = ["", "", "公司", "有限公司", "有限公司", "有限责任公司", "股份有限公司", "集团有限公司", "集团股份有限责任公司"]
ENGLISH_FORMS = ["Co., Ltd."] * 6 + [
    "Co.,Ltd",
    "Company Limited",
    "Ltd.",
    "Limited",
    "Inc.",
    "Corp.",
    "Corporation",
    "",
]
TRADES = ["科技", "实业", "投资", "控股", "发展", "网络", "国际", "贸易"]
SPECIFIC_IN_FIRMS = "半导体 物流 食品 进出口 餐饮 置业 电子 医药 汽车 销售 能源 化工 机械 包装 发展 物业 材料".split()
SPECIFIC_IN_BODIES = (
    "海军 空军 铁路 职业 师范 医科 科技 理工 工商 工程 中医 儿童 肿瘤 第二 民族 外国语 交通 农业 工业".split()
)
REGIONS = {region.code: region for region in places.regions()}
_OUTLINES = dict(zip(common_characters(), outlines() / 127, strict=False))


class Word(NamedTuple):
    text: str
    field: int
    # Its last token, which has its flags and meaning.
    token: int

    @property
    def place(self) -> places.Region | None:
        meaning = self.token >> tokens.MEANING_SHIFT & tokens.MEANINGS - 1
        codes = default_lexicon().places[meaning * bool(self.token & tokens.PLACE)]
        return None if codes[1] else REGIONS.get(int(codes[0]))


@cache
def words_of(name: str) -> list[Word]:
    parsed = tokenise([name], default_lexicon()).tokens
    parts = np.split(parsed, np.flatnonzero(parsed[1:] & tokens.WORD_START) + 1)
    return [Word(tokens.text_of(part), int(part[0]) >> tokens.FIELD_SHIFT & 7, int(part[-1])) for part in parts]


def texts(name: str, *fields: int) -> list[str]:
    return [word.text for word in words_of(name) if word.field in fields]


def numeral(value: int, style: int = 0) -> str:
    """As 三十五, 35, 三五 or 叁拾伍."""
    digits = "零壹贰叁肆伍陆柒捌玖拾" if style == 3 else "〇一二三四五六七八九十"
    if style == 1:
        return str(value)
    if value > 99 or (style == 2 and value > 10):
        return "".join(digits[int(digit)] for digit in str(value))
    tens, ones = divmod(value, 10)
    return digits[tens] * (tens > 1) + digits[10] * (tens > 0) + digits[ones] * (ones > 0)


def _table(pairs) -> dict[str, list[str]]:
    table = defaultdict(list)
    for key, value in pairs:
        table[key].append(value)
    return dict(table)


def _alike(char: str, other: str) -> bool:
    left, right = (common_characters().get(each) for each in (char, other))
    if not (left and right and left.strokes and right.strokes):
        return True
    halves = [
        {half for sound in sounds_of(each) for half in enumerate(split_syllable(sound))} for each in (char, other)
    ]
    looks = (
        _OUTLINES[char] @ _OUTLINES[other] > 0.5
        or left.radical == right.radical
        or left.phonetic == right.phonetic != ""
    )
    return looks or bool(halves[0] & halves[1])


def _word_partners() -> dict[str, list[str]]:
    """For each character, those that make a common word with it."""
    chars, (starts, others, values) = list(common_characters()), usage()
    rows = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
    pairs = [(chars[a], chars[b]) for a, b in zip(rows[values & 255 > 24], others[values & 255 > 24], strict=True)]
    return _table(pairs + [pair[::-1] for pair in pairs])


class Writer:
    """Each public method turns a name into a query, or returns it unchanged where it does not apply."""

    def __init__(self, data: Data, seed: int) -> None:
        self.random = random.Random(seed)
        self.typed, self.scanned = (
            _table((right, wrong) for source in sources for wrong, right, _ in data.rows(f"typos/{source}"))
            for sources in (("ecspell", "mcsc", "sighan"), ("ocr",))
        )
        self.characters, self.partners = list(self.typed), _word_partners()
        self.english_for = _table((word, english) for english, chinese in glossary() for word in chinese)
        self.pick, self.chance = self.random.choice, lambda share: self.random.random() < share

    # Slips.

    def _slip(self, text: str, table: dict[str, list[str]]) -> str:
        spots = [at for at, char in enumerate(text) if char in table]
        if not spots:
            return text
        at = self.pick(spots)
        return text[:at] + self.pick(table[text[at]]) + text[at + 1 :]

    def typo(self, name: str) -> str:
        return self._slip(name, self.typed)

    def near_typo(self, name: str) -> str:
        """By sound or shape only. Among bodies and branches, any other character makes another name."""
        query = self.typo(name)
        return query if all(a == b or _alike(a, b) for a, b in zip(query, name, strict=True)) else name

    def ocr(self, name: str) -> str:
        return self._slip(name, self.scanned)

    def brand_typo(self, name: str) -> str:
        brand = "".join(texts(name, BRAND)[:1])
        return name.replace(brand, self._slip(brand, self.typed if self.chance(0.8) else self.scanned), 1)

    def fumbled(self, name: str) -> str:
        """A missing, doubled or swapped character."""
        at = self.random.randrange(max(len(name) - 1, 1))
        head, tail = name[:at], name[at:]
        if re.search("[0-9一二三四五六七八九十东西南北]", tail[:2]):
            return name
        return self.pick([head + tail[0] + tail, head + tail[1::-1] + tail[2:], head + tail[len(name) > 7 :]])

    def cut(self, name: str) -> str:
        encoding = self.pick(["gb18030", "utf-8"])
        return name.encode(encoding)[:30].decode(encoding, "ignore")

    # The same name in other words.

    def reworded(self, name: str) -> str:
        """Another legal form, with the region dropped or moved, or the trade cut short."""
        parts = alphaembed.parse(name)
        if parts.branch or not parts.brand:
            return name
        region, trade, moved, chance = parts.region, parts.trade, "", self.random.random()
        if chance < 0.55:
            region, moved = "", f"（{region.rstrip('省市区县')}）" * (chance < 0.27 and bool(region))
        elif chance < 0.85 and len(trade) > 2:
            trade = trade[:2] if chance < 0.7 else trade[:-2] if chance < 0.8 else trade[2:]
        return region + parts.brand + trade + moved + self.pick(FORMS)

    def recalled(self, name: str) -> str:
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
            ("(?<=[中小]学|学校)$", "教育集团" * self.chance(0.2)),
            ("(?<=市)(?=..(中学|学校))", "民办" * self.chance(0.2)),
            ("(?<=街道)办事处", self.pick(["", "办"])),
            ("人民(?=政府|法院|检察院)", ""),
            ("(?<=医院)$", "有限公司" * self.chance(0.1)),
        ]
        fitting = [edit for edit in edits if re.search(edit[0], name)]
        for pattern, replacement in self.random.sample(fitting, min(len(fitting), self.pick([1, 1, 2]))):
            name = re.sub(pattern, replacement, name, count=1)
        return name

    def placed(self, name: str) -> str:
        """With more or fewer of the places that contain it, or their former names."""
        run = [word for word in words_of(name) if word.place]
        if not run or run[0].text not in name:
            return name
        if len(run) > 1 and run[0].text + run[1].text in name and self.chance(0.7):
            return name.replace(run[0].text, "", 1)
        word, region = run[0], run[0].place
        former = [old for old, new in synonyms("place") if new == region.name]
        if former and self.chance(0.5):
            return name.replace(word.text, self.pick(former), 1)
        if self.chance(0.25) and region.stem:
            suffix = self.pick("市县区") if region.level == places.COUNTY else region.name[len(region.stem) :]
            return name.replace(word.text, region.stem + suffix * self.chance(0.7), 1)
        above = {region.code // 10_000 * 10_000, region.code // 100 * 100} - {region.code}
        chosen = [REGIONS[code] for code in sorted(above) if code in REGIONS and self.chance(0.7)]
        front = "".join(each.name if self.chance(0.7) else each.stem for each in chosen if each.stem not in name)
        return name.replace(word.text, front + word.text, 1)

    def loosely_placed(self, name: str) -> str:
        """A body with a brand, without its place or with its district too."""
        words = words_of(name)
        run, brand = [word for word in words if word.place], next((word for word in words if word.field == BRAND), None)
        if not run or not brand or len(brand.text) < 2 or brand.token & (tokens.KNOWN | tokens.NUMBER):
            return name
        inside = [
            each
            for code, each in REGIONS.items()
            if 0 < code - run[-1].place.code < (100 if run[-1].place.level else 200)
        ]
        if run[-1].place.level != places.COUNTY and inside and self.chance(0.4):
            return name.replace(run[-1].text, run[-1].text + self.pick(inside).name, 1)
        return name.replace(self.pick([run[-1].text, "".join(word.text for word in run)]), "", 1)

    def renumbered(self, name: str) -> str:
        for word in words_of(name):
            value = word.token >> tokens.MEANING_SHIFT & tokens.MEANINGS - 1
            if word.token & tokens.NUMBER and 0 < value < 1000:
                other = "第" * (f"第{word.text}" in name and self.chance(0.5)) + numeral(
                    value, self.pick([0, 0, 1, 1, 2, 3])
                )
                return re.sub(f"第?{word.text}", other, name, count=1)
        return name

    def shortened(self, name: str) -> str:
        """With a usual short form in place of the long one, or the reverse."""
        pairs = [(long, short) for short, long in synonyms("short") if long in name]
        pairs += [(short, long) for short, long in synonyms("short") if short in name and self.chance(0.1)]
        options = [name.replace(old, new, 1) for old, new in pairs]
        options += [re.sub(r"第(\w{1,3}?)(?:(中|小)学|人民医(院)|医(院))", r"\1\2\3\4", name)] * 2
        options += [re.sub(r"附属(中|小)学", r"附\1", name), re.sub(r"(第\w{1,2})人民医院", r"\1医院", name)]
        options += [re.sub(r"^(.).(师|工|医|交|科|农|财)?.?大学(?=...)", r"\1\2大", name)]
        return self.pick([option for option in options if option != name] or [name])

    def affiliate(self, name: str) -> str:
        """A hospital or school by its own brand or number, without its university or with just the initials."""
        found = re.fullmatch(r"(..).*?(?:大学|学院)(?:医学院)?(?:附属)?(.+?)(?:附属)?(医院|中学|小学)", name)
        if not found:
            return name
        place, own, kind = found.groups()
        if own.startswith("第"):
            return (
                place[0] + self.pick(["大", "医"]) + self.pick([f"{own[1:]}院", f"附{own[1:]}院", f"{own[1:]}附院"])
                if kind == "医院"
                else name
            )
        branded = not any(word.token & tokens.KNOWN and not word.place for word in words_of(f"甲乙大学{own}医院")[2:-1])
        return self.pick(["", place]) + own + kind if branded and own != "附属" else name

    def informal(self, name: str) -> str:
        """Two or three of the harmless changes together."""
        for change in self.random.sample([self.casual, self.placed, self.renumbered, self.shortened], 3):
            name = change(name)
        return name

    def careless(self, name: str) -> str:
        return self.near_typo(self.informal(name))

    def short(self, name: str) -> str:
        parts = alphaembed.parse(name)
        if parts.branch or not parts.brand:
            return name
        tail = self.pick(["", parts.trade[:2], parts.trade[:2], parts.trade[:4], parts.trade[-2:], parts.trade])
        return parts.region.rstrip("省市区县") * self.chance(0.25) + parts.brand + tail

    def inner(self, name: str) -> str:
        """Half of a long brand, and one of the trades."""
        brand, trades = "".join(texts(name, BRAND)), texts(name, TRADE)
        if len(brand) < 4 or not trades or texts(name, BRANCH):
            return name
        return self.pick([brand[-2:], brand[-2:], brand[:2]]) + self.pick([trades[0], trades[-1]])

    def decoy(self, query: str) -> str:
        """The full name of another company, whose brand only sounds like this short name's."""
        sound = self._sound(query[1])
        others = [char for char in self.characters if char != query[1] and sound in sounds_of(char)[:1]] or ["盛"]
        return (
            self.pick(["", "", "浙江", "深圳市"])
            + query[0]
            + self.pick(others)
            + query[2:]
            + self.pick(["股份有限公司", "有限公司"])
        )

    def clipped(self, name: str) -> str:
        """The brand and a character of the trade, or a character of each word, as on an exchange's board."""
        brand, trades = "".join(texts(name, BRAND)), texts(name, TRADE)
        if not brand or not trades or texts(name, BRANCH):
            return name
        initials = "".join(word[0] for word in texts(name, REGION, BRAND, TRADE)[:3])
        return self.pick(
            [brand, brand, brand, brand + trades[0][0], brand + trades[0][0], brand + trades[-1][-1], initials]
        )

    def abbreviated(self, name: str) -> str:
        """A character from each word, as in 工行, 东航 and 中石化. Only well-known companies are treated so."""
        words, region = texts(name, BRAND, TRADE), "".join(texts(name, REGION)[:1])
        if not 1 <= len(words) <= 3 or len(words[0]) != 2 or not (region or words[1:]):
            return name
        last = words[1][words[1] == "银行"] if words[1:] else words[0][words[0] == "银行"]
        options = [words[0][0] + last, region[:1] + words[0], region[:1] + words[0][0] + last] if words[1:] else []
        options = [words[0][0] + last] if last == "行" and words[1:] else options or [region[:1] + last]
        return self.pick(options) + "".join(texts(name, BRANCH))

    def padded(self, name: str) -> str:
        """With a trade word that the name does not have."""
        trade = "".join(texts(name, TRADE))
        return name.replace(trade, trade + self.pick(TRADES), 1) if trade else name

    def reordered(self, name: str) -> str:
        parts = alphaembed.parse(name)
        order = self.pick([(parts.brand, parts.region, parts.trade), (parts.region, parts.trade, parts.brand)])
        return "".join(order) + parts.legal_form + parts.branch

    # Letters.

    def _sound(self, char: str) -> str:
        sounds = sounds_of(char) or [char]
        return self.pick(sounds[:1] * 8 + sounds)

    def _spell(self, name: str, share: float, letters: int) -> str:
        if texts(name, BRANCH) or not texts(name, BRAND):
            return name
        region = "".join(texts(name, REGION)[:1]).rstrip("省市") * (self.chance(0.2) or len(name) < 11)
        text = region + "".join(texts(name, BRAND, TRADE))
        return self.pick(["", " "]).join(self._sound(char)[:letters] if self.chance(share) else char for char in text)

    def pinyin(self, name: str) -> str:
        return self._spell(name, 1, 6)

    def mixed_pinyin(self, name: str) -> str:
        return self._spell(name, 0.4, 6)

    def initials(self, name: str) -> str:
        return self._spell(name, 1, 1)

    def english(self, name: str) -> str:
        """A place, a brand in pinyin, a translated trade and a legal form."""
        parts = []
        for word in words_of(name):
            options = self.english_for.get(word.text)
            if word.field == BRANCH or (word.field == TRADE and not options and self.chance(0.5)):
                return name
            if word.place:
                parts.append("".join(word.place.pinyin[: len(word.place.stem) or 2]))
            elif word.field == BRAND and not word.token & tokens.KNOWN:
                parts.append(self.pick(["", "", "", " "]).join(map(self._sound, word.text)))
            elif options and (word.field != FORM or word.text == "集团") and self.chance(0.93):
                english = self.pick(options)
                parts.append(self.pick([english[0], *english]))
        return f"{' '.join(parts).title()} {self.pick(ENGLISH_FORMS)}".strip()

    def respelled(self, name: str) -> str:
        """An English name as another clerk would write it."""
        edits = [
            ("&", "and"),
            (" and ", " & "),
            (r"\bIII\b", "3"),
            (r"\bII\b", "2"),
            ("Technology", "Tech"),
            ("International", "Intl"),
        ]
        edits += [(r"(?i)\b(Co\b|Company|Ltd|Limited|Inc\b|Corp).*", self.pick(ENGLISH_FORMS))] * 3
        edits += [(r"(?<=[a-z]{5})s\b", ""), (r"(?<=[a-z]{4})([a-z])([a-z])(?=[a-z]{3})", self.pick([r"\2\1", r"\1"]))]
        edits += [(r"^(\w+) (\w+ \w+)", self.pick([r"\2", r"\2 (\1)"]))]
        for pattern, replacement in self.random.sample(edits, 3):
            name = re.sub(pattern, replacement, name, count=1)
        return name

    def _english_number(self, name: str, step: int) -> str:
        found = re.search(r" (I|II|III|IV|V|VI|[23]) ", name)
        if not found:
            return name
        value = (ENGLISH_NUMBERS.get(found[1].lower()) or int(found[1])) + step
        spellings = [word.title() for word, number in ENGLISH_NUMBERS.items() if number == value]
        return name.replace(found[0], f" {self.pick([*spellings, value, value, f'No. {value}'])} ", 1)

    def renumbered_in_english(self, name: str) -> str:
        query = self._english_number(name, 0)
        return self.respelled(query) if query != name and self.chance(0.5) else query

    # Names of organisations other than the one given.

    def other_brand(self, name: str) -> str:
        """A two-character brand with a character alike in neither sound nor shape. A place may serve as the brand."""
        words = [word for word in words_of(name) if word.field <= BRAND and len(word.text) == 2]
        words = [word for word in words if not word.token & (tokens.GENERIC | tokens.NUMBER)][-1:]
        if not words or (
            words[0].field == REGION
            and any(not word.token & tokens.GENERIC for word in words_of(name) if word.field == BRAND)
        ):
            return name
        brand, at = words[0].text, self.random.randrange(2)
        # Memory swaps in a character that makes a word with the right one as readily as any other.
        char = self.pick(
            self.partners.get(brand[at], "盛") if self.chance(0.5) else self.typed[self.pick(self.characters)]
        )
        return name if _alike(char, brand[at]) else name.replace(brand, brand[:at] + char + brand[at + 1 :], 1)

    def other_outlet(self, name: str) -> str:
        """A branch whose own name has another character, or one more."""
        words = [
            word
            for word in words_of(name)
            if word.field == BRANCH
            and len(word.text) > 1
            and not word.token & (tokens.KNOWN | tokens.NUMBER | tokens.PLACE)
        ]
        if not words:
            return name
        text, char = (
            words[-1].text,
            self.pick(
                self.partners.get(words[-1].text[0], "盛") if self.chance(0.5) else "山湖河江桥村新南北东西安平城门园口"
            ),
        )
        at = self.random.randrange(2)
        if text[-1] in "路街" and self.chance(0.5):
            return name.replace(text, text[:-1] + self.pick("东西南北中") + text[-1], 1)
        return name if _alike(char, text[at]) else name.replace(text, text[:at] + char + text[at + 1 :], 1)

    def other_level(self, name: str) -> str:
        """The district's own body of that name in place of the city's, or the reverse."""
        words = words_of(name)
        run = [word for word in words if word.place]
        if not run or not all(word.token & (tokens.KNOWN | tokens.NUMBER | tokens.OPTIONAL) for word in words):
            return name
        inside = [each for code, each in REGIONS.items() if code // 100 == run[-1].place.code // 100 and code % 100]
        if run[-1].place.level == places.CITY and inside:
            return name.replace(run[-1].text, run[-1].text + self.pick(inside).name, 1)
        return name.replace(run[-1].text, "", 1) if len(run) > 1 and run[-1].place.level == places.COUNTY else name

    def other_word(self, name: str) -> str:
        """A full name with a specific word that the listed one lacks, in place of one of its own or beside it."""
        words = [word for word in words_of(name) if word.field in (BRAND, TRADE) and word.token & tokens.KNOWN]
        if not words:
            return name
        old, body = words[-1].text, not texts(name, FORM)
        new = self.pick(SPECIFIC_IN_BODIES if body else SPECIFIC_IN_FIRMS)
        if body and len(words) > 1 and self.chance(0.5):
            return name.replace(words[-2].text, new, 1) if new not in name else name
        return name if new in name else name.replace(old, new + old * (body or self.chance(0.5)), 1)

    def other_place(self, name: str) -> str:
        for word in reversed(words_of(name)):
            if region := word.place:
                peers = [each for each in REGIONS.values() if each.level == region.level and each.stem != region.stem]
                alike = [
                    each for each in peers if set(each.stem) & set(word.text) or each.code // 100 == region.code // 100
                ]
                other = self.pick(alike if alike and self.chance(0.7) else peers)
                return name.replace(word.text, other.name if word.text == region.name else other.stem or other.name, 1)
        return name

    def other_number(self, name: str) -> str:
        for word in words_of(name):
            if word.token & tokens.NUMBER:
                value = (word.token >> tokens.MEANING_SHIFT & tokens.MEANINGS - 1) + self.pick([1, 2, 10, 20])
                return name.replace(word.text, numeral(value % 1000, self.pick([0, 0, 1, 3])), 1)
        return name

    def other_english_number(self, name: str) -> str:
        return self._english_number(name, self.pick([1, 2]))

    def other_branch(self, name: str) -> str:
        """The head office for a branch."""
        return name.removesuffix(alphaembed.parse(name).branch)

    def other_street(self, name: str) -> str:
        pattern = "[东西南北中](?=[路街门区校院]|大[街道]|支行)|(?<=[城河桥])[东西南北中]"
        return re.sub(pattern, lambda found: self.pick("东西南北中".replace(found[0], "")), name, count=1)

    def other_syllable(self, name: str) -> str:
        """An English name whose brand is other pinyin."""
        old, new = self.pick(
            [("in", "ing"), ("ing", "in"), ("eng", "en"), ("ang", "an"), ("ua", "ui"), ("ei", "en"), ("ai", "ao")]
        )
        return re.sub(rf"^(\w+ \w*?){old}(?![gaeiou])", rf"\1{new}", name, count=1)

    def vague(self, name: str) -> str:
        """No brand at all."""
        if not texts(name, TRADE) or any(word.token & tokens.GENERIC for word in words_of(name)):
            return name
        region, trade = "".join(texts(name, REGION)[:1]), "".join(texts(name, TRADE))
        return self.pick([region, region, trade, region + trade]) + self.pick(["", "公司", "公司", "有限公司", "集团"])

    def write(self, names: list[str], kind: str, count: int, listed: set[str]) -> list[tuple[str, str]]:
        """Up to `count` queries with the names they came from. No query is itself in the list."""
        change = (lambda name: name) if kind == "same" else getattr(self, kind)
        drawn = ((change(name), name) for name in self.random.choices(names, k=8 * count))
        usable = ((query, name) for query, name in drawn if query not in listed and (query != name or kind == "same"))
        return list(dict.fromkeys(pair for pair, _ in zip(usable, range(count), strict=False)))
