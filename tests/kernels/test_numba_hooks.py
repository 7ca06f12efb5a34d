"""Each of numba's internals that `graphs.kernels` leans on is there, and still does what it is used for."""

import numba
import numpy as np
import pytest
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import CompileResult

from graphs.kernels import inline, kernel

DISPATCHER = numba.njit(lambda: None)
OWNERS = {
    "Dispatcher": DISPATCHER,
    "CompileResult": CompileResult,
    "Codegen": DISPATCHER.targetctx.codegen(),
    "JITCodeLibrary": JITCodeLibrary(DISPATCHER.targetctx.codegen(), "empty"),
}
HOOKS = [
    "Dispatcher._cache",
    "Dispatcher.get_call_template",
    "CompileResult._reduce",
    "CompileResult._rebuild",
    "Codegen.magic_tuple",
    "JITCodeLibrary._finalized",
    "JITCodeLibrary._finalize_specific",
    "JITCodeLibrary._get_module_for_linking",
    "JITCodeLibrary._optimize_final_module",
]


@pytest.mark.parametrize("hook", HOOKS)
def test_the_installed_numba_has_the_hook(hook):
    owner, attribute = hook.split(".")
    assert hasattr(OWNERS[owner], attribute), f"graphs.kernels needs {hook}, which numba {numba.__version__} lacks"


def test_a_helper_is_compiled_once_for_all_integers_and_has_no_machine_code_of_its_own():
    @inline
    def double(value):
        return 2 * value

    assert numba.njit(lambda small: double(small[0]) + double(3) + double(4))(np.array([100], np.int8)) == 214
    assert double.signatures == [(numba.int64,)]
    (compiled,) = double.overloads.values()
    assert {function.linkage.name for function in compiled.library.get_defined_functions()} == {"available_externally"}


def test_a_kernel_counts_no_references_and_so_cannot_allocate():
    with pytest.raises(Exception, match="NRT"):
        kernel(lambda size: np.empty(size).sum())(3)
