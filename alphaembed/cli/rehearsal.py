"""On the first run, other processes compile the slowest kernels, by using them on a model that knows nothing.

A process compiles on one core only, so this is what lets the other cores shorten the wait. The command picks up the
results from the cache on disk, and itself compiles whatever a rehearsal has not begun.
"""

import atexit
import gc
import os
import subprocess
import sys
import threading
from functools import cache

import numpy as np
from numba.core import event

from alphaembed.embedding.alphabet import CODE_POINTS, make_alphabet
from alphaembed.embedding.model import Model, Parents, Tables
from alphaembed.embedding.statistics import Statistics
from alphaembed.names import parser
from alphaembed.names.tokens import Names
from alphaembed.names.vocabulary import default_lexicon
from alphaembed.retrieval.retriever import FULL
from alphaembed.scoring.entries import make_entries
from alphaembed.scoring.pairs import compare_tokens
from graphs.characters import common_characters
from graphs.kernels import thread_count
from graphs.kernels.lanes import WIDTH, aligned_rows

PARTS = ("scoring", "retrieval")


class _FirstRunListener(event.Listener):  # type: ignore[misc]
    """Every job begins by tokenising, so a cache without that kernel has none of the others."""

    started = False

    def on_start(self, compilation: event.Event) -> None:
        if compilation.data["dispatcher"] is parser.tokenise_codes and not self.started:
            self.started = True
            _start()

    def on_end(self, compilation: event.Event) -> None:
        pass


@cache
def share_compiling() -> None:
    """Have the rehearsals start if this turns out to be a first run, and there is a core to spare."""
    if thread_count(None) > 1:
        event.register("numba:compile", _FirstRunListener())


def _start() -> None:
    # The file is run by its path, because `-m` would import whatever the working folder holds.
    command, quiet = [sys.executable, __file__], subprocess.DEVNULL
    for part in PARTS:
        process = subprocess.Popen([*command, part], stdin=subprocess.PIPE, stdout=quiet, stderr=quiet)
        # This reference also keeps the pipe open for as long as the command runs.
        atexit.register(process.kill)


def _end_with_parent() -> None:
    """Standard input is a pipe from the parent, which the system closes however the parent ends, SIGKILL included."""
    # The wait is on a copy, because on Windows a pending read of standard input blocks the loading of libraries.
    pipe = os.dup(sys.stdin.fileno())
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())

    def wait() -> None:
        os.read(pipe, 1)
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()


def rehearse(part: str) -> None:
    characters, none = common_characters(), np.zeros(0, np.int64)
    vectors = np.random.default_rng(0).random((len(characters), WIDTH), np.float32)
    alphabet = make_alphabet(dict(zip(characters, vectors, strict=True)), {}, np.zeros(CODE_POINTS), 1)
    statistics = Statistics(np.zeros(1, np.int64), aligned_rows(1, WIDTH))
    model = Model("", Tables(default_lexicon(), alphabet, statistics, Parents(none, none), None), None, {})  # type: ignore[arg-type]
    name = Names(np.array([ord("名")], np.int64), np.arange(2, dtype=np.int64))
    if part == "scoring":
        compare_tokens(model, name, name)
    else:
        entries, _ = make_entries(model, name, np.ones(1, np.int64), np.zeros(1, bool), 1)
        entries.retriever().shortlist(model, entries.encoded, FULL.shortlist)


if __name__ == "__main__":
    gc.disable()
    _end_with_parent()
    rehearse(sys.argv[1])
