"""The records of published documents."""

from collections.abc import Sequence
from typing import NamedTuple

from distgraph.results.documents import StoredDocument
from distgraph.stores.neo4j.connection import Run
from distgraph.stores.neo4j.schema import text_key

_ROWS = "RETURN collect([d.id, d.sentences, d.parser, d.digest, d.key])"


class Record(NamedTuple):
    """`key` names one version of the document, and its parts."""

    id: str
    sentences: int
    parser: str
    digest: str
    key: int

    @property
    def stored(self) -> StoredDocument:
        return StoredDocument(self.id, self.sentences, self.parser, self.digest)


def find(run: Run, memory: str, ids: Sequence[str]) -> dict[str, Record]:
    """Those of these documents that exist."""
    query = f"UNWIND $handles AS handle MATCH (d:DistgraphDocument {{handle: handle}}) {_ROWS}"
    rows = run(query, handles=[text_key(memory, id) for id in ids])[0][0]
    return {row[0]: Record(*row) for row in rows if None not in row}  # None: it is being deleted


def page(run: Run, offset: int, limit: int | None) -> list[Record]:
    """Documents in order of id."""
    query = f"""
        MATCH (d:DistgraphDocument {{memory: $memory}}) WHERE d.key > 0
        WITH d ORDER BY d.id SKIP $offset {"" if limit is None else "LIMIT $limit"} {_ROWS}"""
    return [Record(*row) for row in run(query, offset=offset, limit=limit)[0][0] if None not in row]


def replace(run: Run, memory: str, old: Sequence[Record], new: Sequence[Record]) -> list[str]:
    """Write new records, and return the element ids of old ones that the caller is to delete.

    A replaced document keeps its node, so that a reader never finds its id missing.
    """
    query = """
        CALL () {
          UNWIND $rows AS row MERGE (d:DistgraphDocument {handle: row[0]}) SET d += row[1], d.memory = $memory
        }
        UNWIND $handles AS handle MATCH (d:DistgraphDocument {handle: handle}) RETURN elementId(d)"""
    rows = [(text_key(memory, record.id), record._asdict()) for record in new]
    gone = {record.id for record in old} - {record.id for record in new}
    return [id for (id,) in run(query, rows=rows, handles=[text_key(memory, id) for id in gone])]
