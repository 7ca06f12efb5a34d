"""A SIMD value of 64 floats, its lanes, which kernels can load, store, add, subtract, multiply and divide.

LLVM splits it over whatever registers the processor has. Its own vectoriser is no match here: rows are so
short that the alias checks and remainder loops it adds cost more than the arithmetic.
"""

import operator
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.extending import lower_builtin, models, register_model, type_callable

from graphs.kernels.arrays import Floats, Ints
from graphs.kernels.compiling import inline, intrinsic
from graphs.kernels.intrinsics import prefetch, prefetch_to_write

WIDTH = 64
# So many int8 numbers take as much room as the lanes.
BYTE_WIDTH = 4 * WIDTH
_FLOAT_BYTES = 4
CACHE_LINE_BYTES = 64
_FLOATS_PER_CACHE_LINE = CACHE_LINE_BYTES // _FLOAT_BYTES
# LLVM may fuse and reorder the arithmetic, but must still honour NaN and infinity.
_FAST_MATH = ("contract", "reassoc", "nsz")
_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)


class LanesType(numba.types.Type):  # type: ignore[misc]
    pass


_LANES = LanesType("lanes")
register_model(LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def aligned_rows(rows: int, size: int) -> Floats:
    """A matrix of zeros whose rows are padded from `size` to a multiple of WIDTH, and each start on a cache line."""
    width = -(-size // WIDTH) * WIDTH
    buffer = np.zeros(rows * width + _FLOATS_PER_CACHE_LINE, np.float32)
    skip = -buffer.ctypes.data % CACHE_LINE_BYTES // _FLOAT_BYTES
    return buffer[skip : skip + rows * width].reshape(rows, width)


def _window(array: Floats, position: int) -> Floats:
    return array.reshape(-1)[position:][:WIDTH]


def _address(context: Any, builder: Any, array: Any, arguments: Any) -> Any:
    data = context.make_array(array)(context, builder, arguments[0]).data
    return builder.bitcast(builder.gep(data, [arguments[1]]), _VECTOR.as_pointer())


@intrinsic(lambda array, position: _window(array, position).copy())
def load(typing: Any, array: Any, position: Any) -> Any:
    """The lanes at a flat position of a contiguous float32 array."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, array, arguments), align=_FLOAT_BYTES)

    return _LANES(array, numba.int64), generate


@intrinsic(lambda array, position, lanes: np.copyto(_window(array, position), lanes))
def store(typing: Any, array: Any, position: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, array, arguments), align=_FLOAT_BYTES)

    return numba.void(array, numba.int64, _LANES), generate


@intrinsic(lambda value: np.full(WIDTH, value, np.float32))
def spread(typing: Any, value: Any) -> Any:
    """One value in every lane."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), arguments[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), WIDTH)(None))

    return _LANES(numba.float32), generate


@intrinsic(np.sum)
def total(typing: Any, lanes: Any) -> Any:
    """The sum of the lanes, as a float32."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        function_type = ir.FunctionType(ir.FloatType(), [ir.FloatType(), _VECTOR])
        add_lanes = builder.module.declare_intrinsic(f"llvm.vector.reduce.fadd.v{WIDTH}f32", fnty=function_type)
        return builder.call(add_lanes, [ir.FloatType()(-0.0), arguments[0]], fastmath=_FAST_MATH)

    return numba.float32(_LANES), generate


@intrinsic(lambda test, then, otherwise: np.where(test < 0, then, otherwise))
def where_negative(typing: Any, test: Any, then: Any, otherwise: Any) -> Any:
    """In each lane, `then` if `test` is negative and `otherwise` if it is not."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<", arguments[0], _VECTOR(None)), arguments[1], arguments[2])

    return _LANES(_LANES, _LANES, _LANES), generate


@intrinsic(np.maximum)
def maximum(typing: Any, left: Any, right: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *arguments), *arguments)

    return _LANES(_LANES, _LANES), generate


@intrinsic(lambda lanes: sum(1 << int(lane) for lane in np.flatnonzero(lanes)))
def nonzero(typing: Any, lanes: Any) -> Any:
    """The lanes that are not zero, as a bit set."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.bitcast(builder.fcmp_unordered("!=", arguments[0], _VECTOR(None)), ir.IntType(WIDTH))

    return numba.int64(_LANES), generate


def _dot_bytes(left: Ints, left_position: int, right: Ints, right_position: int) -> int:
    ours, theirs = left.reshape(-1)[left_position:][:BYTE_WIDTH], right.reshape(-1)[right_position:][:BYTE_WIDTH]
    return int(ours.astype(np.int64) @ theirs)


@intrinsic(_dot_bytes)
def dot_bytes(typing: Any, left: Any, left_position: Any, right: Any, right_position: Any) -> Any:
    """The dot product of BYTE_WIDTH numbers from each of two contiguous int8 arrays, at these flat positions."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        narrow, wide = (ir.VectorType(ir.IntType(bits), BYTE_WIDTH) for bits in (8, 32))
        addresses = _address(context, builder, left, arguments[:2]), _address(context, builder, right, arguments[2:])
        sides = [
            builder.sext(builder.load(builder.bitcast(at, narrow.as_pointer()), align=1), wide) for at in addresses
        ]
        function_type = ir.FunctionType(wide.element, [wide])
        add_up = builder.module.declare_intrinsic(f"llvm.vector.reduce.add.v{BYTE_WIDTH}i32", fnty=function_type)
        return builder.call(add_up, [builder.mul(*sides)])

    return numba.int32(left, numba.int64, right, numba.int64), generate


@inline
def dot_rows(left: Floats, left_row: int, right: Floats, right_row: int, width: int) -> Any:
    """The float32 dot product of a row from each of two matrices, whose common width is a multiple of WIDTH."""
    products = load(left, left_row * width) * load(right, right_row * width)
    column = WIDTH
    while column < width:
        products = products + load(left, left_row * width + column) * load(right, right_row * width + column)
        column += WIDTH
    return total(products)


@inline
def dot(rows: Floats, left: int, right: int) -> float:
    """`dot_rows` within one matrix of shape (n, WIDTH). As the width is a constant, the loop is compiled away."""
    return float(dot_rows(rows, left, rows, right, WIDTH))


@inline
def prefetch_row(rows: Floats, row: int, to_write: bool = False) -> None:
    """Start loading a row of a matrix whose width is a multiple of WIDTH."""
    width = rows.shape[1]
    # The inner loop has a constant length, so that LLVM unrolls it.
    for column in range(0, width, WIDTH):
        for line in range(0, WIDTH, _FLOATS_PER_CACHE_LINE):
            if to_write:
                prefetch_to_write(rows, row * width + column + line)
            else:
                prefetch(rows, row * width + column + line)


def _define_operator(operation: Any, instruction: str) -> None:
    type_callable(operation)(lambda context: lambda left, right: _LANES if left == right == _LANES else None)
    lower_builtin(operation, _LANES, _LANES)(
        lambda context, builder, signature, arguments: getattr(builder, instruction)(*arguments, flags=_FAST_MATH)
    )


_define_operator(operator.add, "fadd")
_define_operator(operator.sub, "fsub")
_define_operator(operator.mul, "fmul")
_define_operator(operator.truediv, "fdiv")
