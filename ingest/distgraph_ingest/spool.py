"""Hold a stream until it is needed, on disk once it outgrows memory."""

import pickle
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from tempfile import SpooledTemporaryFile
from typing import IO, TypeVar

T = TypeVar("T")

_IN_MEMORY = 16 << 20


class Spool(Iterator[T]):
    """Replays items once. `left` is how many are still to come."""

    def __init__(self, file: IO[bytes], count: int) -> None:
        self._file = file
        self.left = count

    def __next__(self) -> T:
        if not self.left:
            raise StopIteration
        self.left -= 1
        item: T = pickle.load(self._file)
        return item


@contextmanager
def spooled(items: Iterable[T]) -> Iterator[Spool[T]]:
    """Read `items` to the end now, and replay them once. The file has no name, so a crash leaves nothing."""
    with SpooledTemporaryFile(_IN_MEMORY) as file:
        count = 0
        for item in items:
            pickle.dump(item, file, pickle.HIGHEST_PROTOCOL)
            count += 1
        file.seek(0)
        yield Spool(file, count)
