"""Documents for stores, and the graph that they should make in Neo4j, worked out the slow way."""

import math
from collections import Counter, defaultdict
from hashlib import sha256

import pytest

from distgraph.stores.neo4j.graph import STRENGTH_UNIT
from distgraph_ingest.document import Analysed, Sentence
from distgraph_ingest.tree import Word, decode, encode
from distgraph_ingest.treebanks.brackets import read_brackets

CONSTITUENT = {"graph": "constituent"}


def sentences(*trees):
    return [Sentence(line, tree, encode(read_brackets(tree))) for line, tree in enumerate(trees, 1)]


def document(id, *trees):
    return Analysed(id, sha256(repr(trees).encode()).hexdigest(), "given", [sentences(*trees)])


def lazily(whole, then):
    """A document that calls `then` before its last sentence is read."""

    def parts():
        yield whole.parts[0][:-1]
        then()
        yield whole.parts[0][-1:]

    return whole._replace(parts=parts())


def follow(documents, changes):
    """A reader's lines and trees by document key, after some changes."""
    kept = {} if changes.from_scratch else {k: v for k, v in documents.items() if k not in changes.removed}
    added = defaultdict(list)
    for block in changes.added:
        for key, line, tree in zip(block.documents, block.lines, block.trees.split("\n"), strict=True):
            added[key].append((line, tree))
    assert not kept.keys() & added.keys()
    return kept | added


def count(store, label):
    return store.connection.run(f"MATCH (n:{label} {{memory: $memory}}) RETURN count(n)")[0][0]


def assert_clean(store):
    """The nodes and edges are exactly those of the published documents, and nothing else is left."""
    run = store.connection.run
    stored = [s for found in store.documents() for part in store.sentences(found.id) for s in part]
    nodes, edges, forms = _slow_graph(sentence.tree for sentence in stored)
    assert count(store, "DistgraphDraft") == 0
    assert run("MATCH (p:DistgraphPart {memory: $memory}) RETURN sum(size(p.lines))")[0][0] == len(stored)

    rows = run("MATCH (n:DistgraphForm {memory: $memory}) RETURN n.word, n.text, n.pos, n.count")
    assert sorted(map(tuple, rows)) == sorted((*word, times) for word, times in forms.items())
    rows = run(
        """MATCH (n:Word|Phrase {memory: $memory})
           RETURN n.text, n.count, n.raw_strength, n.strength, [(n)-[e]->(c) | [c.text, properties(e)]]"""
    )
    assert sorted((text, times) for text, times, *_ in rows) == sorted(nodes.items())
    found = sorted((text, child, sorted(edge.items())) for text, *_, own in rows for child, edge in own)
    weighted = (
        (*ends, {**edge, "weight": pytest.approx(math.log1p(edge["count"]))}) for ends, edge in edges.items()
    )
    assert [(*ends, dict(edge)) for *ends, edge in found] == sorted(weighted, key=lambda row: row[:2])
    around = defaultdict(list)
    for ends, edge in edges.items():
        for end in ends:
            around[end].append(edge["count"])
    for text, _, raw, strength, _ in rows:
        assert raw == sum(around[text])
        assert math.isclose(strength * STRENGTH_UNIT, sum(map(math.log1p, around[text])), rel_tol=1e-10)


def _slow_graph(trees):
    nodes, edges, forms = Counter(), defaultdict(Counter), Counter()
    for tree in trees:
        stack = []
        for symbol in decode(tree):
            if isinstance(symbol, Word):
                forms[symbol] += 1
                stack.append(symbol.text)
            else:
                right, left = stack.pop(), stack.pop()
                stack.append(phrase := f"({left} {right})")
                edges[phrase, left]["count"] += 1
                edges[phrase, right]["count"] += 1
                if symbol.relation:
                    edges[phrase, left if symbol.head_is_right else right][
                        symbol.relation.replace("-", "_")
                    ] += 1
            nodes[stack[-1]] += 1
    return nodes, edges, forms
