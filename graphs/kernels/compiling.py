"""The three kinds of compiled function. With NUMBA_DISABLE_JIT=1 each stays plain Python.

Comments that begin "Private to numba" mark where this package leans on numba's internals, and say what that buys.
`tests/kernels/test_numba_hooks.py` checks each such hook against the installed numba.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.extending import intrinsic as numba_intrinsic

from graphs.kernels.caching import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])

# Private to numba: `_nrt` turns off reference counting, whose atomic operations make threads queue on shared arrays.
# The price is that a kernel cannot allocate, so its caller passes scratch space.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL, and is cached on disk where possible."""
    if numba.config.DISABLE_JIT:
        return function
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    # Private to numba: with its own `cache=True`, a kernel would run stale code after a change to one of its helpers.
    compiled._cache = KernelCache(function)
    return cast(Function, compiled)


def inline(function: Function) -> Function:
    """Compile a helper, which only kernels and other helpers can call. It takes every integer as an int64."""
    if numba.config.DISABLE_JIT:
        return function
    options = {"no_cpython_wrapper": True, "forceinline": True, "pipeline_class": _HelperCompiler, **_OPTIONS}
    compiled = numba.njit(**options)(function)
    # Private to numba: widening the arguments compiles a helper once, not once for each integer width and constant
    # that it is called with. That saves about 12 CPU seconds of a first run.
    resolve = compiled.get_call_template
    compiled.get_call_template = lambda types, keywords: resolve([_widen(each) for each in types], keywords)
    return cast(Function, compiled)


def intrinsic(twin: Callable[..., Any]) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Define a function by the LLVM instructions it stands for. `twin` does the same in plain Python."""
    return lambda definition: twin if numba.config.DISABLE_JIT else numba_intrinsic(definition)


def _widen(argument_type: Any) -> Any:
    return numba.int64 if isinstance(argument_type, numba.types.Integer) else numba.types.unliteral(argument_type)


# Private to numba: a helper only ever runs as a copy inside a kernel, so this library neither optimises it alone nor
# turns it into machine code. That saves about 15 CPU seconds of a first run.
class _HelperLibrary(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_specific(self) -> None:
        # numba keeps the copy that it makes here for callers to link, so that copy must be made first.
        self._finalized = True
        self._get_module_for_linking()
        # LLVM emits no machine code for a function with this linkage.
        for function in self.get_defined_functions():
            function.linkage = "available_externally"
        super()._finalize_specific()


class _HelperCompiler(Compiler):  # type: ignore[misc]
    def __init__(self, typing_context: Any, target_context: Any, library: Any, *rest: Any) -> None:
        super().__init__(typing_context, target_context, _HelperLibrary(target_context.codegen(), "helper"), *rest)
