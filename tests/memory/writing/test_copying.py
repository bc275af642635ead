"""A copy is one state of a memory, or nothing."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from distgraph import DistgraphError, Memory, NotFoundError
from distgraph.stores.neo4j import parts
from distgraph.writing import copying

KILLED = """
import json, os, sys
from distgraph import Memory
from distgraph.stores.neo4j import parts
from distgraph.writing import copying
parts.PART_SIZE = parts.TRANSACTION_SIZE = 10
read = copying._Held.parts
copying._Held.parts = lambda held, record: os._exit(9) if record.header.id == "e" else read(held, record)
Memory(sys.argv[1]).copy(Memory(**json.loads(sys.argv[2])))
"""


def fill(memory):
    for id in "abcde":
        memory.add_trees([f"({id} old)"] * 3, id, title=id.upper(), metadata={"n": 1})
    return memory


def state(memory):
    documents = memory.documents()
    return [(each, each.added, memory.passages(each.id)) for each in documents], memory.stats()


def test_writes_during_a_copy_leave_it_one_state(stored, memory, monkeypatch):
    write, writes = copying._Held._write, []

    def meanwhile(held, part):
        if not writes:
            writes.extend(
                [stored.add_trees(["(c new)"], "c"), stored.forget("a", "d"), stored.add_trees(["f"], "f")]
            )
        return write(held, part)

    monkeypatch.setattr(copying._Held, "_write", meanwhile)
    assert [outcome.id for outcome in fill(stored).copy(memory)] == ["b", "c", "e", "f"]
    assert state(memory) == state(stored)


@pytest.mark.parametrize("stop", [KeyboardInterrupt, OSError])
@pytest.mark.parametrize("was_there", [False, True])
def test_a_copy_that_is_stopped_leaves_nothing(new_place, memory, monkeypatch, stop, was_there):
    def failing(held, record, read=copying._Held.parts):
        if record.header.id == "e":
            raise stop
        return read(held, record)

    with Memory(**new_place()) as destination:
        if was_there:
            destination.create()
        with monkeypatch.context() as patch, pytest.raises(stop):
            patch.setattr(parts, "TRANSACTION_SIZE", 10)
            patch.setattr(copying._Held, "parts", failing)
            fill(memory).copy(destination)
        if was_there:
            assert (destination.documents(), destination.check().sentences) == ([], 0)
        else:
            assert not Path(destination.address).exists()
            with pytest.raises(NotFoundError):
                destination.documents()
        memory.copy(destination)
        assert state(destination) == state(memory)


def test_a_copy_that_is_killed_never_looks_whole_and_can_be_repeated(new_place, memory):
    place = new_place()
    assert (
        subprocess.run([sys.executable, "-c", KILLED, fill(memory).address, json.dumps(place)]).returncode
        == 9
    )
    with Memory(**place) as destination:
        with pytest.raises(DistgraphError, match=r"no memory|copy that has not finished"):
            destination.documents()
        memory.forget("a")
        memory.copy(destination)
        assert (state(destination), destination.check().documents) == (state(memory), 4)


def test_a_copy_of_a_private_file_is_private(memory, tmp_path):
    Path(fill(memory).address).chmod(0o400)
    memory.copy(Memory(tmp_path / "backup.db"))
    assert (tmp_path / "backup.db").stat().st_mode & 0o777 == 0o600
