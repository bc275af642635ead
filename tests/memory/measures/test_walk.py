"""`walk` against powers of the transition matrix, and against its inverse."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from distgraph import InputError, LimitError, Memory
from distgraph.measures.diffusion import waves as diffusion
from tests.matrices import CORPORA, KINDS, dense, disagreements, scaled


def series(step, last):
    return sum(np.linalg.matrix_power(step, power) for power in range(last + 1))


@settings(max_examples=40)
@given(CORPORA, KINDS, st.sampled_from([0.1, 0.75, 1]), st.integers(0, 7))
def test_to_a_step_limit(corpus, kind, decay, steps):
    with dense(corpus, kind) as (memory, weights, rows):
        expected = series(decay * scaled(weights, 1), steps)
        assert not disagreements(
            memory, rows, expected, measure="walk", decay=decay, steps=steps, weights=kind[1]
        )


@settings(max_examples=60)
@given(CORPORA, KINDS, st.sampled_from([1e-6, 0.5, 0.75, 0.999]))
def test_to_equilibrium(corpus, kind, decay):
    with dense(corpus, kind) as (memory, weights, rows):
        # (I − A)⁻¹ = (I + A)(I + A²)(I + A⁴)…, which subtracts nothing and so is right in the faintest cells too.
        power, expected = decay * scaled(weights, 1), np.eye(len(weights))
        for _ in range(17):
            expected, power = expected + expected @ power, power @ power
        assert not disagreements(memory, rows, expected, measure="walk", decay=decay, weights=kind[1])


def test_many_sources_share_their_targets_walk(stored):
    stored.add_trees(["(a (b c))", "((d e) (a f))", "(a b)", "(alone)"])
    pairs = [(source, "b") for source in ("a", "b", "c", "d", "e", "f", "alone")]
    singly = [stored.relatedness(*pair, measure="walk").score for pair in pairs]
    assert [result.score for result in stored.score(pairs, measure="walk")] == pytest.approx(
        singly, rel=1e-11
    )


def test_only_no_path_gives_zero_however_far_the_target():
    with Memory(":memory:", graph="cooccurrence") as memory:
        memory.add(" ".join(f"w{number}" for number in range(1500)) + "\nx y", format="tokens")
        near, far, apart = memory.score([("w1499", "w1299"), ("w1499", "w0"), ("w1499", "x")], measure="walk")
        root = math.sqrt(1 - 0.75**2)
        assert near.score == pytest.approx(2 / root * (0.75 / (1 + root)) ** 200, rel=1e-9, abs=0)
        assert far.score > 0
        assert apart.score == 0
        assert memory.relatedness("w0", "w900", measure="walk", decay=0.01, steps=900).score > 0
        assert memory.relatedness("w0", "w900", measure="walk", decay=0.01, steps=899).score == 0


def test_words_in_like_places_tie_and_go_by_text(memory):
    memory.add_trees([f"(eat ({food} now))" for food in "edcba"])
    assert [target.word for target in memory.related("eat", measure="walk")] == ["now", *"abcde"]


def test_a_write_is_seen_by_the_next_walk(memory):
    memory.add_trees(["(a b)", "(c d)"])
    assert memory.relatedness("a", "d", measure="walk").score == 0
    memory.add_trees(["(b c)"])
    assert memory.relatedness("a", "d", measure="walk").score > 0


def test_limits(memory, monkeypatch):
    memory.add_trees([f"(eat food{number})" for number in range(50)])
    with pytest.raises(InputError, match="equilibrium needs a decay of at most"):
        memory.relatedness("eat", "food1", measure="walk", decay=1)
    monkeypatch.setattr(diffusion, "MAX_SOURCE_VISITS", 10_000)
    monkeypatch.setattr(diffusion, "MAX_CALL_VISITS", 30_000)
    assert memory.relatedness("eat", "food1", measure="walk").score > 0
    for heavy in ({"decay": 0.99}, {"steps": 1000}):
        with pytest.raises(LimitError, match="for one word, and the limit is"):
            memory.relatedness("eat", "food1", measure="walk", **heavy)
    with pytest.raises(LimitError, match=r"in one call.*fewer words"):
        memory.score([(f"food{number}", f"food{number + 1}") for number in range(9)], measure="walk")
