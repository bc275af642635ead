"""Add a tally to the words, phrases and edges, or take it away. The caller holds the memory's lock."""

from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from distgraph.stores.neo4j.connection import Run
from distgraph.stores.neo4j.counting import Nodes, Tally
from distgraph.stores.neo4j.schema import text_key

# A node's `strength`, the total weight of its edges, is a whole number of these units. A float would
# drift as documents come and go, and then depend on their history.
STRENGTH_UNIT = 2.0**-36

_PHRASE_COUNTS = """
UNWIND range(0, size($keys) - 1) AS i
MATCH (n:DistgraphPhrase {key: $keys[i]}) USING INDEX n:DistgraphPhrase(key)
RETURN collect(i), collect(n.count)"""

_MERGE = """
CALL () {{
  UNWIND ${rows} AS row
  MERGE (n:{label}:Distgraph{label} {{key: row[0]}})
  ON CREATE SET n.text = row[1], n.count = row[2], n.degree = row[3], n.strength = row[4], n.memory = $memory
  ON MATCH SET n.count = n.count + row[2], n.degree = n.degree + row[3], n.strength = n.strength + row[4]
  RETURN collect(n) AS {rows}
}}"""

_WRITE = (
    _MERGE.format(label="Word", rows="words")
    + _MERGE.format(label="Phrase", rows="phrases")
    + """
WITH words + phrases AS nodes
CALL (nodes) {
  UNWIND $new AS row
  WITH row, nodes[row[0]] AS start, nodes[row[1]] AS end
  CREATE (start)-[edge:HAS]->(end) SET edge = row[2]
}
CALL (nodes) {
  UNWIND $changed AS row
  WITH row, nodes[row[0]] AS start, nodes[row[1]] AS end
  MATCH (start)-[edge:HAS]->(end)
  SET edge.count = row[2], edge.weight = row[3]
  FOREACH (role IN keys(row[4]) | SET edge[role] = nullIf(coalesce(edge[role], 0) + $sign * row[4][role], 0))
}
"""
)

_DELETE = """
CALL () { UNWIND $phrases AS key MATCH (n:DistgraphPhrase {key: key}) DETACH DELETE n }
CALL () { UNWIND $words AS key MATCH (n:DistgraphWord {key: key}) WHERE n.count = 0 DETACH DELETE n }"""

_FORMS = """
UNWIND $rows AS row
MERGE (n:DistgraphForm {key: row[0]})
ON CREATE SET n.spelling = row[1], n.text = row[2], n.word = row[3], n.pos = row[4], n.count = row[5],
              n.memory = $memory
ON MATCH SET n.count = n.count + row[5]
WITH n WHERE n.count = 0 DELETE n"""


def apply(run: Run, memory: str, tally: Tally, sign: Literal[1, -1]) -> None:
    """Count a tally in (1) or out (-1). What falls to nothing is deleted."""
    words, phrases, edges = tally.words, tally.phrases, tally.edges
    places, counts = run(_PHRASE_COUNTS, keys=phrases.keys)[0]
    before = np.zeros(len(phrases.keys), np.int64)
    before[places] = counts
    step = np.array(phrases.counts, np.int64)
    parents = edges.starts - len(words.keys)
    old = before[parents] * (edges.counts // step[parents])
    new = old + sign * edges.counts

    def at_both_ends(gains: NDArray[np.int64]) -> list[int]:
        totals = np.zeros(len(words.keys) + len(phrases.keys), np.int64)
        np.add.at(totals, edges.starts, gains)
        np.add.at(totals, edges.ends, gains)
        return totals.tolist()  # type: ignore[no-any-return]

    degrees, strengths = at_both_ends(new - old), at_both_ends(_units(new) - _units(old))

    def rows(nodes: Nodes, first: int) -> list[tuple[Any, ...]]:
        counts = [sign * count for count in nodes.counts]
        return list(zip(nodes.keys, nodes.texts, counts, degrees[first:], strengths[first:], strict=False))

    created, changed = [], []
    columns = (edges.starts, edges.ends, old, new, np.log1p(new))
    for start, end, was, count, weight, roles in zip(
        *(c.tolist() for c in columns), edges.roles, strict=True
    ):
        if not was:
            created.append((start, end, {"count": count, "weight": weight, **roles}))
        elif count:
            changed.append((start, end, count, weight, roles))
    run(
        _WRITE,
        words=rows(words, 0),
        phrases=rows(phrases, len(words.keys)),
        new=created,
        changed=changed,
        sign=sign,
    )
    if sign < 0:
        run(_DELETE, words=words.keys, phrases=[phrases.keys[i] for i in np.flatnonzero(before == step)])
    run(_FORMS, rows=_forms(memory, tally, sign))


def _units(counts: NDArray[Any]) -> NDArray[np.int64]:
    return np.rint(np.log1p(counts) / STRENGTH_UNIT).astype(np.int64)


def _forms(memory: str, tally: Tally, sign: int) -> list[tuple[Any, ...]]:
    """A form's key starts with its word's, so that one index finds all the forms of a word."""
    keys = dict(zip(tally.words.texts, tally.words.keys, strict=True))
    rows = []
    for (text, form, pos), count in tally.forms.items():
        spelling = keys[text] if form == text else text_key(memory, form)
        rows.append((keys[text] + spelling + pos, spelling, form, text, pos, sign * count))
    return rows
