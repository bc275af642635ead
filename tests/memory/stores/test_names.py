"""Memories at one place share nothing, and a dropped one leaves nothing."""

import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from distgraph import InputError, Memory, NotFoundError, StoreError, follower, memories
from distgraph.stores.neo4j import dropping
from tests import oracle
from tests.support import A, B

WORDS = ["mill", "hill", "milk", "silk"]


def files(folder):
    return {path for path in folder.rglob("*") if path.is_file()}


def answers(memory):
    try:
        pairs = [(source, target) for source in [*WORDS, "mil"] for target in WORDS[:2]]
        scores = [(each.score and round(each.score, 9), each.suggestions) for each in memory.score(pairs)]
        return scores, memory.words("mi"), memory.recall("mill silk"), memory.stats(), memory.documents()
    except NotFoundError:
        return None


def test_no_answer_depends_on_another_memory(new_place):
    trees = st.lists(oracle.trees(WORDS, 4).map(oracle.written), min_size=1, max_size=2)

    @settings(max_examples=5 if "name" in new_place() else 25)
    @given(
        st.lists(
            st.tuples(st.integers(0, 2), st.sampled_from("xy"), trees | st.none()), min_size=3, max_size=8
        )
    )
    def check(writes):
        db, stem = new_place()["db"], uuid.uuid4().hex
        with ExitStack() as stack:
            beside = [
                stack.enter_context(Memory(db, name=name)) for name in (f"{stem}a", f"{stem}A", f"../{stem}a")
            ]
            alone = [stack.enter_context(Memory(":memory:")) for _ in beside]
            for at, id, trees in writes:
                for memory in (beside[at], alone[at]):
                    if trees:
                        memory.add_trees(trees, id)
                    elif answers(memory):
                        memory.drop()
                assert list(map(answers, beside)) == list(map(answers, alone))
            listed = [name for name in memories(db) if stem in name]
            assert listed == sorted(memory.name for memory in beside if answers(memory))

    check()


@pytest.mark.parametrize("name", ["../../wombat", "/wombat", "wombat\\..", "CON wombat", "wombat" + "é" * 94])
def test_in_a_file_a_name_is_no_path_and_goes_with_its_memory(tmp_path, monkeypatch, name):
    monkeypatch.setattr(follower, "_WORTH_SAVING", 1)
    (folder := tmp_path / "a" / "b").mkdir(parents=True)
    with Memory(folder / "m.db", name=name) as memory, memory.named("other") as other:
        with pytest.raises(NotFoundError):
            memory.recall("bread")
        assert not list(folder.iterdir())
        other.add(B)
        before = files(tmp_path)
        memory.add(A)
        assert memory.recall("bread") and memory.related("bread")
        assert {path.parents[1] for path in files(tmp_path) - before} == {folder / "m.db-memories"}
        assert memories(folder / "m.db") == sorted([name, "other"])
        memory.drop()
        assert files(tmp_path) == before
        with pytest.raises(NotFoundError):
            memory.drop()
        memory.add(B)
        assert memory.recall("bread") == []


def test_drop_takes_a_damaged_memory_and_spares_another_programs_file(tmp_path):
    (tmp_path / "notes.txt").write_text("mine " * 200)
    with pytest.raises(StoreError, match="not a distgraph memory"):
        Memory(tmp_path / "notes.txt").drop()
    Memory(path := tmp_path / "m.db").add(A)
    path.write_bytes(path.read_bytes()[:5000])
    Memory(path).drop()
    assert [each.name for each in tmp_path.iterdir()] == ["notes.txt"]


@pytest.mark.parametrize("name", ["", "a\n", "x" * 101, 7])
def test_bad_names(tmp_path, name):
    with pytest.raises(InputError, match="printable"):
        Memory(tmp_path / "m.db", name=name)


def test_on_neo4j_a_stopped_drop_shows_no_part_and_the_next_leaves_nothing(neo4j_uri, tmp_path, monkeypatch):
    monkeypatch.setattr(follower, "_WORTH_SAVING", 1)
    with Memory(neo4j_uri, name=uuid.uuid4().hex) as memory, Memory(":memory:") as source:
        memory.add(f"{A} {B}")
        assert memory.recall("bread") and memory.related("bread")
        saved = memory._store.cache_path(memory._store.head())
        assert len(list(saved.parent.glob(f"{saved.name}*"))) == 2
        with monkeypatch.context() as patch:
            patch.setattr(dropping, "_LABELS", dropping._LABELS[:2])
            memory.drop()
        source.add(A)
        for use in (memory.stats, lambda: memory.add(A), lambda: source.copy(memory)):
            with pytest.raises(StoreError, match="being dropped"):
                use()
        memory.drop()
        assert memory._store.connection.run("MATCH (n {memory: $memory}) RETURN count(n)")[0][0] == 0
        assert (memory.name in memories(neo4j_uri), list(saved.parent.glob(f"{saved.name}*"))) == (False, [])


def test_after_a_drop_among_writers_a_memory_is_whole_and_listed_or_else_gone(tmp_path):
    def write(number):
        with Memory(db, name="busy") as memory, suppress(NotFoundError):
            memory.drop() if number % 5 == 4 else memory.add_trees([f"(a w{number})"])
            memory.documents()

    for round in range(15):
        db = tmp_path / f"{round}.db"
        with ThreadPoolExecutor(4) as threads:
            list(threads.map(write, range(20)))
        with Memory(db, name="busy") as memory:
            assert memories(db) == ["busy"] * bool(memory._store.head())
            assert not memories(db) or memory.check()
