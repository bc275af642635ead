"""What has been forgotten is in no file."""

import os
import random
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import httpx
import pytest

from distgraph import Memory, StoreError, text_document
from distgraph.stores.sqlite import erasing
from distgraph.stores.sqlite import file as sqlite_file
from tests.support import serving


def markers(folder):
    """The numbers in every `<NUMBER>` that the folder's files hold."""
    return {int(found) for path in folder.iterdir() for found in re.findall(rb"<(\d{4})>", path.read_bytes())}


def marked(number, draw):
    mark = f"<{number:04}>"
    text = " ".join([mark] * draw.choice([draw.randint(1, 40)] * 20 + [1500]))
    return text_document(text, f"{mark}id", "tokens", title=mark, metadata={mark: [mark]})


@pytest.mark.parametrize("seed", range(int(os.environ.get("ERASURE_SEEDS", "12"))))
def test_no_byte_of_a_forgotten_document_stays(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(erasing, "WORTH_COMPACTING", [1 << 30, 1][seed % 2])
    draw, kept = random.Random(seed), set()
    with Memory(tmp_path / "memory.db", graph="cooccurrence") as memory:
        for numbers in (range(200), range(200, 300)):
            memory.add_documents([marked(number, draw) for number in numbers])
            kept.update(numbers)
            for _ in range(15):
                gone = draw.sample(sorted(kept), 7)
                memory.forget(*(f"<{number:04}>id" for number in gone))
                kept.difference_update(gone)
                assert markers(tmp_path) == kept
        assert memory.check().documents == len(kept)


def test_a_replaced_title_and_a_path_that_was_left_do_not_stay(tmp_path):
    (tmp_path / "store").mkdir()
    (old := tmp_path / "<0001>.trees").write_text("(a b)")
    with Memory(tmp_path / "store/memory.db") as memory:
        memory.ingest(old, title="<0002>", metadata={"who": "<0003>"})
        assert markers(tmp_path / "store") == {1, 2, 3}
        memory.ingest(old)
        assert memory.ingest(old.rename(tmp_path / "new.trees"))[0].status == "moved"
        assert markers(tmp_path / "store") == set()


def test_the_file_gives_its_space_back_and_one_forget_does_not_rewrite_it(memory):
    memory.add_documents([text_document(f"(a w{n})\n" * 200, str(n), "trees") for n in range(100)])
    path = Path(memory.address)
    before = path.read_bytes()
    memory.forget("50")
    after = path.read_bytes()
    assert sum(before[at : at + 4096] != after[at : at + 4096] for at in range(0, len(before), 4096)) < 12
    for number in range(90):
        memory.forget(str(number + (number >= 50)))
    assert path.stat().st_size < len(before) / 4
    assert memory.check().sentences == 9 * 200


def test_a_half_read_document_holds_nothing_up(memory, tmp_path):
    memory.add_trees(["(a <0001>)"] * 5000, "long")
    sentences = memory.sentences("long")
    next(sentences)
    assert (memory.forget("long").warning, markers(tmp_path)) == (None, set())
    with pytest.raises(StoreError, match="forgotten while it was being read"):
        list(sentences)


def test_an_erasure_that_a_reader_blocks_is_reported_and_then_finished(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite_file, "READER_PATIENCE", 0.1)
    notices = []
    with Memory(tmp_path / "memory.db", notify=notices.append) as memory:
        memory.add_trees(["(a <0001>)"], "secret")
        with closing(sqlite3.connect(memory.address, isolation_level=None)) as reader:
            reader.execute("BEGIN")
            reader.execute("SELECT * FROM memory").fetchall()
            assert [memory.forget("secret").warning] == notices
            assert ("is still in" in notices[0], memory.documents()) == (True, [])
            reader.execute("COMMIT")
            memory.add_trees(["(a b)"])
            assert markers(tmp_path) == set()


def test_a_memory_in_memory_touches_no_file(tmp_path):
    with serving("--db", ":memory:", cwd=tmp_path, env={**os.environ, "TMPDIR": str(tmp_path)}) as (
        url,
        server,
    ):
        assert httpx.post(f"{url}/ingest", json={"trees": ["(a <0001>)"]}, timeout=300).is_success
        server.kill()
    assert list(tmp_path.iterdir()) == []
