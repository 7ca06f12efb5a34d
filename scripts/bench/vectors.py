"""Exported vectors on held-out rows: exact recall, int8, the share of the graph, the Faiss index, and export times."""

import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

import alphaembed
from alphaembed.embedding.encoder import INT8_SCALE
from scripts.measuring import Data, cli, header, parser, recall, row, timed, vector_ranks

SETS = {
    "brands": "typo ocr two_chars",
    "firms": "filing",
    "schools": "typed",
    "companies": "typo recalled ticker variants pinyin other_forms traditional english",
}
# How many hits a vector index is asked for, to be rescored.
FETCHED = 50


def with_random_vectors(index: alphaembed.Index) -> alphaembed.Index:
    """Random unit vectors in place of the graph's. Sounds, outlines and weights stay."""
    tables = index.model.tables
    noise = np.random.default_rng(0).standard_normal(tables.alphabet.vectors.shape, np.float32)
    alphabet = tables.alphabet._replace(vectors=noise / np.linalg.norm(noise, axis=1, keepdims=True))
    return alphaembed.Index(replace(index.model, tables=tables._replace(alphabet=alphabet)))


def exact(data: Data, label: str, index: alphaembed.Index) -> None:
    names = list(dict.fromkeys(data.names(label)))
    sets = {f"{label}.{kind}": data.held_out(f"{label}.{kind}") for kind in SETS[label].split()}
    queries = [query for each in sets.values() for query in each.queries]
    answers = [answer for each in sets.values() for answer in each.answers]

    def rounded(texts: list[str]) -> np.ndarray:
        return index.encode(texts, dtype="int8") / np.float32(INT8_SCALE)

    encoders = index.encode, rounded, with_random_vectors(index).encode
    ranks = np.array([vector_ranks(encode, names, queries, answers) for encode in encoders])
    ends = np.cumsum([len(each.queries) for each in sets.values()])
    for name, own in zip(sets, np.split(ranks, ends[:-1], axis=1), strict=True):
        row([f"`{name}`", own.shape[1], *((each <= most).mean() for each in own for most in (1, FETCHED))])


def approximate(data: Data, index: alphaembed.Index, folder: Path) -> None:
    import faiss
    import polars as pl

    alphaembed.export(index, folder / "v.faiss")
    store, names = faiss.read_index(str(folder / "v.faiss")), pl.read_parquet(folder / "v.faiss.parquet")["name"]
    header("Set", "`search`", f"Faiss's top {FETCHED}, rescored", "Index, MB", "Faiss, ms a query")
    for name in ("companies.recalled", "companies.ticker", "companies.pinyin"):
        queries, answers = data.held_out(name)
        (_, found), seconds = timed(partial(store.search, index.encode(queries), FETCHED))
        hits = [names.gather(rows[rows >= 0]).to_list() for rows in found]
        best = [some[np.argmax(index.rescore(query, some))] for query, some in zip(queries, hits, strict=True)]
        size, right = (folder / "v.faiss").stat().st_size, np.equal(best, answers).mean()
        row([f"`{name}`", recall(index, queries, answers), right, round(size / 1e6), 1000 * seconds / len(queries)])


def speeds(index: alphaembed.Index, folder: Path) -> None:
    index.save(folder / "model")
    cli("export", folder / "model", "-o", folder / "first.encoder")  # compiles
    header("`export -o`", "Seconds, best of 3", "MB")
    for output in ("v.npy", "v.npy --dtype int8", "v.parquet", "v.faiss", "v.encoder"):
        file, *options = output.split()
        seconds = min(cli("export", folder / "model", "-o", folder / file, *options).seconds for _ in range(3))
        row([f"`{output}`", f"{seconds:.1f}", round((folder / file).stat().st_size / 1e6)])


def main() -> None:
    options = parser(__doc__)
    options.add_argument("parts", nargs="*", default=["exact", "faiss", "speed"], help="of exact, faiss and speed")
    arguments = options.parse_args()
    data, parts = arguments.data, arguments.parts
    companies = alphaembed.build(data.names("companies"))
    if "exact" in parts:
        header("Set", "Rows", "Recall@1", "@50", "int8 @1", "int8 @50", "Random vectors @1", "Random vectors @50")
        for label in SETS:
            exact(data, label, companies if label == "companies" else alphaembed.build(data.names(label)))
    with tempfile.TemporaryDirectory() as folder:
        if "faiss" in parts:
            approximate(data, companies, Path(folder))
        if "speed" in parts:
            speeds(companies, Path(folder))


if __name__ == "__main__":
    main()
