"""Write a memory as the files of `neo4j-admin database import`, which loads it far faster than transactions can.

The nodes and edges are those that the other modules would send to an empty server. The importer cannot make indexes
or empty lists, or take just any key of metadata. So the memory is marked `imported`, and its first use adds those.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, count
from pathlib import Path
from typing import Any

from distgraph.settings import Settings
from distgraph.stores.base import Record
from distgraph.stores.neo4j import graph, log, migration, parts, records, sentences, shapes
from distgraph.stores.neo4j.connection import Connection, Run
from distgraph.stores.neo4j.counting import Tally, tally
from distgraph.stores.neo4j.shapes import Shape
from distgraph_ingest.document import Passage

_ITEMS = "\x1f"  # between those of a list; no word holds it
_OPTIONS = (
    "--id-type=integer",
    "--multiline-fields=true",
    "--array-delimiter=U+001F",
    "--read-buffer-size=64m",
)
_TYPES = {int: "long", str: "string", bytes: "byte[]"}
_BYTES = [str(byte - 256 * (byte > 127)) for byte in range(256)]
_STEP = f"MATCH (m:DistgraphMemory {{memory: $memory}}) SET m.imported = $last {log.FIRST_ENTRY}"
_DOCUMENTS = 5000  # that are finished in one transaction


def write(
    folder: Path,
    memory: str,
    settings: Mapping[str, Any],
    documents: Iterable[tuple[Record, Iterable[Passage]]],
) -> None:
    """Fill an empty folder. Its file `arguments` names the others."""
    files, chosen = _Files(folder, memory), Settings(**settings)
    cut = [(record, list(parts.cut(record.key, passages, chosen))) for record, passages in documents]
    counted = tally((part.stretch for _, own in cut for part in own), memory, chosen)
    _write_graph(files, counted)
    ids = dict(zip(chain(counted.words.keys, counted.phrases.keys), count()))
    roots = iter(counted.roots)

    owners = files.described("DistgraphDocument", [records.essentials(memory, record) for record, _ in cut])
    files.described("DistgraphPart", [part.properties() for _, own in cut for part in own])
    rows = [
        (owner, row)
        for owner, (_, own) in zip(owners, cut, strict=True)
        for part in own
        for row in sentences.rows(part, roots)
    ]
    numbered = list(zip(files.nodes(shapes.SENTENCE, [row[:-1] for _, row in rows]), rows, strict=True))
    files.edges("CONTAINS", {}, [(owner, id) for id, (owner, _) in numbered])
    files.edges("ROOT", {}, [(id, ids[row[-1]]) for id, (_, row) in numbered if row[-1]])

    state = log.beginning(settings, {record.key: record.sentences for record, _ in cut})
    files.described("DistgraphMemory", [state | {"imported": 0}])
    (folder / "arguments").write_text("\n".join([*_OPTIONS, *files.arguments, ""]))


def finish(connection: Connection) -> None:
    """Return once an imported memory is like any other. `imported` is the key of the last document that is."""

    def step(run: Run, state: dict[str, Any]) -> bool:
        if "imported" not in state:
            return False
        last = state["imported"] + _DOCUMENTS
        found = records.by_key(run, range(state["imported"] + 1, last + 1))
        records.publish(run, state["memory"], list(found.values()))
        run(_STEP, last=last if found else None)
        return True

    migration.install(connection)
    while connection.locked(step):
        pass


def _write_graph(files: "_Files", counted: Tally) -> None:
    """Words and then phrases get the first ids, so an edge's ends are the same as in a transaction."""
    new = graph.from_nothing(counted)
    files.nodes(shapes.WORD, new["words"])
    if counted.settings.graph == "constituent":
        files.nodes(shapes.PHRASE, new["new_phrases"])
        types = dict.fromkeys(sorted({name for _, own in new["new_edges"] for name in own}), "long") | {
            "weight": "double"
        }
        rows = (
            (start, end, *values)
            for ends, own in new["new_edges"]
            for values in [list(map(own.get, types))]
            for start, end in zip(ends[::2], ends[1::2], strict=True)
        )
        files.edges("HAS", types, rows)
    else:
        kinds = ("string", "long" if counted.settings.unit == 1 else "double", "double")
        files.edges("NEAR", dict(zip(graph.NEAR, kinds, strict=True)), new["new_edges"])
    files.nodes(shapes.FORM, counted.forms)


class _Files:
    """Nodes are numbered from 0 as they are written."""

    def __init__(self, folder: Path, memory: str) -> None:
        self._folder, self._memory = folder, memory
        self.arguments: list[str] = []
        self.next_id = 0

    def nodes(self, shape: Shape, rows: Sequence[Sequence[Any]]) -> range:
        ids = range(self.next_id, self.next_id + len(rows))
        self.next_id = ids.stop
        text = list(shape.columns).index("text") if shape.is_named else None
        header = [":ID", "memory", *["name"] * shape.is_named, *_header(shape.columns)]
        whole = (
            (id, self._memory, *row) if text is None else (id, self._memory, row[text][: shapes.NAME], *row)
            for id, row in zip(ids, rows, strict=True)
        )
        self._write(f"--nodes={':'.join(shape.labels)}", header, whole)
        return ids

    def described(self, label: str, nodes: Sequence[Mapping[str, Any]]) -> range:
        """Nodes that are given as their properties."""
        types = {name: _type(value) for node in nodes for name, value in node.items() if value is not None}
        return self.nodes(
            Shape((label,), types, is_named=False), [list(map(node.get, types)) for node in nodes]
        )

    def edges(self, kind: str, types: Mapping[str, str], rows: Iterable[Sequence[Any]]) -> None:
        self._write(f"--relationships={kind}", [":START_ID", ":END_ID", *_header(types)], rows)

    def _write(self, option: str, header: list[str], rows: Iterable[Sequence[Any]]) -> None:
        name = f"{len(self.arguments)}.csv"
        self.arguments.append(f"{option}={name}")
        with (self._folder / name).open("x", encoding="utf-8", newline="") as file:
            file.writelines(",".join(map(_cell, row)) + "\n" for row in chain([header], rows))


def _header(types: Mapping[str, str]) -> list[str]:
    return [f"{name}:{kind}" for name, kind in types.items()]


def _type(value: Any) -> str:
    return f"{_TYPES[type(value[0])]}[]" if isinstance(value, list) else _TYPES[type(value)]


def _cell(value: Any) -> str:
    """The importer tells an empty text from none by its quotes, which the `csv` module cannot write apart."""
    if value is None:
        return ""
    if isinstance(value, bytes):
        return _ITEMS.join(map(_BYTES.__getitem__, value))
    if isinstance(value, list):
        value = _ITEMS.join(map(str, value))
    return '"' + value.replace('"', '""') + '"' if isinstance(value, str) else str(value)
