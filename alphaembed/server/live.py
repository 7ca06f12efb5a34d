"""A model folder that is reloaded whenever a writer replaces it."""

import asyncio
import hashlib
import time
from pathlib import Path
from typing import NamedTuple

from alphaembed.errors import InputError
from alphaembed.index import Index, load
from alphaembed.messages import Notice
from alphaembed.progress import log
from alphaembed.records.store import MANIFEST

_POLL_SECONDS = 0.5
_LONGEST_RETRY_SECONDS = 60


class Served(NamedTuple):
    # It cannot be called `index`, which is a method of every tuple.
    source: Index
    # Unlike the model's id, this changes with every `add`, `remove` and `tune`. A restart keeps it.
    revision: str


class LiveIndex:
    """`current` is swapped in one assignment, so a request finishes on the index it started with."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.current = self._open(self._read_revision())
        # Why the model on disk is not the one being served.
        self.trouble: str | None = None

    def _read_revision(self) -> str:
        try:
            return hashlib.blake2b((self._path / MANIFEST).read_bytes(), digest_size=8).hexdigest()
        except OSError:
            return ""  # `load` will say what is wrong

    def _open(self, revision: str) -> Served:
        index = load(self._path)
        # Load every kernel and the scratch space now, so that no request pays for them.
        index.match(["腾迅科技（停用）"], keys=["91440300708461136T"], places=["深圳"])
        index.search("tengx", prefix=True)
        index.explain("腾迅科技", "腾讯科技")
        index.encode(["腾迅科技"])
        return Served(index, revision)

    async def follow(self) -> None:
        """Watch the folder until cancelled.

        A model that failed is tried again, ever more seldom, since it may be repaired under the same manifest.
        """
        tried, pause, retry_at = self.current.revision, _POLL_SECONDS, 0.0
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            revision = self._read_revision()
            is_retry_due = self.trouble and time.monotonic() >= retry_at
            if revision != tried:
                tried, pause, self.trouble = revision, _POLL_SECONDS, None
            elif not is_retry_due:
                continue
            await self._reload(revision)
            pause = min(2 * pause, _LONGEST_RETRY_SECONDS)
            retry_at = time.monotonic() + pause

    async def _reload(self, revision: str) -> None:
        try:
            self.current = await asyncio.to_thread(self._open, revision)
        except Exception as error:  # whatever is wrong with this model, the next one must still be loaded
            is_expected = isinstance(error, InputError | OSError)
            trouble = str(error) if is_expected else repr(error)
            if trouble != self.trouble:
                log.warning(Notice.STILL_SERVING(cause=trouble), exc_info=not is_expected)
            self.trouble = trouble
        else:
            self.trouble = None
            log.info(f"Now serving {len(self.current.source):,} names")
