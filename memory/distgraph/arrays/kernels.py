"""The one way in which kernels are compiled."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core.caching import FunctionCache
from numba.extending import intrinsic

from distgraph.arrays.types import Values

F = TypeVar("F", bound=Callable[..., Any])

# numba only watches a kernel's own file, and so would keep code that it took from an older copy of another.
_LAST_EDIT = max(path.stat().st_mtime_ns for path in Path(__file__).parents[1].rglob("*.py"))


class _QuickCache(FunctionCache):  # type: ignore[misc]
    """numba's disk cache, less the import of its whole compiler and of SciPy, which takes a new process half a second.

    Code that counts no references needs neither. `pyproject.toml` bounds numba to versions where this is tested.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file._source_stamp = _LAST_EDIT

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)
        return None


def borrowing(function: F) -> F:
    """Compile a function that neither allocates nor returns an array, and so need not count references.

    Counting them costs several times more than reading a short row does. It is compiled on first use and kept on
    disk, and other threads run while it does.
    """
    kernel = numba.njit(function, nogil=True, error_model="numpy", _nrt=False)
    if not numba.config.DISABLE_JIT:
        kernel._cache = _QuickCache(function)
    return cast(F, kernel)


def inlined(function: F) -> F:
    """For a few lines that kernels share."""
    return cast(F, numba.njit(function, forceinline=True, error_model="numpy", _nrt=False))


def _prefetch(_: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), ir.IntType(8).as_pointer())
        flags = [ir.IntType(32)(flag) for flag in (0, 3, 1)]  # to read; into every cache; as data
        kind = ir.FunctionType(ir.VoidType(), [value.type for value in (address, *flags)])
        builder.call(builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind), [address, *flags])

    return numba.void(array, numba.int64), generate


# In a kernel: start to fetch an array's item at a flat index, and go on. An index past the end does no harm.
prefetch: Callable[[Values, int], None] = (
    (lambda *_: None) if numba.config.DISABLE_JIT else intrinsic(_prefetch)
)
