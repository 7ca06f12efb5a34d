"""Measures a Latin brand that is not the name's: it may be other pinyin, or an English echo of a Chinese brand."""

from alphaembed.embedding.alphabet import Alphabet, row_of
from alphaembed.embedding.pinyin import consonant_of, echoes_of
from alphaembed.names.tokens import BRAND, ENGLISH, KNOWN, LATIN, PLACE, code_of, field_of, is_letter, word_end
from alphaembed.scoring.alignment import CHANGED
from alphaembed.scoring.features import Feature as F
from alphaembed.scoring.features import note
from graphs.kernels import Floats, Ints, inline

_LONGEST = 24


@inline
def _echoes(typed: int, letter: int) -> bool:
    return is_letter(letter) and echoes_of(typed) >> letter - ord("a") & 1 > 0


@inline
def _spell_brand(alphabet: Alphabet, name: Ints, out: Ints) -> tuple[int, int]:
    """Write the brand's pinyin. Returns its length, and the positions at which a syllable starts, as a bit set."""
    size = starts = 0
    for token in name:
        if field_of(token) == BRAND and size < _LONGEST:
            starts |= 1 << size
            out[size] = code_of(token)
            size += is_letter(token)
            for letter in alphabet.letters[alphabet.traits[row_of(alphabet, token)]["sounds"][0]]:
                out[size] = letter
                size += letter > 0
    return size, starts


@inline
def measure_letters(
    alphabet: Alphabet, query: Ints, syllables: Ints, name: Ints, asked: Ints, scratch: Ints, out: Floats
) -> None:
    """For the query's first unknown Latin word that differs."""
    begin = -1
    for word in asked[CHANGED]:
        if word < 0 or (is_letter(query[word]) and not query[word] & (KNOWN | PLACE)):
            begin = word
            break
    if begin < 0:
        return
    at, end = begin, min(word_end(query, begin), begin + _LONGEST)
    while at < end and syllables[at, 0]:
        at += syllables[at, 0]
    note(out, F.PINYIN_CHANGED, 0, 1.0 * (at == end))
    if name[0] & LATIN or not query[0] & ENGLISH:
        return

    # The best common subsequence. The first letters of syllables count the most, and vowels the least.
    spelt, best = scratch[: 2 * _LONGEST], scratch[2 * _LONGEST : 4 * _LONGEST]
    size, starts = _spell_brand(alphabet, name, spelt)
    typed_worth = listed_worth = prefix = 0
    for j in range(size):
        best[j + 1] = 0
        listed_worth += 6 if starts >> j & 1 else 2
    for i in range(begin, end):
        typed, corner, left = code_of(query[i]), 0, 0
        typed_worth += 5 if consonant_of(typed) else 2
        prefix += prefix == i - begin and prefix < size and spelt[prefix] == typed
        for j in range(size):
            worth = (2 if typed == spelt[j] else int(_echoes(typed, spelt[j]))) * (3 if starts >> j & 1 else 1)
            left, corner = max(left, best[j + 1], corner + worth + (worth == 3)), best[j + 1]
            best[j + 1] = left
    if size:
        first = code_of(query[begin])
        for column, value in enumerate(
            (
                1.0 * (first == spelt[0]),
                1.0 * _echoes(first, spelt[0]),
                prefix / 3,
                2 * best[size] / listed_worth,
                2 * best[size] / typed_worth,
                (listed_worth - best[size]) / 12,
            )
        ):
            note(out, F.SOUNDS_ALIKE, column, value)
