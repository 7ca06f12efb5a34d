"""word2vec on running text. The text is read once, into a temporary file of word ids."""

import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, count
from os import PathLike
from pathlib import Path
from threading import Lock
from typing import IO

import numpy as np

from alphaembed.errors import InputError
from alphaembed.progress import progress
from alphaembed.tables import files_in, read_lines
from alphaembed.word2vec.corpus import Tokeniser, is_punctuation, tokeniser_named
from alphaembed.word2vec.trainer import Sentences, Settings, train
from alphaembed.word2vec.vectors import Vectors
from graphs.kernels import Floats, Ints, spans

_BATCH = 1 << 16
# Stands between sentences; no tokeniser of lines can produce it.
_BREAK = "\n"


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
        raise InputError(f"the starting vectors have size {start.matrix.shape[1]}, not {settings.size}")
    if isinstance(text, str | PathLike):
        text = chain.from_iterable(read_lines(file, encoding) for file in files_in(Path(text)))
    known = start.rows if start else {}
    with tempfile.TemporaryFile() as file:
        split = tokeniser_named(tokeniser) if isinstance(tokeniser, str) else tokeniser
        seen, counts = _number_words((split(line) if isinstance(line, str) else line for line in text), file)
        unwanted = {_BREAK, *stop_words}
        kept = [
            number
            for number, (word, times) in enumerate(zip(seen, counts.tolist(), strict=True))
            if (times >= min_count or word in known)
            and word not in unwanted
            and word.strip()
            and (keep_punctuation or not is_punctuation(word))
        ]
        if not kept:
            raise InputError(
                f"no word occurs {min_count} times or more: lower the minimum count, or check the tokeniser"
            )
        order = np.array(kept)[np.argsort(-counts[kept], kind="stable")]
        words = [seen[number] for number in order.tolist()]
        ids = np.full(len(seen), -1, np.int32)
        ids[order] = np.arange(len(order))
        batches, reading = spans(int(counts.sum()), _BATCH), Lock()

        def batch(epoch: int, number: int) -> Sentences:
            with reading:
                file.seek(4 * batches[number].start)
                tokens = np.frombuffer(file.read(4 * _BATCH), np.int32)
            return Sentences(ids[tokens], np.concatenate([[0], np.flatnonzero(tokens == 0), [len(tokens)]]))

        def initial(vectors: Floats) -> None:
            for row, word in enumerate(words if start else ()):
                if start and word in start:
                    vectors[row] = start[word]

        matrix, losses = train(counts[order], batch, len(batches), settings, threads=threads, initial=initial)
    if start and (absent := sorted(known[word] for word in known.keys() - set(words))):
        words, matrix = words + [start.keys[row] for row in absent], np.vstack([matrix, start.matrix[absent]])
    return Vectors(words, matrix, losses)


def _number_words(sentences: Iterator[Iterable[str]], file: IO[bytes]) -> tuple[list[str], Ints]:
    """Write each word's number, in order of first use, with 0 between sentences. Returns the words and their counts."""
    numbers = defaultdict(count(1).__next__, {_BREAK: 0})
    counts = np.zeros(1, np.int64)
    with progress("Reading", None, "words") as bar:
        while True:
            words: list[str] = []
            for sentence in sentences:
                if not hasattr(sentence, "__iter__"):
                    raise InputError(f"a sentence must be a line of text or a list of words, not {sentence!r:.40}")
                words += sentence
                words.append(_BREAK)
                if len(words) >= max(_BATCH, len(numbers)):
                    break
            if not words:
                if odd := [word for word in numbers if not isinstance(word, str)]:
                    raise InputError(f"a word must be text, not {odd[0]!r:.40}")
                return list(numbers), counts
            try:
                tokens = np.fromiter(map(numbers.__getitem__, words), np.int32, len(words))
            except TypeError:
                raise InputError("a sentence must be a flat list of words, each of them text") from None
            file.write(tokens.data)
            counts = np.bincount(tokens, minlength=len(numbers)) + np.pad(counts, (0, len(numbers) - len(counts)))
            bar.update(len(tokens))
