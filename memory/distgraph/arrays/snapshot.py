"""Save freshly built arrays in one file, and map them back without reading them.

The file is a line of JSON, then each array at an aligned offset. One that is missing, cut short or written by
another release is simply not used. Nor is one that has been written to since: its checksum means reading it all,
so the file is given a time stamp in the past, which its header repeats and any write would change.
"""

import json
import math
import mmap
import os
import secrets
import time
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial, reduce
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from distgraph.arrays.types import Integers
from distgraph.changes import Head

_FORMAT = "distgraph arrays 5"
_ALIGNMENT = 64


class Saved(NamedTuple):
    """What a file holds. `documents` has the key of each document that it owes anything to."""

    head: Head
    documents: Integers
    numbers: Sequence[int]
    arrays: Iterable[NDArray[Any]]
    is_intact: Callable[[], bool] = lambda: True  # not if its mapped file has been written to


def save(saved: Saved, layout: str, path: Path) -> None:
    """Replace the file atomically. `layout` names the way in which the arrays were counted."""
    arrays = [saved.documents, *saved.arrays]
    header = {
        "format": _FORMAT,
        "layout": layout,
        "stamp": (stamp := int(time.time()) // 2 * 2 - 10),  # the coarsest file systems keep even seconds
        "head": saved.head,
        "numbers": saved.numbers,
        "checksum": _checksum(arrays),
        "arrays": [[array.dtype.str, array.shape] for array in arrays],
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{path.name}.{secrets.token_hex(8)}.draft")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(json.dumps(header).encode() + b"\n")
            for array in arrays:
                file.write(bytes(-file.tell() % _ALIGNMENT))
                file.write(np.ascontiguousarray(array).data)
            file.flush()
            os.fsync(file.fileno())
        os.utime(draft, (stamp, stamp))
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def load(path: Path, layout: str | None) -> Saved | None:
    """The caller must check its head against the store. With no `layout`, any will do."""
    if not (mapped := _mapped(path)) or layout not in (None, mapped[0]["layout"]):
        return None
    header, arrays, status = mapped
    return Saved(
        Head(*header["head"]), next(arrays), header["numbers"], arrays, partial(_is_intact, path, status)
    )


def is_sound(path: Path) -> bool:
    """Whether every byte is as it was saved. This reads the whole file."""
    mapped = _mapped(path)
    return mapped is not None and mapped[0]["checksum"] == _checksum(mapped[1])


def _mapped(path: Path) -> tuple[Any, Iterator[NDArray[Any]], os.stat_result] | None:
    try:
        with path.open("rb") as file:
            header, status = json.loads(file.readline(1 << 16)), os.fstat(file.fileno())
            if header["format"] != _FORMAT or header["stamp"] != status.st_mtime:
                return None
            # A private mapping is writable, so kernels need compiling for one type of array only.
            offset, memory = file.tell(), mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
        arrays = []
        for dtype, shape in header["arrays"]:
            offset += -offset % _ALIGNMENT
            arrays.append(np.frombuffer(memory, dtype, math.prod(shape), offset).reshape(shape))
            offset += arrays[-1].nbytes
    except (OSError, ValueError, KeyError, TypeError):
        return None
    return header, iter(arrays), status


def _is_intact(path: Path, mapped: os.stat_result) -> bool:
    """Deleting or replacing the file leaves a mapping whole, but writing to it does not."""
    try:
        now = path.stat()
    except OSError:
        return True
    return now.st_ino != mapped.st_ino or now.st_mtime == mapped.st_mtime


def _checksum(arrays: Iterable[NDArray[Any]]) -> int:
    return reduce(lambda sum, array: zlib.adler32(np.ascontiguousarray(array).data, sum), arrays, 1)
