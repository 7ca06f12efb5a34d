"""Numbers and ordinals in every script: 35, 三十五, 三五, 叁拾伍, III, third, and the 丙 of 丙期."""

from alphaembed.names.lexicon import COUNTER, FULL_PLACE, TRADE_WORD, longer_than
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
    is_ascii,
    is_letter,
    meaning_of,
)
from graphs.kernels import Ints, inline

_CARDINALS = "one two three four five six seven eight nine ten eleven twelve"
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx"
ENGLISH_NUMBERS = {word: n for words in (_CARDINALS, _ORDINALS, _ROMAN) for n, word in enumerate(words.split(), 1)}
del ENGLISH_NUMBERS["xi"]  # a syllable far more often than it is eleven

_NUMERALS = {
    char: value for row in ("零一二三四五六七八九十", "零壹贰叁肆伍陆柒捌玖拾") for value, char in enumerate(row)
}
_NUMERALS |= {"廿": 20, "卅": 30, "百": 100, "佰": 100, "千": 1000, "仟": 1000}
_CODES, _VALUES = tuple(map(ord, _NUMERALS)), tuple(_NUMERALS.values())
# A one-word Bloom filter spares most characters the search through the numerals.
_FILTER_SIZE = 61
_FILTER = sum({1 << (code % _FILTER_SIZE) for code in _CODES})
# A long run of digits is kept modulo this prime, so that it cannot overflow.
_LARGEST_VALUE = 1_000_000_007
_ORDINAL_PREFIX = ord("第")

_HEAVENLY_STEMS = tuple(map(ord, "甲乙丙丁戊"))
# 甲 or A is an ordinal only before one of these.
_SERIES_WORDS = tuple(map(ord, "期号座栋区类"))
# Stems and letters take the highest meanings, so that they count apart from numbers: 甲期 is not 一期.
_FIRST_STEM, _FIRST_LETTER = MEANINGS - 40, MEANINGS - 30
_MEANING_BITS = (MEANINGS - 1) << MEANING_SHIFT


@inline
def numeral_of(token: int) -> int:
    """The value of a digit or Chinese numeral, else -1."""
    code = code_of(token)
    if is_ascii(token):
        return code - ord("0") if ord("0") <= code <= ord("9") else -1
    value = -1
    if _FILTER & (1 << (code % _FILTER_SIZE)):
        for i in range(len(_CODES)):
            if code == _CODES[i]:
                value = _VALUES[i]
    return value


@inline
def value_of(name: Ints, begin: int, end: int) -> int:
    """A number's whole value. Its tokens have room only for a remainder of that."""
    total = digits = 0
    for i in range(begin, end):
        numeral = numeral_of(name[i])
        if numeral < 0:  # it is a word or a letter, whose value is small
            return meaning_of(name[begin])
        if numeral < 10:
            digits = (digits * 10 + numeral) % _LARGEST_VALUE
        else:
            total, digits = total + max(digits, 1) * numeral, 0
    return total + digits


@inline
def mark_number(name: Ints, begin: int, end: int, value: int) -> None:
    """Make these tokens a word of their own, and any 第 before them optional."""
    for i in range(begin, end):
        name[i] &= ~(WORD_START | KNOWN | _MEANING_BITS)
        name[i] |= NUMBER | (value << MEANING_SHIFT)
    name[begin] |= WORD_START
    if end < len(name):
        name[end] |= WORD_START
    if _is_ordinal(name, begin):
        name[begin - 1] |= OPTIONAL | WORD_START


@inline
def _is_ordinal(name: Ints, begin: int) -> bool:
    return begin > 0 and code_of(name[begin - 1]) == _ORDINAL_PREFIX


@inline
def tag_numbers(name: Ints, words: Ints) -> None:
    """This comes after the fields are tagged. `words` is the name's word table."""
    end = 0
    while end < len(name):
        begin, end = end, end + 1
        numeral, value = numeral_of(name[begin]), -1
        if numeral < 0:
            while is_letter(name[begin]) and end < len(name) and is_letter(name[end]) and not name[end] & AFTER_BREAK:
                end += 1
            if end < len(name) and code_of(name[end]) in _SERIES_WORDS and not name[begin] & PLACE:
                value = _series_value(name, begin, end)
        elif numeral < 100 and not name[begin] & PLACE:  # 百 and 千 open brands, not numbers
            end = _end_of_numerals(name, words, begin)
            if _is_number(name, words, begin, end):
                value = value_of(name, begin, end) % _FIRST_STEM
        if value >= 0:
            mark_number(name, begin, end, value)


@inline
def _end_of_numerals(name: Ints, words: Ints, begin: int) -> int:
    """A number is in one script, and stops at a place, a break or a trade.

    The 五 of 第一五金厂 belongs to the trade.
    """
    end = begin + 1
    while end < len(name) and numeral_of(name[end]) >= 0 and is_ascii(name[end]) == is_ascii(name[begin]):
        if name[end] & (PLACE | AFTER_BREAK) or words[end, TRADE_WORD] or words[end, FULL_PLACE]:
            break
        end += 1
    return end


@inline
def _is_number(name: Ints, words: Ints, begin: int, end: int) -> bool:
    """A lone Chinese numeral is a number only where it counts something: in 三厂 and 第三, but not in 三星."""
    if longer_than(words[begin, TRADE_WORD], end - begin):
        return False
    return is_ascii(name[begin]) or end - begin > 1 or words[end, COUNTER] != 0 or _is_ordinal(name, begin)


@inline
def _series_value(name: Ints, begin: int, end: int) -> int:
    """The value of the heavenly stem, the Roman number or the letter in 甲期, II号 or A座; else -1."""
    code = code_of(name[begin])
    for i in range(len(_HEAVENLY_STEMS)):
        if code == _HEAVENLY_STEMS[i]:
            return _FIRST_STEM + i
    roman = _roman_value(name, begin, end)
    if roman >= 0:
        return roman
    return _FIRST_LETTER + code - ord("a") if is_letter(code) and end == begin + 1 else -1


@inline
def _roman_value(name: Ints, begin: int, end: int) -> int:
    """For the letters I, V and X; else -1."""
    value = previous = 0
    for i in range(begin, end):
        letter = code_of(name[i])
        worth = 1 if letter == ord("i") else 5 if letter == ord("v") else 10 if letter == ord("x") else 0
        if not worth:
            return -1
        value += worth
        if previous == 1 and worth > 1:  # the I of IV was added, but is to be taken away
            value -= 2
        previous = worth
    return value
