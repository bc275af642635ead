"""Hold a stream until it is needed, on disk once it outgrows memory."""

import pickle
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from tempfile import SpooledTemporaryFile
from typing import TypeVar

T = TypeVar("T")

_IN_MEMORY = 16 << 20


@contextmanager
def spooled(items: Iterable[T]) -> Iterator[Iterator[T]]:
    """Read `items` to the end now, and replay them once. The file has no name, so a crash leaves nothing."""
    with SpooledTemporaryFile(_IN_MEMORY) as file:
        count = 0
        for item in items:
            pickle.dump(item, file, pickle.HIGHEST_PROTOCOL)
            count += 1
        file.seek(0)
        yield (pickle.load(file) for _ in range(count))
