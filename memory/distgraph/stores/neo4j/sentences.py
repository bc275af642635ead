"""The nodes that lead from a document to its trees. They are for people who write Cypher; we read the parts."""

from collections.abc import Iterator, Sequence
from typing import Any

from distgraph.stores.neo4j.connection import Run
from distgraph.stores.neo4j.parts import PartNode
from distgraph.stores.neo4j.shapes import SENTENCE

# A document that is still a draft gets its node here, and its properties when it is published.
_WRITE = f"""
UNWIND $parts AS part
CALL (part) {{
  WITH part WHERE part.handle IS NOT NULL
  MERGE (d:DistgraphDocument {{handle: part.handle}}) ON CREATE SET d.memory = $memory RETURN collect(d) AS documents
}}
UNWIND part.rows AS row
CREATE (s{SENTENCE.label} {SENTENCE.properties})
FOREACH (d IN documents | CREATE (d)-[:CONTAINS]->(s))
WITH s, row[-1] AS key WHERE key IS NOT NULL
CALL (key) {{
  MATCH (root:DistgraphPhrase {{key: key}}) RETURN root UNION ALL MATCH (root:DistgraphWord {{key: key}}) RETURN root
}}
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
    run(_WRITE, parts=[{"handle": handle, "rows": rows(part, keys)} for handle, part in parts])


def rows(part: PartNode, roots: Iterator[str | None]) -> list[list[Any]]:
    """A row of `SENTENCE` for each of a part's sentences, and then the next of the roots."""
    own = ((passage, sentence) for passage in part.passages for sentence in passage.sentences())
    return [
        [
            sentence.text,
            position,
            passage.position or None,
            (None, *passage.headings)[-1],
            part.document,
            next(roots, None),
        ]
        for position, (passage, sentence) in enumerate(own, part.first)
    ]


def find(run: Run, spans: Sequence[tuple[int, int, int]]) -> list[str]:
    """The element ids of the sentences in each (document key, first, end), and of unpublished nodes with no others."""
    return [id for own, document in run(_FIND, spans=list(spans)) for id in (*own, document) if id]
