import math
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from distgraph import Memory
from tests import oracle


@settings(max_examples=120)
@given(st.lists(oracle.trees(), min_size=1, max_size=8), st.data())
def test_the_kernel_equals_path_enumeration(corpus, data):
    seen = [node for tree in corpus for node in oracle.constituents(tree)]
    words = sorted({node for node in seen if isinstance(node, str)})
    sides = st.sampled_from(seen) | oracle.trees(words, 3)
    pairs = data.draw(st.lists(st.tuples(sides, sides), min_size=1, max_size=5))
    pairs += [(words[0], word) for word in words] + [(word, words[-1]) for word in words]
    with Memory(":memory:") as memory:
        memory.add_trees(map(oracle.written, corpus[::2]))
        memory.stats()  # the rest arrives as changes to held arrays
        memory.add_trees(map(oracle.written, corpus[1::2]))
        typed = [(oracle.written(source), oracle.written(target)) for source, target in pairs]
        for extra, weights in [(0, "log"), (1, "log"), (2, "log"), (1, "raw"), (2, "raw")]:
            results = memory.score(typed, measure="activation", extra_steps=extra, weights=weights)
            expected = [oracle.activation(corpus, *pair, extra, weights) for pair in pairs]
            assert [result.score for result in results] == pytest.approx(expected, rel=1e-9, abs=0)


@settings(max_examples=40)
@given(st.lists(oracle.trees(), min_size=2, max_size=8), st.integers(0, 2), st.integers(1, 4), st.data())
def test_related_ranks_by_the_scores_of_pairs(corpus, extra, limit, data):
    seen = [node for tree in corpus for node in oracle.constituents(tree)]
    source = data.draw(st.sampled_from(seen))
    others = sorted({node for node in seen if isinstance(node, str)} - set(oracle.constituents(source)))
    options = {"measure": "activation", "extra_steps": extra}
    with Memory(":memory:") as memory:
        memory.add_trees(map(oracle.written, corpus))
        scored = memory.score([(oracle.written(source), word) for word in others], **options)
        best = sorted((-result.score, result.target) for result in scored if result.score)[:limit]
        related = memory.related(oracle.written(source), limit, **options)
    assert [(-found.score, found.word) for found in related] == best


def test_a_large_batch_equals_its_pairs_one_by_one(memory):
    memory.add_trees([f"(w{n % 41} (w{n * n % 37} w{n % 29}))" for n in range(150)])
    pairs = [(f"w{a}", f"w{b}") for a in range(25) for b in range(25)]
    batch = memory.score(pairs, measure="activation")
    alone = [memory.relatedness(*pair, measure="activation") for pair in pairs]
    assert [result.distance for result in batch] == [result.distance for result in alone]
    assert [result.score for result in batch] == pytest.approx([result.score for result in alone], rel=1e-10)


def test_the_short_cut_past_hubs_equals_path_enumeration(memory):
    draw = random.Random(0)

    def tree(leaves):
        left = draw.randrange(1, leaves) if leaves > 1 else 0
        return (tree(left), tree(leaves - left)) if left else f"w{int(80 ** draw.random() ** 1.5)}"

    corpus, forgotten = ([tree(draw.randint(2, 5)) for _ in range(size)] for size in (110, 40))
    memory.add_trees(map(oracle.written, forgotten), "forgotten")
    memory.stats()
    memory.add_trees(map(oracle.written, corpus))
    memory.forget("forgotten")
    seen = [node for tree in corpus for node in oracle.constituents(tree)]
    words = sorted({node for node in seen if isinstance(node, str)})
    pairs = [(draw.choice(draw.choice([seen, words])), draw.choice(words)) for _ in range(250)]
    results = memory.score(
        [(oracle.written(source), target) for source, target in pairs], measure="activation"
    )
    assert [r.score for r in results] == pytest.approx(
        [oracle.activation(corpus, *p) for p in pairs], rel=1e-9, abs=0
    )


def test_the_sister_step_is_barred_and_nothing_is_renormalised(memory):
    memory.add_trees(["(cut (big pie))", "((cut cake) knife)", "(eat pie)", "(eat cake)"])
    phrase = memory.relatedness("(cut pie)", "knife").activation
    assert phrase**2 / memory.relatedness("cut", "knife").activation == pytest.approx(0.01215277777777778)


def test_a_very_long_path_keeps_its_log_and_is_not_taken_for_none(memory):
    memory.add_trees([f"(w{n} w{n + 1})" for n in range(800)])
    result = memory.relatedness("w0", "w800", measure="activation")
    assert (result.distance, result.score > 0) == (1600, True)
    assert result.log_score == pytest.approx(1599 * math.log(0.5))


def test_a_lone_word_is_known_and_has_no_path(memory):
    memory.add_trees(["(a)", "(b c)"])
    assert [result.activation for result in memory.score([("a", "b"), ("b", "a"), ("a", "a")])] == [0, 0, 1]


def test_a_search_that_outgrows_its_hash_table_loses_nothing(memory):
    count = 70_000
    memory.add_trees([f"(w{n} {hub})" for n in range(count) for hub in ("left", "right")])
    results = memory.score([("left", "right"), ("w0", "w1"), ("w5", "left")], measure="activation")
    assert [result.score for result in results] == pytest.approx([1 / 8, 1 / (4 * count), 1 / 4], rel=1e-9)
    assert memory.related("left", 1, measure="activation")[0].word == "right"
