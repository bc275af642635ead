"""Array types, and the one way in which kernels are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Ids = NDArray[np.int32]
Offsets = NDArray[np.int64]
Floats = NDArray[np.float64]
Values = NDArray[Any]  # 32-bit counts, which halves the largest tables; or floats, where weights need them
Integers = NDArray[np.integer[Any]]

F = TypeVar("F", bound=Callable[..., Any])


def compiled(function: F) -> F:
    """Compile on first use and keep the result on disk. Other threads run meanwhile."""
    return cast(F, numba.njit(function, cache=True, nogil=True, error_model="numpy"))


def borrowing(function: F) -> F:
    """Compile a function that neither allocates nor returns an array, and so need not count references.

    Counting them costs several times more than reading a short row does.
    """
    return cast(F, numba.njit(function, cache=True, nogil=True, error_model="numpy", _nrt=False))


def inlined(function: F) -> F:
    """For a few lines that kernels of either kind share."""
    return cast(F, numba.njit(function, inline="always"))
