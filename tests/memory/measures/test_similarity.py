"""`similarity` against chapter 4's equations, written as they are printed."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from distgraph import LimitError, Memory
from distgraph.measures.diffusion import waves as diffusion
from tests.matrices import CORPORA, KINDS, dense, disagreements, scaled


def spread_by_l2(weights, steps):
    activation = np.eye(len(weights))
    for _ in range(steps):
        activation = np.sqrt(((activation[:, :, None] * scaled(weights, 2)) ** 2).sum(axis=1))
    return activation


@settings(max_examples=60)
@given(CORPORA, KINDS, st.integers(0, 4), st.integers(0, 4))
def test_intersecting_activation(corpus, kind, near, far):
    with dense(corpus, kind) as (memory, weights, rows):
        expected = spread_by_l2(weights, near) @ spread_by_l2(weights, far).T
        if near == far:
            np.fill_diagonal(expected, 1)
        assert not disagreements(
            memory, rows, expected, measure="similarity", order=(near, far), weights=kind[1]
        )


def test_the_default_on_a_cooccurrence_graph_is_the_cosine():
    with Memory(":memory:", graph="cooccurrence") as memory:
        memory.add("a x\na x\na y\nb x\nb z", format="tokens")
        score = memory.relatedness("a", "b", measure="similarity", weights="raw").score
        assert score == pytest.approx(2 / (5**0.5 * 2**0.5))


def test_the_default_on_trees_finds_words_that_share_a_sister(stored):
    stored.add_trees(["(slice bread)", "(slice cake)", "(hunt vole)"])
    assert stored.relatedness("bread", "cake", measure="similarity", order=1).score == 0
    assert stored.relatedness("bread", "cake", measure="similarity").score == pytest.approx(0.5)
    assert stored.relatedness("bread", "vole", measure="similarity", order=10).score == 0


def test_phrases_combine_by_depth(memory):
    memory.add_trees(["(chef (slice bread))", "(chef (slice cake))", "(bread (chef cake))"])
    options = {"measure": "similarity", "order": "4,3"}
    chef, verb, bread = (memory.relatedness(w, "cake", **options).score for w in ("chef", "slice", "bread"))
    assert len({0, chef, verb, bread}) == 4
    expected = pytest.approx(chef**0.2 * verb**0.4 * bread**0.4)
    assert memory.relatedness("(chef (slice bread))", "cake", **options).score == expected
    assert [target.score for target in memory.related("(chef (slice bread))", **options)] == [expected]


def test_a_high_order_is_refused_for_all_targets_but_not_for_one(memory, monkeypatch):
    monkeypatch.setattr(diffusion, "MAX_SOURCE_VISITS", 20_000)
    memory.add_trees([f"(eat food{number})" for number in range(200)])
    assert memory.relatedness("food1", "food2", measure="similarity", order=8).score > 0
    assert len(memory.related("food1", measure="similarity", order=(8, 2))) == 10
    with pytest.raises(LimitError, match=r"order 8,8 .* the limit is 2e\+04; lower the order"):
        memory.related("food1", measure="similarity", order=8)
