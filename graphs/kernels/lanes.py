"""A 64-float SIMD value for kernels.

LLVM splits it over whatever registers the processor has. Its own vectoriser is no match here: rows are so
short that the alias checks and remainder loops it adds cost more than the arithmetic.
"""

import operator
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.extending import lower_builtin, models, register_model, type_callable

from graphs.kernels.arrays import Floats
from graphs.kernels.compiling import inline, intrinsic
from graphs.kernels.intrinsics import prefetch

WIDTH = 64
_FLAGS = ("contract", "reassoc", "nsz")
_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)


class LanesType(numba.types.Type):  # type: ignore[misc]
    pass


_LANES = LanesType("lanes")
register_model(LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def aligned_rows(rows: int, size: int) -> Floats:
    """Zeros, each row padded to whole lanes and starting on a cache line."""
    width = -(-size // WIDTH) * WIDTH
    buffer = np.zeros(rows * width + 16, np.float32)
    skip = -buffer.ctypes.data % 64 // 4
    return buffer[skip : skip + rows * width].reshape(rows, width)


def _window(array: Floats, position: int) -> Floats:
    return array.reshape(-1)[position:][:WIDTH]


def _address(context: Any, builder: Any, array: Any, arguments: Any) -> Any:
    data = context.make_array(array)(context, builder, arguments[0]).data
    return builder.bitcast(builder.gep(data, [arguments[1]]), _VECTOR.as_pointer())


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    shape = ir.FunctionType(result, [argument.type for argument in arguments])
    function = builder.module.declare_intrinsic(f"llvm.{name}.v{WIDTH}f32", fnty=shape)
    return builder.call(function, arguments, fastmath=_FLAGS)


@intrinsic(lambda array, position: _window(array, position).copy())
def load(typing: Any, array: Any, position: Any) -> Any:
    """The lanes at a flat position of a contiguous float32 array."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, array, arguments), align=4)

    return _LANES(array, numba.int64), generate


@intrinsic(lambda array, position, lanes: np.copyto(_window(array, position), lanes))
def store(typing: Any, array: Any, position: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, array, arguments), align=4)

    return numba.void(array, numba.int64, _LANES), generate


@intrinsic(lambda value: np.full(WIDTH, value, np.float32))
def spread(typing: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), arguments[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), WIDTH)(None))

    return _LANES(numba.float32), generate


@intrinsic(np.sum)
def total(typing: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _call(builder, "vector.reduce.fadd", ir.FloatType(), ir.FloatType()(-0.0), arguments[0])

    return numba.float32(_LANES), generate


@intrinsic(lambda test, then, otherwise: np.where(test < 0, then, otherwise))
def where_negative(typing: Any, test: Any, then: Any, otherwise: Any) -> Any:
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


@inline
def dot(rows: Floats, left: int, right: int) -> float:
    """Of two rows that are each one lane wide."""
    return float(total(load(rows, left * WIDTH) * load(rows, right * WIDTH)))


@inline
def prefetch_row(rows: Floats, row: int) -> None:
    for line in range(0, WIDTH, 16):
        prefetch(rows, row * WIDTH + line)


def _define(operation: Any, instruction: str) -> None:
    type_callable(operation)(lambda context: lambda left, right: _LANES if left == right == _LANES else None)
    lower_builtin(operation, _LANES, _LANES)(
        lambda context, builder, signature, arguments: getattr(builder, instruction)(*arguments, flags=_FLAGS)
    )


for _name, _instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    _define(getattr(operator, _name), _instruction)
