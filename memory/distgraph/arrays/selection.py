"""Pick from arrays in ways that do not depend on how nodes happen to be numbered."""

import numpy as np

from distgraph.arrays.types import Floats, Ids, Mask, Offsets


def largest(values: Floats, count: int, tolerance: float = 0.0) -> Offsets:
    """Where the `count` largest values are, and any that tie with the last, to within a fraction of it."""
    if len(values) <= count:
        return np.arange(len(values))
    return np.flatnonzero(values >= np.partition(values, -count)[-count] * (1 - tolerance))


def is_among(wanted: Ids, ordered: Ids) -> Mask:
    """Which of `wanted` are in a sorted array that is not empty, at the cost of a binary search for each."""
    return np.asarray(ordered.take(ordered.searchsorted(wanted), mode="clip") == wanted)
