"""Measures an English query against a Chinese name in words, as the information in its letters says little."""

import math

from alphaembed.embedding import statistics as counted
from alphaembed.embedding.statistics import Statistics, count_of, word_unit
from alphaembed.embedding.units import is_content
from alphaembed.names.synonyms import BEGIN, END, IS_SYLLABLE, LIST, synonym_end
from alphaembed.names.tokens import AFTER_BREAK, COUNTRY, KNOWN, PLACE, WORD_START
from alphaembed.scoring.edits import (
    INITIAL,
    LOOSE_PINYIN,
    PARTIAL_TRANSLATION,
    PINYIN,
    RARER_TRANSLATION,
    ROMANISED,
    SHARED_TRANSLATION,
    SYNONYM,
    Side,
    is_matched,
)
from alphaembed.scoring.features import NAME, QUERY, EnglishWord, Rendering, add
from alphaembed.scoring.features import Feature as F
from alphaembed.scoring.letters import is_pinyin
from alphaembed.scoring.translation import is_translation
from graphs.kernels import Floats, Ints, inline

_FOUND, _LOST = range(2)
_WORD_WEIGHT = 0.5
_CHARACTERS_IN_A_WORD = 2
_SHARE_SCALE = 2


@inline
def measure_english(
    statistics: Statistics, wordings: Ints, syllables: Ints, synonyms: Ints, query: Side, name: Side, features: Floats
) -> None:
    """The arrays are those that `align` takes. Each word of a phrase counts by itself, apart from its "of" or "and"."""
    if not is_translation(query.tokens, name.tokens):
        return
    end, words, lost_words = 0, 0, 0.0
    while end < len(query.tokens):
        begin, token = end, query.tokens[end]
        end += 1
        while end < len(query.tokens) and not _starts_a_word(query.tokens[end]):
            end += 1
        wording = _translations_of(synonyms, begin, end)
        if not is_content(token) or (token & KNOWN and not wording):
            continue
        found = _measure_found(query, begin, end, features)
        add(features, F.ENGLISH_LOST + _sort_of(token, syllables, begin, end), (1 - found) * _WORD_WEIGHT)
        words, lost_words = words + 1, lost_words + 1 - found
        if wording:
            rarity = _rarity(statistics, wordings, wording) * _WORD_WEIGHT
            add(features, F.ENGLISH_RARITY + (_FOUND if found else _LOST), rarity)

    characters = lost_characters = 0
    for j in range(len(name.tokens)):
        if is_content(name.tokens[j]):
            characters += 1
            lost_characters += not is_matched(name.edits[j])
    add(features, F.ENGLISH_COVERED + QUERY, _SHARE_SCALE * (1 - lost_words / max(words, 1)))
    add(features, F.ENGLISH_COVERED + NAME, _SHARE_SCALE * (1 - lost_characters / max(characters, 1)))
    add(features, F.ENGLISH_WHOLE + QUERY, lost_words == 0)
    add(features, F.ENGLISH_WHOLE + NAME, lost_characters == 0)
    add(features, F.ENGLISH_CONFLICT, min(lost_words, lost_characters / _CHARACTERS_IN_A_WORD) * _WORD_WEIGHT)


@inline
def _starts_a_word(token: int) -> bool:
    """Hong Kong is one word here."""
    return token & WORD_START != 0 or token & (AFTER_BREAK | PLACE) == AFTER_BREAK


@inline
def _translations_of(synonyms: Ints, begin: int, end: int) -> int:
    """Where the list of exactly this word starts, or 0."""
    row = 0
    while synonyms[row, LIST] and not synonyms[row, IS_SYLLABLE]:
        if synonyms[row, BEGIN] == begin and synonyms[row, END] == end:
            return int(synonyms[row, LIST])
        row += 1
    return 0


@inline
def _sort_of(token: int, syllables: Ints, begin: int, end: int) -> EnglishWord:
    if token & PLACE:
        return EnglishWord.COUNTRY if token & COUNTRY else EnglishWord.PLACE
    if token & KNOWN:
        return EnglishWord.KNOWN
    return EnglishWord.PINYIN if is_pinyin(syllables, begin, end) else EnglishWord.UNKNOWN


@inline
def _measure_found(query: Side, begin: int, end: int, features: Floats) -> float:
    """Return the share of the word's letters that the name has. Initials count only if the word is nothing else."""
    initials = found = 0
    for i in range(begin, end):
        initials += query.edits[i] == INITIAL
    for i in range(begin, end):
        if is_matched(query.edits[i]) and (query.edits[i] != INITIAL or initials == end - begin):
            found += 1
            add(features, F.ENGLISH_FOUND + _rendering_of(query, i), _WORD_WEIGHT / (end - begin))
    return found / (end - begin)


@inline
def _rendering_of(query: Side, i: int) -> Rendering:
    edit = query.edits[i]
    if edit in (SYNONYM, RARER_TRANSLATION):
        if not query.tokens[i] & (KNOWN | PLACE):
            return Rendering.COMPOUND
        return Rendering.USUAL if edit == SYNONYM else Rendering.RARER
    if edit in (PARTIAL_TRANSLATION, SHARED_TRANSLATION):
        return Rendering.PARTIAL if edit == PARTIAL_TRANSLATION else Rendering.SHARED
    if edit == ROMANISED:
        return Rendering.ROMANISED if _adjoins_a_syllable(query, i) else Rendering.ROMANISED_ALONE
    if edit in (PINYIN, LOOSE_PINYIN):
        return Rendering.SPELT
    return Rendering.INITIALS if edit == INITIAL else Rendering.LITERAL


@inline
def _adjoins_a_syllable(query: Side, i: int) -> bool:
    """Whether the letters before or after this syllable spell the character before or after its own."""
    for step in (-1, 1):
        at = i
        while 0 <= at < len(query.tokens) and query.edits[at] == ROMANISED and query.partners[at] == query.partners[i]:
            at += step
        is_spelt = 0 <= at < len(query.tokens) and query.edits[at] in (PINYIN, LOOSE_PINYIN, ROMANISED)
        if is_spelt and query.partners[at] == query.partners[i] + step:
            return True
    return False


@inline
def _rarity(statistics: Statistics, wordings: Ints, wording: int) -> float:
    """From 0 if every listed name has the commonest of these translations as a word, to 1 if none has."""
    seen = 1
    while wordings[wording]:
        end = synonym_end(wordings, wording)
        seen = max(seen, count_of(statistics, counted.SEEN, word_unit(wordings, wording, end), 0))
        wording = end + 1
    return 1 - math.log(seen) / math.log(count_of(statistics, counted.NAMES, 0, 0) + seen + 1)
