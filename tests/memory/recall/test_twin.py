"""The fast path equals the plain statement of the method, and agrees with published collections as it did."""

import pytest

from benchmarks.questions import COLLECTIONS, Part
from distgraph.query.filters import read_filter
from distgraph.recall import sieve
from distgraph.recall.matching import Matcher
from distgraph.recall.question import read_question
from distgraph.recall.spreading import spread
from distgraph.recall.weights import WEIGHTS
from tests.memory.recall.twin import Twin
from tests.support import ROOT


def assert_agrees(memory, questions, where=None, is_allowed=lambda _: True):
    index, twin, hops = memory._followers.index.catch_up().state, Twin(memory), 0
    ids = {record.key: record.header.id for record in memory._store.records()}
    allowed = sieve.allowed(index, memory._store, read_filter(where))
    for text in questions:
        question = read_question(text, index, memory._parser)
        found = spread(Matcher(index, question, allowed, WEIGHTS), 10)
        columns = index.passages
        scores = {
            (ids[columns.keys[each.passage]], columns.positions[each.passage]): each.score for each in found
        }
        assert scores == pytest.approx(twin.recall(question, is_allowed), abs=1e-7), text
        hops += sum(bool(each.hop) for each in found)
    assert hops


@pytest.mark.parametrize(
    "part",
    [Part("hotpot", size=250), Part("musique", False, 200), Part("cranfield", size=200), Part("locomo-2")],
    ids=str,
)
def test_on_collections(part, tmp_path):
    with part.memory(tmp_path) as memory:
        questions = [row["question"] for row in part.rows("questions")][:20]
        assert_agrees(memory, questions)
        if part.name == "locomo-2":
            dated = ["What did Jon do in February?", "Who danced on 4 April, 2023?", "2023-06-13"]
            assert_agrees(
                memory, questions[:5] + dated, "speaker=Jon", lambda metadata: metadata["speaker"] == "Jon"
            )


def test_on_long_files_with_headings(memory):
    for path in [*(ROOT / "examples/corpus/notes").iterdir(), ROOT / "examples/corpus/garden.txt"]:
        memory.add(path.read_text(), path.name, format="markdown")
    sections = [
        f"## {name}\n\n{name} digs the garden.\n\nThe spade is in the mill."
        for name in ("Ann Lee", "Tom Avery")
    ]
    memory.add("# Rota\n\n" + "\n\n".join(sections), "rota", format="markdown")
    assert_agrees(
        memory, ["Where does the owner of the mill live?", "Who digs?", "What was bought by Edda Marsh?"]
    )


@pytest.mark.parametrize(("name", "least"), [("fast-graphrag", 0.95), ("hotpot", 0.94)])
def test_accuracy_has_not_dropped(name, least, tmp_path):
    collection = COLLECTIONS[name]
    (part,) = collection.parts
    with part.memory(tmp_path) as memory:
        assert (
            getattr(memory.evaluate(part.rows("questions"), limit=collection.limit), collection.figure)
            >= least
        )
