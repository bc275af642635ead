"""Stored text can be parsed again."""

import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from distgraph import Memory
from distgraph_ingest.models import fetch_model
from distgraph_ingest.parsing import parsers
from distgraph_ingest.running import batches
from tests.support import A, B, C

PAGE = f"# Tools\n\n- {A}\n- {B}\n\n```\ncode\n```\n\nThe cup-\nboard is 48213.[1]"


def state(memory):
    documents = memory.documents()
    texts = [(memory.passages(each.id), list(memory.sentences(each.id))) for each in documents]
    return (
        documents,
        texts,
        memory.stats(),
        memory.score([("chef", "knife"), ("tool", "wheat"), ("cut", "wire")]),
    )


def by_older_rules(monkeypatch, write):
    """They found no tree at all."""
    with monkeypatch.context() as patch:
        patch.setattr(parsers, "RULES_VERSION", 0)
        patch.setattr(parsers, "_loaded", {})
        patch.setattr(
            "distgraph_ingest.parsing.passages.parse_texts", lambda texts, *_, **__: [[] for _ in texts]
        )
        return write()


def test_reparse_gives_what_a_fresh_ingest_would_and_goes_on_where_it_stopped(stored, monkeypatch):
    def learn(memory):
        memory.add(PAGE, "a", format="markdown", title="Notes", metadata={"year": 1990})
        memory.add(f"{A} {B}\n{C}", "b", format="lines")
        memory.add_trees(["(given tree)"], "c")

    by_older_rules(monkeypatch, lambda: learn(stored))
    added = [document.added for document in stored.documents()]
    assert stored.stats().words == 2
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(batches, "_TASK_DOCUMENTS", 1)
        patch.setattr(stored._writer, "create", once(stored._writer.create))
        stored.reparse()
    assert [(each.id, each.status) for each in stored.reparse()] == [("b", "replaced")]
    assert (stored.reparse(), [document.added for document in stored.documents()]) == ([], added)
    with Memory(":memory:") as fresh:
        learn(fresh)
        assert state(stored) == state(fresh)


def once(function):
    calls = []

    def limited():
        if calls:
            raise KeyboardInterrupt
        calls.append(function())

    return limited


def test_another_model_parses_again_only_when_it_is_asked_for(memory, tmp_path):
    (other := shutil.copytree(fetch_model(), tmp_path / "other")).joinpath("notes").write_text("changed")
    memory.add(A, "a")
    with Memory(memory.address, model=str(other)) as custom:
        assert [each.status for each in custom.reparse()] == ["replaced"]
    assert memory.reparse() == []
    with Memory(memory.address, model="en_core_web_sm") as stock:
        assert [each.status for each in stock.reparse()] == ["replaced"]


NAMES = st.sampled_from(["x.md", "y.md", "sub/x.md"])
STEPS = st.one_of(
    st.tuples(
        st.sampled_from(["write", "write by older rules"]),
        NAMES,
        st.sampled_from([A, PAGE, f"---\nyear: 1990\ntitle: T\n---\n{C}"]),
    ),
    st.tuples(st.just("move"), NAMES, NAMES),
    st.tuples(st.sampled_from(["delete", "forget by filter"]), NAMES, st.none()),
)


def test_any_history_of_edits_moves_and_reparses_equals_a_fresh_build(
    new_place, tmp_path_factory, monkeypatch
):
    @settings(max_examples=6 if "name" in new_place() else 25)
    @given(st.lists(STEPS, min_size=3, max_size=7))
    def check(steps):
        folder, place = tmp_path_factory.mktemp("notes"), new_place()
        (folder / "sub").mkdir()
        (folder / "kept.txt").write_text(B)
        with Memory(**place) as memory, Memory(**place) as follower:
            memory.ingest(folder)
            for step, name, value in steps:
                follower.stats()
                if step.startswith("write"):
                    (folder / name).write_text(value)
                    if step != "write":
                        by_older_rules(monkeypatch, lambda name=name: memory.ingest(folder / name))
                        memory.reparse()
                elif step == "forget by filter":
                    for id in memory.forget(where="year=1990"):
                        (folder / id).unlink()
                elif (folder / name).exists():
                    (folder / name).replace(folder / value) if value else (folder / name).unlink()
                if step in ("write", "move", "delete"):
                    memory.ingest(folder, sync=True)
                with Memory(":memory:") as fresh:
                    fresh.ingest(folder)
                    assert state(memory) == state(follower) == state(fresh)

    check()
