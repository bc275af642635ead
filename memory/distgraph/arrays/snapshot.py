"""Keep arrays in one file, which is mapped without being read, and from which documents can be erased.

The file is a line of JSON, then each array at an aligned offset. One that is missing, cut short or written by
another release is simply not used. Nor is one that another program has written to: its checksum means reading it all,
so the file is given a time stamp in the past, which its header repeats and any write would change.
"""

import json
import math
import mmap
import os
import time
import weakref
from collections.abc import Sequence
from typing import IO, Any, NamedTuple

import numpy as np

from distgraph.arrays.counts import run_starts
from distgraph.arrays.forest import stretches
from distgraph.arrays.names import END, ERASED, Names
from distgraph.arrays.types import Bytes, Integers, Offsets, Values
from distgraph.changes import Head

_FORMAT = "distgraph arrays 6"
_ALIGNMENT = 64
_PAGE = 4096
_HEADER = 4 * _PAGE
_PAGES = 1024  # that are read or written at a time


class Saved(NamedTuple):
    """What one kind of arrays keeps in a file."""

    head: Head
    names: Sequence[Names]
    numbers: Sequence[int]
    arrays: Sequence[Values]


class Documents(NamedTuple):
    """Those that some arrays were built from, in order of key. One that has been erased has no sentences."""

    keys: Offsets
    sentences: Offsets

    def held(self, keys: Sequence[int]) -> Offsets:
        """The places of those of these that are still there."""
        wanted = np.unique(np.array(keys, np.int64))
        places = self.keys.searchsorted(wanted[wanted <= self.keys.max(initial=0)])
        return np.extract((self.keys[places] == wanted[: len(places)]) & (self.sentences[places] > 0), places)


class Erasure:
    """Changes arrays where they stand, and notes which of their bytes it may have changed."""

    def __init__(self, names: Sequence[Names], packed: Sequence[Bytes]) -> None:
        self._packed = {id(own): array for own, array in zip(names, packed, strict=True)}
        self._spans = [np.empty((2, 0), np.int64)]

    def changed(self, array: Values, starts: Integers, ends: Integers) -> None:
        self._spans.append(array.ctypes.data + np.array([starts, ends], np.int64) * array.strides[0])

    def overwrite(self, array: Values, places: Integers, values: Values | float) -> None:
        array[places] = values
        self.changed(array, places, places + 1)

    def erase_names(self, names: Names, numbers: Integers) -> None:
        """In what is saved of them. They keep their numbers."""
        if len(numbers):
            packed = self._packed[id(names)]
            ends = np.append(-1, np.flatnonzero(packed == ord(END)))
            numbers = numbers[numbers < len(ends) - 1]  # later ones were never saved
            self.overwrite(packed, stretches(ends[numbers] + 1, ends[numbers + 1])[0], ord(ERASED))

    def pages(self, first: Values) -> Offsets:
        """Those that it may have changed, if all the arrays lie in one mapping."""
        starts, ends = np.concatenate(self._spans, axis=1) - first.ctypes.data
        return np.unique(stretches(starts // _PAGE, (ends + _PAGE - 1) // _PAGE)[0])


class Snapshot:
    """A private mapping of a file: what is written to its arrays stays in this process."""

    def __init__(self, file: IO[bytes]) -> None:
        self._status = os.fstat(file.fileno())
        file.seek(0)
        self._header = header = json.loads(file.read(_HEADER))
        if header["format"] != _FORMAT or header["stamp"] != self._status.st_mtime:
            raise ValueError("these arrays are not as they were saved")
        memory = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
        self._pages = np.frombuffer(memory, np.uint64).reshape(-1, _PAGE // 8)
        offset, arrays = _HEADER, []
        for dtype, shape in header["arrays"]:
            offset += -offset % _ALIGNMENT
            arrays.append(np.frombuffer(memory, dtype, math.prod(shape), offset).reshape(shape))
            offset += arrays[-1].nbytes
        self.head, self.layout, self.documents = (
            Head(*header["head"]),
            header["layout"],
            Documents(*arrays[:2]),
        )
        self.packed, self._arrays = arrays[2 : 2 + header["names"]], arrays[2 + header["names"] :]
        self.names: list[Names] = []
        self._descriptor = os.dup(file.fileno())
        weakref.finalize(self, os.close, self._descriptor)

    @classmethod
    def of(cls, file: IO[bytes] | None) -> "Snapshot | None":
        """None, unless the file is whole."""
        try:
            return cls(file) if file else None
        except (OSError, ValueError, KeyError, TypeError):
            return None

    @property
    def identity(self) -> tuple[int, int]:
        """Tells this build from any other."""
        return self._status.st_ino, self.head.version

    @property
    def version(self) -> tuple[int, int, int]:
        """The same, and it changes with each erasure."""
        return *self.identity, self._header["stamp"]

    def saved(self) -> Saved:
        self.names = self.names or [Names.unpacked(each) for each in self.packed]
        return Saved(self.head, self.names, self._header["numbers"], self._arrays)

    def is_of(self, status: os.stat_result) -> bool:
        return os.path.samestat(status, self._status)

    def is_intact(self) -> bool:
        """Whether nobody else has written to the file. Deleting or replacing it leaves a mapping whole."""
        now, then = os.fstat(self._descriptor), self._status
        is_touched = now.st_nlink > 0 and now.st_ctime_ns != then.st_ctime_ns
        return now.st_mtime_ns == then.st_mtime_ns and now.st_size == then.st_size and not is_touched

    def is_sound(self) -> bool:
        """Whether every byte is as it was saved. This reads the whole file."""
        return bool(self._header["checksum"] == _sum(self._pages[_HEADER // _PAGE :]))

    def write_back(self, erasure: Erasure, file: IO[bytes], spared: "Snapshot | None") -> None:
        """Make an erasure of this mapping in the file. `spared` is another, which goes on seeing what it saw.

        Until this is done the file's stamp is wrong, so a crash leaves one that is not used.
        """
        header = self._header
        _seal(file, header | {"stamp": 0}, header["stamp"] - 1)
        if not self.is_of(os.stat(file.name)):  # noqa: PTH116
            raise FileNotFoundError("it has been replaced, so its readers take no lock")
        pages = erasure.pages(self._pages)
        if spared:
            spared._pages[pages, 0] += 0  # a page that is written to becomes a private copy
        for run in np.split(pages, run_starts(pages - np.arange(len(pages)))[1:]):
            for first in run[::_PAGES].tolist():
                new = self._pages[first : min(first + _PAGES, run[-1] + 1)]
                file.seek(first * _PAGE)
                header["checksum"] += _sum(new) - _sum(np.frombuffer(file.read(new.nbytes), np.uint64))
                file.seek(first * _PAGE)
                file.write(new.data)
        file.flush()
        os.fsync(file.fileno())
        header |= {"checksum": header["checksum"] % 2**64, "stamp": header["stamp"] - 2}
        _seal(file, header, header["stamp"], is_lasting=False)
        if spared:
            spared._status = os.fstat(file.fileno())


def write(file: IO[bytes], saved: Saved, packed: Sequence[Bytes], documents: Documents, layout: str) -> None:
    """Fill a new file. `packed` stands for the names, and `layout` names the way in which the arrays were counted."""
    arrays: list[Values] = [*documents, *packed, *saved.arrays]
    file.seek(_HEADER)
    for array in arrays:
        file.write(bytes(-file.tell() % _ALIGNMENT))
        file.write(np.ascontiguousarray(array).data)
    file.write(bytes(-file.tell() % _PAGE))
    file.seek(_HEADER)
    sums = (_sum(np.frombuffer(chunk, np.uint64)) for chunk in iter(lambda: file.read(_PAGES * _PAGE), b""))
    header = {
        "format": _FORMAT,
        "layout": layout,
        "stamp": (stamp := int(time.time()) // 2 * 2 - 10),  # the coarsest file systems keep even seconds
        "head": saved.head,
        "names": len(packed),
        "numbers": saved.numbers,
        "checksum": sum(sums) % 2**64,
        "arrays": [[array.dtype.str, array.shape] for array in arrays],
    }
    _seal(file, header, stamp)


def _seal(file: IO[bytes], header: dict[str, Any], stamp: int, is_lasting: bool = True) -> None:
    """Write the header, and stamp the file."""
    file.seek(0)
    file.write(json.dumps(header).encode().ljust(_HEADER - 1) + b"\n")
    file.flush()
    if is_lasting:
        os.fsync(file.fileno())
    os.utime(file.fileno() if os.utime in os.supports_fd else file.name, (stamp, stamp))


def _sum(lanes: Values) -> int:
    """A checksum that can follow a change to a part. It wraps round at 2⁶⁴."""
    return int(lanes.sum(dtype=np.uint64))
