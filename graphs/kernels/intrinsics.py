"""Machine operations that numba lacks, each with a twin in plain Python for NUMBA_DISABLE_JIT=1."""

from typing import Any

import numba
from llvmlite import ir

from graphs.kernels.compiling import intrinsic

_WORD = (1 << 64) - 1
_STATE_FACTOR, _VALUE_FACTOR = 0xD1342543DE82EF95, 0x9E3779B97F4A7C15
_ROUNDS = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB))


def _mix(state: int, value: int) -> int:
    bits = (int(state) * _STATE_FACTOR + (int(value) + 1) * _VALUE_FACTOR) & _WORD
    for shift, factor in _ROUNDS:
        bits = (bits ^ bits >> shift) * factor & _WORD
    return (bits ^ bits >> 31) >> 1


@intrinsic(_mix)
def mix(typing: Any, state: Any, value: Any) -> Any:
    """63 well-mixed bits (the SplitMix64 finaliser): both the hash function and the counter-based generator."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        word = ir.IntType(64)
        bits = builder.mul(arguments[0], word(_STATE_FACTOR))
        bits = builder.add(bits, builder.mul(builder.add(arguments[1], word(1)), word(_VALUE_FACTOR)))
        for shift, factor in _ROUNDS:
            bits = builder.mul(builder.xor(bits, builder.lshr(bits, word(shift))), word(factor))
        return builder.lshr(builder.xor(bits, builder.lshr(bits, word(31))), word(1))

    return numba.int64(numba.int64, numba.int64), generate


def _prefetch(array: Any, writing: bool) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), ir.IntType(8).as_pointer())
        number = ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [address.type, number, number, number])
        function = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=shape)
        builder.call(function, [address, number(int(writing)), number(3), number(1)])

    return numba.void(array, numba.int64), generate


@intrinsic(lambda array, position: None)
def prefetch(typing: Any, array: Any, position: Any) -> Any:
    """Start loading an element of a contiguous array, counted as if flat. Any position is safe."""
    return _prefetch(array, False)


@intrinsic(lambda array, position: None)
def prefetch_to_write(typing: Any, array: Any, position: Any) -> Any:
    return _prefetch(array, True)


@intrinsic(lambda bits: (int(bits) & _WORD).bit_count())
def popcount(typing: Any, bits: Any) -> Any:
    return numba.int64(numba.int64), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


@intrinsic(lambda bits: (int(bits) & _WORD).bit_length())
def bit_length(typing: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.sub(ir.IntType(64)(64), builder.ctlz(arguments[0], ir.IntType(1)(0)))

    return numba.int64(numba.int64), generate
