"""Saved arrays forget in place, are built by writers, and are safe beside backups, other users and Windows."""

import os
import random
import shutil
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

from distgraph import Memory, NotFoundError, cache, follower, tree_document
from distgraph.arrays import locking, snapshot
from distgraph.arrays.saving import GRAPHS
from distgraph.recall.saving import indexes
from tests.memory.arrays.test_building import contents
from tests.support import A, B, C

SECRET = "Zorblat Quimby sliced the wombat with a knife."


@pytest.fixture(autouse=True)
def everything_is_saved(monkeypatch):
    monkeypatch.setattr(follower, "_WORTH_SAVING", 1)
    monkeypatch.setattr(follower, "_most_drift", lambda size: 1000)


@pytest.fixture
def builds(monkeypatch):
    """The threads that have built arrays, once for each time."""
    threads, build = [], follower.Follower._built
    monkeypatch.setattr(
        follower.Follower, "_built", lambda self: threads.append(threading.current_thread()) or build(self)
    )
    return threads


@pytest.fixture
def saved(memory):
    for id, text in enumerate((A, B, SECRET, C)):
        memory.add(text, f"id{id}", metadata={"thread": "xylophone" if text == SECRET else "t"})
    memory.check()
    assert memory.recall("wombat") and len(arrays(memory)) == 2
    return memory


def arrays(memory):
    return sorted(Path(memory.address).parent.glob("*-arrays*"))


def holds_secret(memory):
    words = (b"zorblat", b"quimb", b"wombat", b"xylophone")
    return any(
        word in path.read_bytes().lower() for path in Path(memory.address).parent.iterdir() for word in words
    )


def as_saved(path, kind):
    with path.open("rb") as file:
        found = snapshot.Snapshot(file)
    assert found.is_sound()
    return kind.loaded(found.saved())


def recalled(index):
    """What an index knows, whatever its numbers: how large each table is, and its names."""
    sizes = [int(table.lengths(np.arange(table.height)).sum()) for table in index.tables]
    return sizes, sorted(text for text in index.names.texts if text.strip())


@pytest.mark.parametrize("seed", range(3))
def test_a_file_that_has_been_erased_from_holds_what_a_fresh_one_does(tmp_path, builds, seed):
    draw = random.Random(seed)
    words = ["a"] * 60 + [f"w{n}" for n in range(70)]

    def tree(depth):
        return f"({tree(depth - 1)} {tree(depth - 1)})" if draw.random() < depth / 3 else draw.choice(words)

    documents = {str(id): [tree(3) for _ in range(draw.choice([1, 5, 90]))] for id in range(8)}
    prose = {"x": A, "y": f"{SECRET} Ann Marie Lee met Ann Marie Fox.", "z": "Ann Marie met the chef."}

    def learn(name, ids):
        with Memory(tmp_path / name) as memory:
            memory.add_documents([tree_document(documents[id], id) for id in ids if id in documents])
            for id in prose.keys() & ids:
                memory.add(prose[id], id, metadata={"thread": "t"})
            memory.check()
            memory.recall("knife")

    def read(name):
        paths = tmp_path / f"{name}-arrays", tmp_path / f"{name}-arrays-recall"
        graph = as_saved(paths[0], GRAPHS)
        forest, phrases = graph.corpus.sentences(graph.corpus.numbers()), graph.tables["phrases"]
        sizes = len(forest.codes), phrases.lengths(np.arange(phrases.height)).sum()
        names = [sorted(filter(str.strip, each.texts)) for each in (graph.words, graph.forms)]
        totals = sorted(graph.tables["company"].sums(np.flatnonzero(graph.counts), 1).round(9))
        return contents(graph), sizes, names, totals, recalled(as_saved(paths[1], indexes(None)))

    learn("lived", ids := [*documents, *prose])
    draw.shuffle(ids)
    with Memory(tmp_path / "lived") as memory:
        memory.stats()
        while len(ids) > 2:
            builds.clear()
            memory.forget(ids.pop(), ids.pop())
            assert not builds
            learn(str(len(ids)), ids)
            assert read("lived") == read(str(len(ids)))


def test_an_edit_makes_nobody_build(saved, builds):
    with Memory(saved.address) as running, Memory(":memory:") as fresh:
        assert running.relatedness("wombat", "knife").score
        builds.clear()
        saved.add("The chef sliced the cheese.", "id2")
        assert not holds_secret(saved)
        with Memory(saved.address) as new:
            answers = [(each.related("chef"), each.recall("cheese")) for each in (saved, running, new)]
        assert not builds
        saved.copy(fresh)
        assert answers == [(fresh.related("chef"), fresh.recall("cheese"))] * 3


def test_the_writer_builds_when_much_has_changed_and_a_reader_only_in_the_background(saved, builds):
    saved.add_trees(["(a b)"] * 1100)
    assert builds == [threading.current_thread()] * 2
    with Memory(saved.address) as reader, Memory(saved.address) as writer:
        assert reader.relatedness("a", "b").source_count == 1100
        writer._writer.holds_arrays = False  # as on another machine
        for count in (4100, 7100):
            writer.add_trees(["(a b)"] * 3000)
            assert reader.relatedness("a", "b").source_count == count
    assert len(builds) == 3 and builds[2].name == "distgraph-build"


def test_a_large_removal_deletes_the_file_and_its_writer_builds_again(saved, builds, monkeypatch):
    monkeypatch.setattr(cache, "_MOST_ERASED", 0)
    with Memory(saved.address) as writer:
        writer.forget("id2")
    assert (holds_secret(saved), len(builds), len(arrays(saved))) == (False, 2, 2)


def test_a_document_that_goes_during_a_build_is_never_saved(saved, monkeypatch):
    save = cache.Cache.save

    def overtaken(*arguments):
        monkeypatch.setattr(cache.Cache, "save", save)
        with Memory(saved.address) as other:
            other._writer.holds_arrays = False
            other.add(A, "id2")
        monkeypatch.setattr(follower.Followers, "scrub", lambda *_: [])
        save(*arguments)
        assert not holds_secret(saved)

    monkeypatch.setattr(cache.Cache, "save", overtaken)
    saved.check()
    assert (saved.relatedness("wombat", "knife").unknown, saved.stats().documents) == (["wombat"], 4)


@pytest.mark.parametrize("step", range(2))
def test_a_crash_in_the_middle_of_an_erasure(saved, monkeypatch, step):
    steps, fsync = iter(range(9)), os.fsync

    def crashing(descriptor):
        if next(steps) == step:
            raise SystemExit
        fsync(descriptor)

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(os, "fsync", crashing)
        saved.forget("id2")
    with Memory(saved.address) as new, Memory(":memory:") as fresh:
        new.copy(fresh)
        assert new.related("knife") == saved.related("knife") == fresh.related("knife")
    assert not holds_secret(saved)


@pytest.mark.parametrize("how", ["by id", "by filter", "by an edit"])
def test_asking_again_after_a_crash_finishes_the_erasure(saved, monkeypatch, how):
    def remove(memory):
        if how == "by an edit":
            return memory.add(A, "id2")
        with suppress(NotFoundError):
            return memory.forget("id2") if how == "by id" else memory.forget(where="thread=xylophone")

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(follower.Followers, "scrub", lambda *_: sys.exit())
        remove(saved)
    assert holds_secret(saved)
    with Memory(saved.address) as new:
        remove(new)
    assert not holds_secret(saved)


def test_queries_beside_erasures_see_whole_documents(memory):
    memory.add_documents([tree_document(["(left right)", f"(left (right w{n}))"], str(n)) for n in range(40)])
    memory.check()
    done = threading.Event()

    def ask(reader):
        while not done.is_set():
            result = reader.relatedness("left", "right", measure="activation", weights="raw")
            assert result.source_count == result.target_count and result.source_count % 2 == 0
            assert result.score == pytest.approx(1 / 4 + 1 / 12)

    with Memory(memory.address) as other, ThreadPoolExecutor(3) as threads:
        askers = [threads.submit(ask, reader) for reader in (memory, other, other)]
        try:
            for n in range(39):
                memory.forget(str(n))
        finally:
            done.set()
        assert [asker.result() for asker in askers] == [None] * 3


@pytest.mark.parametrize("is_large", [False, True])
def test_where_a_mapped_file_can_be_neither_replaced_nor_deleted(saved, monkeypatch, is_large):
    def as_on_windows(method):
        def refusing(path, *target, **options):
            if (target or [path])[0] in mapped:
                raise PermissionError(13, "The process cannot access the file")
            return method(path, *target, **options)

        return refusing

    mapped = arrays(saved)
    for name in ("unlink", "replace"):
        monkeypatch.setattr(Path, name, as_on_windows(getattr(Path, name)))
    monkeypatch.setattr(cache, "_MOST_ERASED", 0 if is_large else 100)
    with Memory(saved.address) as writer:
        assert writer.forget("id2").warning is None
    assert not holds_secret(saved)
    assert (saved.relatedness("wombat", "knife").unknown, saved.recall("wombat")) == (["wombat"], [])

    monkeypatch.setattr(locking, "PATIENCE", 0.01)
    with locking.Reading(mapped[0]):
        assert f"still in {mapped[0]}" in saved.forget("id0").warning


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_arrays_may_be_read_by_those_who_may_read_the_store(saved):
    for mode in (0o644, 0o600, 0o664):
        Path(saved.address).chmod(mode)
        with Memory(saved.address) as memory:
            assert memory.related("knife") and memory.recall("knife")
        assert {path.stat().st_mode & 0o777 for path in arrays(saved)} == {mode}


SLOW_QUERY = """
import sys, time
from distgraph import Memory, memory

def slowly(*arguments):
    print("in a query", flush=True)
    time.sleep(0.5)
    return measure_pairs(*arguments)

measure_pairs, memory.measure_pairs = memory.measure_pairs, slowly
with Memory(sys.argv[1]) as own:
    for _ in range(2):
        print(own.relatedness("bread", "knife").score, flush=True)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has leases")
def test_a_backup_is_copied_over_the_arrays_in_the_middle_of_a_query(saved, tmp_path):
    score = saved.relatedness("bread", "knife").score
    backup = shutil.copy2(path := arrays(saved)[0], tmp_path / "backup")
    with subprocess.Popen(
        [sys.executable, "-c", SLOW_QUERY, saved.address], stdout=subprocess.PIPE, text=True
    ) as busy:
        assert busy.stdout.readline() == "in a query\n"
        with path.open("wb") as file:
            time.sleep(1)  # as a large copy would take
            file.write(backup.read_bytes())
        shutil.copystat(backup, path)
        assert (busy.stdout.read().split("\n")[::2], busy.wait()) == ([str(score)] * 2, 0)
