"""What `Store` promises, on every store."""

import json
import secrets
import threading
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import ANY

import pytest

from distgraph import InputError, NotFoundError
from distgraph.results.documents import Outcome
from distgraph.stores import base, open_store
from distgraph.stores.base import GoneError, Move, Quote, Record
from distgraph_ingest.document import Analysed, Header, Passage, Streamed
from tests.memory.stores.neo4j.support import CONSTITUENT, document, follow, lazily, stored


@pytest.fixture(params=["sqlite", "neo4j"])
def reopen(request, tmp_path):
    """Opens the same store anew, or with an argument another one."""
    prefix, opened = secrets.token_hex(6), []

    def reopen(name="memory"):
        if request.param == "sqlite":
            opened.append(open_store(tmp_path / name))
        else:
            opened.append(open_store(request.getfixturevalue("neo4j_uri"), prefix + name))
        return opened[-1]

    yield reopen
    for store in opened:
        store.close()


@pytest.fixture
def store(reopen):
    store = reopen()
    store.create(CONSTITUENT)
    return store


def held(store):
    return sorted(follow(store, {}, store.changes(None)).values())


def contents(*documents):
    return sorted([(own.paragraph, own.trees) for own in document.passages] for document in documents)


def test_there_is_no_head_until_a_memory_is_created_and_the_first_settings_stay(reopen):
    assert reopen().head() is None
    head = reopen().create({"graph": "cooccurrence", "window": 2})
    assert head.settings == {"graph": "cooccurrence", "window": 2}
    assert reopen().create(CONSTITUENT) == head == reopen().head()
    assert reopen().changes(None) == (head, True, [], {}, [])


def test_outcomes_of_adding_again_replacing_and_emptying(store):
    first, second = document("d", "(a b)", "c"), document("d", "(a c)")
    assert store.put([first, document("blank")]) == [Outcome("d", "added", 2), Outcome("blank", "empty", 0)]
    head = store.head()
    assert store.put([first, document("blank")]) == [
        Outcome("d", "unchanged", 2),
        Outcome("blank", "empty", 0),
    ]
    assert store.put([]) == []
    assert store.head() == head
    assert store.put([second]) == [Outcome("d", "replaced", 1)]
    assert held(store) == contents(second)
    assert store.put([document("d")]) == [Outcome("d", "replaced", 0)]
    assert store.records() == held(store) == []


def test_documents_are_listed_by_id_and_found(store):
    written = [document(id, "(a b)") for id in ("b", "é", "C", "a")]
    store.put(written)
    assert [found.header.id for found in store.records()] == ["C", "a", "b", "é"]
    assert [found.header.id for found in store.records(1, 2)] == ["a", "b"]
    assert store.find(["b", "z"]) == {"b": Record(ANY, 1, 1, written[0].header)}


def test_forgetting_removes_all_or_none(store):
    store.put([document("a", "(a b)"), document("b", "(b c)"), kept := document("c", "(c d)")])
    with pytest.raises(NotFoundError, match='"z"'):
        store.forget(["a", "z"])
    assert len(store.records()) == 3
    first = store.find(["a"])["a"]
    store.forget(["a", "b"])
    assert held(store) == contents(kept)
    with pytest.raises(GoneError):
        list(store.passages(first))


def test_a_move_keeps_the_key_and_never_overwrites(store):
    store.put([document(id, f"({id} x)") for id in "abc"])
    a, b, c = store.records()
    store.put([document("c", "(newer x)")])
    before = store.head()
    moves = [Move(a, "z", "/z"), Move(b, "c", None), Move(c, "y", None)]
    assert store.move(moves) == moves[:1]
    assert [record.header.id for record in store.records()] == ["b", "c", "z"]
    assert store.find(["z"])["z"] == a._replace(header=a.header._replace(id="z", path="/z"))
    assert store.changes(before)[1:] == (False, [], {}, [1])


def test_a_write_that_replaces_a_digest_brings_nothing_back(store):
    store.put(
        [old := document("changed", "(a b)"), document("forgotten", "(a b)"), document("same", "(a b)")]
    )
    store.put([newer := document("changed", "(a c)")])
    store.forget(["forgotten"])
    again = [
        document(id, "(b a)")._replace(replaces=old.header.digest) for id in ("changed", "forgotten", "same")
    ]
    assert [outcome.status for outcome in store.put(again)] == ["unchanged", "unchanged", "replaced"]
    assert store.put_streamed(again[1].streamed()).status == "unchanged"
    assert held(store) == contents(newer, again[2])


def test_a_reader_follows_what_another_wrote_and_reads_only_that(store, reopen):
    store.put([document("old", "(a b)"), kept := document("kept", "(b c)", "(c d)")])
    start = store.changes(None)
    before = follow(store, {}, start)
    writer = reopen()
    writer.put([document("brief", "(x y)")])
    writer.put([new := document("old", "(e f)")])
    writer.forget(["brief"])
    changes = store.changes(start.head)
    assert (changes.head, changes.from_scratch) == (writer.head(), False)
    assert list(follow(store, {}, changes).values()) == contents(new)
    assert sorted(follow(store, before, changes).values()) == contents(kept, new)
    assert store.changes(changes.head) == (changes.head, False, [], {}, [])


def test_a_state_that_the_store_never_had_means_reading_everything(store, reopen):
    store.put([written := document("d", "(a b)")])
    head = store.head()
    restored = [head._replace(token="lost"), head._replace(version=head.version + 5)]
    for since in (reopen("other").create(CONSTITUENT), *restored):
        changes = store.changes(since)
        assert changes.from_scratch
        assert list(follow(store, {}, changes).values()) == contents(written)


def test_the_log_is_bounded(store, monkeypatch):
    monkeypatch.setattr(base, "LOG_LENGTH", 2)
    heads = []
    for number in range(5):
        store.put([document(str(number), "(a b)")])
        heads.append(store.head())
    assert [store.changes(head).from_scratch for head in heads] == [True, True, False, False, False]


def test_a_large_document_comes_back_in_order_and_can_be_quoted(store):
    header, written, _ = document(
        "large", *(f"(w{number % 7} (x{number % 5} y))" for number in range(12_000))
    )
    large = Streamed(header, (written[at : at + 700] for at in range(0, 12_000, 700)))
    assert store.put_streamed(large) == Outcome("large", "added", 12_000)
    parts = list(store.passages(record := store.find(["large"])["large"]))
    assert len(parts) > 1
    assert [passage for part in parts for passage in part] == written
    assert written[9000] in next(store.passages(record, after=9000))
    ((key, trees),) = follow(store, {}, store.changes(None)).items()
    assert trees == [(passage.paragraph, passage.trees) for passage in written]
    positions = [12_000, 1, len(parts[0]), len(parts[0]) + 1, 1]
    quotes = [
        Quote("large", at, written[at - 1].line, written[at - 1].text, written[at - 1].position)
        for at in positions
    ]
    assert base.quotes(store, [(key, at) for at in [*positions, 12_001, 0]]) == [*quotes, None, None]
    store.put([document("large", "(a b)")])
    assert base.quotes(store, [(key, 1)]) == [None]


def test_a_document_that_fails_midway_leaves_the_old_one(store):
    store.put([old := document("d", "(a b)")])
    head = store.head()

    def fail():
        raise InputError("line 3")

    with pytest.raises(InputError, match="line 3"):
        store.put_streamed(lazily(document("d", *["(c (d e))"] * 10_000), then=fail))
    assert (store.head(), held(store)) == (head, contents(old))


def test_others_read_and_write_while_a_document_is_being_parsed(store, reopen):
    other, small, seen = reopen(), document("small", "(a b)"), []

    def meanwhile():
        other.put([small])
        seen.append(held(other))

    large = document("large", *["(c (d e))"] * 10_000)
    store.put_streamed(lazily(large, then=meanwhile))
    assert seen == [contents(small)]
    assert held(other) == contents(small, large)


def test_text_stays_text(store):
    id = "=a/'b\" `c` {$memory}\\u0027 😀" + "long" * 3000
    text = "<script>\"'`\n\x00 😀"
    written = [Passage(1, 1, 1, "list", (id, "'"), text, "", "it's\t" + "x" * 10_000 + "\t\x1f<")]
    header = Header(id, "prose", text, json.dumps({"`a b`.'": text, "n": [id]}))
    store.put([Analysed(header, written)])
    assert (store.find([id])[id].header, stored(store, id)) == (header, written)
    store.forget([id])


def test_eight_writers_create_one_memory_and_a_reader_sees_only_whole_documents(reopen):
    done, start = threading.Event(), threading.Barrier(8)

    def write(number):
        store = reopen()
        start.wait()
        identity = store.create(CONSTITUENT).identity
        for version in range(4):
            store.put([document(f"w{number}", *[f"(v{version} w{number})"] * 3)])
        return identity

    def read(follows):
        store, documents, listed, head, most = reopen(), {}, set(), None, 0
        while not (was_done := done.is_set()) or not head or head != store.head():
            if store.head():
                changes = store.changes(head if follows else None)
                documents, head = follow(store, documents, changes), changes.head
                assert all(len(rows) == 3 for rows in documents.values())
                listed = (listed - set(changes.removed) if follows else set()) | changes.added.keys()
                assert most <= len(listed) <= 8  # a replaced document is there once throughout
                assert listed - documents.keys() <= set(store.changes(head).removed)
                most = len(listed)
            assert head or not was_done
        return sorted(documents.values())

    with ThreadPoolExecutor(10) as threads:
        readers = [threads.submit(read, follows) for follows in (True, False)]
        try:
            assert len(set(threads.map(write, range(8)))) == 1
        finally:
            done.set()
        last = contents(*(document("", *[f"(v3 w{number})"] * 3) for number in range(8)))
        assert [reader.result() for reader in readers] == [last, last]


def test_memories_keep_apart(store, reopen):
    other = reopen("other")
    other.create(CONSTITUENT)
    store.put([mine := document("d", "(a b)")])
    other.put([document("d", "(a c)")])
    other.forget(["d"])
    assert held(store) == contents(mine)
    assert store.cache_path(store.head()) != other.cache_path(other.head())


@pytest.mark.parametrize(
    ("db", "name", "message"),
    [
        (":memory:", "novels", "has no name"),
        ("postgres://user:secret@127.0.0.1/db", None, "postgres:// address"),
        ("bolt://user:secret@127.0.0.1", None, "NEO4J_PASSWORD"),
        ("bolt://127.0.0.1/novels", None, "NEO4J_DATABASE"),
        ("bolt://127.0.0.1:port", None, "not a Neo4j address"),
        ("bolt://127.0.0.1", "", "printable characters"),
    ],
)
def test_an_address_that_cannot_be_used_is_refused_without_showing_a_password(db, name, message):
    with pytest.raises(InputError, match=message) as refusal:
        open_store(db, name)
    assert "secret" not in str(refusal.value)
