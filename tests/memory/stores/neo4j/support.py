"""Documents for stores, and the graph that they should make in Neo4j, worked out the slow way."""

import math
from collections import Counter, defaultdict
from hashlib import sha256

import pytest

from distgraph.stores.neo4j.graph import STRENGTH_UNIT
from distgraph_ingest.document import Analysed, Header, Passage, Streamed
from distgraph_ingest.tree import Word, bracketed, decode, encode
from distgraph_ingest.treebanks.brackets import read_brackets

CONSTITUENT = {"graph": "constituent"}


def passages(*trees):
    """One for each tree, which is bracketed or already encoded."""
    encoded = [encode(read_brackets(tree)) if tree.startswith("(") else tree for tree in trees]
    return [
        Passage(at, at, at, "paragraph", (), trees[at - 1], "", tree) for at, tree in enumerate(encoded, 1)
    ]


def document(id, *trees):
    header = Header(id, "trees", parser="given", digest=sha256(repr(trees).encode()).hexdigest())
    return Analysed(header, passages(*trees))


def lazily(whole, then):
    """A streamed document that calls `then` before its last passage is read."""

    def parts():
        yield whole.passages[:-1]
        then()
        yield whole.passages[-1:]

    return Streamed(whole.header, parts())


def stored(store, id):
    return [passage for part in store.passages(store.find([id])[id]) for passage in part]


def follow(store, documents, changes):
    """A reader's lines and trees by document key, after some changes."""
    kept = {} if changes.from_scratch else {k: v for k, v in documents.items() if k not in changes.removed}
    added = defaultdict(list)
    for block in store.trees(changes):
        for key, line, tree in zip(block.documents, block.paragraphs, block.trees.split("\n"), strict=True):
            added[key].append((line, tree))
    assert not kept.keys() & added.keys()
    return kept | added


def count(store, label):
    return store.connection.run(f"MATCH (n:{label} {{memory: $memory}}) RETURN count(n)")[0][0]


def assert_clean(store):
    """The nodes and edges are exactly those of the published documents, and nothing else is left."""
    run = store.connection.run
    ids = [record.header.id for record in store.records()]
    held = {id: [sentence for passage in stored(store, id) for sentence in passage.sentences()] for id in ids}
    trees = [sentence.tree for own in held.values() for sentence in own]
    nodes, edges, forms, heads = _slow_graph(trees)
    assert (count(store, "DistgraphDraft"), count(store, "DistgraphDocument")) == (0, len(ids))
    assert run("MATCH (p:DistgraphPart {memory: $memory}) RETURN sum(size(p.lines))")[0][0] == len(trees)
    assert store.faults() == []

    rows = run(
        """MATCH (s:DistgraphSentence {memory: $memory})
           OPTIONAL MATCH (d)-[:CONTAINS]->(s) OPTIONAL MATCH (s)-[:ROOT]->(root)
           RETURN d.id, s.position, s.text, coalesce(root.text, '') ORDER BY d.id, s.position"""
    )
    assert list(map(tuple, rows)) == [
        (id, position, sentence.text, bracketed(decode(sentence.tree)))
        for id, own in held.items()
        for position, sentence in enumerate(own, 1)
    ]
    rows = run("MATCH (n:DistgraphPhrase {memory: $memory}) WHERE n.head IS NOT NULL RETURN n.text, n.head")
    assert dict(map(tuple, rows)) == {text: max(sorted(own), key=own.get) for text, own in heads.items()}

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
    heads = defaultdict(Counter)
    for tree in trees:
        stack, head_words = [], []
        for symbol in decode(tree):
            if isinstance(symbol, Word):
                forms[symbol.text, symbol.form, symbol.pos] += 1
                stack.append(symbol.text)
                head_words.append(symbol.text)
            else:
                right, left = stack.pop(), stack.pop()
                stack.append(phrase := f"({left} {right})")
                edges[phrase, left]["count"] += 1
                edges[phrase, right]["count"] += 1
                head_words[-2:] = [symbol.relation and head_words[-2 + symbol.head_is_right]]
                if head_words[-1]:
                    heads[phrase][head_words[-1]] += 1
                if symbol.relation:
                    edges[phrase, left if symbol.head_is_right else right][
                        symbol.relation.replace("-", "_")
                    ] += 1
            nodes[stack[-1]] += 1
    return nodes, edges, forms, heads
