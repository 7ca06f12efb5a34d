"""Numbers and ordinals in every script: 35, 三十五, 三五, 叁拾伍, III, third, and the 丙 of 丙期."""

from alphaembed.names.lexicon import COUNTER, FULL_PLACE, TRADE_WORD
from alphaembed.names.tokens import (
    AFTER_BREAK,
    KNOWN,
    MEANING_SHIFT,
    MEANINGS,
    NUMBER,
    OPTIONAL,
    PLACE,
    WORD_START,
    code_of,
    is_letter,
    meaning_of,
)
from graphs.kernels import Ints, inline

_CARDINALS = "one two three four five six seven eight nine ten eleven twelve"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx"
ENGLISH_NUMBERS = {word: n for words in (_CARDINALS, _ORDINALS, _ROMAN) for n, word in enumerate(words.split(), 1)}
del ENGLISH_NUMBERS["xi"]  # a syllable far more often than it is eleven

_NUMERALS = {
    char: value for row in ("零一二三四五六七八九十", "零壹贰叁肆伍陆柒捌玖拾") for value, char in enumerate(row)
}
_NUMERALS |= {"廿": 20, "卅": 30, "百": 100, "佰": 100, "千": 1000, "仟": 1000}
_CODES, _VALUES = tuple(map(ord, _NUMERALS)), tuple(_NUMERALS.values())
_FILTER = sum({1 << code % 61 for code in _CODES})
_STEMS = tuple(map(ord, "甲乙丙丁戊"))
# Only these follow 甲 or A as an ordinal. They count apart from numbers: 甲期 is not 一期.
_SERIES = tuple(map(ord, "期号座栋区类"))
_FIRST_STEM, _FIRST_LETTER = MEANINGS - 40, MEANINGS - 30


@inline
def numeral_of(token: int) -> int:
    """The value of a digit or Chinese numeral, else -1."""
    code = code_of(token)
    if code < 128:
        return code - ord("0") if ord("0") <= code <= ord("9") else -1
    value = -1
    if _FILTER >> code % 61 & 1:
        for i in range(len(_CODES)):
            value = _VALUES[i] if code == _CODES[i] else value
    return value


@inline
def value_of(name: Ints, begin: int, end: int) -> int:
    """A number's whole value. Its tokens have room only for a remainder of that."""
    total = digits = 0
    for i in range(begin, end):
        numeral = numeral_of(name[i])
        if numeral < 0:
            return meaning_of(name[begin])
        if numeral < 10:
            digits = (digits * 10 + numeral) % 1_000_000_007
        else:
            total, digits = total + max(digits, 1) * numeral, 0
    return total + digits


@inline
def mark_number(name: Ints, begin: int, end: int, value: int) -> None:
    """Make these tokens a word of their own."""
    for i in range(begin, end):
        name[i] &= ~(WORD_START | KNOWN | MEANINGS - 1 << MEANING_SHIFT)
        name[i] |= NUMBER | value << MEANING_SHIFT | WORD_START * (i == begin)
    if end < len(name):
        name[end] |= WORD_START
    if begin and code_of(name[begin - 1]) == ord("第"):
        name[begin - 1] |= OPTIONAL | WORD_START


@inline
def _series_value(name: Ints, begin: int, end: int) -> int:
    """The value of the letters or the heavenly stem in 甲期, A座 or II号; or -1."""
    code, roman, value = code_of(name[begin]), True, 0
    for i in range(len(_STEMS)):
        if code == _STEMS[i]:
            return _FIRST_STEM + i
    for i in range(begin, end):
        letter = code_of(name[i])
        worth = 1 if letter == ord("i") else 5 if letter == ord("v") else 10
        roman &= worth < 10 or letter == ord("x")
        value += worth - 2 * (worth > 1 and i > begin and code_of(name[i - 1]) == ord("i"))
    return value if roman else _FIRST_LETTER + code - ord("a") if is_letter(code) and end == begin + 1 else -1


@inline
def tag_numbers(name: Ints, words: Ints) -> None:
    """After the fields are tagged. A lone Chinese numeral is a number only where it counts something."""
    end = 0
    while end < len(name):
        begin, end = end, end + 1
        numeral, digits = numeral_of(name[begin]), code_of(name[begin]) < 128
        if numeral < 0:
            while is_letter(name[begin]) and end < len(name) and is_letter(name[end]) and not name[end] & AFTER_BREAK:
                end += 1
            if end < len(name) and code_of(name[end]) in _SERIES and not name[begin] & PLACE:
                value = _series_value(name, begin, end)
                if value >= 0:
                    mark_number(name, begin, end, value)
        elif numeral < 100 and not name[begin] & PLACE:
            while end < len(name) and numeral_of(name[end]) >= 0 and (code_of(name[end]) < 128) == digits:
                # The 五 of 一五金 belongs to the trade.
                if name[end] & (PLACE | AFTER_BREAK) or words[end, TRADE_WORD] | words[end, FULL_PLACE]:
                    break
                end += 1
            counted = words[end, COUNTER] > 0 or (begin > 0 and code_of(name[begin - 1]) == ord("第"))
            if (digits or counted or end - begin > 1) and not words[begin, TRADE_WORD] >> end - begin + 1:
                mark_number(name, begin, end, value_of(name, begin, end) % _FIRST_STEM)
