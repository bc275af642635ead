"""The nodes that lead from a document to its trees. They are for people who write Cypher; we read the parts."""

from collections.abc import Sequence

from distgraph.stores.neo4j.connection import Run
from distgraph.stores.neo4j.parts import PartNode

# A document that is still a draft gets its node here, and its properties when it is published.
_WRITE = """
UNWIND $parts AS part
CALL (part) {
  WITH part WHERE part.handle IS NOT NULL
  MERGE (d:DistgraphDocument {handle: part.handle}) ON CREATE SET d.memory = $memory RETURN collect(d) AS documents
}
UNWIND part.rows AS row
CREATE (s:DistgraphSentence {name: left(row[0], 28), text: row[0], position: row[1], passage: row[2],
                             heading: row[3], document: part.document, memory: $memory})
FOREACH (d IN documents | CREATE (d)-[:CONTAINS]->(s))
WITH s, row[4] AS key WHERE key IS NOT NULL
CALL (key) {
  MATCH (root:DistgraphPhrase {key: key}) RETURN root UNION ALL MATCH (root:DistgraphWord {key: key}) RETURN root
}
CREATE (s)-[:ROOT]->(root)"""

_FIND = """
UNWIND $spans AS span
MATCH (s:DistgraphSentence {memory: $memory, document: span[0]}) WHERE span[1] <= s.position < span[2]
OPTIONAL MATCH (d:DistgraphDocument)-[:CONTAINS]->(s)
WITH d, collect(elementId(s)) AS sentences
RETURN sentences, CASE WHEN d.key IS NULL AND COUNT { (d)-[:CONTAINS]->() } = size(sentences) THEN elementId(d) END"""


def write(run: Run, parts: Sequence[tuple[str | None, PartNode]], roots: Sequence[str | None]) -> None:
    """Each part comes with its document's handle. `roots` has the key of each sentence's top node, once that exists."""
    keys = iter(roots)
    written = []
    for handle, part in parts:
        rows: list[list[object]] = []
        for passage in part.passages:
            heading = passage.headings[-1] if passage.headings else None
            for sentence in passage.sentences():
                rows.append(
                    [
                        sentence.text,
                        part.first + len(rows),
                        passage.position or None,
                        heading,
                        next(keys, None),
                    ]
                )
        written.append({"handle": handle, "document": part.document, "rows": rows})
    run(_WRITE, parts=written)


def find(run: Run, spans: Sequence[tuple[int, int, int]]) -> list[str]:
    """The element ids of the sentences in each (document key, first, end), and of unpublished nodes with no others."""
    return [id for own, document in run(_FIND, spans=list(spans)) for id in (*own, document) if id]
