"""Builds a Faiss index whose defaults suit name vectors."""

from collections.abc import Callable, Iterable

from alphaembed.embedding.encoder import DIMENSIONS
from alphaembed.errors import require
from alphaembed.records.encoder import Dtype
from graphs.kernels import Floats, thread_count

# Up to here an exact index is small and quick enough.
EXACT_ROWS = 100_000
_EXACT = {"float32": "Flat", "float16": "SQfp16", "int8": "SQ8"}
# Four bits for every two dimensions, all scanned with SIMD. Not IVF: a short name often falls in another cluster
# than its full name, so a search would have to visit most of them.
_APPROXIMATE = f"PQ{DIMENSIONS // 2}x4fs"
_SAMPLE = 10_000


def faiss_bytes(
    rows: int, batches: Iterable[Floats], sample: Callable[[int], Floats], dtype: Dtype | None, threads: int | None
) -> memoryview:
    """The content of an index file. Faiss could not write it to a Windows path that is not ASCII.

    `sample` gives at least that many of the vectors, or all, to train on.
    """
    faiss = require("faiss", "faiss")
    layout = _APPROXIMATE if dtype is None and rows > EXACT_ROWS else _EXACT[dtype or "float32"]
    index, earlier = faiss.index_factory(DIMENSIONS, layout, faiss.METRIC_INNER_PRODUCT), faiss.omp_get_max_threads()
    faiss.omp_set_num_threads(thread_count(threads))
    try:
        if rows and not index.is_trained:
            index.train(sample(_SAMPLE))
        for vectors in batches:
            index.add(vectors)
    finally:
        faiss.omp_set_num_threads(earlier)
    return memoryview(faiss.serialize_index(index))
