"""The words, phrases and edges in Neo4j."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest

from distgraph import Memory, Settings, StoreError
from distgraph.arrays.building import build
from distgraph.stores import open_store
from distgraph.stores.neo4j import drafts
from distgraph.stores.neo4j.counting import CAPTION
from distgraph_ingest.tree import Join, Relation, Word, encode
from tests.memory.stores.neo4j.support import CONSTITUENT, assert_clean, count, document, lazily
from tests.support import A


def labelled_tree(rng, leaves):
    if leaves == 1:
        word = rng.choice("abcd")
        return (Word(word, rng.choice([word, word + "s", "a"]), rng.choice(["", "NOUN", "VERB"])),)
    left = rng.randrange(1, leaves)
    join = Join(rng.choice([Relation.NONE, Relation.OBJECT, Relation.SUBJECT_OF]), rng.random() < 0.5)
    return (*labelled_tree(rng, left), *labelled_tree(rng, leaves - left), join)


@pytest.mark.parametrize("seed", range(3))
def test_any_history_leaves_the_graph_of_the_surviving_documents(store, tiny_transactions, monkeypatch, seed):
    monkeypatch.setattr(drafts, "_AT_ONCE", 4)
    rng = random.Random(seed)
    for _ in range(12):
        ids = rng.sample("uvwxyz", rng.randint(1, 6))
        if rng.random() < 0.3:
            store.forget(list(store.find(ids)))
        else:
            trees = [
                [
                    encode(labelled_tree(rng, size) if (size := rng.randint(0, 4)) else ())
                    for _ in range(rng.choice([0, 1, 2, 9]))
                ]
                for _ in ids
            ]
            store.put([document(id, *own) for id, own in zip(ids, trees, strict=True)])
        assert_clean(store)
    store.forget([found.header.id for found in store.records()])
    assert_clean(store)
    assert count(store, "Word") == count(store, "Phrase") == 0


def test_eight_clients_of_a_server_with_no_constraints_make_one_node_a_word(server, name):
    def add(number):
        with Memory(server.uri, name=name) as memory:
            memory.add(A, id=str(number))

    with closing(open_store(server.uri, name)) as store:
        run = store.connection.run
        for (constraint,) in run("SHOW CONSTRAINTS YIELD name"):
            run(f"DROP CONSTRAINT {constraint}")
        with ThreadPoolExecutor(8) as threads:
            list(threads.map(add, range(8)))
        assert run("MATCH (w:Word {text: 'knife', memory: $memory}) RETURN collect(w.count)")[0][0] == [8]
        assert_clean(store)


def test_eight_writers_of_large_documents_under_the_same_ids_lose_no_count(store, tiny_transactions):
    def write(number):
        for id in "ab":
            store.put([document(id, *[f"(the (w{n} v{number % 3}))" for n in range(10)])])

    with ThreadPoolExecutor(8) as threads:
        list(threads.map(write, range(8)))
    assert [found.sentences for found in store.records()] == [10, 10]
    assert_clean(store)


def test_a_document_that_another_writer_finished_first_counts_once(store, tiny_transactions):
    large = document("d", *[f"(a (b c{n}))" for n in range(20)])
    outcome = store.put_streamed(lazily(large, then=lambda: store.put([large])))
    assert (outcome.status, outcome.sentences) == ("unchanged", 20)
    assert_clean(store)


def test_a_deep_tree_has_short_captions(store):
    store.put([document("deep", "(a " * 900 + "a" + ")" * 900)])
    assert count(store, "Phrase") == 900
    assert (
        store.connection.run("MATCH (p:Phrase {memory: $memory}) RETURN max(size(p.text))")[0][0] == CAPTION
    )


def test_the_users_own_nodes_are_neither_read_nor_changed(neo4j_uri, name, store):
    run = store.connection.run
    run(
        """CREATE (:Document {id: 'd', memory: $memory, owner: $memory})-[:HAS]->
                  (:Phrase {text: '(a b)', count: 5, memory: $memory, owner: $memory})-[:HAS {count: 5}]->
                  (:Word {text: 'a', count: 5, memory: $memory, owner: $memory})"""
    )
    theirs = """MATCH (n:Document|Phrase|Word {owner: $memory})
                RETURN labels(n), properties(n), COUNT { (n)--() } ORDER BY labels(n)"""
    before = run(theirs)
    with Memory(neo4j_uri, name=name, pull=True) as memory:
        assert memory.documents() == []
        memory.add_trees(["(a b)"], id="d")
        assert memory.relatedness("a", "b").source_count == 1
        assert run(theirs) == before
        memory.forget("d")
        assert memory.relatedness("(a b)", "b").unknown == ["a", "b"]
    assert len(before) == 3
    assert run(theirs) == before


def test_a_newer_format_is_refused_untouched(store):
    store.put([document("d", "(a b)")])
    store.connection.run("MATCH (m:DistgraphMemory {memory: $memory}) SET m.format = m.format + 1")
    everything = "MATCH (n {memory: $memory}) RETURN properties(n) ORDER BY elementId(n)"
    before = store.connection.run(everything)
    for call in (store.head, lambda: store.put([document("e", "(a c)")]), lambda: store.forget(["d"])):
        with pytest.raises(StoreError, match="upgrade distgraph"):
            call()
    assert store.connection.run(everything) == before


def test_a_memory_that_was_deleted_and_made_anew_is_not_mistaken_for_the_old(neo4j_uri, name, store):
    with Memory(neo4j_uri, name=name) as memory:
        memory.add_trees(["(a b)"])
        assert memory.relatedness("a", "b").score > 0
        store.connection.run("MATCH (n {memory: $memory}) DETACH DELETE n")
        other = open_store(neo4j_uri, name)
        other.create(CONSTITUENT)
        other.put([document("d", "(a c)")])
        assert memory.relatedness("a", "b").unknown == ["b"]


def test_a_copy_there_and_back_is_the_same_memory(neo4j_uri, name, store, tmp_path):
    with (
        Memory(tmp_path / "a.db") as first,
        Memory(neo4j_uri, name=name) as server,
        Memory(tmp_path / "b.db") as last,
    ):
        first.add(A, id="a")
        first.add_trees(["(knife (cut bread))"], id="b")
        first.copy(server)
        server.copy(last)
        assert first.stats() == server.stats() == last.stats()
        assert first.relatedness("bread", "knife") == last.relatedness("bread", "knife")
    assert_clean(store)


@pytest.mark.parametrize(
    "settings",
    [{}, {"window": 3, "window_weight": "inverse", "cross_sentences": True, "full_stop": True}],
    ids=["default", "across sentences"],
)
def test_a_cooccurrence_graph_has_the_edges_of_the_arrays(neo4j_uri, name, tiny_transactions, settings):
    rng = random.Random(0)
    query = """MATCH (a:Word {memory: $memory})-[e:NEAR]-(b) RETURN a.text, b.text, e.count, e.weight
               ORDER BY a.text, b.text"""
    with closing(open_store(neo4j_uri, name)) as store:
        unit = Settings(**store.create({"graph": "cooccurrence", **settings}).settings).unit
        for id in "xyxy":
            trees = [f"({rng.choice('abcd')} ({rng.choice('abcdefg')} {rng.choice('ah')}))" for _ in range(9)]
            store.put([document(id, *trees), document("z", *trees[:1])])
            graph = build(store.head(), store.trees(store.changes(None)))
            cells = zip(*graph.tables["edges"].gather(np.arange(len(graph.words))), strict=True)
            texts = graph.words.texts
            edges = sorted(
                (texts[a], texts[b], n / unit, pytest.approx(np.log1p(n / unit))) for a, b, n in cells
            )
            assert list(map(tuple, store.connection.run(query))) == edges != []
        store.forget(list("xyz"))
        assert count(store, "Word") == count(store, "DistgraphForm") == 0
