"""Counting the results of `match` as they stream to a file."""

from collections import Counter

import polars as pl

_STATUSES = ("exact", "matched", "ambiguous", "none")


class Tally:
    def __init__(self) -> None:
        self.has_no_candidate: list[bool] = []  # It has an item for each query, in order.
        self._statuses: Counter[str] = Counter()
        self._decided = 0

    def add(self, results: pl.DataFrame) -> None:
        """Only a query's first row counts. That has the rank 1, or no rank if there was no candidate."""
        first_rows = results.select("rank", "status", "decision").filter(pl.col("rank").fill_null(1) == 1)
        self.has_no_candidate.extend(first_rows["rank"].is_null())
        self._statuses.update(first_rows["status"].to_list())
        self._decided += first_rows["decision"].count()

    def summary(self, *, with_decisions: bool) -> str:
        counts = ", ".join(f"{self._statuses[status]:,} {status}" for status in _STATUSES)
        decided = f"; {self._decided:,} of them as decided" if with_decisions else ""
        return f"{len(self.has_no_candidate):,} rows: {counts}{decided}"
