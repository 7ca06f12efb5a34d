"""An inverted index over hashed terms, and the vote by which a query's terms choose a pool of entries.

The index stores no terms. A term's hash picks a bucket, whose posting list it may share with other terms. So a posting
packs an entry's number (high bits) with a check (low 5 bits), which is more of the hash and tells most of them apart.
"""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from alphaembed.embedding.alphabet import Alphabet
from alphaembed.errors import InputError
from alphaembed.messages import Problem
from alphaembed.names.lexicon import Lexicon
from alphaembed.names.tokens import ENGLISH, Names
from alphaembed.retrieval.reading import ReadingScratch, new_reading_scratch, read
from alphaembed.retrieval.terms import (
    MAX_TERMS,
    WEIGHT_BITS,
    WHOLE_NAME,
    TermScratch,
    make_terms,
    new_term_scratch,
    weight_of,
    whole_name_term,
)
from graphs.kernels import Ints, inline, kernel, parallel, prefetch, spans, thread_count

# The check is the top of a term's 63 bits, as far as can be from those that pick its bucket.
_CHECK_BITS = 5
_CHECK_MASK, _CHECK_SHIFT = (1 << _CHECK_BITS) - 1, 63 - _CHECK_BITS
# An entry's number, or a bucket's, must fit in an int32 beside a check.
_NUMBER_BITS = 31 - _CHECK_BITS
MAX_ENTRIES = 1 << _NUMBER_BITS
_BUCKETS_PER_ENTRY, _FEWEST_BUCKETS = 8, 1 << 12
# A name is indexed under no more terms than this for each token, plus this.
_TERMS_PER_TOKEN, _TERMS_PER_NAME = 10, 32
_NAMES_PER_TASK = 1 << 14
# Every thread that sorts scans all the terms, so more than this gain little.
_MOST_SORTING_THREADS = 4

# An entry's votes stop at this number, which the whole name's term gives by itself. No other term gives over an eighth.
MAX_VOTES = 8191
_STRONGEST_VOTE = (MAX_VOTES + 1) // 8
# A vote is weight * log(_RARITY_FLOOR + entries / postings) ** 2 / _VOTE_DIVISOR.
_RARITY_FLOOR, _VOTE_DIVISOR = 8, 10
# So many postings of every list are read even when the budget is spent. Entries are numbered best known first, so the
# start of a long list is still worth a look.
_ALWAYS_READ = 32
# An entry is far behind if the leader has this many times its votes.
_FAR_BEHIND = 4

# How many items ahead of its turn each kind of memory is prefetched.
_VOTES_AHEAD, _BUCKETS_AHEAD, _POSTINGS_AHEAD = 32, 48, 24
_POSTINGS_PER_CACHE_LINE = 16
# Several arrays pack two numbers into an int64, so that one comparison orders them and one store moves both.
_HALF_BITS = 32
_LOW_HALF = (1 << _HALF_BITS) - 1


class Postings(NamedTuple):
    """The posting list of bucket `b` is `entries[buckets[b]:buckets[b + 1]]`, in the order of the entries."""

    buckets: Ints
    entries: Ints


class Tally(NamedTuple):
    """One thread's scratch space for the vote. `votes` and `histogram` are all zeros between queries."""

    # By entry.
    votes: Ints
    # Each item packs a number of votes (high half) and an entry (low half). Read it with `votes_of` and `entry_of`.
    pool: Ints
    # Each item packs the length of a posting list (high half) and the position of its term in the query (low half).
    lists: Ints
    # How many entries have each number of votes.
    histogram: Ints


class _Batch(NamedTuple):
    """The terms of a run of entries, before they are sorted."""

    first_entry: int
    # Each packs a bucket (high bits) and a check.
    terms: Ints
    # Where each entry's terms end.
    ends: Ints


def new_tally(entries: int, budget: int) -> Tally:
    return Tally(
        votes=np.zeros(entries, np.uint16),
        pool=np.empty(budget + _ALWAYS_READ * MAX_TERMS + _VOTES_AHEAD, np.int64),
        lists=np.empty(MAX_TERMS, np.int64),
        histogram=np.zeros(MAX_VOTES + 1, np.int32),
    )


def entries_in(pool: Ints) -> Ints:
    return pool & _LOW_HALF


@inline
def entry_of(item: int) -> int:
    return item & _LOW_HALF


@inline
def votes_of(item: int) -> int:
    return item >> _HALF_BITS


@inline
def _bucket_of(term: int, bucket_count: int) -> int:
    return term >> WEIGHT_BITS & bucket_count - 1


@inline
def _check_of(term: int) -> int:
    return term >> _CHECK_SHIFT


@inline
def _posting_list(postings: Postings, term: int) -> tuple[int, int]:
    """Where the list of the term's bucket begins and ends in `postings.entries`."""
    bucket = _bucket_of(term, len(postings.buckets) - 1)
    return int(np.int64(postings.buckets[bucket])), int(np.int64(postings.buckets[bucket + 1]))


@inline
def _is_posting_of(posting: int, term: int) -> bool:
    """Always true for the term's own postings, and for one in 32 of the others in its bucket."""
    return posting & _CHECK_MASK == _check_of(term)


def make_postings(alphabet: Alphabet, lexicon: Lexicon, names: Names, famous: Ints, threads: int | None) -> Postings:
    """Index the names, whose rows become their entry numbers. `famous` flags those that may be abbreviated."""
    count = len(names.starts) - 1
    if count > MAX_ENTRIES:
        raise InputError(Problem.TOO_MANY_NAMES(limit=MAX_ENTRIES))
    bucket_count = 1 << min(max(count * _BUCKETS_PER_ENTRY, _FEWEST_BUCKETS).bit_length(), _NUMBER_BITS)

    def make_batch(rows: slice) -> _Batch:
        starts = names.starts[rows.start : rows.stop + 1]
        terms = np.empty(_TERMS_PER_TOKEN * (starts[-1] - starts[0]) + _TERMS_PER_NAME * len(starts), np.int32)
        ends = np.empty(len(starts) - 1, np.int32)
        scratch = new_reading_scratch(), new_term_scratch()
        _file_names(alphabet, lexicon, names.tokens, starts, famous[rows], bucket_count, *scratch, terms, ends)
        return _Batch(rows.start, terms[: ends[-1]].copy(), ends)

    return _invert(parallel(make_batch, spans(count, _NAMES_PER_TASK), threads), bucket_count, threads)


def _invert(batches: list[_Batch], bucket_count: int, threads: int | None) -> Postings:
    """A counting sort of the terms by bucket, in which each thread takes its own range of buckets.

    Bucket `b` is counted at `bounds[b + 2]`, so the running sum leaves its start at `bounds[b + 1]`. Placing its
    postings moves that on to its end, which is where the next bucket starts. One array thus serves for all three.
    """
    bounds = np.zeros(bucket_count + 2, np.uint32)
    entries = np.empty(sum(len(batch.terms) for batch in batches), np.int32)
    sorters = min(thread_count(threads), _MOST_SORTING_THREADS)
    bucket_ranges = spans(bucket_count, math.ceil(bucket_count / sorters))

    def sort(buckets: slice, placing: bool) -> None:
        for batch in batches:
            selected = np.empty(len(batch.terms) + 1, np.int64)
            _sort_terms(*batch, buckets.start, buckets.stop, placing, selected, bounds, entries)

    parallel(partial(sort, placing=False), bucket_ranges, threads)
    np.cumsum(bounds, out=bounds)
    parallel(partial(sort, placing=True), bucket_ranges, threads)
    return Postings(bounds[:-1], entries)


@kernel
def _file_names(
    alphabet: Alphabet,
    lexicon: Lexicon,
    tokens: Ints,
    starts: Ints,
    famous: Ints,
    bucket_count: int,
    reading_scratch: ReadingScratch,
    term_scratch: TermScratch,
    terms: Ints,
    ends: Ints,
) -> None:
    """Fill the `terms` and `ends` of a `_Batch`."""
    count, as_query = 0, False
    for row in range(len(ends)):
        name = tokens[starts[row] : starts[row + 1]]
        reading = read(alphabet, lexicon, name, name[0] & ENGLISH > 0, reading_scratch)
        made = make_terms(alphabet, lexicon, reading, as_query, famous[row], term_scratch)
        for term in term_scratch.terms[: min(made, _TERMS_PER_TOKEN * len(name) + _TERMS_PER_NAME)]:
            terms[count] = _bucket_of(term, bucket_count) << _CHECK_BITS | _check_of(term)
            count += 1
        ends[row] = count


@kernel
def _sort_terms(
    first_entry: int,
    terms: Ints,
    ends: Ints,
    first_bucket: int,
    end_bucket: int,
    placing: bool,
    selected: Ints,
    bounds: Ints,
    entries: Ints,
) -> None:
    """Count or place a batch's postings in a range of buckets.

    They are first copied to `selected`, each as a bucket (high half) and a posting, so that the loop over them can
    prefetch. Whether one is in the range is unpredictable, so each is written and the count decides if it stays.
    """
    count = end = 0
    for row in range(len(ends)):
        begin, end = end, ends[row]
        for i in range(begin, end):
            bucket = np.int64(terms[i]) >> _CHECK_BITS
            posting = (first_entry + row) << _CHECK_BITS | terms[i] & _CHECK_MASK
            selected[count] = bucket << _HALF_BITS | posting
            count += int((bucket >= first_bucket) & (bucket < end_bucket))
    for i in range(count):
        bucket = selected[i] >> _HALF_BITS
        prefetch(bounds, (selected[min(i + _BUCKETS_AHEAD, count - 1)] >> _HALF_BITS) + 1)
        if placing:
            prefetch(entries, bounds[(selected[min(i + _POSTINGS_AHEAD, count - 1)] >> _HALF_BITS) + 1])
            entries[bounds[bucket + 1]] = selected[i] & _LOW_HALF
            bounds[bucket + 1] += 1
        else:
            bounds[bucket + 2] += 1


@kernel
def flag_filed(postings: Postings, names: Names, filed: Ints) -> None:
    """Set `filed` for every name that is an entry just as it is, and by collision for a few that are not."""
    for row in range(len(filed)):
        term = whole_name_term(names.tokens[names.starts[row] : names.starts[row + 1]])
        begin, end = _posting_list(postings, term)
        for position in range(begin, end):
            if _is_posting_of(postings.entries[position], term):
                filed[row] = True
                break


@inline
def gather(postings: Postings, terms: Ints, hidden: Ints, budget: int, least: int, most: int, tally: Tally) -> int:
    """Leave the best voted entries at the start of `tally.pool`, in no order, and return how many there are.

    There are at most `most`, and those far behind the leader are only taken to reach `least`. `budget` is the number
    of postings to read. `hidden` is empty, or flags the entries to pass over.
    """
    lists = tally.lists[: _shortest_lists_first(postings, terms, tally.lists)]
    ballots = _read_lists(postings, terms, lists, budget, len(tally.votes), tally.pool)
    voted, highest = _count_votes(tally, ballots, hidden)
    return _keep_best(tally.pool[:voted], tally.histogram, highest, least, most)


@inline
def _shortest_lists_first(postings: Postings, terms: Ints, lists: Ints) -> int:
    """Write the terms' lists that are not empty, and return their count. There are few, so it sorts by insertion."""
    for term in terms:
        prefetch(postings.buckets, _bucket_of(term, len(postings.buckets) - 1))
    count = 0
    for position in range(len(terms)):
        begin, end = _posting_list(postings, terms[position])
        if begin < end:
            for offset in range(0, _ALWAYS_READ + 1, _POSTINGS_PER_CACHE_LINE):
                prefetch(postings.entries, min(begin + offset, end - 1))
            item, slot = (end - begin) << _HALF_BITS | position, count
            while slot and lists[slot - 1] > item:
                lists[slot] = lists[slot - 1]
                slot -= 1
            lists[slot] = item
            count += 1
    return count


@inline
def _repeats_earlier_term(terms: Ints, lists: Ints, slot: int) -> bool:
    """The same term has the same list, so only the lists of the same length, just before this one, are compared."""
    length, term = lists[slot] >> _HALF_BITS, terms[lists[slot] & _LOW_HALF]
    earlier = slot - 1
    while earlier >= 0 and lists[earlier] >> _HALF_BITS == length:
        if terms[lists[earlier] & _LOW_HALF] >> WEIGHT_BITS == term >> WEIGHT_BITS:
            return True
        earlier -= 1
    return False


@inline
def _vote(weight: int, length: int, length_read: int, entry_count: int) -> int:
    """The votes that a term gives each entry on its list: more if the list is short, and few if it is read in part.

    Rarity is squared so that one rare term outvotes the many terms of a common word.
    """
    rarity = math.log(_RARITY_FLOOR + entry_count / length) * length_read / length
    return min(1 + int(weight * rarity**2 / _VOTE_DIVISOR), _STRONGEST_VOTE)


@inline
def _read_lists(postings: Postings, terms: Ints, lists: Ints, budget: int, entry_count: int, pool: Ints) -> int:
    """Write an item of `pool` for each posting read, with its term's vote, and return how many there are."""
    count = 0
    for slot in range(len(lists)):
        if _repeats_earlier_term(terms, lists, slot):
            continue
        length, position = lists[slot] >> _HALF_BITS, lists[slot] & _LOW_HALF
        term, length_read = terms[position], min(length, max(budget, _ALWAYS_READ))
        budget -= length_read
        vote = _vote(weight_of(term), length, length_read, entry_count)
        # If the whole name's list is long, it shares its bucket with a common term and proves nothing.
        if position == WHOLE_NAME and length <= _ALWAYS_READ:
            vote = MAX_VOTES
        begin, _ = _posting_list(postings, term)
        # This is the hottest loop of a search, so it has no branch, and unsigned indices spare numba's test for
        # negative ones. Every posting is written, and the count decides if it stays.
        for at in range(begin, begin + length_read):
            posting = postings.entries[np.uint64(at)]
            pool[np.uint64(count)] = vote << _HALF_BITS | int(posting) >> _CHECK_BITS
            count += _is_posting_of(posting, term)
    return count


@inline
def _count_votes(tally: Tally, ballots: int, hidden: Ints) -> tuple[int, int]:
    """Merge the first `ballots` items of the pool into one for each entry, and fill the histogram.

    Returns the number of entries, and the most votes that any got. A hidden entry is left with none. The loops are
    short and have no unpredictable branch, so that many cache misses are on their way at once.
    """
    votes, pool, histogram = tally.votes, tally.pool, tally.histogram
    count = highest = 0
    for i in range(ballots):
        prefetch(votes, entry_of(pool[np.uint64(i + _VOTES_AHEAD)]))
        entry = entry_of(pool[i])
        before = int(np.int64(votes[entry]))
        votes[entry] = after = min(before + votes_of(pool[i]), MAX_VOTES)
        highest = max(highest, after)
        pool[np.uint64(count)] = entry
        count += before == 0
    for i in range(count):
        entry = entry_of(pool[i])
        total, votes[entry] = np.int64(votes[entry]), 0
        if len(hidden):
            total *= not hidden[entry]
        pool[i] = total << _HALF_BITS | entry
        histogram[np.uint64(total)] += 1
    return count, highest


@inline
def _keep_best(pool: Ints, histogram: Ints, highest: int, least: int, most: int) -> int:
    """Move the best voted items to the front, return their number, and clear the histogram, which spares a sort."""
    # An exact match is no measure for the others, so the leader is the best of the rest.
    leader = min(highest, MAX_VOTES - 1)
    while leader and not histogram[leader]:
        leader -= 1

    # All the entries above the cutoff are kept, and as many of those at it as there is room for.
    cutoff, above = highest, 0
    while True:
        wanted = most if _FAR_BEHIND * cutoff > leader else least
        if cutoff == 0 or above + histogram[cutoff] >= wanted:
            break
        above += histogram[cutoff]
        cutoff -= 1
    histogram[: highest + 1] = 0

    room, kept = wanted - above, 0
    fewest_votes = cutoff if room > 0 and cutoff > 0 else cutoff + 1
    for item in pool:
        if votes_of(item) >= fewest_votes:
            pool[kept] = item
            kept += 1
            if votes_of(item) == cutoff:
                room -= 1
                if not room:
                    fewest_votes = cutoff + 1
    return kept
