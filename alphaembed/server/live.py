"""A model folder that is reloaded whenever a writer replaces it."""

import asyncio
from pathlib import Path

from alphaembed.errors import InputError
from alphaembed.index import Index, load
from alphaembed.progress import log
from alphaembed.records.store import MANIFEST

_POLL_SECONDS = 0.5


class LiveIndex:
    """`current` is swapped in one assignment, so a request finishes on the index it started with."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._stamp = self._read_stamp()
        self.current = self._open()

    def _read_stamp(self) -> tuple[int, int] | None:
        try:
            status = (self._path / MANIFEST).stat()
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns

    def _open(self) -> Index:
        index = load(self._path)
        # Load every kernel and the scratch space now, so that no request pays for them.
        index.match(["腾迅科技"], keys=["1"])
        index.explain("腾迅科技", "腾讯科技")
        index.encode(["腾迅科技"])
        return index

    async def follow(self) -> None:
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            if (stamp := self._read_stamp()) != self._stamp:
                self._stamp = stamp
                try:
                    self.current = await asyncio.to_thread(self._open)
                    log.info(f"Now serving {len(self.current):,} names")
                except (InputError, OSError) as error:
                    log.warning(f"Still serving the previous model: {error}")
