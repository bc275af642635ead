"""A memory among other processes, and other threads."""

import multiprocessing
import os
import pickle
import subprocess
import sys
from operator import methodcaller

import pytest

from distgraph import InputError, Memory

FORK = """
import os, sys
from distgraph import Memory
with Memory(":memory:") as memory:
    memory.add_trees(["(a b)"])
    if not (child := os.fork()):
        sys.exit(memory.relatedness("a", "b").distance)
    print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), memory.relatedness("a", "b").distance)
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_takes_nothing_with_it():
    assert subprocess.check_output([sys.executable, "-c", FORK], text=True) == "2 2\n"


def test_a_memory_can_be_sent_to_a_pool(stored):
    stored.add_trees(["(a (b c))"])
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.map(methodcaller("relatedness", "a", "b"), [stored]) == [stored.relatedness("a", "b")]


def test_what_is_sent_is_the_place_and_the_options(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Memory("here.db").add_trees(["(a b)"])
    sent = pickle.dumps(Memory("here.db", read_only=True, notify=lambda _: None))
    monkeypatch.chdir("/")
    assert (pickle.loads(sent).stats().words, pickle.loads(sent).read_only) == (2, True)
    with pytest.raises(InputError, match="keep it in a file"):
        pickle.dumps(Memory(":memory:"))


def test_during_our_own_write_only_our_own_commit_is_waited_out(new_place, monkeypatch):
    place, seen = new_place(), []
    with Memory(**place) as ours, Memory(**place) as theirs:
        ours.add_trees(["(secret a)"], "secret")
        ours.add_trees(["(mine a)"], "mine")
        ours.stats()

        def forget(ids, announce, forget=ours._store.forget):
            theirs.forget("secret")
            seen.append(ours.relatedness("secret", "mine").unknown)
            forget(ids, announce)
            seen.append(ours.relatedness("secret", "mine").unknown)

        monkeypatch.setattr(ours._store, "forget", forget)
        ours.forget("mine")
        assert [*seen, ours.relatedness("secret", "mine").unknown] == [
            ["secret"],
            ["secret"],
            ["secret", "mine"],
        ]
