"""Builds a Faiss index whose defaults suit name vectors."""

from collections.abc import Callable, Iterable

from alphaembed.embedding.encoder import DIMENSIONS
from alphaembed.errors import require
from alphaembed.records.encoder import Dtype
from graphs.kernels import Floats, thread_count

# Up to here an exact index is small and quick enough.
EXACT_ROWS = 100_000
_EXACT_LAYOUTS = {"float32": "Flat", "float16": "SQfp16", "int8": "SQ8"}
# Product quantisation keeps four bits for every two dimensions, and scans them all with SIMD. An inverted file would
# not help: a short name often falls in another cluster than its full name, so a search would have to visit most.
_APPROXIMATE_LAYOUT = f"PQ{DIMENSIONS // 2}x4fs"
_TRAINING_ROWS = 10_000


def faiss_bytes(
    rows: int, batches: Iterable[Floats], sample: Callable[[int], Floats], dtype: Dtype | None, threads: int | None
) -> memoryview:
    """The content of an index file, for the caller to write, as Faiss cannot open a Windows path that is not ASCII.

    `batches` are the vectors, each of shape (names, DIMENSIONS) and `rows` in all. `sample(n)` gives at least n of
    them, or all, to train on.
    """
    faiss = require("faiss", "faiss")
    is_approximate = dtype is None and rows > EXACT_ROWS
    layout = _APPROXIMATE_LAYOUT if is_approximate else _EXACT_LAYOUTS[dtype or "float32"]
    index = faiss.index_factory(DIMENSIONS, layout, faiss.METRIC_INNER_PRODUCT)
    earlier_threads = faiss.omp_get_max_threads()  # The setting is the whole process's, so it is put back.
    faiss.omp_set_num_threads(thread_count(threads))
    try:
        if rows and not index.is_trained:
            index.train(sample(_TRAINING_ROWS))
        for vectors in batches:
            index.add(vectors)
    finally:
        faiss.omp_set_num_threads(earlier_threads)
    return memoryview(faiss.serialize_index(index))
