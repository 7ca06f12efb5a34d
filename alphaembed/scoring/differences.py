"""Counts the ways in which a query differs from a name. Their weighted sum is about -log P(query | name)."""

from enum import IntEnum, auto

from alphaembed.embedding.alphabet import Alphabet, row_of
from alphaembed.names.tokens import (
    BRANCH,
    BRAND,
    COUNTRY,
    FORM,
    FULL_FIELD,
    GENERIC,
    OPTIONAL,
    PLACE,
    REGION,
    TRADE,
    WORD_START,
    code_of,
    field_of,
    is_letter,
)
from alphaembed.scoring.alignment import (
    GAP,
    INITIAL,
    LOOSE,
    MARK,
    MOVED,
    PARTNER,
    SWAPPED,
    TYPO,
    Alignment,
    digit_of,
    word_end,
)
from graphs.kernels import Floats, Ints, inline


class Feature(IntEnum):
    """MISSING is in the name only and EXTRA in the query only. FORMAL needs a full legal form in the query."""

    INEXACT = 0
    TYPOS = auto()
    TYPO_COST = auto()
    MORE_TYPOS = auto()
    SWAPS = auto()
    MOVES = auto()
    LOOSE_PINYIN = auto()
    INITIALS = auto()
    CUT_OFF = auto()
    BRAND_MISSING = auto()
    BRAND_CUT = auto()
    BRAND_CUT_FORMAL = auto()
    BRAND_LOST = auto()
    HEADS_MISSING = auto()
    BRAND_SHIFTED = auto()
    BRAND_EXTRA = auto()
    LETTERS_EXTRA = auto()
    REGION_LOST = auto()
    PLACES_MISSING = auto()
    PLACES_CUT = auto()
    PLACES_SPLIT = auto()
    PLACES_EXTRA = auto()
    PLACE_CONFLICT = auto()
    COUNTRY_DIFFERS = auto()
    SUFFIXES_DIFFER = auto()
    TRADE_LOST = auto()
    TRADE_LOST_FORMAL = auto()
    TRADES_MISSING = auto()
    TRADES_SKIPPED = auto()
    TRADES_SKIPPED_FORMAL = auto()
    TRADES_CUT = auto()
    TRADES_CUT_FORMAL = auto()
    TRADE_EXTRA = auto()
    EXTRA_RUNS = auto()
    BRANCH_LOST = auto()
    BRANCH_MISSING = auto()
    BRANCH_PLACES_MISSING = auto()
    BRANCH_EXTRA = auto()
    BRANCH_WORDS_DIFFER = auto()
    NUMBER_CONFLICT = auto()
    FORM_LOST = auto()
    FORM_WORDING = auto()
    FORM_CONFLICT = auto()
    STOCK_EXTRA = auto()
    STOCK_EXTRA_SHORT = auto()
    STOCK_MISSING = auto()
    GROUP_EXTRA = auto()
    GROUP_MISSING = auto()
    UNLISTED = auto()
    OBSCURE_ABBREVIATION = auto()
    OBSCURE_SHORT_NAME = auto()
    # These say nothing about which name is meant, only about whether it is in the list at all.
    COST = auto()
    INFORMATION = auto()
    TYPO_RARITY = auto()
    BRANCH_TYPOS = auto()
    HAS_BRANCH = auto()
    FORMAL = auto()
    LIST_SIZE = auto()
    # Not counts: the code points of the last typo, from which fitting recomputes its cost.
    TYPED = auto()
    MEANT = auto()


D = Feature
GROUP, STOCK, LIMITED, LIABILITY, COMPANY, PARTNERS, PRESENT = (1 << bit for bit in range(7))
_FORM_CHARACTERS = tuple(map(ord, "团股限责司伙"))
_COUNTED = tuple(map(ord, "局厂号期队建分处院所站矿冶"))
_LETTER_RARITY = 2.0


@inline
def form_of(name: Ints) -> int:
    """The legal form's bits, with an organisation's last character (厂, 店) above them."""
    form = last = 0
    for i in range(len(name)):
        if field_of(name[i]) == FORM:
            last = code_of(name[i])
            form |= PRESENT
            for bit in range(6):
                form |= (last == _FORM_CHARACTERS[bit]) << bit
        elif name[i] & (OPTIONAL | PLACE) == OPTIONAL:
            form |= STOCK  # an exchange mark
    return form | last << 7 if form == PRESENT and last > 127 else form


@inline
def rarity_of(alphabet: Alphabet, token: int) -> float:
    return _LETTER_RARITY if is_letter(token) else float(alphabet.traits[row_of(alphabet, token)]["rarity"])


@inline
def information_in(alphabet: Alphabet, query: Ints) -> float:
    """How much the query says, in nats. Places and trades say less than their characters would in a brand."""
    information = 0.0
    for i in range(len(query)):
        if field_of(query[i]) != FORM and not query[i] & OPTIONAL:
            common = query[i] & (PLACE | GENERIC) or field_of(query[i]) == TRADE
            information += 2.5 if common else rarity_of(alphabet, query[i])
    return information


@inline
def _count_forms(asked: int, named: int, out: Floats) -> None:
    formal = asked >= PRESENT << 1 or asked & (COMPANY | PARTNERS | LIMITED) > 0
    extra, missing = asked & ~named, named & ~asked
    out[D.FORMAL.value] = formal
    out[D.STOCK_EXTRA.value if formal else D.STOCK_EXTRA_SHORT.value] = extra & STOCK > 0
    out[D.GROUP_EXTRA.value] = extra & GROUP > 0
    if not formal:
        out[D.FORM_LOST.value] = named > 0
        out[D.UNLISTED.value] = named > 0 and not named & STOCK
    elif asked >> 7 != named >> 7 or (asked ^ named) & PARTNERS:
        out[D.FORM_CONFLICT.value] = 1
    elif not out[D.CUT_OFF.value]:
        out[D.STOCK_MISSING.value] = missing & STOCK > 0
        out[D.GROUP_MISSING.value] = missing & GROUP > 0
        out[D.FORM_WORDING.value] = (asked ^ named) & (LIMITED | LIABILITY | COMPANY) > 0


@inline
def _count_extras(query: Ints, name: Ints, asked: Ints, out: Floats) -> None:
    in_run, brand_seen = False, False
    for i in range(len(query)):
        token, mark, field = query[i], asked[MARK, i], field_of(query[i])
        counts = mark == GAP and field != FORM and not token & OPTIONAL
        out[D.HAS_BRANCH.value] = field == BRANCH
        if field == BRAND and not brand_seen and not token & GENERIC:
            brand_seen = True
            partner = name[max(asked[PARTNER, i], 0)]
            out[D.BRAND_SHIFTED.value] = mark != GAP and not (field_of(partner) == BRAND and partner & WORD_START)
        if token & (PLACE | GENERIC | WORD_START) == PLACE and max(mark, asked[MARK, i - 1]) < TYPO:
            out[D.PLACES_SPLIT.value] += asked[PARTNER, i] != asked[PARTNER, i - 1] + 1 and not token & OPTIONAL
        if token & OPTIONAL and mark == GAP and i and asked[MARK, i - 1] < TYPO and not query[i - 1] & OPTIONAL:
            # 长安县 is a place, whatever brand is called 长安.
            out[D.PLACES_SPLIT.value] += token & PLACE > 0 and not name[asked[PARTNER, i - 1]] & PLACE
        if mark == MOVED:
            out[D.MOVES.value] += i == 0 or asked[MARK, i - 1] != MOVED
        elif mark == SWAPPED:
            out[D.SWAPS.value] += i == 0 or asked[MARK, i - 1] != SWAPPED
        elif mark == GAP and token & PLACE:
            kind = (
                D.SUFFIXES_DIFFER.value
                if token & OPTIONAL
                else D.COUNTRY_DIFFERS.value
                if token & COUNTRY
                else D.PLACES_EXTRA.value
            )
            out[kind] += 1 if token & OPTIONAL else 0.5
        elif counts and field == BRANCH and token & GENERIC:
            out[D.BRANCH_WORDS_DIFFER.value] += 0.5
        elif counts:
            kind = (
                D.BRAND_EXTRA.value
                if field == BRAND
                else D.TRADE_EXTRA.value
                if field == TRADE
                else D.BRANCH_EXTRA.value
            )
            out[D.LETTERS_EXTRA.value if is_letter(token) else kind] += 1
            out[D.EXTRA_RUNS.value] += not in_run and not (
                field == TRADE and token & WORD_START and word_end(query, i) > i + 1
            )
        in_run = counts


@inline
def _count_missing(name: Ints, named: Ints, size: int, out: Floats) -> None:
    """Word by word through the first `size` characters of the name."""
    end = trades_missing = 0
    region_found = trade_found = branch_found = False
    while end < size:
        begin, end = end, min(word_end(name, end), size)
        token, field = name[begin], field_of(name[begin])
        missing = found = suffix = 0
        for j in range(begin, end):
            gap = named[MARK, j] == GAP
            suffix |= gap and name[j] & OPTIONAL > 0
            missing += gap and not name[j] & OPTIONAL
            found += not gap and not name[j] & OPTIONAL
            out[D.LOOSE_PINYIN.value] += named[MARK, j] == LOOSE
            out[D.INITIALS.value] += named[MARK, j] == INITIAL
        branch_found |= field == BRANCH and found > 0 and not token & GENERIC and named[MARK, begin] != MOVED
        out[D.HEADS_MISSING.value] += found > 0 and named[MARK, begin] == GAP and field != FORM
        if token & PLACE:
            region_found |= field == REGION and found > 0
            if found:
                out[D.PLACES_CUT.value] += missing > 0
                out[D.SUFFIXES_DIFFER.value] += suffix
            else:
                kind = D.PLACES_MISSING.value if field == REGION else D.BRANCH_PLACES_MISSING.value
                out[D.COUNTRY_DIFFERS.value if token & COUNTRY else kind] += 1
        elif field == BRAND:
            # What is left of a long brand may still be a brand, and its tail a trade the lexicon lacks.
            out[D.BRAND_CUT.value if found >= 2 else D.BRAND_MISSING.value] += min(missing, 1 if found >= 2 else 2)
            out[D.BRAND_LOST.value] += not found
        elif field == TRADE and found:
            trade_found = True
            out[D.TRADES_CUT.value] += missing > 0
            out[D.TRADES_SKIPPED.value] = trades_missing
        elif field == TRADE:
            trades_missing += 1
        elif field == BRANCH:
            out[D.BRANCH_WORDS_DIFFER.value if token & GENERIC else D.BRANCH_MISSING.value] += missing * (
                0.5 if token & GENERIC else 1
            )
    out[D.TRADES_MISSING.value] = trades_missing
    out[D.TRADE_LOST.value] = trades_missing > 0 and not trade_found
    out[D.REGION_LOST.value] = out[D.PLACES_MISSING.value] > 0 and not region_found
    has_branch = field_of(name[len(name) - 1]) == BRANCH
    out[D.BRANCH_LOST.value] = has_branch != (out[D.HAS_BRANCH.value] > 0) and not branch_found


@inline
def _odd_numerals(name: Ints, side: Ints) -> int:
    """Whether a number differs: 1 if a numeral was replaced, 2 if one was dropped from a stretch that both names have.

    A numeral counts if it is a digit, in a branch, after 第, or before a word such as 局. Others are just a brand's.
    """
    odd = 0
    for i in range(len(name)):
        if side[MARK, i] >= TYPO and digit_of(name[i]) >= 0:
            begin, end = i, i + 1
            while begin and digit_of(name[begin - 1]) >= 0:
                begin -= 1
            while end < len(name) and digit_of(name[end]) >= 0:
                end += 1
            counted = begin > 0 and code_of(name[begin - 1]) == ord("第")
            counted |= end < len(name) and code_of(name[end]) in _COUNTED
            if counted or code_of(name[i]) < 128 or (field_of(name[i]) == BRANCH and not name[i] & PLACE):
                odd = max(odd, 1 + (side[MARK, i] == GAP and side[MARK, min(end, len(name) - 1)] < TYPO))
    return odd


@inline
def count_differences(query: Ints, form: int, name: Ints, obscurity: float, alignment: Alignment, out: Floats) -> None:
    """Fill the zeroed `out`, except for what needs the alphabet or the list. `form` is the query's."""
    asked, named = alignment.query, alignment.name
    size, last = len(name), len(query) - 1
    if (
        query[0] & FULL_FIELD
        and asked[MARK, last] == 0
        and asked[PARTNER, last] < size - 1
        and not form & COMPANY * (field_of(query[last]) == FORM)
    ):
        size = asked[PARTNER, last] + 1
        out[D.CUT_OFF.value] = 1
    out[D.INEXACT.value] = 1
    _count_forms(form, form_of(name), out)
    _count_extras(query, name, asked, out)
    _count_missing(name, named, size, out)
    typos, other_place = 0, False
    for j in range(size):
        typos += named[MARK, j] == TYPO
        if named[MARK, j] == TYPO:
            out[D.BRANCH_TYPOS.value] += field_of(name[j]) == BRANCH
            other_place |= name[j] & PLACE > 0 and query[named[PARTNER, j]] & (PLACE | GENERIC) == PLACE
    out[D.TYPOS.value], out[D.MORE_TYPOS.value] = typos, max(typos - 1, 0)
    places_missing = out[D.PLACES_MISSING.value] + out[D.BRANCH_PLACES_MISSING.value] + out[D.PLACES_CUT.value]
    out[D.PLACE_CONFLICT.value] = other_place or (out[D.PLACES_EXTRA.value] > 0 and places_missing > 0)
    out[D.NUMBER_CONFLICT.value] = _odd_numerals(query, asked) + _odd_numerals(name[:size], named) >= 2
    formal = out[D.FORMAL.value]
    out[D.BRAND_CUT_FORMAL.value] = formal * out[D.BRAND_CUT.value]
    out[D.TRADE_LOST_FORMAL.value] = formal * out[D.TRADE_LOST.value]
    out[D.TRADES_SKIPPED_FORMAL.value] = formal * out[D.TRADES_SKIPPED.value]
    out[D.TRADES_CUT_FORMAL.value] = formal * out[D.TRADES_CUT.value]
    cut = out[D.BRAND_MISSING.value] + out[D.PLACES_CUT.value] + out[D.TRADES_CUT.value]
    out[D.OBSCURE_ABBREVIATION.value] = obscurity * min(cut, 3)
    out[D.OBSCURE_SHORT_NAME.value] = obscurity * out[D.FORM_LOST.value] * (len(query) <= 3)
