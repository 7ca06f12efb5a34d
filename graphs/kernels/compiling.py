"""The three kinds of compiled function. With NUMBA_DISABLE_JIT=1 each stays plain Python."""

from collections.abc import Callable
from copy import copy
from functools import cache
from types import BuiltinFunctionType
from typing import Any, TypeVar, cast

import numba
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.extending import intrinsic as numba_intrinsic

from graphs.kernels.caching import cache_on_disk

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels never allocate, so they can drop reference counting, whose atomics make threads queue on shared arrays.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
# Of numba's passes, those for what no kernel has: closures, `with`, array expressions and references to release.
_IDLE_PASSES = (
    "inline_closure_likes",
    "inline_inlinables",
    "inline_overloads",
    "ir_legalization",
    "ir_processing",
    "nopython_rewrites",
    "with_lifting",
)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL, and is cached on disk where possible."""
    if numba.config.DISABLE_JIT:
        return function
    compiled = numba.njit(nogil=True, pipeline_class=_Kernel, **_OPTIONS)(function)
    cache_on_disk(compiled)
    return cast(Function, compiled)


def inline(function: Function) -> Function:
    """Compile a function that only kernels call."""
    if numba.config.DISABLE_JIT:
        return function
    compiled = numba.njit(no_cpython_wrapper=True, forceinline=True, pipeline_class=_Helper, **_OPTIONS)(function)
    # Left alone, numba compiles it anew for each integer width and constant it is called with.
    resolve = compiled.get_call_template
    compiled.get_call_template = lambda kinds, named: resolve([_widen(kind) for kind in kinds], named)
    return cast(Function, compiled)


def intrinsic(twin: Callable[..., Any]) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Define a function by the LLVM instructions it stands for. `twin` does the same in plain Python."""
    return lambda definition: twin if numba.config.DISABLE_JIT else numba_intrinsic(definition)


def _widen(kind: Any) -> Any:
    return numba.int64 if isinstance(kind, numba.types.Integer) else numba.types.unliteral(kind)


class _HelperLibrary(JITCodeLibrary):  # type: ignore[misc]
    """A helper only ever runs as a copy inside a kernel, so only there is it optimised and made machine code."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_specific(self) -> None:
        self._finalized = True
        self._get_module_for_linking()  # the copy that callers get
        for function in self.get_defined_functions():
            function.linkage = "available_externally"
        super()._finalize_specific()


@cache
def _remembering(typing: Any) -> Any:
    """A copy of numba's typing context that tries the many forms of `+` or `[]` once for each set of types."""
    remembered = cache(lambda function, kinds: typing.resolve_function_type(function, kinds, {}))

    def resolve(function: Any, kinds: Any, named: Any) -> Any:
        if named or not isinstance(function, numba.types.Function | BuiltinFunctionType):
            return typing.resolve_function_type(function, kinds, named)
        return remembered(function, tuple(kinds))

    context = copy(typing)
    context.resolve_function_type = resolve
    return context


class _Kernel(Compiler):  # type: ignore[misc]
    def __init__(self, typing: Any, *rest: Any) -> None:
        typing.refresh()  # first, or what it registers would be tied to the copy
        super().__init__(_remembering(typing), *rest)

    def define_pipelines(self) -> Any:
        pipelines = super().define_pipelines()
        pipelines[0].passes[:] = [step for step in pipelines[0].passes if step[0].name() not in _IDLE_PASSES]
        return pipelines


class _Helper(_Kernel):
    def __init__(self, typing: Any, target: Any, library: Any, *rest: Any) -> None:
        super().__init__(typing, target, _HelperLibrary(target.codegen(), "helper"), *rest)
