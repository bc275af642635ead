"""A reader who may not write the file, or its folder, gets right answers and never gets in the owner's way."""

import multiprocessing
import os
import sqlite3
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from distgraph import Memory, StoreError
from distgraph.stores.sqlite import file as sqlite_file

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
needs_two_users = pytest.mark.skipif(
    os.name != "posix" or os.geteuid() != 0, reason="only root can be two users"
)

OWNER, GUEST = 60_001, 60_002


def become(user):
    """Permissions do not bind root. Everything is loaded first, since another user may be unable to read it."""
    with Memory(":memory:") as memory:
        for number in range(3):
            memory.add_trees(["(a b)", f"(a c{number})"], "same")
            memory.explain("(a)", "(b)", measure="activation")
    if os.geteuid() == 0:
        os.setgroups([])
        os.setgid(user)
        os.setuid(user)


@contextmanager
def user(number):
    """Runs functions as one."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), become, (number,)) as process:
        yield process.submit


@pytest.fixture
def path():
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o777)
        yield Path(folder, "memory.db")


def write(path, number=0):
    with Memory(path) as memory:
        return memory.add_trees([f"(left w{number})", f"(right w{number})"] * 40, f"d{number % 20}").status


def read(path, _=None):
    with Memory(path) as memory:
        documents = memory.documents()
        assert all(document.sentences == 80 for document in documents)
        result = memory.relatedness("(left)", "(right)", measure="activation")
        assert result.source_count == result.target_count > 0
        return len(documents)


def repeat(work, path, seconds):
    end, times = time.monotonic() + seconds, 0
    while time.monotonic() < end:
        work(path, times := times + 1)
    return times


def leave_side_files(path):
    with closing(sqlite3.connect(path)) as db:
        db.execute("SELECT * FROM memory").fetchall()


def test_reading_a_write_protected_file_leaves_nothing_behind(path):
    with user(OWNER) as run:
        run(write, path).result()
        path.chmod(0o444)
        assert run(read, path).result() == 1
        with pytest.raises(StoreError, match="cannot write"):
            run(write, path, 1).result()
        assert list(path.parent.iterdir()) == [path]
        run(leave_side_files, path).result()  # as another program would
        assert len(list(path.parent.iterdir())) == 3
        path.chmod(0o644)
        assert run(write, path, 1).result() == "added"
        assert list(path.parent.iterdir()) == [path]


@needs_two_users
@pytest.mark.parametrize(
    ("folder_mode", "file_mode"),
    [(0o1777, 0o644), (0o755, 0o644), (0o777, 0o666)],
    ids=["shared", "private", "open"],
)
def test_another_user_reads_while_the_owner_writes(path, folder_mode, file_mode):
    os.chown(path.parent, OWNER, OWNER)
    path.parent.chmod(folder_mode)
    seconds = float(os.environ.get("SHARING_SECONDS", "2"))
    with user(OWNER) as owner, user(GUEST) as guest:
        owner(write, path).result()
        path.chmod(file_mode)
        assert guest(read, path).result() == 1
        assert list(path.parent.iterdir()) == [path]
        writes, reads = owner(repeat, write, path, seconds), guest(repeat, read, path, seconds)
        assert min(writes.result(), reads.result()) > 5
        assert owner(write, path, 0).result() == "replaced"
        assert list(path.parent.iterdir()) == [path]


def write_impatiently(path):
    sqlite_file.READER_PATIENCE = 0.1
    return write(path, 1)


@needs_two_users
def test_side_files_that_another_users_program_left_are_named(path):
    with user(OWNER) as owner, user(GUEST) as guest:
        owner(write, path).result()
        guest(leave_side_files, path).result()
        with pytest.raises(StoreError, match=r"another user owns .*memory\.db-wal"):
            owner(write_impatiently, path).result()
