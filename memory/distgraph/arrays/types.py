"""The types of arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]
Ids = NDArray[np.int32]
Offsets = NDArray[np.int64]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Values = NDArray[Any]  # 32-bit counts, which halves the largest tables; or floats, where weights need them
Integers = NDArray[np.integer[Any]]
