"""Cuts a cell into pieces at its punctuation, and finds where in each an organisation's name could begin and end.

The patterns describe names and the grammar around them. Whatever they do not recognise may be a note.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from alphaembed.names.kinds import KINDS
from alphaembed.names.outline import Outline


def _words(*parts: str) -> str:
    words = {word for kind in KINDS.values() for part in parts for word in kind.get(part, "").split() if word[1:]}
    return "|".join(sorted(words - {"办公室", "办公厅", "工会"}, key=lambda word: (-len(word), word)))


# The last character of nearly every organisation's name.
LAST_CHARACTERS = "司厂店所站场馆院校社行队矿局厅园庄厦苑会"
# Of those, the ones whose subsidiaries seldom bear a place and a brand of their own.
UNITS = "厂店部站社行"
# Verbs, prepositions and sums: a memo's last word before it names the other party.
LINKS = "收付给退还转款费账帐到缴"
_NUMBER = "[0-9〇零一二三四五六七八九十百壹贰叁肆伍陆柒捌玖拾]"
_PART = (
    f"{_words('branch')}|[分支]理?[公部处院校队]|(?:[东西南北中]|{_NUMBER})[区部院校址]区?|总行|驻.{{1,4}}办|[厂园矿工校院]区|学部"
    # With a slip in it, an outlet would pass for a department.
    "|[门经营服].部|(?<=[^超上])市部|[办分代].处"
    "|(?<=学校|中学|小学).{2,4}?部"
    "|(?:修理|维修|加工|餐饮|零售|贸易|供应|工程|管理|销售|经销|代理|接待)处|(?:修理|维修|加工|餐饮|零售|批发|经销|经理)部"
)
_BODY = f"{_words('closing', 'body', 'unit')}|集团|银行|超市|药房|商城|基地|书院|{_NUMBER}[中小](?!学)"
_ENDING = re.compile(f"(?P<word>(?P<part>{_PART})|{_BODY})司?|[{LAST_CHARACTERS}]")
# Standing alone, these are people, departments or remarks on a company, though they end as names do.
_NO_NAME = re.compile(
    "(?![工农中建交招分支总银商]行).?[^工协学商分支总银][行会园苑庄]|销售部|.?[母子新老旧原本我贵该]公?司|.[联属弟]公司|已.*"
)
_HEAD = re.compile(_BODY)
_BRANCH = re.compile(f"(?:{_PART})司?$")
_LIMITED = re.compile("(?:有限|责任|股份)公司|合伙企业|[限通]合伙|株式会社")
_ENGLISH_FORM = re.compile(rf"(?<![a-z])(?:{_words('english')})$")
_ENGLISH_PART = re.compile("(?:branch|office|plant|factory|campus|division)$")
_BANK = re.compile("(?<=..)(?:银行|信用社|联社|农商行|支付)|^[工农中建交招]行|支付宝|财付通|银联|网银在线|bank")
_DEPARTMENT = re.compile("^.{2,4}[部处科室办组]")
_MEMO = re.compile(f"[{LINKS}]$|^[{LINKS}已勿不]|[0-9]{{3}}|[0-9][年月]|[款费]")
_NUMBERED = re.compile(f"第{_NUMBER}+(?![0-9年月季批笔次])|{_NUMBER}+[号期]|[甲乙丙丁a-e][期号座区]")
_ORDINAL = re.compile(f"第?(?!0){_NUMBER}{{1,2}}[期号]?|第{_NUMBER}+|[甲乙丙丁a-e][期号座区]|[ivx]{{2,4}}")
_LINKED = f"(?:[{LINKS}]+[入出至自往予回]?|汇[入出至给往款]|[电信]汇)"
_LINK = re.compile(f".*(?:{_LINKED}|[0-9][年月日]?|来自)|[向从与致购借交]")
_BARE_LINK = re.compile(f".{{0,11}}?{_LINKED}+")
_RENAMED = re.compile("(?:.{0,3}[名称]为?|[原现即]为?|曾用|formerly|[fa]ka|dba|前身[为是]?|.?[变改]更?[为成])")
_ALSO_KNOWN_AS = re.compile("(?:^|[.,]* )(formerly|[fa]ka|dba)(?: known as)? ")
_BARE_LATIN = re.compile("[A-Za-z]+(?: [A-Za-z]+)*")
_RENAMED_AS = re.compile("(?:[原现]|曾用|现?[更改]|前)名[称为]?(?=....)")

# These read `Outline.classes`.
_BETWEEN_WORDS = r"(?<=a)(?:[.,]{1,2} ?| ?& ?|[ '-]| ?[(]a+[)],? ?)(?=a(?!a*ddd)|dd?(?!d))"
# Brackets are inside a name if it goes on after them: with a legal form, or with anything but a place of its own.
_INNER_BRACKETS = (
    r"(?<=[A-Za-z]) ?[(](?:(?:[PC]p+|f)+[)] ?(?=[xtaCp]*f|t)|[A-Za-z]+[)] ?(?=t*f))"
    r"|(?<=[xtp])[(][A-Za-z&]{1,8}[)](?=[xt]|Pp+t+(?![A-Za-z]))"
)
_PIECE = re.compile(f"(?:[A-Za-z]+|{_BETWEEN_WORDS}|{_INNER_BRACKETS})+")
_CODE = "(?=[ad]*ddd)[ad]{4,}(?![ad])"
_CODED = re.compile(f"({_CODE})?(.*?)((?<![ad]){_CODE})?")
_PLACES = re.compile("(?:[PC]p+)+")
_OWN_WORDS = re.compile("[xaC]|P.*t")
_BRAND = re.compile("(?:Pp+)*(?:[xa].|Cp+[xt])")


class Piece(NamedTuple):
    begin: int
    end: int
    folded: str
    classes: str
    # The punctuation on either side.
    before: str
    after: str

    def cut(self, begin: int, end: int | None = None) -> "Piece":
        end = len(self.folded) if end is None else end
        if not begin and end == len(self.folded):
            return self
        before, after = "" if begin else self.before, "" if end < len(self.folded) else self.after
        return Piece(
            self.begin + begin, self.begin + end, self.folded[begin:end], self.classes[begin:end], before, after
        )

    @property
    def is_bracketed(self) -> bool:
        return self.before.rstrip().endswith(tuple("([{【〔<"))

    @property
    def is_label(self) -> bool:
        return len(self.folded) <= 6 and self.after.lstrip(' "').startswith((":", "="))

    @property
    def is_place(self) -> bool:
        return bool(_PLACES.fullmatch(self.classes))

    @property
    def is_latin(self) -> bool:
        return self.folded.isascii()

    @property
    def is_limited(self) -> bool:
        """It has a legal form that only a whole company has."""
        return bool((_ENGLISH_FORM if self.is_latin else _LIMITED).search(self.folded))

    @property
    def is_branch(self) -> bool:
        return bool((_ENGLISH_PART if self.is_latin else _BRANCH).search(self.folded))

    @property
    def is_outlet(self) -> bool:
        """A branch or a shop, with no head office in its name."""
        has_head = _HEAD.search(self.folded[:-3]) or self.is_bank
        return (self.is_branch or self.folded.endswith(("店", "站"))) and len(self.folded) <= 9 and not has_head

    @property
    def has_last_word(self) -> bool:
        """Whether it ends as an organisation does, or names a branch anywhere."""
        return self.is_latin or any(
            found["part"] or found.end() == len(self.folded) for found in _ENDING.finditer(self.folded)
        )

    @property
    def is_bank(self) -> bool:
        """Or another channel of payment."""
        return bool(_BANK.search(self.folded))

    @property
    def is_own_bank(self) -> bool:
        """Rather than a branch's 私人银行中心, or one 信用社 of a county's union."""
        found = _BANK.search(self.folded)
        return bool(found and not re.search("[分支]行", self.folded[: found.start()]) and found[0] != "信用社")

    @property
    def is_ordinal(self) -> bool:
        return bool(_ORDINAL.fullmatch(self.folded)) and not self.after.startswith(tuple(".,-/%:"))

    @property
    def is_renaming(self) -> bool:
        return bool(_RENAMED.fullmatch(self.folded))

    @property
    def has_place(self) -> bool:
        return self.classes.startswith("P")

    @property
    def has_brand(self) -> bool:
        return bool(_BRAND.match(self.classes))

    @property
    def stands_alone(self) -> bool:
        """It is more than a trade and a legal form."""
        if self.is_latin:
            return not all(_ENGLISH_FORM.fullmatch(word) for word in re.findall("[a-z0-9]+", self.folded))
        return bool(_OWN_WORDS.search(self.classes))

    @property
    def is_memo(self) -> bool:
        """Whether these words, which follow a name without a break, speak of a sum, a date or a department."""
        # 押金 and 利息 are sums, but 五金 and 信息 are trades.
        is_sum = self.folded.endswith(tuple("金税息资入出")) and not self.classes.endswith("t")
        return is_sum or bool(_MEMO.search(self.folded)) or self.is_department

    @property
    def is_department(self) -> bool:
        return bool(_DEPARTMENT.search(self.folded))

    def name_end(self) -> int:
        """Where a name in this piece would end, or 0 if nothing in it ends like one."""
        size, end, closed = len(self.folded), 0, False
        if self.is_latin:
            return size * (self.is_limited or self.is_branch)
        if _NO_NAME.fullmatch(self.folded) and "P" not in self.classes:
            return 0
        for found in _ENDING.finditer(self.folded):
            # An ending needs something to end: 市场部, 厂房租金 and 银行转账 have none.
            least = 0 if found["part"] else 2 if found["word"] else max(end + 2, 4)
            if found.start() >= least or found.end() == size > 1:
                end, closed = (
                    found.end(),
                    bool(found["word"]) and found[0].endswith(("司", "企业", "合伙", "支行", "分行")),
                )
        if not 0 < end < size:
            return end
        tail = self.cut(end)
        numbered = _NUMBERED.match(tail.folded)
        if numbered and (rest := tail.cut(numbered.end())).is_memo and not rest.is_department:
            return end + numbered.end()
        if numbered or tail.is_ordinal or re.match("[PC]", tail.classes):
            return size
        # Perhaps a branch that was cut short or mistyped.
        if re.search("[分支].?$|[分支].司|公.$", tail.folded) and not tail.is_memo:
            return size
        return end if closed or tail.is_memo else size

    def name_begin(self) -> tuple[int, bool]:
        """Where a name would begin if a memo runs into it, and whether the memo's last word says so."""
        if renamed := _RENAMED_AS.match(self.folded):
            return renamed.end(), True
        if self.classes.startswith(("P", "C")) or self.is_latin:
            return 0, False
        endings = (found.start() for found in _ENDING.finditer(self.folded) if found.start() > 3 and found["word"])
        head = re.split("[f(]", self.classes[: next(endings, None)])[0]
        for place in re.finditer("[PC]", head):
            at, is_sure = place.start(), place[0] == "P"
            lead, rest = self.cut(0, at), self.cut(at)
            if rest.stands_alone and (_LINK.fullmatch(lead.folded) or lead.is_renaming):
                if is_sure or rest.has_brand:
                    return at, True
            if is_sure:
                # A group's subsidiary is often its brand, a place and a trade.
                is_own = rest.has_brand or not rest.is_limited or rest.folded.startswith("中国")
                if (at > 1 or lead.is_latin) and is_own and not lead.is_bank:
                    return at, False
                break
        found = _BARE_LINK.match(self.folded, 0, max(len(head) - 2, 0))
        return (found.end() if found and self.cut(found.end()).has_brand else 0), False


def is_bare_latin(cell: str) -> bool:
    """Words and single spaces, as pinyin is typed. Such a cell is one piece."""
    return bool(_BARE_LATIN.fullmatch(cell)) and not _ALSO_KNOWN_AS.search(cell.lower())


def pieces_of(outline: Outline) -> list[Piece]:
    classes = outline.classes
    pieces: list[Piece] = []
    runs = [found.span() for found in _PIECE.finditer(classes)]
    ends, begins = [0, *(end for _, end in runs)], [*(begin for begin, _ in runs), len(classes)]
    for number, (begin, end) in enumerate(runs):
        around = classes[ends[number] : begin], classes[end : begins[number + 1]]
        run = Piece(begin, end, outline.folded[begin:end], classes[begin:end], *around)
        coded = _CODED.fullmatch(run.classes) if "ddd" in run.classes else None
        for part in [run.cut(*coded.span(group)) for group in (1, 2, 3) if coded[group]] if coded else [run]:
            pieces += _companies(part)
    return pieces


def _companies(piece: Piece) -> Iterator[Piece]:
    """Parts two names that run together. A subsidiary that goes by its parent's name has no brand of its own."""
    if piece.is_latin and (other := _ALSO_KNOWN_AS.search(piece.folded)):
        parts = piece.cut(0, other.start()), piece.cut(*other.span(1)), piece.cut(other.end())
        yield from (part for part in parts if part.folded)
        return
    forms = [found.start() for found in _LIMITED.finditer(piece.folded)]
    endings = list(_ENDING.finditer(piece.folded, 4, forms[-1])) if forms else []
    for found in reversed(endings):
        first, rest = piece.cut(0, found.end()), piece.cut(found.end())
        closed = found[0].endswith(("公司", "企业", "合伙")) or (first.is_branch and first.is_limited)
        may_own = not rest.has_place and re.search("集团|总公司", first.folded)
        if rest.has_brand and not may_own and (closed or (rest.has_place and found[0][-1] in UNITS)):
            yield from _companies(first)
            yield rest
            return
        if closed:
            break
    yield piece
