"""Inverted lists over hashed terms, and the choice of candidates from them."""

import math
from typing import NamedTuple

import numpy as np

from alphaembed.embedding.alphabet import Alphabet
from alphaembed.errors import InputError
from alphaembed.names.lexicon import Lexicon
from alphaembed.names.tokens import Names
from alphaembed.retrieval.terms import MAX_TERMS, WEIGHT_BITS, TermScratch, make_terms, new_term_scratch, whole_term
from graphs.kernels import Ints, inline, kernel, parallel, prefetch, spans, thread_count

# Entries are numbered best known first, so the start of a list too long to read is still worth a look.
_PEEK = 32
# How many postings before its turn an entry's votes start to load.
_AHEAD = 32
LEVELS = 8192
# A posting is an entry's number above a few more bits of its term, which tell apart terms that share a bucket.
_CHECK_BITS = 5
_CHECK = (1 << _CHECK_BITS) - 1
# The most that a name is filed under.
_TERMS_PER_TOKEN, _TERMS_PER_NAME = 10, 32
MAX_ENTRIES = 1 << 26


class Postings(NamedTuple):
    """Bucket `b` lists `entries[buckets[b]:buckets[b + 1]]`, ascending."""

    buckets: Ints
    entries: Ints


class Tally(NamedTuple):
    """One thread's scratch space. `votes` and `levels` are all zeros between queries."""

    votes: Ints
    # An entry below its votes.
    touched: Ints
    lists: Ints
    levels: Ints


def new_tally(entries: int, budget: int) -> Tally:
    touched = np.empty(budget + _PEEK * MAX_TERMS + _AHEAD, np.int64)
    return Tally(np.zeros(entries, np.uint16), touched, np.empty(MAX_TERMS, np.int64), np.zeros(LEVELS, np.int32))


def make_postings(alphabet: Alphabet, lexicon: Lexicon, names: Names, famous: Ints, threads: int | None) -> Postings:
    count = len(names.starts) - 1
    if count > MAX_ENTRIES:
        raise InputError(f"one machine indexes at most {MAX_ENTRIES:,} distinct names: use alphaembed.spark")
    mask = (1 << min(max(count * 8, 1 << 12).bit_length(), 26)) - 1

    def file(rows: slice) -> tuple[int, Ints, Ints]:
        starts = names.starts[rows.start : rows.stop + 1]
        terms = np.empty(_TERMS_PER_TOKEN * (starts[-1] - starts[0]) + _TERMS_PER_NAME * len(starts), np.int32)
        ends = np.empty(len(starts) - 1, np.int32)
        _file_names(alphabet, lexicon, names.tokens, starts, famous[rows], new_term_scratch(), mask, terms, ends)
        return rows.start, terms[: ends[-1]].copy(), ends

    parts = parallel(file, spans(count, 1 << 14), threads)
    buckets = np.zeros(mask + 3, np.uint32)
    entries = np.empty(sum(len(terms) for _, terms, _ in parts), np.int32)
    # A counting sort: count, then place. Each thread takes its own range of buckets.
    ranges = spans(mask + 1, -(-(mask + 1) // min(thread_count(threads), 4)))
    for placing in (False, True):

        def sort(own: slice, placing: bool = placing) -> None:
            for first, terms, ends in parts:
                _sort_terms(
                    terms,
                    ends,
                    first,
                    own.start,
                    own.stop,
                    placing,
                    buckets,
                    entries,
                    np.empty(len(terms) + 1, np.int64),
                )

        parallel(sort, ranges, threads)
        if not placing:
            np.cumsum(buckets, out=buckets)
    return Postings(buckets[:-1], entries)


@kernel
def _file_names(
    alphabet: Alphabet,
    lexicon: Lexicon,
    tokens: Ints,
    starts: Ints,
    famous: Ints,
    scratch: TermScratch,
    mask: int,
    terms: Ints,
    ends: Ints,
) -> None:
    size = 0
    for name in range(len(ends)):
        text = tokens[starts[name] : starts[name + 1]]
        made = make_terms(alphabet, lexicon, text, scratch, False, famous[name])
        for term in range(min(made, _TERMS_PER_TOKEN * len(text) + _TERMS_PER_NAME)):
            terms[size] = (scratch.terms[term] >> WEIGHT_BITS & mask) << _CHECK_BITS | scratch.terms[term] >> 58
            size += 1
        ends[name] = size


@kernel
def _sort_terms(
    terms: Ints, ends: Ints, first: int, low: int, high: int, placing: bool, buckets: Ints, entries: Ints, own: Ints
) -> None:
    count = end = 0
    for name in range(len(ends)):
        begin, end = end, ends[name]
        for term in range(begin, end):
            bucket = np.int64(terms[term]) >> _CHECK_BITS
            own[count] = bucket << 32 | first + name << _CHECK_BITS | terms[term] & _CHECK
            count += int((bucket >= low) & (bucket < high))
    for i in range(count):
        prefetch(buckets, (own[min(i + 48, count - 1)] >> 32) + 1)
        if placing:
            prefetch(entries, buckets[(own[min(i + 24, count - 1)] >> 32) + 1])
            entries[buckets[(own[i] >> 32) + 1]] = own[i] & 0xFFFFFFFF
        buckets[(own[i] >> 32) + 2 - placing] += 1


@kernel
def flag_filed(postings: Postings, names: Names, filed: Ints) -> None:
    """Flag every name that is an entry just as it is, and a few others."""
    for row in range(len(filed)):
        term = whole_term(names.tokens[names.starts[row] : names.starts[row + 1]])
        bucket = term >> WEIGHT_BITS & len(postings.buckets) - 2
        for position in range(postings.buckets[bucket], postings.buckets[bucket + 1]):
            if postings.entries[position] & _CHECK == term >> 58:
                filed[row] = True
                break


@inline
def gather(postings: Postings, terms: Ints, hidden: Ints, tally: Tally, budget: int, least: int, most: int) -> int:
    """Leave the best voted entries at the start of `tally.touched`, below their votes, and return their number.

    Lists are read shortest first, until `budget` entries are seen. A rarer term gives a stronger vote.
    """
    votes, touched, lists, levels = tally
    mask = len(postings.buckets) - 2
    for term in range(len(terms)):
        prefetch(postings.buckets, terms[term] >> WEIGHT_BITS & mask)
    count = 0
    for term in range(len(terms)):
        bucket = terms[term] >> WEIGHT_BITS & mask
        size = np.int64(postings.buckets[bucket + 1] - postings.buckets[bucket])
        if size:
            for line in range(0, _PEEK + 1, 16):
                prefetch(postings.entries, postings.buckets[bucket] + min(line, size - 1))
            slot = count
            while slot and lists[slot - 1] >> 16 > size:
                lists[slot] = lists[slot - 1]
                slot -= 1
            lists[slot] = size << 16 | term
            count += 1

    seen = 0
    for slot in range(count):
        size, term = lists[slot] >> 16, terms[lists[slot] & 0xFFFF]
        earlier = slot - 1
        while earlier >= 0 and lists[earlier] >> 16 == size and (terms[lists[earlier] & 0xFFFF] ^ term) >> WEIGHT_BITS:
            earlier -= 1
        if earlier >= 0 and lists[earlier] >> 16 == size:  # the same term again
            continue
        reading = min(size, max(budget, _PEEK))
        # Squared, because the terms of one common word come in a crowd. A list read in part mostly breaks ties.
        vote = 1 + int((term & (1 << WEIGHT_BITS) - 1) * (math.log(8 + len(votes) / size) * reading / size) ** 2 / 10)
        # The first term is the whole name. If its list is long, it shares its bucket with a common term.
        vote = LEVELS if lists[slot] & 0xFFFF == 0 and size <= _PEEK else min(vote, LEVELS // 8)
        begin = np.int64(postings.buckets[term >> WEIGHT_BITS & mask])
        budget -= reading
        for position in range(begin, begin + reading):
            posting = postings.entries[np.uint64(position)]
            touched[np.uint64(seen)] = vote << 32 | posting >> _CHECK_BITS
            seen += posting & _CHECK == term >> 58

    # Short loops without branches, so that many cache misses are on their way at once.
    read, seen, highest = seen, 0, 0
    for i in range(read):
        prefetch(votes, np.uint32(touched[np.uint64(i + _AHEAD)]))
        entry = np.uint32(touched[i])
        before = np.int64(votes[entry])
        votes[entry] = level = min(before + (touched[i] >> 32), LEVELS - 1)
        touched[np.uint64(seen)] = entry
        seen, highest = seen + (before == 0), max(highest, level)
    for i in range(seen):
        entry = np.uint32(touched[i])
        level, votes[entry] = np.int64(votes[entry]), 0
        if len(hidden):
            level *= not hidden[entry]
        touched[i] |= level << 32
        levels[np.uint64(level)] += 1
    top = min(highest, LEVELS - 2)
    while top and not levels[top]:
        top -= 1
    # Far behind the leader, an entry is only taken to make up the numbers.
    cutoff, above = highest, 0
    while cutoff > 0 and above + levels[cutoff] < (most if 4 * cutoff > top else least):
        above += levels[cutoff]
        cutoff -= 1
    ties, kept = (most if 4 * cutoff > top else max(least, above)) - above, 0
    levels[: highest + 1] = 0
    lowest = max(cutoff + (ties == 0), 1) << 32
    for i in range(seen):
        if touched[i] >= lowest:
            ties -= touched[i] >> 32 == cutoff
            touched[kept] = touched[i]
            kept, lowest = kept + 1, max(lowest, cutoff + (ties == 0) << 32)
    return kept
