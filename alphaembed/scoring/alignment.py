"""Aligns a query with a name, in passes that each pair some of the characters that the earlier ones left.

Alignment only decides what stands for what. How much each difference matters is for the ranker to say.
"""

from alphaembed.embedding.alphabet import Alphabet
from alphaembed.embedding.statistics import sound_of
from alphaembed.names.numbers import value_of
from alphaembed.names.synonyms import BEGIN, END, LIST, synonym_end
from alphaembed.names.tokens import (
    BRANCH,
    BRAND,
    FORM,
    GENERIC,
    KNOWN,
    NUMBER,
    OPTIONAL,
    PLACE,
    WORD_START,
    code_of,
    field_of,
    is_ascii,
    is_letter,
    kind_of,
    meaning_of,
    word_begin,
    word_end,
)
from alphaembed.scoring.edit_distance import EditTable, pair_by_edit_distance
from alphaembed.scoring.edits import (
    GAP,
    MOVED,
    NOWHERE,
    SAME,
    SAME_NUMBER,
    SWAPPED,
    SYNONYM,
    TYPO,
    Side,
    find_unpaired,
    is_matched,
    pair,
    pair_spans,
)
from alphaembed.scoring.translation import is_translation, pair_english, pair_english_leftovers
from graphs.kernels import Ints, inline

# A temporary edit for a GAP that no pass may pair. It sorts among the matched edits, so the passes leave it alone.
_RESERVED = -1
# After a number, these show that it is an ordinal: 三一中, 二期.
_COUNTERS = tuple(map(ord, "号期局厂队团所院中小分"))
# A shorter run is likely to turn up elsewhere in the other name by chance.
_LEAST_MOVED_CHARACTERS, _LEAST_MOVED_LETTERS = 2, 3


@inline
def align(
    alphabet: Alphabet, wordings: Ints, syllables: Ints, synonyms: Ints, query: Side, name: Side, table: EditTable
) -> None:
    """Set the edits and partners of both sides.

    `wordings` is `Lexicon.synonyms`. `syllables` and `synonyms` are the tables that `find_syllables` and
    `find_synonyms` filled for the query.
    """
    for i in range(len(query.tokens)):
        query.edits[i] = GAP
    for j in range(len(name.tokens)):
        name.edits[j] = GAP
    is_translated = is_translation(query.tokens, name.tokens)
    if is_translated:
        pair_english(alphabet, wordings, syllables, synonyms, query, name)
    else:
        _pair_synonyms(wordings, synonyms, query, name)
    _pair_equal_numbers(query, name)
    # If each side still has a number, the two differ as wholes: 十五 is no part of 三十五.
    numbers_differ = _has_unpaired_number(query) and _has_unpaired_number(name)
    if numbers_differ:
        _relabel_numbers(query, GAP, _RESERVED)
        _relabel_numbers(name, GAP, _RESERVED)
    # Most pairs begin or end alike, and pairing that first spares most of the quadratic search.
    prefix = _pair_common_prefix(query, name)
    _pair_common_suffix(query, name, prefix)
    pair_by_edit_distance(alphabet, syllables, query, name, is_translated, table)
    _pair_moved_runs(query, name)
    if numbers_differ:
        _relabel_numbers(query, _RESERVED, GAP)
        _relabel_numbers(name, _RESERVED, GAP)
    _unpair_false_typos(query, name)
    if is_translated:
        pair_english_leftovers(wordings, synonyms, query, name)


@inline
def _unpair(query: Side, name: Side, i: int) -> None:
    query.edits[i] = name.edits[query.partners[i]] = GAP


@inline
def _pair_synonyms(wordings: Ints, synonyms: Ints, query: Side, name: Side) -> None:
    """Pair each word of the query with its longest synonym in the name, unless the name has the word itself."""
    for row in range(len(synonyms)):
        begin, end, wording = synonyms[row, BEGIN], synonyms[row, END], synonyms[row, LIST]
        if not wording:
            break
        if query.edits[begin] != GAP or query.edits[end - 1] != GAP:
            continue
        longest_at = longest = 0
        while wordings[wording]:
            size = synonym_end(wordings, wording) - wording
            if size > longest:
                j = find_unpaired(name, wordings, wording, size)
                if j != NOWHERE:
                    longest_at, longest = j, size
            wording += size + 1
        if longest and find_unpaired(name, query.tokens, begin, end - begin) == NOWHERE:
            pair_spans(query, name, begin, end - begin, longest_at, longest, SYNONYM)


@inline
def _pair_equal_numbers(query: Side, name: Side) -> None:
    """Pair each number of the query with the first equal one in the name, wherever that stands."""
    for i in range(len(query.tokens)):
        typed = query.tokens[i]
        if not _starts_a_number(typed) or query.edits[i] != GAP:
            continue
        for j in range(len(name.tokens)):
            listed = name.tokens[j]
            if not _starts_a_number(listed) or name.edits[j] != GAP or meaning_of(listed) != meaning_of(typed):
                continue
            typed_end, listed_end = word_end(query.tokens, i), word_end(name.tokens, j)
            if _are_one_number(query.tokens, i, typed_end, name.tokens, j, listed_end):
                is_written_alike = typed_end - i == listed_end - j and code_of(typed) == code_of(listed)
                pair_spans(query, name, i, typed_end - i, j, listed_end - j, SAME if is_written_alike else SAME_NUMBER)
                break


@inline
def _starts_a_number(token: int) -> bool:
    return token & (NUMBER | WORD_START) == NUMBER | WORD_START


@inline
def _are_one_number(query: Ints, i: int, typed_end: int, name: Ints, j: int, listed_end: int) -> bool:
    """三一中学 and 三十一中学 have one number. The brands 三一 and 三十一 do not, as they are said differently."""
    if value_of(query, i, typed_end) != value_of(name, j, listed_end):
        return False
    are_both_chinese = not is_ascii(query[i]) and not is_ascii(name[j])
    are_said_differently = are_both_chinese and typed_end - i != listed_end - j
    return not are_said_differently or _is_ordinal(query, i, typed_end) or _is_ordinal(name, j, listed_end)


@inline
def _is_ordinal(tokens: Ints, begin: int, end: int) -> bool:
    """The number in 第三 or 三中 is an ordinal. That in 三一重工 is not."""
    is_counted = end < len(tokens) and (kind_of(tokens[end]) > 0 or code_of(tokens[end]) in _COUNTERS)
    return is_counted or (begin > 0 and code_of(tokens[begin - 1]) == ord("第"))


@inline
def _has_unpaired_number(side: Side) -> bool:
    for at in range(len(side.tokens)):  # noqa: SIM110 (numba has no generator expressions)
        if side.tokens[at] & NUMBER and side.edits[at] == GAP:
            return True
    return False


@inline
def _relabel_numbers(side: Side, old_edit: int, new_edit: int) -> None:
    for at in range(len(side.tokens)):
        if side.tokens[at] & NUMBER and side.edits[at] == old_edit:
            side.edits[at] = new_edit


@inline
def _pair_common_prefix(query: Side, name: Side) -> int:
    """Pair the name's first words for as long as the query starts with them whole, and return their length."""
    size, shorter = 0, min(len(query.tokens), len(name.tokens))
    while size < shorter and code_of(query.tokens[size]) == code_of(name.tokens[size]):
        edit = query.edits[size]
        if edit != name.edits[size] or (edit != GAP and edit != SAME):
            break
        size += 1
    # Back off to the start of a word, since the 苏 of 苏宁 must not be taken for that of 苏州.
    while 0 < size < len(name.tokens) and not name.tokens[size] & (WORD_START | OPTIONAL):
        size -= 1
    for at in range(size):
        pair(query, name, at, at, SAME)
    return size


@inline
def _pair_common_suffix(query: Side, name: Side, prefix: int) -> None:
    """Pair the name's last words for as long as the query ends with them whole, stopping short of the prefix."""
    i, j, suffix_begin = len(query.tokens) - 1, len(name.tokens) - 1, len(name.tokens)
    while (
        min(i, j) >= prefix
        and code_of(query.tokens[i]) == code_of(name.tokens[j])
        and query.edits[i] == GAP
        and name.edits[j] == GAP
    ):
        if name.tokens[j] & WORD_START:
            suffix_begin = j
        i, j = i - 1, j - 1
    shift = len(query.tokens) - len(name.tokens)
    for j in range(suffix_begin, len(name.tokens)):
        pair(query, name, j + shift, j, SAME)


@inline
def _pair_moved_runs(query: Side, name: Side) -> None:
    """Pair what edit distance cannot, as it keeps the order: a run that moved, or a character that was swapped."""
    for i in range(len(query.tokens)):
        typed = query.tokens[i]
        if is_matched(query.edits[i]) or field_of(typed) == FORM:
            continue
        for j in range(len(name.tokens)):
            if code_of(typed) != code_of(name.tokens[j]) or is_matched(name.edits[j]):
                continue
            size = _unmatched_run(query, name, i, j)
            is_moved = size >= (_LEAST_MOVED_LETTERS if is_letter(typed) else _LEAST_MOVED_CHARACTERS)
            if is_moved or _is_swapped(query.tokens, name.tokens, i, j):
                for step in range(size):
                    if query.edits[i + step] == TYPO:
                        _unpair(query, name, i + step)
                    if name.edits[j + step] == TYPO:
                        _unpair(query, name, name.partners[j + step])
                    pair(query, name, i + step, j + step, MOVED if is_moved else SWAPPED)
                break


@inline
def _unmatched_run(query: Side, name: Side, i: int, j: int) -> int:
    """For how many characters the two sides read alike from here on, with neither yet matched."""
    size, most = 1, min(len(query.tokens) - i, len(name.tokens) - j)
    while (
        size < most
        and code_of(query.tokens[i + size]) == code_of(name.tokens[j + size])
        and not is_matched(query.edits[i + size])
        and not is_matched(name.edits[j + size])
    ):
        size += 1
    return size


@inline
def _is_swapped(query: Ints, name: Ints, i: int, j: int) -> bool:
    """Whether a neighbour of this character stands on its other side in the name, as in 亚比迪 for 比亚迪."""
    with_next = i + 1 < len(query) and j > 0 and code_of(query[i + 1]) == code_of(name[j - 1])
    with_previous = i > 0 and j + 1 < len(name) and code_of(query[i - 1]) == code_of(name[j + 1])
    return with_next or with_previous


@inline
def _unpair_false_typos(query: Side, name: Side) -> None:
    """Another word, number, place or legal form is not a typo, even if it stands in the same position."""
    sounds_different = False
    for i in range(len(query.tokens)):
        previous_sounds_different, sounds_different = sounds_different, False
        if query.edits[i] != TYPO:
            continue
        j = query.partners[i]
        typed, listed = query.tokens[i], name.tokens[j]
        sounds_different = sound_of(typed) != sound_of(listed) or not sound_of(typed)
        if sounds_different and previous_sounds_different:
            # Two such characters in a row are another word.
            if query.edits[i - 1] == TYPO:
                _unpair(query, name, i - 1)
            _unpair(query, name, i)
        elif _is_never_a_typo(typed, listed) or (sounds_different and _is_a_typo_only_by_sound(query, name, i, j)):
            _unpair(query, name, i)


@inline
def _is_never_a_typo(typed: int, listed: int) -> bool:
    """These differ in earnest however alike they sound: legal forms, the suffixes of places, and scripts."""
    are_legal_forms = field_of(typed) == FORM and field_of(listed) == FORM
    are_place_suffixes = _are_places(typed, listed) and typed & listed & OPTIONAL != 0
    is_either_chinese = not (is_ascii(typed) and is_ascii(listed))
    return are_legal_forms or are_place_suffixes or (is_either_chinese and is_letter(typed) != is_letter(listed))


@inline
def _is_a_typo_only_by_sound(query: Side, name: Side, i: int, j: int) -> bool:
    """Whether only a shared sound could make this a typo. 泰州 may be one for 台州, but 杭州 is not."""
    typed, listed = query.tokens[i], name.tokens[j]
    if typed & OPTIONAL or (typed & NUMBER and listed & OPTIONAL) or _are_places(typed, listed):
        return True
    return not _word_may_hold_a_typo(name, j) or (typed & (KNOWN | PLACE) != 0 and not _word_may_hold_a_typo(query, i))


@inline
def _are_places(typed: int, listed: int) -> bool:
    """A place that the parser only guessed in the query does not count, since a typo may have made it one."""
    return typed & listed & PLACE != 0 and not typed & GENERIC


@inline
def _word_may_hold_a_typo(side: Side, at: int) -> bool:
    """Whether some of this character's word is matched, or the word is free to be anything, as a brand is."""
    begin, end, token = word_begin(side.tokens, at), word_end(side.tokens, at), side.tokens[at]
    if end - begin == 1 or (field_of(token) in (BRAND, BRANCH) and not token & (PLACE | KNOWN)):
        return True
    for position in range(begin, end):
        if is_matched(side.edits[position]) and not side.tokens[position] & OPTIONAL:
            return True
    return False
