"""Add a tally to the words, phrases and edges, or take it away. The caller holds the memory's lock."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import compress
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from distgraph.stores.neo4j import heads
from distgraph.stores.neo4j.connection import Run
from distgraph.stores.neo4j.counting import Roles, Tally
from distgraph.stores.neo4j.schema import pair_key
from distgraph.stores.neo4j.shapes import FORM, PHRASE, WORD

# A node's `strength`, the total weight of its edges, is a whole number of these units. A float would
# drift as documents come and go, and then depend on their history. `raw_strength` totals their counts.
STRENGTH_UNIT = 2.0**-36

_Numbers = NDArray[np.int64]

_FIND_PHRASES = """
UNWIND range(0, size($keys) - 1) AS i
MATCH (n:DistgraphPhrase {key: $keys[i]}) USING INDEX n:DistgraphPhrase(key)
RETURN collect(i), collect(elementId(n)), collect(n.count), collect([n.head, n.heads])"""

_FIND_NEAR = """
UNWIND range(0, size($keys) - 1) AS i
MATCH ()-[e:NEAR {distgraph_key: $keys[i]}]->() USING INDEX e:NEAR(distgraph_key)
RETURN collect(i), collect(elementId(e)), collect(e.count)"""

_WORDS = f"""
CALL () {{
  UNWIND $words AS row
  MERGE (n{WORD.label} {{key: row[3]}})
  ON CREATE SET n = {WORD.properties}
  ON MATCH SET n.count = n.count + row[0], n.raw_strength = n.raw_strength + row[1],
               n.strength = n.strength + row[2]
  RETURN collect(n) AS words
}}"""

# Most phrases are new, and the lock keeps them so: to MERGE them would look each up twice more.
# An edge names its ends by their places in `nodes`, which spares it any lookup.
_PHRASES = f"""
CALL () {{
  UNWIND $old_phrases AS row
  MATCH (n) WHERE elementId(n) = row[3]
  SET n.count = n.count + row[0], n.raw_strength = n.raw_strength + row[1], n.strength = n.strength + row[2],
      n.head = row[4][0], n.heads = row[4][1]
  RETURN collect(n) AS old_phrases
}}
CALL () {{
  UNWIND $new_phrases AS row
  CREATE (n{PHRASE.label} {PHRASE.properties})
  RETURN collect(n) AS new_phrases
}}
WITH words + old_phrases + new_phrases AS nodes
CALL (nodes) {{
  UNWIND $old_edges AS row
  WITH row, nodes[row[0]] AS start, nodes[row[1]] AS end
  MATCH (start)-[edge:HAS]->(end)
  SET edge.count = row[2], edge.weight = row[3]
  FOREACH (role IN keys(row[4]) | SET edge[role] = nullIf(coalesce(edge[role], 0) + $sign * row[4][role], 0))
}}
CALL (nodes) {{
  UNWIND $new_edges AS alike
  UNWIND range(0, size(alike[0]) - 1, 2) AS i
  WITH alike[1] AS properties, nodes[alike[0][i]] AS start, nodes[alike[0][i + 1]] AS end
  CREATE (start)-[edge:HAS]->(end) SET edge = properties
}}"""

NEAR = "distgraph_key", "count", "weight"  # its properties, which follow its ends in a row
_NEAR = f"""
CALL () {{
  UNWIND $old_edges AS row MATCH ()-[edge]->() WHERE elementId(edge) = row[0]
  SET edge.count = row[1], edge.weight = row[2]
}}
UNWIND $new_edges AS row
WITH row, words[row[0]] AS start, words[row[1]] AS end
CREATE (start)-[:NEAR {{{", ".join(f"{name}: row[{at}]" for at, name in enumerate(NEAR, 2))}}}]->(end)"""

# A word that never occurs can still have edges: the full stop that a co-occurrence graph adds.
_SPENT_WORDS = """
UNWIND $keys AS key MATCH (n:DistgraphWord {key: key}) WHERE n.count = 0 AND n.raw_strength = 0
RETURN collect(elementId(n))"""

_FORMS = f"""
UNWIND $rows AS row
MERGE (n{FORM.label} {{key: row[0]}})
ON CREATE SET n = {FORM.properties}
ON MATCH SET n.count = n.count + $sign * row[5]
WITH n WHERE n.count = 0 RETURN collect(elementId(n))"""

# Given keys: the places of those that the graph has, their element ids, their counts, and phrases' heads.
_Find = Callable[[list[str]], Sequence[list[Any]]]


class _Plan(NamedTuple):
    """The parameters of the query that writes a tally, and the nodes and edges that are then left to delete."""

    rows: dict[str, Any]
    spent_nodes: list[str]
    spent_edges: list[str]


def apply(run: Run, tally: Tally, sign: Literal[1, -1]) -> None:
    """Count a tally in (1) or out (-1). What falls to nothing is deleted."""
    is_constituent = tally.settings.graph == "constituent"
    finding, writing = (_FIND_PHRASES, _PHRASES) if is_constituent else (_FIND_NEAR, _NEAR)
    rows, nodes, edges = _planned(tally, sign, lambda keys: run(finding, keys=keys)[0])
    run(_WORDS + writing, **rows, sign=sign)
    nodes += run(_FORMS, rows=list(map(list, tally.forms)), sign=sign)[0][0]
    if sign < 0 or not all(tally.words.counts):
        nodes += run(_SPENT_WORDS, keys=tally.words.keys)[0][0]
    if edges:
        run("UNWIND $ids AS id MATCH ()-[edge]->() WHERE elementId(edge) = id DELETE edge", ids=edges)
    delete(run, nodes)


def from_nothing(tally: Tally) -> dict[str, Any]:
    """The rows that `apply` would send to an empty memory."""
    return _planned(tally, 1, lambda _: [[], [], [], []]).rows


def delete(run: Run, ids: Sequence[str]) -> None:
    """Delete nodes by element id. Do it last: each index seek copies all that its transaction has deleted."""
    if ids:
        run("UNWIND $ids AS id MATCH (n) WHERE elementId(n) = id DETACH DELETE n", ids=ids)


def _planned(tally: Tally, sign: int, find: _Find) -> _Plan:
    return (_constituents if tally.settings.graph == "constituent" else _cooccurrences)(tally, sign, find)


def _constituents(tally: Tally, sign: int, find: _Find) -> _Plan:
    """Words, phrases and their edges."""
    words, phrases, edges = tally.words, tally.phrases, tally.edges
    first = len(words.keys)
    places, ids, counts, had_heads = find(phrases.keys)
    found = np.array(places, np.int64) + first
    steps = sign * np.array(words.counts + phrases.counts, np.int64)
    before = np.zeros(len(steps), np.int64)
    before[found] = counts

    # An edge is counted once or twice for each occurrence of its phrase.
    old = before[edges.starts] * (edges.counts // abs(steps[edges.starts]))
    new = old + sign * edges.counts

    stays = before[found] + steps[found] > 0
    fresh = np.flatnonzero(before[first:] == 0)
    order = np.concatenate((np.arange(first), found[stays], fresh + first))
    place = np.zeros(len(steps), np.int64)
    place[order] = np.arange(len(order))
    old_edges = []
    alike: defaultdict[tuple[int, Roles], list[int]] = defaultdict(list)  # a few kinds cover most new edges
    columns = (column.tolist() for column in (place[edges.starts], place[edges.ends], old, new))
    for start, end, was, count, roles in zip(*columns, edges.roles, strict=True):
        if not was:
            alike[count, roles] += start, end
        elif count:
            old_edges.append([start, end, count, math.log1p(count), dict(roles)])
    new_edges = [
        [ends, dict(roles, count=count, weight=math.log1p(count))] for (count, roles), ends in alike.items()
    ]

    gains = _gains(tally, steps, old, new)
    keys, texts = ([column[i] for i in fresh.tolist()] for column in (phrases.keys, phrases.texts))
    old_heads = [
        list(heads.changed(had, count, sign * phrases.counts[at], tally.heads[at]))
        for at, count, had in compress(zip(places, counts, had_heads, strict=True), stays)
    ]
    new_heads = [heads.stored(tally.heads[at], phrases.counts[at]) for at in fresh.tolist()]
    rows = {
        "words": _rows(gains[:, :first], words.keys, words.texts),
        "old_phrases": _rows(gains[:, found[stays]], list(compress(ids, stays)), old_heads),
        "new_phrases": _rows(
            gains[:, first + fresh], keys, texts, *([own[at] for own in new_heads] for at in (0, 1))
        ),
        "old_edges": old_edges,
        "new_edges": new_edges,
    }
    return _Plan(rows, list(compress(ids, ~stays)), [])


def _cooccurrences(tally: Tally, sign: int, find: _Find) -> _Plan:
    """The same for words that are linked to words. Such an edge has a key, as both its ends may be hubs."""
    words, edges, unit = tally.words, tally.edges, tally.settings.unit
    pairs = zip(edges.starts.tolist(), edges.ends.tolist(), strict=True)
    ends = [sorted(pair, key=words.keys.__getitem__) for pair in pairs]
    keys = [pair_key(words.keys[start], words.keys[end]) for start, end in ends]
    places, ids, counts, *_ = find(keys)
    old = np.zeros(len(keys), np.int64)
    old[places] = np.rint(np.array(counts) * unit)
    new = old + sign * edges.counts
    counts, weights = (new if unit == 1 else new / unit).tolist(), np.log1p(new / unit).tolist()
    found = dict(zip(places, ids, strict=True))
    rows = {
        "words": _rows(
            _gains(tally, sign * np.array(words.counts, np.int64), old, new), words.keys, words.texts
        ),
        "old_edges": [[id, counts[i], weights[i]] for i, id in found.items() if counts[i]],
        "new_edges": [[*ends[i], key, counts[i], weights[i]] for i, key in enumerate(keys) if i not in found],
    }
    return _Plan(rows, [], [id for i, id in found.items() if not counts[i]])


def _gains(tally: Tally, steps: _Numbers, old: _Numbers, new: _Numbers) -> _Numbers:
    """What each node gains in count, raw strength and strength, as its edges go from `old` to `new`."""
    before, after = (np.rint(np.log1p(counts / tally.settings.unit) / STRENGTH_UNIT) for counts in (old, new))
    gains = np.zeros((3, len(steps)), np.int64)
    gains[0] = steps
    for ends in (tally.edges.starts, tally.edges.ends):
        np.add.at(gains[1], ends, new - old)
        np.add.at(gains[2], ends, (after - before).astype(np.int64))
    return gains


def _rows(gains: _Numbers, *columns: list[Any]) -> list[list[Any]]:
    """Lists, which the driver packs several times faster than tuples."""
    return list(map(list, zip(*gains.tolist(), *columns, strict=True)))
