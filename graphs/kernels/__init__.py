"""What every numba kernel in the project stands on: compiling, caching, intrinsics, SIMD lanes and threads."""

from graphs.kernels.arrays import Floats, Ints, halve, offsets, take_rows
from graphs.kernels.compiling import inline, kernel
from graphs.kernels.intrinsics import bit_length, mix, popcount, prefetch, prefetch_to_write
from graphs.kernels.threads import parallel, spans, thread_count

__all__ = [
    "Floats",
    "Ints",
    "bit_length",
    "halve",
    "inline",
    "kernel",
    "mix",
    "offsets",
    "parallel",
    "popcount",
    "prefetch",
    "prefetch_to_write",
    "spans",
    "take_rows",
    "thread_count",
]
