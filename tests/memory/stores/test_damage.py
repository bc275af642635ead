"""Damage gives a clear error and never a wrong answer, and `check` finds it."""

import os
import random
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from distgraph import DamagedError, Memory, NotFoundError, StoreError, follower
from tests.formats.fixtures import FOLDER
from tests.support import A, B, distgraph


@pytest.fixture
def path(memory):
    memory.add(f"{A} {B}", "prose", title="Tools", metadata={"year": 1990})
    memory.add_trees([f"(knife (cut w{n}))" for n in range(300)], "trees")
    return Path(memory.address)


def answers(path):
    with Memory(path) as memory:
        texts = [memory.passages(id) for id in ("prose", "trees")]
        return memory.stats(), memory.related("knife"), memory.documents(), texts


@pytest.mark.parametrize("missing", [1, 100, 4096, 5000])
def test_a_file_whose_end_is_cut_off(path, missing):
    os.truncate(path, path.stat().st_size - missing)
    before = path.read_bytes()
    with Memory(path) as memory:
        for use in (memory.documents, memory.check, lambda: memory.add_trees(["(a b)"])):
            with pytest.raises(StoreError, match="is damaged"):
                use()
    assert path.read_bytes() == before


def test_a_changed_byte_is_refused_or_changes_no_answer(path):
    whole, sound, draw, refusals = path.read_bytes(), answers(path), random.Random(0), 0
    used = [at for at in range(4096, len(whole)) if whole[at]]
    for at in draw.sample(used, int(os.environ.get("DAMAGED_BYTES", "150"))):
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 1 << draw.randrange(8)]) + whole[at + 1 :])
        try:
            assert answers(path) == sound
        except (StoreError, NotFoundError):  # a damaged index hides a document
            refusals += 1
            with Memory(path) as memory, pytest.raises(DamagedError):
                memory.check()
    assert refusals > 100


def test_a_damaged_schema(path):
    path.write_bytes(path.read_bytes().replace(b"CREATE TABLE erased", b"CREATE \xd4ABLE erased"))
    with Memory(path) as memory, pytest.raises(DamagedError):
        memory.check()


@pytest.mark.parametrize("tree", ["\x1f<", "a\t\x1f<\t\x1f<", "a\tb\t\x1f<nonsense"])
def test_format_1_has_no_checksums_but_its_trees_are_checked(tmp_path, tree):
    path = shutil.copyfile(FOLDER / "1.sqlite", tmp_path / "old.db")
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("UPDATE sentences SET tree = ? WHERE text LIKE '%kneaded%'", (tree,))
    with Memory(path) as memory:
        with pytest.raises(StoreError, match="a tree is malformed"):
            memory.stats()
        with pytest.raises(StoreError, match=r"the text of .*rows\.csv#row-1"):
            memory.check()


@pytest.mark.parametrize("word", [b"scythe", b"1990"])
def test_check_names_a_damaged_document_which_can_then_be_forgotten(path, word):
    path.write_bytes(path.read_bytes().replace(word, word[::-1]))
    run = distgraph("check", "--db", path)
    assert (run.returncode, '"prose"' in run.stderr) == (1, True)
    assert distgraph("forget", "prose", "--db", path).returncode == 0
    assert distgraph("check", "--db", path).stdout.startswith(
        "The store is whole: 1 document, 300 sentences."
    )


def test_check_rebuilds_arrays_that_rotted_unnoticed(path, monkeypatch):
    monkeypatch.setattr(follower, "_WORTH_SAVING", 1)
    sound, arrays = answers(path), Path(f"{path}-arrays")
    stamp = arrays.stat().st_mtime
    arrays.write_bytes(arrays.read_bytes().replace(b"knife\n", b"spoon\n"))
    os.utime(arrays, (stamp, stamp))
    with Memory(path) as memory:
        assert [memory.check().arrays for _ in range(2)] == ["damaged", "sound"]
    assert answers(path) == sound


def test_check_finds_nodes_that_were_changed_by_hand(neo4j_uri):
    with Memory(neo4j_uri, name=os.urandom(8).hex()) as memory:
        memory.add(A)
        assert memory.check().sentences == 1
        memory._store.connection.run(
            "MATCH (w:DistgraphWord {memory: $memory, text: 'knife'}) DETACH DELETE w"
        )
        with pytest.raises(StoreError, match="its nodes count 4 words, and its documents 5"):
            memory.check()
