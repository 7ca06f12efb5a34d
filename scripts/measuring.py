"""The measurement data that scripts take as their first argument; docs/benchmarks.md describes the folder."""

import argparse
import gzip
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from time import perf_counter
from typing import Any, TypeVar

Result = TypeVar("Result")


class Data:
    def __init__(self, folder: str) -> None:
        self.folder = Path(folder)

    def names(self, name: str) -> list[str]:
        return gzip.decompress((self.folder / f"{name}.txt.gz").read_bytes()).decode().splitlines()

    def rows(self, name: str) -> list[list[str]]:
        return [line.split("\t") for line in (self.folder / f"{name}.tsv").read_text("utf-8").splitlines()]

    def queries(self, name: str) -> tuple[list[str], list[str]]:
        rows = self.rows(f"queries/{name}")
        return [row[0] for row in rows], [row[1] for row in rows]

    def query_sets(self, names: str) -> list[str]:
        return sorted(path.stem for path in self.folder.glob(f"queries/{names}.*.tsv"))


def parser(description: str | None) -> argparse.ArgumentParser:
    result = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    result.add_argument("data", type=Data, help="the folder of measurement data")
    return result


def recall(index: Any, queries: Sequence[str], answers: Sequence[str]) -> float:
    found = index.search_many(queries, k=1)
    return sum(hits[0].name == answer for hits, answer in zip(found, answers, strict=True) if hits) / len(answers)


def timed(work: Callable[[], Result]) -> tuple[Result, float]:
    start = perf_counter()
    return work(), perf_counter() - start


def row(cells: Iterable[object]) -> None:
    """Print one row of a Markdown table."""
    print("|", " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def header(*cells: str) -> None:
    print()
    row(cells)
    row(["---"] * len(cells))


def best_time(work: Callable[[], object], repeats: int = 5) -> float:
    return min(timed(work)[1] for _ in range(repeats))
