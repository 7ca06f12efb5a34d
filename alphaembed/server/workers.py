"""Shares the processor between requests, so that a small one never waits for a large one."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from http import HTTPStatus
from typing import Any, TypeVar

from starlette.requests import ClientDisconnect, Request

from alphaembed.messages import Problem
from alphaembed.server.refusals import Refusal
from graphs.kernels import spans

Result = TypeVar("Result")
MAX_LARGE_REQUESTS = 16
SLICE_ROWS = 256
_RETRY_SECONDS = 5


class Workers:
    """One thread each for small batches, large batches and files. Nothing is begun for a client that has left."""

    def __init__(self) -> None:
        self._small, self._large, self._files = (ThreadPoolExecutor(1) for _ in range(3))
        self._admitted = 0

    async def on_file(self, request: Request, work: Callable[[], Result]) -> Result:
        with self._admission():
            return await _run(self._files, request, work)

    async def on_rows(self, request: Request, count: int, work: Callable[[slice], Result]) -> AsyncIterator[Result]:
        """Work on a slice of the rows at a time. Large batches take turns, slice by slice."""
        if count <= SLICE_ROWS:
            yield await _run(self._small, request, partial(work, slice(0, count)))
            return
        with self._admission():
            for rows in spans(count, SLICE_ROWS):
                yield await _run(self._large, request, partial(work, rows))

    @contextmanager
    def _admission(self) -> Iterator[None]:
        """Counts a large request while it lasts, or refuses it. Only the event loop's thread calls this."""
        if self._admitted >= MAX_LARGE_REQUESTS:
            busy = Problem.SERVER_BUSY(requests=MAX_LARGE_REQUESTS)
            raise Refusal(HTTPStatus.SERVICE_UNAVAILABLE, busy, {"Retry-After": str(_RETRY_SECONDS)})
        self._admitted += 1
        try:
            yield
        finally:
            self._admitted -= 1


async def _run(thread: ThreadPoolExecutor, request: Request, work: Callable[[], Result]) -> Result:
    """Raises `ClientDisconnect` as soon as the client leaves, which also takes the work out of the queue."""
    done: asyncio.Future[Any] = asyncio.get_running_loop().run_in_executor(thread, work)
    disconnected = asyncio.create_task(_wait_for_disconnect(request))
    try:
        await asyncio.wait((done, disconnected), return_when=asyncio.FIRST_COMPLETED)
        if disconnected.done():
            raise ClientDisconnect
        result: Result = done.result()
        return result
    finally:
        done.cancel()
        disconnected.cancel()


async def _wait_for_disconnect(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
