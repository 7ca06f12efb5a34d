"""Runs single searches on a thread of their own, so that one core searches while another speaks HTTP."""

import asyncio
from itertools import groupby
from queue import SimpleQueue
from threading import Thread
from typing import NamedTuple

from alphaembed.index import Index
from alphaembed.matching.results import Hit

# Searches that are waiting go in one batch, but few enough that the event loop always has answers to send.
_LARGEST_BATCH = 6


class _Search(NamedTuple):
    source: Index
    k: int
    prefix: bool
    query: str
    answer: "asyncio.Future[list[Hit]]"


class SearchThread:
    def __init__(self) -> None:
        self._waiting: SimpleQueue[_Search] = SimpleQueue()
        Thread(target=self._work, daemon=True).start()

    def search(self, index: Index, query: str, k: int, prefix: bool) -> "asyncio.Future[list[Hit]]":
        search = _Search(index, k, prefix, query, asyncio.get_running_loop().create_future())
        self._waiting.put(search)
        return search.answer

    def _work(self) -> None:
        while True:
            # With nothing waiting, this blocks until one search arrives.
            count = min(max(self._waiting.qsize(), 1), _LARGEST_BATCH)
            batch = [self._waiting.get() for _ in range(count)]
            for (index, k, prefix), alike in groupby(batch, lambda search: (search.source, search.k, search.prefix)):
                searches = list(alike)
                outcome: list[list[Hit]] | Exception
                try:
                    outcome = index.search_many([search.query for search in searches], k, prefix=prefix, threads=1)
                except Exception as error:  # fails these requests, not the thread
                    outcome = error
                searches[0].answer.get_loop().call_soon_threadsafe(_deliver, searches, outcome)


def _deliver(searches: list[_Search], outcome: list[list[Hit]] | Exception) -> None:
    """Runs on the event loop's thread, since a future is not thread-safe."""
    for position, search in enumerate(searches):
        if search.answer.done():  # its request was cancelled
            continue
        if isinstance(outcome, Exception):
            search.answer.set_exception(outcome)
        else:
            search.answer.set_result(outcome[position])
