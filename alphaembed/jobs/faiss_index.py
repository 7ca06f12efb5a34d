"""Builds a Faiss index whose defaults suit name vectors."""

import math
from collections.abc import Callable, Iterable

from alphaembed.embedding.encoder import DIMENSIONS
from alphaembed.errors import require
from alphaembed.records.encoder import Dtype
from graphs.kernels import Floats, thread_count

# Up to here an exact index is small and quick enough.
EXACT_ROWS = 100_000
_EXACT = {"float32": "Flat", "float16": "SQfp16", "int8": "SQ8"}
# Four bits for every two dimensions, laid out for SIMD.
_CODES = f"PQ{DIMENSIONS // 2}x4fs"
# Names form only loose clusters, so a search must visit this share of them. Faiss's own default is one list.
_PROBED = 1 / 8
_SAMPLE_PER_LIST = 48


def faiss_bytes(
    rows: int, batches: Iterable[Floats], sample: Callable[[int], Floats], dtype: Dtype | None, threads: int | None
) -> memoryview:
    """The content of an index file. Faiss could not write it to a Windows path that is not ASCII.

    `sample` gives at least that many of the vectors, or all, to train on.
    """
    faiss = require("faiss", "faiss")
    lists, approximate = math.isqrt(rows), dtype is None and rows > EXACT_ROWS
    layout = f"IVF{lists},{_CODES}" if approximate else _EXACT[dtype or "float32"]
    index, earlier = faiss.index_factory(DIMENSIONS, layout, faiss.METRIC_INNER_PRODUCT), faiss.omp_get_max_threads()
    if approximate:
        index.nprobe = math.ceil(lists * _PROBED)
    faiss.omp_set_num_threads(thread_count(threads))
    try:
        if rows and not index.is_trained:
            index.train(sample(max(_SAMPLE_PER_LIST * lists, 10_000)))
        for vectors in batches:
            index.add(vectors)
    finally:
        faiss.omp_set_num_threads(earlier)
    return memoryview(faiss.serialize_index(index))
