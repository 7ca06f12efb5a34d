"""The measurement data that scripts take as their first argument; docs/benchmarks.md describes the folder."""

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
from typing import Any, TypeVar

import numpy as np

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

    def held_out(self, name: str) -> tuple[list[str], list[str]]:
        rows = [row for row in self.rows(f"queries/{name}") if held_out(*row[:2])]
        return [row[0] for row in rows], [row[1] for row in rows]

    def query_sets(self, names: str) -> list[str]:
        return sorted(path.stem for path in self.folder.glob(f"queries/{names}.*.tsv"))


def held_out(query: str, answer: str) -> bool:
    """Three rows in ten, by answer. Nothing is fitted on these, and their misses are not read."""
    return zlib.crc32((answer or query).encode()) % 10 < 3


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
    other = Index(
        make_model(
            index.words.graph, vectors, Census.of(tokens).characters, tables.parents, count(tokens, None), {}, None
        )
    )
    other.add(names)
    return other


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
    asked = encode(queries)
    wanted = np.einsum("ij,ij->i", asked, encode(answers))[:, None] - 1e-6
    return sum(
        np.count_nonzero(asked @ encode(names[start : start + 20_000]).T >= wanted, axis=1)
        for start in range(0, len(names), 20_000)
    )


def run(*command: object) -> tuple[str, float, float]:
    """Run Python with these arguments. Returns its output, its seconds, and its peak memory in GiB."""
    start = perf_counter()
    with subprocess.Popen(
        [sys.executable, *map(str, command)], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{command} failed")
    return output, perf_counter() - start, usage.ru_maxrss / 2**20


def cli(*arguments: object) -> tuple[str, float, float]:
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
