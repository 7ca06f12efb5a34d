"""What the scripts share: the folder of data that docs/accuracy.md describes, and ways to time, run and report."""

import argparse
import gzip
import os
import socket
import subprocess
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from time import perf_counter, sleep
from typing import Any, NamedTuple, TypeVar

import numpy as np

Result = TypeVar("Result")
_KIB_IN_A_GIB = 2**20
# Inner products that differ by less than this are a tie.
_ROUNDING = 1e-6
_NAMES_PER_BATCH = 20_000


class QuerySet(NamedTuple):
    queries: list[str]
    # The listed name that each query means, or "" if nothing should match.
    answers: list[str]


class Finished(NamedTuple):
    """What a process printed, and what it cost."""

    output: str
    seconds: float
    peak_gib: float


class Data:
    def __init__(self, folder: str) -> None:
        self.folder = Path(folder)

    def lines(self, file: str) -> list[str]:
        content = (self.folder / file).read_bytes()
        return (gzip.decompress(content) if file.endswith(".gz") else content).decode().splitlines()

    def names(self, name: str) -> list[str]:
        return self.lines(f"{name}.txt.gz")

    def rows(self, name: str) -> list[list[str]]:
        return [line.split("\t") for line in self.lines(f"{name}.tsv")]

    def queries(self, name: str) -> QuerySet:
        rows = self.rows(f"queries/{name}")
        return QuerySet([query for query, *_ in rows], [answer for _, answer, *_ in rows])

    def held_out(self, name: str) -> QuerySet:
        pairs = [pair for pair in zip(*self.queries(name), strict=True) if held_out(*pair)]
        return QuerySet([query for query, _ in pairs], [answer for _, answer in pairs])

    def query_sets(self, label: str) -> list[str]:
        """The names of the sets whose answers are in this list."""
        return sorted(path.stem for path in self.folder.glob(f"queries/{label}.*.tsv"))


def tenth_of(query: str, answer: str) -> int:
    """Splits rows ten ways, so that all the queries for one name fall together."""
    return zlib.crc32((answer or query).encode()) % 10


def held_out(query: str, answer: str) -> bool:
    """Three rows in ten, by answer. Nothing is fitted on these, and their misses are not read."""
    return tenth_of(query, answer) < 3


def parser(description: str | None) -> argparse.ArgumentParser:
    result = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    result.add_argument("data", type=Data, help="the folder of measurement data")
    return result


def recall(index: Any, queries: Sequence[str], answers: Sequence[str]) -> float:
    found = index.search_many(queries, k=1)
    return sum(hits[0].name == answer for hits, answer in zip(found, answers, strict=True) if hits) / len(answers)


def with_vectors(index: Any, names: list[str], vectors: np.ndarray) -> Any:
    """An index of the same names and graph, as if training had given these node vectors."""
    from alphaembed import Index
    from alphaembed.embedding.census import Census
    from alphaembed.embedding.statistics import count
    from alphaembed.embedding.training import make_model
    from alphaembed.names.parser import tokenise

    tables = index.model.tables
    tokens = tokenise(names, tables.lexicon, None)
    characters, counted = Census.of(tokens).characters, count(tokens, None)
    other = Index(make_model(index.words.graph, vectors, characters, tables.parents, counted, {}, None))
    other.add(names)
    return other


@contextmanager
def ranking_with(weights: Path) -> Iterator[None]:
    """Within the block, every index ranks with this file of weights in place of the package's."""
    from alphaembed.scoring import network

    def switch_to(path: Path) -> None:
        network.WEIGHTS_PATH = path
        network.default_network.cache_clear()
        network.network_of.cache_clear()

    before = network.WEIGHTS_PATH
    switch_to(weights)
    try:
        yield
    finally:
        switch_to(before)


class Verdicts(NamedTuple):
    """What `Index.match` made of each query."""

    # Whether the best record is the answer, accepted or not.
    right: np.ndarray
    accepted: np.ndarray
    confidence: np.ndarray


def verdicts(index: Any, queries: Sequence[str], answers: Sequence[str]) -> Verdicts:
    from alphaembed import normalise

    matches = index.match(queries)
    best = [each.match or each.nearest for each in matches]
    right = [bool(hit) and normalise(hit.name) == normalise(answer) for hit, answer in zip(best, answers, strict=True)]
    return Verdicts(
        np.array(right, bool),
        np.array([each.match is not None for each in matches], bool),
        np.array([hit.confidence if hit else 0.0 for hit in best]),
    )


def mistyped(name: str) -> str:
    """With its fourth character, which is usually in the brand, replaced by its sixth."""
    return name[:3] + name[5:6] + name[4:]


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


def vector_ranks(
    encode: Callable[[list[str]], np.ndarray], names: list[str], queries: list[str], answers: list[str]
) -> np.ndarray:
    """Each answer's rank by exact inner product. A tie counts against it."""
    vectors = encode(queries)
    to_answer = np.einsum("ij,ij->i", vectors, encode(answers))[:, None]
    ranks = np.zeros(len(queries), int)
    for start in range(0, len(names), _NAMES_PER_BATCH):
        to_names = vectors @ encode(names[start : start + _NAMES_PER_BATCH]).T
        ranks += np.count_nonzero(to_names >= to_answer - _ROUNDING, axis=1)
    return ranks


def run(*command: object) -> Finished:
    """Run Python with these arguments."""
    start = perf_counter()
    with subprocess.Popen(
        [sys.executable, *map(str, command)], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{command} failed")
    return Finished(output, perf_counter() - start, usage.ru_maxrss / _KIB_IN_A_GIB)


def cli(*arguments: object) -> Finished:
    return run("-m", "alphaembed", *arguments)


def write_lines(path: Path, lines: Iterable[str]) -> Path:
    path.write_text("".join(f"{line}\n" for line in lines), "utf-8")
    return path


@contextmanager
def serving(model: Path) -> Iterator[tuple[Any, int]]:
    """An HTTP client for `alphaembed serve` on a free loopback port, and the server's process id."""
    import httpx

    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    server = subprocess.Popen(
        [sys.executable, "-m", "alphaembed", "serve", model, "--port", str(port)], stderr=subprocess.DEVNULL
    )
    try:
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=120) as client:
            while server.poll() is None:
                with suppress(httpx.ConnectError):
                    client.get("/health")
                    break
                sleep(0.1)
            yield client, server.pid
    finally:
        server.terminate()
        server.wait()


def local_cluster(memory_mib: int = 1024, **settings: object) -> Any:
    """A Spark session with two separate executors, on loopback."""
    import pyspark

    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable, SPARK_HOME=pyspark.__path__[0])
    settings |= {"driver.host": "127.0.0.1", "driver.bindAddress": "127.0.0.1", "ui.enabled": "false"}
    settings |= {"ui.showConsoleProgress": "false", "sql.shuffle.partitions": 2, "executor.memory": f"{memory_mib}m"}
    builder = pyspark.sql.SparkSession.builder.master(f"local-cluster[2,1,{memory_mib}]")
    return builder.config(map={f"spark.{name}": value for name, value in settings.items()}).getOrCreate()
