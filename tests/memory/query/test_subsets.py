import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from distgraph import InputError, Memory, NotFoundError, ReadOnlyError
from distgraph.query import subsets
from tests import oracle
from tests.memory.test_history import LETTERS, assert_same
from tests.support import ROOT, A, B, C

TREES = st.lists(oracle.trees(LETTERS, 5).map(oracle.written), min_size=1, max_size=3)


@settings(max_examples=20)
@given(st.lists(st.tuples(st.sampled_from("wxyz"), st.integers(0, 3), TREES), min_size=1, max_size=6))
def test_a_subset_equals_a_fresh_build_after_any_history(writes):
    with Memory(":memory:") as memory:
        part, surviving = memory.subset("year>0").subset("year<3"), {}
        for id, year, trees in writes:
            memory.add_trees(trees, id, metadata={"year": year})
            surviving[id] = year, trees
            with Memory(":memory:") as fresh:
                fresh.create()
                for own, (year, trees) in surviving.items():
                    if 0 < year < 3:
                        fresh.add_trees(trees, own, metadata={"year": year})
                assert_same(part, fresh)


def test_every_query_of_prose_agrees(stored):
    with Memory(":memory:") as fresh:
        for path in sorted((ROOT / "examples/corpus").glob("*.txt")):
            is_kept = path.stem in ("kitchen", "workshop")
            for memory in (stored, fresh)[: 1 + is_kept]:
                memory.add(path.read_text(), path.stem, metadata={"kept": is_kept})
        part = stored.subset({"kept": True})
        assert part.stats().tokens < stored.stats().tokens
        for ask in (
            lambda memory: memory.related("cut plank", role="instrument"),
            lambda memory: memory.sketch("cut"),
            lambda memory: memory.explain("slice bread", "knife"),
            lambda memory: memory.complete("chef ? ?"),
            lambda memory: memory.concordance("cut"),
            lambda memory: memory.controls("bread", "knife"),
            lambda memory: memory.words(limit=None),
            lambda memory: memory.relatedness("bread", "saw", percentile=True),
            lambda memory: memory.relatedness("bread", "scisors"),
        ):
            assert ask(part) == ask(fresh)


@pytest.fixture
def years(memory):
    for id, text, year in (("a", A, 1990), ("b", B, 1990), ("c", C, 2020)):
        memory.add(text, id, metadata={"year": year})
    return memory


def test_it_shows_nothing_of_the_other_documents_and_cannot_be_written(years, tmp_path):
    with years.subset("year<2000") as part:
        assert [each.document for each in part.recall("Who sliced?")] == ["a"]
        assert [each.id for each in part.copy(Memory(":memory:"))] == ["a", "b"]
        assert ("knives" in part, "wire" in part, "wire" in years, 7 in part) == (True, False, True, False)
        assert pickle.loads(pickle.dumps(part)).documents() == part.documents()
        with pytest.raises(NotFoundError):
            part.passages("c")
        for write in (lambda: part.add(A), lambda: part.forget("a"), part.drop):
            with pytest.raises(ReadOnlyError, match="subset"):
                write()
    assert years.stats().documents == 3


def test_few_are_kept_and_they_forget(years):
    for year in range(1991, 2001):
        assert "knife" in years.subset(f"year<{year}")
    assert len(years._followers.graph.catch_up().state.memo._known["subsets"]) == subsets._SUBSETS
    years.forget("a")
    assert "knife" not in years.subset("year<2000")


def test_two_subsets_are_compared(years):
    early, late = years.subset("year<2000"), years.subset("year>2000")
    sketch = early.sketch("slice", versus=late)
    assert [(row.word, row.count, row.versus_count) for row in sketch.rows() if row.slot == "objects"] == [
        ("bread", 1, 0),
        ("cheese", 0, 1),
    ]
    only_late = early.sketch("wire", versus=late)
    assert (only_late.count, only_late.versus_count, only_late.slots[0].versus_count) == (0, 1, 1)
    with pytest.raises(NotFoundError, match="no document meets yaer<2000"):
        years.subset("yaer<2000").related("knife")
    found = early.keywords(limit=2)
    assert found == early.keywords(late, 2) == early.keywords("year>2000", 2)
    assert [each.word for each in found] == ["bread", "cut", "wire", "cheese"]
    # One use in 5 words against none in 10.
    assert (found[-1].log_likelihood, found[-1].log_ratio, found[-1].versus_per_million) == (
        -2.1972,
        -2,
        200_000,
    )
    assert [each.word for each in early.keywords(pos="verb")] == ["cut", "slice"]
    with pytest.raises(InputError, match="two sides"):
        years.keywords()
    with pytest.raises(InputError, match="no text to compare with"):
        years.subset("year>0").keywords()
