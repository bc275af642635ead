"""The one way in which kernels are compiled."""

import os
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.extending import intrinsic

from distgraph.arrays.keeping import layout_of
from distgraph.arrays.types import Values

F = TypeVar("F", bound=Callable[..., Any])

# Every file that a kernel could take code or constants from.
_SOURCES = layout_of("arrays/**/*.py measures/**/*.py recall/**/*.py views/**/*.py")


def borrowing(function: F) -> F:
    """Compile a function that neither allocates nor returns an array, and so need not count references.

    Counting them costs several times more than reading a short row does. It is compiled on first use and kept on
    disk, and other threads run while it does.
    """
    # numba files a kernel by its name and watches only its own file, so it would keep code from an old copy of another.
    function.__qualname__ += f"_{_SOURCES}"
    compiled = partial(numba.njit, function, nogil=True, error_model="numpy", _nrt=False)
    try:
        kernel = compiled(cache=True)
    except RuntimeError:  # there is no folder to keep it in, so each process compiles its own
        return cast(F, compiled())
    _load_quickly(getattr(kernel, "_cache", None))
    return cast(F, kernel)


def _load_quickly(cache: Any) -> None:
    """Before it reads a kernel from disk, numba imports its whole compiler and SciPy, which takes half a second.

    Code that counts no references needs neither. A numba that is arranged otherwise merely starts slower.
    """
    if hasattr(cache, "_load_overload") and os.name == "posix":  # Windows needs its guard on shared files
        cache.load_overload = cache._load_overload


def inlined(function: F) -> F:
    """For a few lines that kernels share."""
    return cast(F, numba.njit(function, forceinline=True, error_model="numpy", _nrt=False))


@inlined
def wide(number: int) -> int:
    """An array's 32-bit item as a full integer, so that sums cannot overflow and one compiled version serves."""
    return int(number) + 0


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
