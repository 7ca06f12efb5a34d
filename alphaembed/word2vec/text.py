"""word2vec on running text. The text is read once, into a temporary file of word ids."""

import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, count
from os import PathLike
from pathlib import Path
from threading import Lock
from typing import IO

import numpy as np

from alphaembed.errors import InputError
from alphaembed.messages import Problem
from alphaembed.progress import progress
from alphaembed.tables import files_in, read_lines
from alphaembed.word2vec.corpus import Tokeniser, is_punctuation, tokeniser_named
from alphaembed.word2vec.trainer import Sentences, Settings, train
from alphaembed.word2vec.vectors import Vectors
from graphs.kernels import Floats, Ints, spans

_TOKENS_PER_BATCH = 1 << 16
_TOKEN_BYTES = np.dtype(np.int32).itemsize
# This word stands between sentences, because no tokeniser of lines can produce it.
_BREAK, _BREAK_NUMBER = "\n", 0
# The trainer skips a negative id.
_LEFT_OUT = -1


def train_text(
    text: str | PathLike[str] | Iterable[str | Iterable[str]],
    settings: Settings | None = None,
    *,
    tokeniser: str | Tokeniser = "whitespace",
    min_count: int = 5,
    stop_words: Iterable[str] = (),
    keep_punctuation: bool = True,
    start: Vectors | None = None,
    encoding: str | None = None,
    threads: int | None = None,
) -> Vectors:
    """Train on a file, a folder or an iterable of sentences, each a line or a list of words.

    With `start`, training continues from those vectors, and the result holds their words and the new ones.
    """
    settings = settings or Settings(size=start.matrix.shape[1] if start else Settings.size)
    if start and start.matrix.shape[1] != settings.size:
        raise InputError(Problem.STARTING_SIZE_DIFFERS(starting_size=start.matrix.shape[1], size=settings.size))
    if isinstance(text, str | PathLike):
        text = chain.from_iterable(read_lines(file, encoding) for file in files_in(Path(text)))
    known = start.rows if start else {}
    split = tokeniser_named(tokeniser) if isinstance(tokeniser, str) else tokeniser
    unwanted = {_BREAK, *stop_words}

    def is_wanted(word: str, occurrences: int) -> bool:
        if (occurrences < min_count and word not in known) or word in unwanted or not word.strip():
            return False
        return keep_punctuation or not is_punctuation(word)

    with tempfile.TemporaryFile() as file:
        seen, counts = _number_words((split(line) if isinstance(line, str) else line for line in text), file)
        kept = np.flatnonzero(list(map(is_wanted, seen, counts.tolist())))
        if not len(kept):
            raise InputError(Problem.NO_FREQUENT_WORD(min_count=min_count))
        # The file numbers words in order of first use, and the trainer's ids go from the most frequent down.
        by_frequency = kept[np.argsort(-counts[kept], kind="stable")]
        words = [seen[number] for number in by_frequency.tolist()]
        ids = np.full(len(seen), _LEFT_OUT, np.int32)
        ids[by_frequency] = np.arange(len(by_frequency))
        batches, file_lock = spans(int(counts.sum()), _TOKENS_PER_BATCH), Lock()

        def batch(epoch: int, number: int) -> Sentences:
            with file_lock:
                file.seek(_TOKEN_BYTES * batches[number].start)
                tokens = np.frombuffer(file.read(_TOKEN_BYTES * _TOKENS_PER_BATCH), np.int32)
            breaks = np.flatnonzero(tokens == _BREAK_NUMBER)
            return Sentences(ids[tokens], np.concatenate([[0], breaks, [len(tokens)]]))

        initial = partial(_copy_known_vectors, start, words) if start else None
        matrix, losses = train(counts[by_frequency], batch, len(batches), settings, threads=threads, initial=initial)
    if start and (absent := sorted(known[word] for word in known.keys() - set(words))):
        words, matrix = words + [start.keys[row] for row in absent], np.vstack([matrix, start.matrix[absent]])
    return Vectors(words, matrix, losses)


def _copy_known_vectors(start: Vectors, words: list[str], vectors: Floats) -> None:
    for row, word in enumerate(words):
        if word in start:
            vectors[row] = start[word]


def _number_words(sentences: Iterator[Iterable[str]], file: IO[bytes]) -> tuple[list[str], Ints]:
    """Write the text to `file` as word numbers, given in order of first use. Returns the words and their counts."""
    numbers = defaultdict(count(_BREAK_NUMBER + 1).__next__, {_BREAK: _BREAK_NUMBER})
    counts = np.zeros(len(numbers), np.int64)
    with progress("Reading", None, "words") as bar:
        # Counting a piece takes time in proportion to the vocabulary, so the pieces grow with it.
        while words := _next_words(sentences, at_least=max(_TOKENS_PER_BATCH, len(numbers))):
            try:
                tokens = np.fromiter(map(numbers.__getitem__, words), np.int32, len(words))
            except TypeError:
                raise InputError(Problem.SENTENCE_NOT_FLAT()) from None
            file.write(tokens.data)
            counts = np.bincount(tokens, minlength=len(numbers)) + np.pad(counts, (0, len(numbers) - len(counts)))
            bar.update(len(tokens))
    if odd := [word for word in numbers if not isinstance(word, str)]:
        raise InputError(Problem.WORD_NOT_TEXT(word=repr(odd[0])))
    return list(numbers), counts


def _next_words(sentences: Iterator[Iterable[str]], at_least: int) -> list[str]:
    """The words of the next whole sentences, with a break after each. There are fewer only at the end of the text."""
    words: list[str] = []
    for sentence in sentences:
        if not hasattr(sentence, "__iter__"):
            raise InputError(Problem.NOT_A_SENTENCE(sentence=repr(sentence)))
        words += sentence
        words.append(_BREAK)
        if len(words) >= at_least:
            break
    return words
