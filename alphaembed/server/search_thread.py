"""Runs single searches on a thread of their own, so that one core searches while another speaks HTTP."""

import asyncio
from itertools import groupby
from queue import SimpleQueue
from threading import Thread
from typing import NamedTuple

from alphaembed.index import Index
from alphaembed.matching.results import Hit

# Searches that are waiting go together, but few enough that the event loop always has answers to send.
_TOGETHER = 6


class _Job(NamedTuple):
    source: Index
    k: int
    prefix: bool
    query: str
    answer: "asyncio.Future[list[Hit]]"


class SearchThread:
    def __init__(self) -> None:
        self._jobs: SimpleQueue[_Job] = SimpleQueue()
        Thread(target=self._work, daemon=True).start()

    def search(self, index: Index, query: str, k: int, prefix: bool) -> "asyncio.Future[list[Hit]]":
        job = _Job(index, k, prefix, query, asyncio.get_running_loop().create_future())
        self._jobs.put(job)
        return job.answer

    def _work(self) -> None:
        while True:
            waiting = [self._jobs.get() for _ in range(min(max(self._jobs.qsize(), 1), _TOGETHER))]
            for (index, k, prefix), alike in groupby(waiting, lambda job: (job.source, job.k, job.prefix)):
                jobs = list(alike)
                outcome: list[list[Hit]] | Exception
                try:
                    outcome = index.search_many([job.query for job in jobs], k, prefix=prefix, threads=1)
                except Exception as error:  # fails these requests, not the thread
                    outcome = error
                jobs[0].answer.get_loop().call_soon_threadsafe(_deliver, jobs, outcome)


def _deliver(jobs: list[_Job], outcome: list[list[Hit]] | Exception) -> None:
    for number, job in enumerate(jobs):
        if not job.answer.done():
            job.answer.set_exception(outcome) if isinstance(outcome, Exception) else job.answer.set_result(
                outcome[number]
            )
