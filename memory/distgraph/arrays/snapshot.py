"""Save a freshly built graph in one file, and map it back without reading it.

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
from collections.abc import Iterable, Iterator
from functools import partial, reduce
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from distgraph.arrays.corpus import Corpus
from distgraph.arrays.forest import Forest, Names, read_forest
from distgraph.arrays.graph import TABLES, Graph
from distgraph.arrays.rows import Rows
from distgraph.arrays.types import Offsets
from distgraph.changes import Head

# Raise the number whenever a table comes to be counted differently.
_LAYOUT = ["distgraph arrays", 4, *TABLES]
_ALIGNMENT = 64


def save(graph: Graph, path: Path) -> None:
    """Replace the file atomically. The graph must have no drift."""
    arrays: list[NDArray[Any]] = [_packed(graph.words), _packed(graph.forms), *graph.corpus.built]
    for name in TABLES:
        table = graph.tables[name]
        totals = table.totals[:0] if name == "phrases" else table.totals  # its values are no counts
        arrays += [table.indptr, table.columns, table.values, totals]
    header = {
        "layout": _LAYOUT,
        "stamp": (stamp := int(time.time()) // 2 * 2 - 10),  # the coarsest file systems keep even seconds
        "head": graph.head,
        "numbers": [graph.first_phrase, graph.nodes],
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


def load(path: Path) -> Graph | None:
    """The saved graph. Its head says which state it is, and the caller must check that against the store."""
    if not (mapped := _mapped(path)):
        return None
    header, arrays, status = mapped
    words, forms = (Names(next(arrays).tobytes().decode().split("\n")[:-1]) for _ in range(2))
    forest = Forest(*islice(arrays, len(Forest._fields)))
    tables = {name: Rows.from_csr(*islice(arrays, 4)) for name in TABLES}
    first_phrase, nodes = header["numbers"]
    none = read_forest([], words, forms)
    head, is_intact = Head(*header["head"]), partial(_is_intact, path, status)
    return Graph(head, words, forms, first_phrase, nodes, tables, Corpus(forest, none), is_intact=is_intact)


def is_sound(path: Path) -> bool:
    """Whether every byte is as it was saved. This reads the whole file."""
    mapped = _mapped(path)
    return mapped is not None and mapped[0]["checksum"] == _checksum(mapped[1])


def contents(path: Path) -> tuple[Head, Offsets] | None:
    """Which state is saved, and the document key of each of its sentences."""
    if not (mapped := _mapped(path)):
        return None
    header, arrays, _ = mapped
    return Head(*header["head"]), Forest(*islice(arrays, 2, 2 + len(Forest._fields))).documents


def _mapped(path: Path) -> tuple[Any, Iterator[NDArray[Any]], os.stat_result] | None:
    try:
        with path.open("rb") as file:
            header, status = json.loads(file.readline(1 << 16)), os.fstat(file.fileno())
            if header["layout"] != _LAYOUT or header["stamp"] != status.st_mtime:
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


def _packed(names: Names) -> NDArray[np.uint8]:
    return np.frombuffer("\n".join([*names.texts, ""]).encode(), np.uint8)
