"""Pulled answers against those of held arrays."""

import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import pytest

from distgraph import InputError, Memory, StoreError
from distgraph.pull import neighbourhood, steady
from tests.memory.stores.neo4j.support import document, lazily
from tests.support import A, B, C


@pytest.fixture
def pulled(neo4j_uri, name):
    with Memory(neo4j_uri, name=name, pull=True) as memory:
        yield memory


@pytest.fixture
def held(neo4j_uri, name):
    with Memory(neo4j_uri, name=name) as memory:
        yield memory


def assert_same(pulled, held, pairs, **options):
    expected = held.score(pairs, measure="activation", **options)
    for found, wanted in zip(pulled.score(pairs, **options), expected, strict=True):
        fields = asdict(wanted).items()
        assert asdict(found) == {
            k: pytest.approx(v, rel=1e-9, abs=0) if isinstance(v, float) else v for k, v in fields
        }
    return expected


def random_tree(rng, leaves, made):
    if leaves == 1:
        return f"w{int(rng.paretovariate(0.35)) % 150}"  # a few hubs, and many rare words
    left = rng.randrange(1, leaves)
    made.append(f"({random_tree(rng, left, made)} {random_tree(rng, leaves - left, made)})")
    return made[-1]


@pytest.mark.parametrize("extra_steps", [0, 1, 2])
@pytest.mark.parametrize(("size", "weights"), [(15, "raw"), (150, "log")])
def test_random_words_and_phrases(pulled, held, monkeypatch, size, weights, extra_steps):
    monkeypatch.setattr(neighbourhood, "_ROWS", 50)
    rng, phrases = random.Random(size + extra_steps), []
    trees = [random_tree(rng, rng.randint(1, 4), phrases) for _ in range(size)] + ["(x (y z))", "alone"]
    held.add_trees(trees + trees[:10])
    words = sorted({word for tree in trees for word in tree.replace("(", " ").replace(")", " ").split()})
    pairs = [(rng.choice(words), rng.choice(words)) for _ in range(25)] + [("x", "alone"), ("x", "x")]
    pairs += [(rng.choice(phrases), rng.choice(words)) for _ in range(10)]
    pairs += [(rng.choice(phrases), rng.choice(phrases)) for _ in range(3)] + [("(x (y z))", "w1")]
    answers = assert_same(pulled, held, pairs, weights=weights, extra_steps=extra_steps)
    assert len({answer.distance for answer in answers}) > 4


def test_a_sister_is_entered_only_where_no_other_path_is_left(pulled, held):
    held.add_trees(["(a b)", "(b t)", "(c d)", "(d u)", "(c (e (f (g u))))"])
    answers = assert_same(pulled, held, [("(a b)", "t"), ("(c d)", "u"), ("(a b)", "b"), ("(a b)", "u")])
    assert [answer.score > 0 for answer in answers] == [True, True, True, False]


def test_queries_are_read_the_same(pulled, held):
    held.add(" ".join([A, B, C]))
    sources = [
        "Knives",
        "sliced",
        "knfie",
        "sliced the bread",
        "chef slice bread",
        "(slice bread)",
        A,
        "(cut x)",
    ]
    answers = assert_same(pulled, held, [(source, "knife") for source in sources])
    assert answers[2].suggestions == {"knfie": ["knife"]}


def test_two_hubs_are_crossed_without_opening_either(pulled, held, monkeypatch):
    # a – (a of) – of – (of in) – in – (b in) – b is one step longer than the way through `short`.
    trees = ["(a of)", "(of in)", "(b in)", "(a short)", "((short x) b)"]
    held.add_trees(trees + [f"({hub} {hub}{n})" for hub in ("of", "in") for n in range(1500)])
    monkeypatch.setenv("DISTGRAPH_PULL_EDGES", "2500")
    (answer,) = assert_same(pulled, held, [("a", "b")])
    assert answer.score > pulled.relatedness("a", "b", extra_steps=0).score

    short, whole = pulled.score([("of", "in"), ("a", "short")])
    assert (short.score, short.activation) == (None, None)
    assert "2,500 edges" in short.cut_short
    assert whole.score > 0


def test_what_needs_the_whole_graph_is_refused(pulled, neo4j_uri, name):
    pulled.add_trees(["(a b)"])
    for ask in (lambda: pulled.related("a"), lambda: pulled.relatedness("a", "b", measure="walk")):
        with pytest.raises(InputError, match="without pull"):
            ask()
    with Memory(neo4j_uri, name=name + "2", pull=True, graph="cooccurrence") as memory:
        memory.create()
        with pytest.raises(InputError, match="without pull"):
            memory.relatedness("a", "b")


def test_a_half_written_document_makes_pull_busy_and_held_arrays_do_not_show_it(
    store, pulled, held, tiny_transactions, monkeypatch
):
    monkeypatch.setattr(steady, "PATIENCE", 0.3)
    held.add_trees(["(a b)"])

    def meanwhile():
        assert held.relatedness("a", "b").source_count == 1
        with pytest.raises(StoreError, match="busy"):
            pulled.relatedness("a", "b")

    store.put_streamed(lazily(document("large", *["(a b)"] * 50), then=meanwhile))
    assert pulled.relatedness("a", "b").source_count == 51


def test_no_answer_is_torn_by_steady_writing(pulled, held):
    versions = [["(a b)", "(b c)"], ["(a (x b))", "(b c)", "(c a)", "(c y)"]]
    answers = []
    for trees in versions:
        held.add_trees(trees, id="d")
        answers.append(pulled.relatedness("a", "c"))

    with ThreadPoolExecutor(1) as thread:
        writing = thread.submit(lambda: [held.add_trees(versions[n % 2], id="d") for n in range(30)])
        while not writing.done():
            assert pulled.relatedness("a", "c") in answers
        writing.result()


def test_weights_that_cannot_be_used_are_refused_before_any_edge_is_pulled(pulled, held, monkeypatch):
    held.add_trees(["(a b)"])
    monkeypatch.setenv("DISTGRAPH_PULL_EDGES", "1")
    with pytest.raises(InputError, match="ppmi weights need"):
        pulled.relatedness("a", "b", weights="ppmi")
