"""Add a tally to the words, phrases and edges, or take it away. The caller holds the memory's lock."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from distgraph.stores.neo4j.connection import Run
from distgraph.stores.neo4j.counting import Tally
from distgraph.stores.neo4j.schema import text_key

# A node's `strength`, the total weight of its edges, is a whole number of these units. A float would
# drift as documents come and go, and then depend on their history. `raw_strength` totals their counts.
STRENGTH_UNIT = 2.0**-36

_FIND_PHRASES = """
UNWIND range(0, size($keys) - 1) AS i
MATCH (n:DistgraphPhrase {key: $keys[i]}) USING INDEX n:DistgraphPhrase(key)
RETURN collect(i), collect(elementId(n)), collect(n.count)"""

# Most phrases are new, and the lock keeps them so: to MERGE them would look each up twice more.
# An edge names its ends by their places in `nodes`, which spares it any lookup.
_WRITE = """
CALL () {
  UNWIND $words AS row
  MERGE (n:Word:DistgraphWord {key: row[3]})
  ON CREATE SET n.count = row[0], n.raw_strength = row[1], n.strength = row[2],
                n.text = row[4], n.memory = $memory
  ON MATCH SET n.count = n.count + row[0], n.raw_strength = n.raw_strength + row[1],
               n.strength = n.strength + row[2]
  RETURN collect(n) AS words
}
CALL () {
  UNWIND $old_phrases AS row
  MATCH (n) WHERE elementId(n) = row[3]
  SET n.count = n.count + row[0], n.raw_strength = n.raw_strength + row[1], n.strength = n.strength + row[2]
  RETURN collect(n) AS old_phrases
}
CALL () {
  UNWIND $new_phrases AS row
  CREATE (n:Phrase:DistgraphPhrase
          {key: row[3], count: row[0], raw_strength: row[1], strength: row[2], text: row[4], memory: $memory})
  RETURN collect(n) AS new_phrases
}
WITH words + old_phrases + new_phrases AS nodes
CALL (nodes) {
  UNWIND $old_edges AS row
  WITH row, nodes[row[0]] AS start, nodes[row[1]] AS end
  MATCH (start)-[edge:HAS]->(end)
  SET edge.count = row[2], edge.weight = row[3]
  FOREACH (role IN keys(row[4]) | SET edge[role] = nullIf(coalesce(edge[role], 0) + $sign * row[4][role], 0))
}
CALL (nodes) {
  UNWIND $new_edges AS row
  WITH row, nodes[row[0]] AS start, nodes[row[1]] AS end
  CREATE (start)-[edge:HAS]->(end) SET edge = row[2]
}"""

_SPENT_WORDS = """
UNWIND $keys AS key MATCH (n:DistgraphWord {key: key}) WHERE n.count = 0 RETURN collect(elementId(n))"""

_FORMS = """
UNWIND $rows AS row
MERGE (n:DistgraphForm {key: row[0]})
ON CREATE SET n.spelling = row[1], n.text = row[2], n.word = row[3], n.pos = row[4], n.count = row[5],
              n.memory = $memory
ON MATCH SET n.count = n.count + row[5]
WITH n WHERE n.count = 0 RETURN collect(elementId(n))"""


def apply(run: Run, memory: str, tally: Tally, sign: Literal[1, -1]) -> None:
    """Count a tally in (1) or out (-1). What falls to nothing is deleted."""
    words, phrases, edges = tally.words, tally.phrases, tally.edges
    first = len(words.keys)
    places, ids, counts = run(_FIND_PHRASES, keys=phrases.keys)[0]
    found = np.array(places, np.int64) + first
    steps = sign * np.array(words.counts + phrases.counts, np.int64)
    before = np.zeros(len(steps), np.int64)
    before[found] = counts

    # An edge is counted once or twice for each occurrence of its phrase.
    old = before[edges.starts] * (edges.counts // abs(steps[edges.starts]))
    new = old + sign * edges.counts
    gains = np.column_stack((steps, np.zeros((len(steps), 2), np.int64)))
    for ends in (edges.starts, edges.ends):
        np.add.at(gains[:, 1:], ends, np.column_stack((new - old, _units(new) - _units(old))))

    stays = before[found] + steps[found] > 0
    fresh = np.flatnonzero(before[first:] == 0)
    order = np.concatenate((np.arange(first), found[stays], fresh + first))
    place = np.zeros(len(steps), np.int64)
    place[order] = np.arange(len(order))
    old_edges, new_edges = [], []
    columns = (
        column.tolist() for column in (place[edges.starts], place[edges.ends], old, new, np.log1p(new))
    )
    for start, end, was, count, weight, roles in zip(*columns, edges.roles, strict=True):
        if not was:
            new_edges.append((start, end, {"count": count, "weight": weight, **roles}))
        elif count:
            old_edges.append((start, end, count, weight, roles))

    rows = gains.tolist()
    run(
        _WRITE,
        words=[(*rows[i], words.keys[i], words.texts[i]) for i in range(first)],
        old_phrases=[(*rows[found[i]], ids[i]) for i in np.flatnonzero(stays).tolist()],
        new_phrases=[(*rows[first + i], phrases.keys[i], phrases.texts[i]) for i in fresh.tolist()],
        old_edges=old_edges,
        new_edges=new_edges,
        sign=sign,
    )
    spent = run(_FORMS, rows=_forms(memory, tally, sign))[0][0]
    if sign < 0:
        spent += run(_SPENT_WORDS, keys=words.keys)[0][0]
        delete(run, [ids[i] for i in np.flatnonzero(~stays).tolist()] + spent)


def delete(run: Run, ids: Sequence[str]) -> None:
    """Delete nodes by element id. Do it last: each index seek copies all that its transaction has deleted."""
    if ids:
        run("UNWIND $ids AS id MATCH (n) WHERE elementId(n) = id DETACH DELETE n", ids=ids)


def _units(counts: NDArray[np.int64]) -> NDArray[np.int64]:
    return np.rint(np.log1p(counts) / STRENGTH_UNIT).astype(np.int64)


def _forms(memory: str, tally: Tally, sign: int) -> list[tuple[Any, ...]]:
    """A form's key starts with its word's, so that one index finds all the forms of a word."""
    keys = dict(zip(tally.words.texts, tally.words.keys, strict=True))
    rows = []
    for (text, form, pos), count in tally.forms.items():
        spelling = keys[text] if form == text else text_key(memory, form)
        rows.append((keys[text] + spelling + pos, spelling, form, text, pos, sign * count))
    return rows
