"""Array types, and the one way in which kernels are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numpy.typing import NDArray

Ids = NDArray[np.int32]
Offsets = NDArray[np.int64]
Floats = NDArray[np.float64]
Values = NDArray[Any]  # 32-bit counts, which halves the largest tables; or floats, where weights need them
Integers = NDArray[np.integer[Any]]

F = TypeVar("F", bound=Callable[..., Any])


class _QuickCache(FunctionCache):  # type: ignore[misc]
    """numba's disk cache, less the import of its whole compiler and of SciPy, which takes a new process half a second.

    Code that counts no references needs neither. `pyproject.toml` bounds numba to versions where this is tested.
    """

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
    return cast(F, numba.njit(function, inline="always"))
