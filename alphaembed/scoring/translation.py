"""Aligns an English name with a Chinese one, word by word and in any order, since the two languages differ in that.

The surest readings go first, so that a doubtful one cannot take their characters. `wordings` is `Lexicon.synonyms`,
and `syllables` and `synonyms` are the query's tables from `find_syllables` and `find_synonyms`.
"""

from alphaembed.embedding.alphabet import MAX_SYLLABLE_LENGTH, SYLLABLE, Alphabet, row_of
from alphaembed.names.synonyms import BEGIN, END, IS_SYLLABLE, LIST, synonym_end
from alphaembed.names.tokens import (
    ENGLISH,
    FORM,
    KNOWN,
    LATIN,
    MAX_NAME_LENGTH,
    NUMBER,
    OPTIONAL,
    PLACE,
    WORD_START,
    code_of,
    field_of,
    word_end,
)
from alphaembed.scoring.edits import (
    GAP,
    LOOSE_PINYIN,
    NOWHERE,
    PARTIAL_TRANSLATION,
    PINYIN,
    RARER_TRANSLATION,
    ROMANISED,
    SHARED_TRANSLATION,
    SYNONYM,
    Side,
    has_text_at,
    pair,
    pair_spans,
)
from graphs.kernels import Ints, inline

_USUAL_READING = 0
# One character alone is in many names by chance.
_SHORTEST_SURE_TRANSLATION = 2


@inline
def is_translation(query: Ints, name: Ints) -> bool:
    return query[0] & ENGLISH != 0 and not name[0] & LATIN


@inline
def pair_english(alphabet: Alphabet, wordings: Ints, syllables: Ints, synonyms: Ints, query: Side, name: Side) -> None:
    """Pair the words that the name has whole: translated, in pinyin, or in another romanisation."""
    for shortest, longest in ((_SHORTEST_SURE_TRANSLATION, MAX_NAME_LENGTH), (1, 1)):
        row = 0
        while synonyms[row, LIST]:
            begin, end = synonyms[row, BEGIN], synonyms[row, END]
            if not synonyms[row, IS_SYLLABLE] and _is_unpaired(query, begin, end):
                _pair_translation(wordings, synonyms[row, LIST], shortest, longest, query, name, begin, end)
            row += 1
        if shortest > 1:
            _pair_pinyin_words(alphabet, syllables, query, name)
    _pair_romanised(wordings, synonyms, query, name)


@inline
def pair_english_leftovers(wordings: Ints, synonyms: Ints, query: Side, name: Side) -> None:
    """Chinese says in one word, or one character, what English spells out. Pair the known words that this leaves."""
    row = 0
    while synonyms[row, LIST]:
        begin, end, first = synonyms[row, BEGIN], synonyms[row, END], synonyms[row, LIST]
        is_plain_word = query.tokens[begin] & (KNOWN | PLACE) == KNOWN and not synonyms[row, IS_SYLLABLE]
        if is_plain_word and _is_unpaired(query, begin, end):
            _pair_shared_translation(wordings, first, query, name, begin, end)
            # A phrase is left to its words, which follow it in the table.
            is_phrase = synonyms[row + 1, LIST] != 0 and begin <= synonyms[row + 1, BEGIN] < end
            if query.edits[begin] == GAP and not (is_phrase and not synonyms[row + 1, IS_SYLLABLE]):
                _pair_partial_translation(wordings, first, query, name, begin, end)
        row += 1


@inline
def _is_unpaired(query: Side, begin: int, end: int) -> bool:
    is_unpaired = True
    for i in range(begin, end):
        is_unpaired &= query.edits[i] == GAP
    return is_unpaired


@inline
def _relabel(query: Side, begin: int, end: int, edit: int) -> None:
    for i in range(begin, end):
        query.edits[i] = edit


@inline
def _cuts_a_word(tokens: Ints, begin: int, end: int) -> bool:
    """Whether the span is one character of a place, or part of a number: South is not in 南京, nor First in 十一."""
    starts_inside = not tokens[begin] & WORD_START
    ends_inside = end < len(tokens) and not tokens[end] & (WORD_START | OPTIONAL)
    if end == begin + 1 and tokens[begin] & (PLACE | OPTIONAL) == PLACE:
        return starts_inside or ends_inside
    return (starts_inside and tokens[begin] & NUMBER != 0) or (ends_inside and tokens[end] & NUMBER != 0)


@inline
def _pair_translation(
    wordings: Ints, first: int, shortest: int, longest: int, query: Side, name: Side, begin: int, end: int
) -> None:
    """Pair a word with the longest of its translations, within these lengths, that the name has."""
    wording, best_wording, best_at, best_size = first, first, NOWHERE, shortest - 1
    while wordings[wording]:
        size = synonym_end(wordings, wording) - wording
        if best_size < size <= longest:
            for j in range(len(name.tokens) - size + 1):
                if has_text_at(name, j, wordings, wording, size, GAP) and not _cuts_a_word(name.tokens, j, j + size):
                    best_wording, best_at, best_size = wording, j, size
                    break
        wording += size + 1
    if best_at != NOWHERE:
        pair_spans(query, name, begin, end - begin, best_at, best_size, SYNONYM)
        if best_wording != first:
            _relabel(query, begin, end, RARER_TRANSLATION)


@inline
def _pair_pinyin_words(alphabet: Alphabet, syllables: Ints, query: Side, name: Side) -> None:
    """Pair each word that spells a run of characters exactly. The search goes on from where the last word ended."""
    end = after = 0
    while end < len(query.tokens):
        begin, end = end, word_end(query.tokens, end)
        typed = query.tokens[begin]
        if typed & OPTIONAL or field_of(typed) == FORM or not _is_unpaired(query, begin, end):
            continue
        for step in range(len(name.tokens)):
            start = (after + step) % len(name.tokens)
            i, j = begin, start
            while i < end and j < len(name.tokens) and name.edits[j] == GAP and field_of(name.tokens[j]) != FORM:
                size, _ = _spelling_of(alphabet, syllables, name.tokens[j], i, end)
                if not size:
                    break
                i, j = i + size, j + 1
            if i == end:
                i, after = begin, j
                for j in range(start, after):
                    size, edit = _spelling_of(alphabet, syllables, name.tokens[j], i, end)
                    for at in range(i + size - 1, i - 1, -1):
                        pair(query, name, at, j, edit)
                    i += size
                break


@inline
def _spelling_of(alphabet: Alphabet, syllables: Ints, listed: int, begin: int, end: int) -> tuple[int, int]:
    """How many of these letters spell the character, or 0, and the edit that says by which of its readings."""
    sounds = alphabet.traits[row_of(alphabet, listed)]["sounds"]
    for size in range(min(MAX_SYLLABLE_LENGTH, end - begin), 0, -1):
        if syllables[begin, size]:
            for reading in range(len(sounds)):
                if sounds[reading] == alphabet.spellings[syllables[begin, size], SYLLABLE]:
                    return size, PINYIN if reading == _USUAL_READING else LOOSE_PINYIN
    return 0, GAP


@inline
def _pair_romanised(wordings: Ints, synonyms: Ints, query: Side, name: Side) -> None:
    """Pair each syllable with a character that it may spell: the one after the last syllable's, or else the first."""
    row = 0
    while synonyms[row, LIST]:
        begin, end, first = synonyms[row, BEGIN], synonyms[row, END], synonyms[row, LIST]
        if synonyms[row, IS_SYLLABLE] and _is_unpaired(query, begin, end):
            after = query.partners[begin - 1] + 1 if begin and query.edits[begin - 1] != GAP else 0
            for step in range(len(name.tokens)):
                j = (after + step) % len(name.tokens)
                if name.edits[j] == GAP and _may_be_spelt(name.tokens[j], wordings, first):
                    pair_spans(query, name, begin, end - begin, j, 1, LOOSE_PINYIN)
                    _relabel(query, begin, end, ROMANISED)
                    break
        row += 1


@inline
def _may_be_spelt(listed: int, characters: Ints, at: int) -> bool:
    """Whether it is one of the characters from `at` on. A common word would be translated, not spelt."""
    if (listed & KNOWN and not listed & PLACE) or field_of(listed) == FORM:
        return False
    while characters[at] and characters[at] != code_of(listed):
        at += 1
    return bool(characters[at] != 0)


@inline
def _pair_shared_translation(wordings: Ints, wording: int, query: Side, name: Side, begin: int, end: int) -> None:
    """The name's side keeps the word that it was paired with first."""
    while wordings[wording]:
        size = synonym_end(wordings, wording) - wording
        for j in range(len(name.tokens) - size + 1):
            if size >= _SHORTEST_SURE_TRANSLATION and has_text_at(name, j, wordings, wording, size, SYNONYM):
                for i in range(begin, end):
                    query.edits[i], query.partners[i] = SHARED_TRANSLATION, j
                return
        wording += size + 1


@inline
def _pair_partial_translation(wordings: Ints, wording: int, query: Side, name: Side, begin: int, end: int) -> None:
    """Pair two characters of a translation, as 研究中心 has of Institute, or else its first, as in 理化."""
    best_at, best_size = NOWHERE, 0
    while wordings[wording] and best_size < _SHORTEST_SURE_TRANSLATION:
        size = synonym_end(wordings, wording) - wording
        for j in range(len(name.tokens)):
            if field_of(name.tokens[j]) == FORM or name.tokens[j] & (PLACE | NUMBER | OPTIONAL):
                continue
            for at in range(wording, wording + size - 1):
                has_room = j + _SHORTEST_SURE_TRANSLATION <= len(name.tokens)
                if has_room and has_text_at(name, j, wordings, at, _SHORTEST_SURE_TRANSLATION, GAP):
                    best_at, best_size = j, _SHORTEST_SURE_TRANSLATION
            # The 电 of 电力 is no abbreviation of 电子.
            if not best_size and not name.tokens[j] & KNOWN and has_text_at(name, j, wordings, wording, 1, GAP):
                best_at, best_size = j, 1
        wording += size + 1
    if best_size:
        pair_spans(query, name, begin, end - begin, best_at, best_size, SYNONYM)
        _relabel(query, begin, end, PARTIAL_TRANSLATION)
