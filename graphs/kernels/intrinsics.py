"""Machine operations that numba lacks, each with a twin in plain Python for NUMBA_DISABLE_JIT=1."""

from typing import Any

import numba
from llvmlite import ir

from graphs.kernels.compiling import intrinsic

_ALL_64_BITS = (1 << 64) - 1
_STATE_FACTOR, _VALUE_FACTOR = 0xD1342543DE82EF95, 0x9E3779B97F4A7C15
# The SplitMix64 finaliser has two rounds of a shift and a factor, and then a last shift.
_ROUNDS = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB))
_LAST_SHIFT = 31

# These are the codes that `llvm.prefetch` takes after the address.
_TO_READ, _TO_WRITE = 0, 1
_KEEP_IN_EVERY_CACHE = 3
_DATA_CACHE = 1


def _mix(state: int, value: int) -> int:
    bits = (int(state) * _STATE_FACTOR + (int(value) + 1) * _VALUE_FACTOR) & _ALL_64_BITS
    for shift, factor in _ROUNDS:
        bits = (bits ^ bits >> shift) * factor & _ALL_64_BITS
    return (bits ^ bits >> _LAST_SHIFT) >> 1


@intrinsic(_mix)
def mix(typing: Any, state: Any, value: Any) -> Any:
    """Mix two integers into 63 random-looking bits, so that the result is never negative.

    This is both the project's hash function and, called with a seed and a counter, its random number generator.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        word = ir.IntType(64)
        bits = builder.mul(arguments[0], word(_STATE_FACTOR))
        bits = builder.add(bits, builder.mul(builder.add(arguments[1], word(1)), word(_VALUE_FACTOR)))
        for shift, factor in _ROUNDS:
            bits = builder.mul(builder.xor(bits, builder.lshr(bits, word(shift))), word(factor))
        return builder.lshr(builder.xor(bits, builder.lshr(bits, word(_LAST_SHIFT))), word(1))

    return numba.int64(numba.int64, numba.int64), generate


def _prefetch(array: Any, purpose: int) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), ir.IntType(8).as_pointer())
        number = ir.IntType(32)
        function_type = ir.FunctionType(ir.VoidType(), [address.type, number, number, number])
        function = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=function_type)
        builder.call(function, [address, number(purpose), number(_KEEP_IN_EVERY_CACHE), number(_DATA_CACHE)])

    return numba.void(array, numba.int64), generate


@intrinsic(lambda array, position: None)
def prefetch(typing: Any, array: Any, position: Any) -> Any:
    """Start loading an element of a contiguous array, counted as if flat. Any position is safe."""
    return _prefetch(array, _TO_READ)


@intrinsic(lambda array, position: None)
def prefetch_to_write(typing: Any, array: Any, position: Any) -> Any:
    """As `prefetch`, but also start taking the cache line from any other core that holds it."""
    return _prefetch(array, _TO_WRITE)


@intrinsic(lambda bits: (int(bits) & _ALL_64_BITS).bit_count())
def popcount(typing: Any, bits: Any) -> Any:
    return numba.int64(numba.int64), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


@intrinsic(lambda bits: (int(bits) & _ALL_64_BITS).bit_length())
def bit_length(typing: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        zero_is_undefined = ir.IntType(1)(False)
        return builder.sub(ir.IntType(64)(64), builder.ctlz(arguments[0], zero_is_undefined))

    return numba.int64(numba.int64), generate
