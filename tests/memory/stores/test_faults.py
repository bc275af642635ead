"""Crashes, crowds, full disks, damaged caches and swapped files lose nothing, and never give a wrong score."""

import multiprocessing
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import closing, nullcontext
from functools import partial
from pathlib import Path

import psutil
import pytest

from distgraph import Memory, NotFoundError, StoreError, follower
from distgraph.stores import base
from distgraph.stores.base import FORMAT_VERSION
from distgraph.stores.sqlite import file as sqlite_file
from tests import kills
from tests.support import DISTGRAPH, A, distgraph

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")


@pytest.fixture
def saved(memory, monkeypatch):
    """A memory whose arrays have been saved beside it."""
    monkeypatch.setattr(follower, "_WORTH_SAVING", 1)
    memory.add_trees(["(a b)"], "first")
    assert distance(memory.address, "a", "b") == 2
    assert Path(f"{memory.address}-arrays").exists()
    monkeypatch.undo()
    return memory


def distance(db, source, target):
    with Memory(db) as memory:
        return memory.relatedness(source, target).distance


def files_holding(folder, text):
    return [file.name for file in folder.iterdir() if text.encode() in file.read_bytes()]


@posix_only
def test_an_ingest_killed_at_random_moments(new_place):
    assert kills.kill_and_rerun(new_place, times=5).total() == 5


@posix_only
def test_ctrl_c_leaves_no_traceback_and_no_worker(memory, tmp_path):
    memory.add(A, "before")
    (tmp_path / "long.txt").write_text(
        "\n\n".join(f"The chef number {n} sliced the bread." for n in range(100_000))
    )
    command = [*DISTGRAPH, "ingest", tmp_path / "long.txt", "--db", memory.address, "--workers", "2"]
    heeding = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job inherits it ignored
    with psutil.Popen(
        command, stderr=subprocess.PIPE, text=True, start_new_session=True, preexec_fn=heeding
    ) as process:
        while sum(child.cpu_times().user > 0.3 for child in process.children(recursive=True)) < 2:
            assert process.poll() is None
            time.sleep(0.05)
        workers = process.children(recursive=True)
        os.killpg(process.pid, signal.SIGINT)
        said = process.communicate(timeout=30)[1]
    assert (process.returncode, said) == (130, "interrupted; finished documents are kept\n")
    assert [worker for worker in psutil.wait_procs(workers, 10)[1] if worker.status() != "zombie"] == []
    assert [document.id for document in memory.documents()] == ["before"]


def write_documents(place, writer):
    with Memory(**place) if isinstance(place, dict) else nullcontext(place) as memory:
        for number in range(12):
            memory.add_trees(["(left knife)", f"(right w{number})"], f"{writer}-{number}")


@pytest.mark.parametrize("crowd", ["threads", "threads on one memory", "processes"])
def test_eight_writers_and_a_steady_reader(new_place, crowd):
    place = new_place()
    spawning = partial(ProcessPoolExecutor, mp_context=multiprocessing.get_context("spawn"))
    with Memory(**place) as reader, (spawning if crowd == "processes" else ThreadPoolExecutor)(8) as writers:
        where = reader if crowd == "threads on one memory" else place
        writes = [writers.submit(write_documents, where, writer) for writer in range(8)]
        seen = [0]
        while not all(write.done() for write in writes):
            try:
                result = reader.relatedness("(left)", "(right)")
            except NotFoundError:
                continue
            assert result.source_count == result.target_count >= seen[-1]
            seen.append(result.source_count)
        assert [write.result() for write in writes] == [None] * 8
        assert (reader.stats().documents, reader.relatedness("knife", "left").source_count) == (96, 96)


@posix_only
def test_a_full_disk(memory, tmp_path):
    import resource

    memory.add_trees(["(a b)"], "first")
    (tmp_path / "big.trees").write_text("\n".join(f"(a w{n})" for n in range(4500)))
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (100_000, 100_000))
    run = distgraph(
        "ingest", tmp_path / "big.trees", "--id", "first", "--db", memory.address, preexec_fn=limit
    )
    assert (run.returncode, run.stderr.startswith(f"error: cannot use {memory.address}")) == (1, True)
    assert (memory.stats().sentences, memory.relatedness("a", "b").distance) == (1, 2)
    assert memory.ingest(tmp_path / "big.trees", id="first")[0].sentences == 4500


def test_no_room_for_the_saved_arrays(memory, monkeypatch, tmp_path):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(follower, "_WORTH_SAVING", 1)
    monkeypatch.setattr(os, "fsync", full)
    memory.add_trees(["(a b)"])
    assert memory.relatedness("a", "b").distance == 2
    assert [file.name for file in tmp_path.iterdir()] == ["memory.db"]


@pytest.mark.parametrize("kept", [None, 0, 0.01, 0.5, 0.999, 1])
def test_saved_arrays_that_are_stale_cut_short_or_gone(saved, kept):
    assert saved.relatedness("a", "b").distance == 2  # it now has the file mapped
    saved.add_trees(["(b c)"])
    cache = Path(f"{saved.address}-arrays")
    if kept is None:
        cache.unlink()
    else:
        os.truncate(cache, int(cache.stat().st_size * kept))
    assert saved.relatedness("a", "c").distance == distance(saved.address, "a", "c") == 4


def test_saved_arrays_that_were_overwritten_in_place(saved):
    assert saved.relatedness("a", "b").distance == 2
    with Path(f"{saved.address}-arrays").open("r+b") as cache:
        size = len(cache.readline() and cache.read())
        cache.seek(-size, os.SEEK_END)
        cache.write(bytes(size))
    assert distance(saved.address, "a", "b") == saved.relatedness("a", "b").distance == 2


def test_a_store_replaced_by_another(saved, tmp_path):
    assert saved.relatedness("a", "b").distance == 2
    with Memory(tmp_path / "other.db") as other:
        other.add_trees(["(a (x b))"], "first")
    shutil.copyfile(other.address, saved.address)
    assert saved.relatedness("a", "b").distance == distance(saved.address, "a", "b") == 3


def test_a_store_replaced_by_its_backup_and_written_again(saved, tmp_path, monkeypatch):
    monkeypatch.setattr(follower, "_WORTH_SAVING", 1)
    shutil.copy2(saved.address, tmp_path / "backup.db")
    saved.add_trees(["(a c)"], "second")
    assert saved.relatedness("a", "c").distance == distance(saved.address, "a", "c") == 2
    shutil.copy2(tmp_path / "backup.db", saved.address)
    with Memory(saved.address) as other:
        other.add_trees(["(b c)"], "second")  # the version number is now the same as before
    assert saved.relatedness("a", "c").distance == distance(saved.address, "a", "c") == 4


def test_a_quiet_store_is_still_watched(memory, monkeypatch):
    monkeypatch.setattr(sqlite_file, "SETTLED", 0.02)
    memory.add_trees(["(a b)"])
    time.sleep(0.05)
    assert memory.relatedness("a", "c").unknown == ["c"]
    with Memory(memory.address) as other, closing(sqlite3.connect(memory.address)) as keeping_the_log:
        keeping_the_log.execute("SELECT * FROM memory").fetchall()
        other.add_trees(["(b c)"])
        assert memory.relatedness("a", "c").distance == 4


def test_a_reader_that_falls_behind_the_log_reloads(memory, monkeypatch):
    monkeypatch.setattr(base, "LOG_LENGTH", 2)
    memory.add_trees(["(a b)"], "first")
    assert memory.stats().words == 2
    with Memory(memory.address) as other:
        other.forget("first")
        for number in range(5):
            other.add_trees([f"(c w{number})"])
    assert (memory.stats().words, memory.relatedness("b", "c").unknown) == (6, ["b"])


@pytest.mark.parametrize("replace", [False, True])
def test_forgotten_text_does_not_linger(memory, monkeypatch, tmp_path, replace):
    monkeypatch.setattr(follower, "_WORTH_SAVING", 1)
    for number in range(30):
        memory.add_trees(
            [f"(zanzibar w{n})" for n in range(200)] if number == 9 else ["(a b)"] * 50, f"id{number}"
        )
    memory.stats()
    assert sorted(files_holding(tmp_path, "zanzibar")) == ["memory.db", "memory.db-arrays"]
    with Memory(memory.address) as other, closing(sqlite3.connect(memory.address)) as keeping_the_log:
        keeping_the_log.execute("SELECT * FROM memory").fetchall()
        other.add_trees(["(a b)"], "id9") if replace else other.forget("id9")
        assert files_holding(tmp_path, "zanzibar") == []
    assert memory.relatedness("a", "zanzibar").unknown == ["zanzibar"]
    assert files_holding(tmp_path, "zanzibar") == []


def test_a_newer_format_is_refused_untouched(memory):
    memory.add_trees(["(a b)"], "first")
    with closing(sqlite3.connect(memory.address)) as db:
        db.execute(f"PRAGMA user_version = {FORMAT_VERSION + 1}")
    before = Path(memory.address).read_bytes()
    for use in (memory.stats, lambda: memory.add_trees(["(c d)"]), lambda: memory.forget("first")):
        with pytest.raises(StoreError, match="upgrade distgraph"):
            use()
    assert Path(memory.address).read_bytes() == before
