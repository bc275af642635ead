"""Learning, replacing and forgetting, on both stores."""

import math
import os
import sqlite3
from contextlib import closing
from dataclasses import is_dataclass
from typing import get_args, get_type_hints

import pytest

import distgraph
from distgraph import InputError, Memory, NotFoundError, ReadOnlyError, StoreError, text_document
from tests import support
from tests.support import A, B, C


def answers(memory):
    words = ["chef", "bread", "knife", "wire", "scythe", "sliced the bread"]
    return memory.stats(), memory.score([(a, b) for a in words for b in words]), memory.related("chef")


def built_from(**documents):
    with Memory(":memory:") as memory:
        memory.add_documents([text_document(text, id) for id, text in documents.items()])
        return answers(memory)


def test_every_type_that_a_memory_returns_is_public():
    waiting = [
        get_type_hints(method, localns={"DataFrame": object})["return"]
        for name, method in vars(Memory).items()
        if callable(method) and not name.startswith(("_", "to_"))
    ]
    ours = set()
    while waiting:
        kind = waiting.pop()
        waiting += get_args(kind)
        if is_dataclass(kind) and kind.__name__ not in ours:
            ours.add(kind.__name__)
            waiting += [hint for name, hint in get_type_hints(kind).items() if name[0] != "_"]
    assert {"Relatedness", "Evidence", "Partner"} <= ours <= set(distgraph.__all__)


def test_reopening_equals_learning_at_once(new_place):
    place = new_place()
    with Memory(**place) as memory:
        memory.add(A, "a")
    with Memory(**place) as memory:
        assert memory.relatedness("bread", "scythe").unknown == ["scythe"]
        memory.add(B, "b")
        assert memory.relatedness("wheat", "scythe").score > 0
        assert answers(memory) == built_from(a=A, b=B)


@pytest.mark.parametrize("text", ["", " \n\t "])
def test_nothing_to_learn(stored, text):
    outcome = stored.add(text)
    assert (outcome.status, outcome.sentences, stored.documents()) == ("empty", 0, [])
    assert stored.relatedness("b", "c").unknown == ["b", "c"]


def test_the_three_outcomes(stored):
    stored.add(f"{A} The owls hunted the voles.")
    scored, unknown, apart = stored.score([("bread", "knife"), ("bread", "knfie"), ("bread", "owl")])
    assert scored.score > 0
    assert (scored.distance, scored.source_count, scored.log_score) == (
        4,
        1,
        pytest.approx(math.log(scored.score)),
    )
    assert (unknown.score, unknown.activation, unknown.unknown) == (None, None, ["knfie"])
    assert unknown.suggestions == {"knfie": ["knife"]}
    assert (apart.score, apart.activation, apart.distance, apart.unknown) == (0, 0, None, [])


def test_forgetting_is_exact(stored):
    stored.add(A, "a")
    stored.add(C, "c")
    assert stored.relatedness("cheese", "wire").score > 0
    stored.forget("c")
    assert answers(stored) == built_from(a=A)
    assert stored.relatedness("bread", "wire").unknown == ["wire"]
    assert "cheese" not in repr(stored.explain("chef", "slice"))


def test_forgetting_an_absent_document_forgets_none(stored):
    stored.add(A, "a")
    with pytest.raises(NotFoundError, match='"typo"'):
        stored.forget("a", "typo")
    assert [document.id for document in stored.documents()] == ["a"]


def test_ids(stored):
    assert [stored.add(A, "d1").status, stored.add(A, "d1").status] == ["added", "unchanged"]
    assert stored.relatedness("bread", "knife").source_count == 1
    stored.add(A, "d2")
    assert stored.relatedness("slice bread", "knife").source_count == 2
    assert stored.add(C, "d1").status == "replaced"
    assert answers(stored) == built_from(d1=C, d2=A)
    assert stored.add(A).id != stored.add(A).id
    assert stored.stats().documents == 4


def test_one_id_several_times_in_a_batch(stored):
    stored.add(A, "d")
    outcomes = stored.add_documents([text_document(text, "d") for text in (A, C, C, A)])
    assert [(done.status, done.sentences) for done in outcomes] == [
        ("unchanged", 1),
        ("replaced", 1),
        ("unchanged", 1),
        ("replaced", 1),
    ]
    assert answers(stored) == built_from(d=A)


def test_a_file_is_one_document_by_any_path_and_rows_belong_to_their_file(stored, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_text(A)
    for name, text in (("b.csv", B), ("c.csv", C)):
        (tmp_path / name).write_text(f"id,text\n1,{text}\n")
    stored.ingest("./a.txt", "a.txt", "b.csv", "c.csv")
    assert [os.path.relpath(document.id) for document in stored.documents()] == [
        "a.txt",
        "b.csv#1",
        "c.csv#1",
    ]


def test_a_sentence_is_closely_related_to_its_own_word(stored):
    stored.add(f"{A} {B}")
    assert stored.relatedness(A, "knife").activation > stored.relatedness(A, "scythe").activation > 0


def test_an_unbalanced_tree_stores_nothing_of_its_document(stored, tmp_path):
    stored.add_trees(["(x y)"], "before")
    (tmp_path / "bad.trees").write_text("(a b)\n(a c)\n(a (b c)\n")
    with pytest.raises(InputError, match=r"bad\.trees, line 3.*unbalanced"):
        stored.ingest(tmp_path / "bad.trees")
    assert (stored.stats().documents, stored.stats().words) == (1, 2)


def test_hostile_text_stays_text(stored):
    id, word = "=a/b'`\"; DROP //", "<script>`'\"$x"
    stored.add_trees([f"({word} null)"], id)
    assert (stored.document(id).id, stored.related("null")[0].word) == (id, word)
    stored.forget(id)
    assert stored.documents() == []


def test_copy_keeps_everything_and_refuses_a_used_destination(stored, memory):
    memory.add(f"{A} {B}", "small")
    memory.add_trees([f"(eat food{n % 50})" for n in range(6000)], "large")
    memory.copy(stored)
    assert (stored.documents(), answers(stored)) == (memory.documents(), answers(memory))
    with pytest.raises(InputError, match="already holds documents"):
        stored.copy(memory)


def test_output_does_not_depend_on_order_hash_seed_or_workers(tmp_path):
    for name, text in zip("abc", (A, B, C), strict=True):
        (tmp_path / f"{name}.txt").write_text(text)
    outputs = set()
    for seed, order in (("1", "abc"), ("2", "cba")):
        options = {
            "cwd": tmp_path,
            "env": {**os.environ, "PYTHONHASHSEED": seed, "DISTGRAPH_DB": f"{seed}.db"},
        }
        support.distgraph("ingest", *(f"{name}.txt" for name in order), "--workers", seed, **options)
        commands = (["related", "with", "--json"], ["explain", "with", "chef", "--json"], ["export"])
        runs = [support.distgraph(*command, **options) for command in commands]
        assert [run.returncode for run in runs] == [0, 0, 0]
        outputs.add(tuple(run.stdout for run in runs))
    assert len(outputs) == 1


def test_a_query_never_creates_a_database(memory, tmp_path):
    for ask in (
        memory.stats,
        memory.documents,
        lambda: memory.relatedness("a", "b"),
        lambda: memory.forget("a"),
    ):
        with pytest.raises(NotFoundError, match="no memory at"):
            ask()
    with pytest.raises(InputError, match=r"absent\.txt"):
        memory.ingest(tmp_path / "absent.txt")
    with pytest.raises(InputError, match="unbalanced"):
        memory.add_trees(["(a"])
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("kind", ["text", "one byte", "database", "folder"])
def test_a_file_that_is_not_ours_is_left_untouched(tmp_path, kind):
    path = tmp_path / "other"
    if kind == "database":
        with closing(sqlite3.connect(path)) as db:
            db.execute("CREATE TABLE documents (id)")
    elif kind == "folder":
        path.mkdir()
    else:
        path.write_text(A * 50 if kind == "text" else "x")
    before = {file: file.is_file() and file.read_bytes() for file in tmp_path.rglob("*")}
    for use in (lambda memory: memory.add_trees(["(a b)"]), Memory.stats):
        with Memory(path) as memory, pytest.raises(StoreError, match="not a distgraph memory"):
            use(memory)
    assert {file: file.is_file() and file.read_bytes() for file in tmp_path.rglob("*")} == before


def test_read_only(memory):
    memory.add(A, "a")
    with Memory(memory.address, read_only=True) as reader:
        for write in (lambda: reader.add(B), lambda: reader.forget("a")):
            with pytest.raises(ReadOnlyError):
                write()
        assert answers(reader) == built_from(a=A)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"measure": "cosine"}, "measure must be one of"),
        ({"extra_steps": 3}, "from 0 to 2"),
        ({"extra_step": 1}, '"extra_step" is not an option'),
        ({"weights": "ppmi"}, "co-occurrence"),
        ({"measure": "activation", "role": "agent"}, "association"),
        ({"order": "1,x"}, "order must be"),
        ({"decay": math.nan}, "decay must be"),
    ],
)
def test_bad_options(memory, options, cause):
    memory.add_trees(["(a b)"])
    with pytest.raises(InputError, match=cause):
        memory.relatedness("a", "b", **options)
