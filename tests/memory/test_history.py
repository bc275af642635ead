"""The central promise: any history of writes equals a fresh build from the documents that survive."""

import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from distgraph import Memory, follower
from distgraph.arrays.assembling import table_of
from distgraph.arrays.counts import Counts
from distgraph.arrays.rows import LOG
from tests import oracle

LETTERS = "abcdef"
PAIRS = [*itertools.product(LETTERS, repeat=2), ("(a b)", "c"), ("(a (b c))", "(d e)")]
WRITES = st.lists(
    st.tuples(
        st.sampled_from("xyz"), st.none() | st.lists(oracle.trees(LETTERS, 5).map(oracle.written), max_size=3)
    ),
    min_size=1,
    max_size=8,
)


def assert_same(memory, fresh):
    assert memory.stats() == fresh.stats()
    assert memory.documents() == fresh.documents()
    assert edges(memory) == edges(fresh)
    for measure in ("activation", "association", "similarity", "walk"):
        for result, expected in zip(
            *(each.score(PAIRS, measure=measure) for each in (memory, fresh)), strict=True
        ):
            assert result.score == (expected.score and pytest.approx(expected.score, rel=1e-9, abs=0))
            for name in ("distance", "unknown", "suggestions", "source_count", "target_count"):
                assert getattr(result, name) == getattr(expected, name)


def edges(memory):
    matrix, labels = memory.to_scipy(weights="raw")
    return {(labels[a], labels[b]): count for (a, b), count in matrix.todok().items()}


@pytest.mark.parametrize("saving", [False, True], ids=["held", "saved and rebuilt"])
def test_any_history_equals_a_fresh_build(new_place, monkeypatch, saving):
    if saving:
        monkeypatch.setattr(follower, "_WORTH_SAVING", 2)

    @settings(max_examples=8 if "name" in new_place() else 30)
    @given(WRITES)
    def check(writes):
        place, surviving = new_place(), {}
        with Memory(**place) as writer, Memory(**place) as other:
            writer.create()
            for step, (id, trees) in enumerate(writes):
                if trees is not None:
                    writer.add_trees(trees, id)
                elif id in surviving:
                    writer.forget(id)
                surviving = {key: value for key, value in {**surviving, id: trees}.items() if value}
                with Memory(":memory:") as fresh, Memory(**place) as reopened:
                    fresh.create()
                    for key in sorted(surviving, reverse=True):
                        fresh.add_trees(surviving[key], key)
                    for memory in (writer, other, reopened)[: 1 + step % 3]:
                        assert_same(memory, fresh)

    check()


@given(
    st.lists(
        st.lists(st.tuples(st.integers(0, 20), st.integers(0, 5), st.integers(1, 300)), max_size=12),
        max_size=8,
    )
)
def test_rows_follow_a_dense_table_and_leave_earlier_states_alone(batches):
    states = [(table_of(None, "counts"), np.zeros((21, 6)))]
    for sign, batch in [(1, batch) for batch in batches] + [(-1, batch) for batch in batches[::2]]:
        rows, columns, values = np.array(batch, int).reshape(-1, 3).T
        table, dense = states[-1][0], states[-1][1].copy()
        np.add.at(dense, (rows, columns), sign * values)
        states.append((table.plus(Counts(rows, columns, values.astype(float)), sign), dense))
    for table, dense in states:
        rows, columns, values = table.gather(np.arange(21))
        assert (rows.tolist(), columns.tolist()) == tuple(axis.tolist() for axis in dense.nonzero())
        assert values.tolist() == dense[dense != 0].tolist()
        assert table.sums(np.arange(21), LOG) == pytest.approx(np.log1p(dense).sum(axis=1))


def test_outgrowing_the_room_for_words(memory):
    memory.add_trees(["(eat food)"])
    memory.stats()
    memory.add_trees([f"(eat food{n})" for n in range(33_000)])
    assert (memory.stats().words, memory.relatedness("food", "food32999").distance) == (33_002, 4)
