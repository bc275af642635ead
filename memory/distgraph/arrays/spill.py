"""Arrays that grow on disk once they are large, so that building needs little RAM.

Their files have no name, so nothing is left of them when the process ends, however it does.
"""

import mmap
import os
import tempfile
import weakref
from contextlib import suppress
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import DTypeLike

from distgraph.arrays.types import Values

_HELD = 1 << 22  # bytes of a column that stay in RAM


class Spill:
    """Makes arrays in a folder. With none, or once its disk is full, they stay in RAM."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder
        self._mapped: list[weakref.ref[mmap.mmap]] = []

    def zeros(self, size: int, dtype: DTypeLike) -> Values:
        """They are written out, since a full disk would end the process that filled a hole."""
        column = Column(self, dtype)
        for start in range(0, size, _HELD):
            column.append(np.zeros(min(_HELD, size - start), dtype))
        return column.finish()

    def mapped(self, file: IO[bytes], size: int) -> mmap.mmap:
        memory = mmap.mmap(file.fileno(), size)
        self._mapped.append(weakref.ref(memory))
        return memory

    def rest(self) -> None:
        """Hand the pages that have been read back to the system's cache, which may keep them."""
        for reference in self._mapped if hasattr(mmap, "MADV_DONTNEED") else ():
            if memory := reference():
                memory.madvise(mmap.MADV_DONTNEED)


class Column:
    """An array that is given in pieces."""

    def __init__(self, spill: Spill, dtype: DTypeLike) -> None:
        self._spill, self._dtype = spill, np.dtype(dtype)
        self._file: IO[bytes] | None = None
        self._pieces: list[Values] = []
        self._written = self.size = 0

    def append(self, values: Values) -> None:
        self._pieces.append(np.ascontiguousarray(values, self._dtype))
        self.size += len(values)
        if (self.size - self._written) * self._dtype.itemsize > _HELD:
            self._write()

    def finish(self) -> Values:
        if not self._file:
            return np.concatenate([np.empty(0, self._dtype), *self._pieces])
        self._write()
        size = self._written * self._dtype.itemsize
        written = np.frombuffer(self._spill.mapped(self._file, size) if size else bytearray(), self._dtype)
        self._close()
        return np.concatenate([written, *self._pieces]) if self._pieces else written

    def _write(self) -> None:
        if not self._spill.folder:
            return
        try:
            if not self._file:
                self._file = file = tempfile.TemporaryFile(dir=self._spill.folder)  # noqa: SIM115
                self._close = weakref.finalize(self, _close, file)
            self._file.writelines(piece.data for piece in self._pieces)
            self._file.flush()
        except OSError:
            self._spill.folder = None
            return
        self._written, self._pieces = self.size, []
        self._spill.rest()


def scratch_folder(path: Path) -> Path:
    """Where to spill. The system's temporary folder may be in RAM, so the one that has the arrays comes first."""
    return path.parent if os.access(path.parent, os.W_OK) else Path(tempfile.gettempdir())


def _close(file: IO[bytes]) -> None:
    with suppress(OSError):  # it still has what a full disk refused
        file.close()
