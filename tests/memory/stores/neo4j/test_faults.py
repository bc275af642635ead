"""Lost commits, dead writers, and a server that is down."""

import itertools
import socket
import subprocess
import sys
import time
from contextlib import closing

import pytest
from fastapi.testclient import TestClient

from distgraph import InputError, Memory, StoreError
from distgraph.stores import open_store
from distgraph.stores.neo4j import connection, drafts, log, presence
from distgraph_service.api import create_app
from tests.memory.stores.neo4j.proxy import proxied
from tests.memory.stores.neo4j.support import CONSTITUENT, assert_clean, count, document, lazily, stored
from tests.support import ROOT

OLD = document("d", *[f"(a (b old{n}))" for n in range(20)])
NEW = document("d", *[f"(a (b new{n}))" for n in range(20)])

# Replaces OLD by NEW, and dies without a word after so many transactions.
CRASH = """
import os, sys
from distgraph.stores import open_store
from distgraph.stores.neo4j import parts
from tests.memory.stores.neo4j.test_faults import NEW
parts.PART_SIZE, parts.TRANSACTION_SIZE = 12, 30
store, left = open_store(sys.argv[1], sys.argv[2]), int(sys.argv[3])
locked = store.connection.locked
def dying(work):
    global left
    result = locked(work)
    if not (left := left - 1):
        os._exit(9)
    return result
store.connection.locked = dying
store.put([NEW])
"""


@pytest.fixture(autouse=True)
def _brief_retries(monkeypatch):
    monkeypatch.setattr(connection, "_RETRY", 0.5)


def crash(uri, name, transactions):
    assert (
        subprocess.run([sys.executable, "-c", CRASH, uri, name, str(transactions)], cwd=ROOT).returncode == 9
    )


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize("fault", ["lose request", "lose answer"])
def test_a_commit_whose_outcome_is_unknown_counts_once(neo4j_uri, name, store, tiny_transactions, fault):
    with proxied(neo4j_uri) as proxy, closing(open_store(proxy.uri, name)) as client:
        commits = itertools.count()
        proxy.fate = lambda: "pass" if next(commits) % 2 else fault
        written = [document("small", "(a b)"), OLD, NEW]
        assert [client.put([one])[0].status for one in written] == ["added", "added", "replaced"]
        client.forget(["small"])
    assert next(commits) > 20
    assert [(found.header.id, found.header.digest) for found in store.records()] == [("d", NEW.header.digest)]
    assert store.head().version == 5
    assert_clean(store)


@pytest.mark.parametrize(("transactions", "survivor"), [(3, OLD), (13, NEW)])
def test_a_rerun_undoes_or_finishes_what_a_dead_writer_left(
    neo4j_uri, name, store, tiny_transactions, transactions, survivor
):
    store.put([OLD])
    crash(neo4j_uri, name, transactions)
    assert count(store, "DistgraphDraft") == 1
    assert stored(store, "d") == survivor.passages
    wait_until(lambda: presence.absent(store.connection))
    store.put([NEW])
    assert store.find(["d"])["d"].header.digest == NEW.header.digest
    assert_clean(store)


def test_a_pull_query_clears_up_after_a_dead_writer(neo4j_uri, name, store):
    store.put([OLD])
    crash(neo4j_uri, name, 3)
    with Memory(neo4j_uri, name=name, pull=True) as memory:
        assert memory.relatedness("a", "b").source_count == 20
    assert_clean(store)


def test_a_slow_writer_is_left_alone(store, tiny_transactions, monkeypatch):
    monkeypatch.setattr(presence, "_RENEWAL", 0.5)

    def meanwhile():
        for number in range(6):
            time.sleep(0.3)
            store.put([document(f"other{number}", "(a b)")])
        assert count(store, "DistgraphDraft") == 1

    assert store.put_streamed(lazily(NEW, then=meanwhile)).status == "added"
    assert_clean(store)


def test_another_users_writer_cannot_be_seen_and_is_judged_by_its_stamps(
    store, tiny_transactions, monkeypatch
):
    monkeypatch.setattr(presence, "_RENEWAL", 0.5)
    monkeypatch.setattr(presence, "_ALIVE", "RETURN null")  # as Neo4j Enterprise answers a plain user
    other = open_store(store.connection.uri, store.connection.memory)
    other.connection.user = "another"

    def meanwhile():
        for number in range(6):
            time.sleep(0.4)
            other.put([document(f"other{number}", "(a b)")])
        raise KeyboardInterrupt

    with closing(other):
        with pytest.raises(KeyboardInterrupt):
            store.put_streamed(lazily(NEW, then=meanwhile))
        assert count(store, "DistgraphDraft") == 1
        wait_until(lambda: presence.absent(other.connection))
        other.put([])
    assert_clean(store)


def test_a_writer_that_was_taken_for_dead_cannot_publish_what_is_left(store, tiny_transactions):
    def meanwhile():
        (row,) = store.connection.run("MATCH (d:DistgraphDraft {memory: $memory}) RETURN d.writer")
        drafts.remove(store.connection, list(row))

    with pytest.raises(StoreError, match="Add it again"):
        store.put_streamed(lazily(NEW, then=meanwhile))
    assert store.records() == []
    assert_clean(store)


def test_bad_input_is_undone_at_once_and_ctrl_c_by_the_next_write(store, tiny_transactions):
    for error, drafts_left in ((InputError, 0), (KeyboardInterrupt, 1)):

        def fail(error=error):
            raise error

        with pytest.raises(error):
            store.put_streamed(lazily(NEW, then=fail))
        assert count(store, "DistgraphDraft") == drafts_left
    store.put([])
    assert_clean(store)


def test_after_the_server_is_killed_only_whole_documents_count(server, name, tiny_transactions, monkeypatch):
    with closing(open_store(server.uri, name)) as store, Memory(server.uri, name=name) as reader:
        store.create(CONSTITUENT)
        store.put([OLD])
        before = reader.relatedness("a", "b")
        try:
            with pytest.raises(StoreError, match="cannot reach Neo4j"):
                store.put_streamed(lazily(NEW, then=server.kill))
            with pytest.raises(StoreError, match="cannot reach Neo4j"):
                reader.relatedness("a", "b")
        finally:
            server.kill()
            server.start()
        assert count(store, "DistgraphDraft") == 1
        assert reader.relatedness("a", "b") == before
        assert store.put([NEW])[0].status == "replaced"
        assert reader.relatedness("old1", "new1").unknown == ["old1"]
        assert_clean(store)


def test_a_wrong_password_is_named_and_never_shown(neo4j_uri, name, monkeypatch):
    monkeypatch.setenv("NEO4J_USERNAME", "nobody")
    monkeypatch.setenv("NEO4J_PASSWORD", "hunter2")
    with (
        closing(open_store(neo4j_uri, name)) as store,
        pytest.raises(StoreError, match="NEO4J_PASSWORD") as error,
    ):
        store.head()
    assert "hunter2" not in str(error.value)


def test_a_server_that_never_answers_is_given_up_on(monkeypatch):
    monkeypatch.setattr(connection, "_CONNECT", 0.3)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        store = open_store(f"bolt://127.0.0.1:{silent.getsockname()[1]}")
        with closing(store), pytest.raises(StoreError, match="cannot reach Neo4j"):
            store.head()


def test_a_part_deleted_by_hand_is_an_error_and_no_wrong_score(store, monkeypatch):
    monkeypatch.setattr(log, "_PATIENCE", 0.1)
    store.put([OLD])
    store.connection.run("MATCH (p:DistgraphPart {memory: $memory}) DELETE p")
    with pytest.raises(StoreError, match="by hand"):
        list(store.trees(store.changes(None)))


def test_the_service_answers_503_while_the_server_is_out_of_reach_and_recovers(neo4j_uri, name, store):
    store.put([OLD])
    paths = ["/relatedness?source=a&target=b", "/health"]
    with proxied(neo4j_uri) as proxy:
        for pull in (False, True):
            with (
                Memory(proxy.uri, name=name, pull=pull) as memory,
                TestClient(create_app(memory), base_url="http://localhost") as client,
            ):
                before = [client.get(path).json() for path in paths]
                assert before[0]["score"] > 0
                proxy.down = True
                refusals = [*map(client.get, paths), client.post("/ingest", json={"trees": ["(a b)"]})]
                assert [refusal.status_code for refusal in refusals] == [503] * 3
                assert "cannot reach Neo4j" in refusals[0].json()["detail"]
                proxy.down = False
                assert [client.get(path).json() for path in paths] == before


def test_a_commit_that_cannot_be_looked_up_says_so_and_is_safe_to_repeat(neo4j_uri, name, store):
    with proxied(neo4j_uri) as proxy, closing(open_store(proxy.uri, name)) as client:
        commits = itertools.count()

        def fate():
            proxy.down = next(commits) == 1  # the first only reserves a key
            return "lose answer" if proxy.down else "pass"

        proxy.fate = fate
        with pytest.raises(StoreError, match="may have been stored"):
            client.put([OLD])
    assert store.put([OLD])[0].status == "unchanged"
    assert_clean(store)
