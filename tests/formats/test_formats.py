"""A store of every released format opens whole. Only a write migrates it, and no crash during that loses anything."""

import json
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from distgraph import Memory
from distgraph.stores import open_store
from distgraph.stores.base import FORMAT_VERSION
from tests.formats import fixtures
from tests.memory.stores.neo4j.support import assert_clean
from tests.neo4j_server import PASSWORD
from tests.support import ROOT

# Writes, and dies without a word at the start of so many statements or transactions.
CRASH = """
import json, os, sqlite3, sys
from distgraph import Memory
from distgraph.stores.neo4j import parts
parts.TRANSACTION_SIZE, left = 50, int(sys.argv[2])
def count(statement=""):
    global left
    if not statement.startswith(("PRAGMA", "SELECT")) and not (left := left - 1):
        os._exit(9)
memory = Memory(**json.loads(sys.argv[1]))
if connection := getattr(memory._store, "connection", None):
    connection.locked = lambda work, locked=connection.locked: count() or locked(work)
sqlite3.connect = lambda *a, connect=sqlite3.connect, **k: (db := connect(*a, **k)).set_trace_callback(count) or db
memory.add_documents([])
"""


def expected(version):
    return json.loads((fixtures.FOLDER / f"{version}.answers.json").read_text("utf-8"))


@pytest.fixture(params=["sqlite", "neo4j"])
def restored(request, tmp_path, monkeypatch):
    """Gives the place of a fresh copy of a version's fixture."""

    def restore(version):
        if request.param == "sqlite":
            return {"db": str(shutil.copyfile(fixtures.FOLDER / f"{version}.sqlite", tmp_path / "old.db"))}
        monkeypatch.setenv("NEO4J_PASSWORD", PASSWORD)
        place = {"db": request.getfixturevalue("own_neo4j").uri, "name": f"format-{version}"}
        with closing(open_store(place["db"], "any")) as other, closing(open_store(**place)) as store:
            other.create({"graph": "constituent"})  # for the constraints, which a dump lacks
            fixtures.restore(store.connection.run, version)
        return place

    return restore


def contents(memory):
    """All that the store holds."""
    if connection := getattr(memory._store, "connection", None):
        return fixtures.dump(connection.run)
    return Path(memory.address).read_bytes()


def texts(memory):
    return {document.id: memory.passages(document.id) for document in memory.documents()}


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_it_answers_as_it_did_before_and_after_a_write(restored, version):
    with Memory(**restored(version)) as memory, Memory(":memory:") as copy:
        before, passages = contents(memory), texts(memory)
        memory.copy(copy)
        assert fixtures.answers(memory) == fixtures.answers(copy) == expected(version)
        assert [document.id for document in memory.documents(search="KNEADED")] == ["/corpus/rows.csv#row-1"]
        assert memory.check().documents == len(passages)
        assert contents(memory) == before

        memory.add_trees(["(new word)"], "new")
        assert memory.relatedness("new", "word").distance == 2
        memory.forget("new")
        assert (fixtures.answers(memory), texts(memory), texts(copy)) == (
            expected(version),
            passages,
            passages,
        )
        assert memory.passages("trees", 17, 2).total == 20
        if "://" in memory.address:
            assert_clean(memory._store)
        memory.forget(*passages)
        assert memory.stats().words == memory.check().sentences == 0


def test_what_format_1_never_held_stays_empty_until_the_text_comes_again(restored):
    with Memory(**restored(1)) as memory:
        story = memory.document(id := "/corpus/story.txt")
        assert (story.title, story.metadata, story.added, story.path) == (None, {}, None, id)
        assert memory.document("/corpus/rows.csv#row-1").path == "/corpus/rows.csv"
        assert [outcome.id for outcome in memory.reparse()] == ["/corpus/rows.csv#row-1", id]
        assert (memory.document(id).added, memory.documents(search="48213")) == (None, [])
        assert memory.add(fixtures.STORY, id).status == "replaced"
        assert memory.document(id).added and "It is 48213." in memory.passages(id)[0].text


def test_a_migration_that_is_killed_again_and_again(restored):
    place = restored(1)
    with Memory(**place) as reader:
        passages, deaths = texts(reader), 0
        for left in [3] * 20 if "name" in place else range(1, 200, 9):
            run = subprocess.run([sys.executable, "-c", CRASH, json.dumps(place), str(left)], cwd=ROOT)
            with Memory(**place) as fresh:
                assert fixtures.answers(reader) == fixtures.answers(fresh) == expected(1)
                assert texts(fresh) == passages
            if run.returncode != 9:
                break
            deaths += 1
        assert (run.returncode, deaths > 2) == (0, True)
        if "name" in place:
            assert_clean(reader._store)


def test_migrating_a_file_clears_what_format_1_left_of_forgotten_text(tmp_path):
    path = Path(shutil.copyfile(fixtures.FOLDER / "1.sqlite", tmp_path / "old.db"))
    with Memory(path) as memory:
        memory.forget("/corpus/story.txt")
    assert [word for word in (b"scythe", b"story.txt", b"kneaded") if word in path.read_bytes()] == [
        b"kneaded"
    ]
