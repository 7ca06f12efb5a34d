"""Writes names the ways people do, to fit on. Wrong characters come from tables of real typos."""

import random
import re
from collections import defaultdict

import alphaembed
from graphs.readings import sounds_of
from scripts.measuring import Data

FORMS = ["", "", "公司", "有限公司", "有限公司", "有限责任公司", "股份有限公司", "集团有限公司", "集团股份有限责任公司"]
UNRELATED = 0.1


def typo_table(data: Data, *sources: str) -> dict[str, list[str]]:
    """For each character, those typed in its place, once for each source that has the pair."""
    table = defaultdict(list)
    for source in sources:
        for wrong, right, _ in data.rows(f"typos/{source}"):
            table[right].append(wrong)
    return table


class Writer:
    """Each public method turns a name into a query, or returns it unchanged where it does not apply."""

    def __init__(self, data: Data, seed: int) -> None:
        self.random = random.Random(seed)
        self.typed = typo_table(data, "ecspell", "mcsc", "sighan")
        self.scanned = typo_table(data, "ocr")
        self.characters = list(self.typed)
        self.trades = ["科技", "实业", "投资", "控股", "发展", "网络", "国际", "贸易"]

    def _slip(self, text: str, table: dict[str, list[str]]) -> str:
        places = [at for at, char in enumerate(text) if char in table]
        if not places:
            return text
        at = self.random.choice(places)
        # The tables are mostly slips of sound or shape; memory also swaps in characters that are neither.
        wrong = self.random.choice(self.characters if self.random.random() < UNRELATED else table[text[at]])
        return text[:at] + wrong + text[at + 1 :]

    def typo(self, name: str) -> str:
        return self._slip(name, self.typed)

    def ocr(self, name: str) -> str:
        return self._slip(name, self.scanned)

    def brand_typo(self, name: str) -> str:
        brand = alphaembed.parse(name).brand
        return name.replace(brand, self._slip(brand, self.typed if self.random.random() < 0.8 else self.scanned), 1)

    def two_typos(self, name: str) -> str:
        return self.typo(self.brand_typo(name))

    def fumbled(self, name: str) -> str:
        """A missing, extra or swapped character."""
        at = self.random.randrange(max(len(name) - 1, 1))
        head, tail = name[:at], name[at:]
        options = [head + self.random.choice(self.characters) + tail, head + tail[1::-1] + tail[2:]]
        return self.random.choice([*options, head + tail[1:]] if len(name) > 3 else options)

    def reworded(self, name: str) -> str:
        """Another legal form, with the region dropped or moved, or the trade cut short."""
        parts = alphaembed.parse(name)
        if parts.branch or not parts.brand:
            return name
        region, trade, moved = parts.region, parts.trade, ""
        chance = self.random.random()
        if chance < 0.55:
            region, moved = "", f"（{region.rstrip('省市区县')}）" * (chance < 0.27 and bool(region))
        elif chance < 0.85 and len(trade) > 2:
            trade = trade[:2] if chance < 0.7 else trade[:-2] if chance < 0.8 else trade[2:]
        return region + parts.brand + trade + moved + self.random.choice(FORMS)

    def recalled(self, name: str) -> str:
        brand, query = alphaembed.parse(name).brand, self.reworded(name)
        return query.replace(brand, self.typo(brand), 1) if query != name else name

    def casual(self, name: str) -> str:
        """What a clerk leaves out or adds without thinking."""
        edits = [
            ("股份有限公司(?=.)", ""),
            ("^中国", ""),
            ("[市省县区]", ""),
            ("有限责任", "有限"),
            ("有限公司", "有限责任公司"),
        ]
        edits += [("有限(责任)?公司", ""), ("股份", ""), ("集团", ""), ("(?<=公司)(..)(?=..[分支])", r"\1市")]
        for pattern, replacement in self.random.sample(edits, 3):
            name = re.sub(pattern, replacement, name, count=1)
        return name

    def short(self, name: str) -> str:
        parts = alphaembed.parse(name)
        return (
            parts.brand + parts.trade[: self.random.choice([0, 2, 2, 4])] if parts.brand and not parts.branch else name
        )

    def padded(self, name: str) -> str:
        """With a trade word that the name does not have."""
        parts = alphaembed.parse(name)
        return name.replace(parts.trade, parts.trade + self.random.choice(self.trades), 1) if parts.trade else name

    def abbreviated(self, name: str) -> str:
        """A character from each word, as in 工行 and 中石化. Only well-known companies are treated so."""
        parts = alphaembed.parse(name)
        words = parts.brand + parts.trade
        if len(words) not in (2, 4):
            return name
        options = (
            [words[0] + words[-1], parts.region[:1] + words[::2]] if len(words) == 4 else [parts.region[:1] + words[-1]]
        )
        return self.random.choice(options) + parts.branch

    def reordered(self, name: str) -> str:
        parts = alphaembed.parse(name)
        order = self.random.choice([(parts.brand, parts.region, parts.trade), (parts.region, parts.trade, parts.brand)])
        return "".join(order) + parts.legal_form + parts.branch

    def cut(self, name: str) -> str:
        encoding = self.random.choice(["gb18030", "utf-8"])
        return name.encode(encoding)[:30].decode(encoding, "ignore")

    def _spell(self, name: str, share: float, letters: int) -> str:
        parts = alphaembed.parse(name)
        if parts.branch or not parts.brand:
            return name

        def spell(char: str) -> str:
            sounds = sounds_of(char) or [char]
            return self.random.choice(sounds[:1] * 8 + sounds)[:letters] if self.random.random() < share else char

        return self.random.choice(["", " "]).join(map(spell, parts.brand + parts.trade))

    def pinyin(self, name: str) -> str:
        return self._spell(name, 1, 6)

    def mixed_pinyin(self, name: str) -> str:
        return self._spell(name, 0.4, 6)

    def initials(self, name: str) -> str:
        return self._spell(name, 1, 1)

    def write(self, names: list[str], counts: dict[str, int]) -> tuple[list[str], list[str]]:
        """Queries and their answers; `counts` says how many of each kind. No query is itself in the list."""
        listed, pairs = set(names), []
        for kind, count in counts.items():
            drawn = ((getattr(self, kind)(name), name) for name in self.random.choices(names, k=20 * count))
            usable = (pair for pair in drawn if pair[0] not in listed)
            pairs += [pair for pair, _ in zip(usable, range(count), strict=False)]
        return [query for query, _ in pairs], [answer for _, answer in pairs]
