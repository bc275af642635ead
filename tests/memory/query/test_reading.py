"""How a source or a target is understood."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from distgraph import InputError, LimitError, Memory, UnknownWordError
from distgraph.query.bracketing import Choice, bracket
from distgraph_ingest.tree import fold, words
from tests.support import ROOT


@pytest.fixture(scope="module")
def example():
    with Memory(":memory:") as memory:
        memory.ingest(ROOT / "examples" / "corpus")
        memory.add("The owner of the café opened a tin can.")
        yield memory


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("Knives", "knife"),
        ("sliced", "slice"),
        ("slicing", "slice"),
        (" knife. ", "knife"),
        ("CAFE\u0301", "café"),
        ("dog chase cat", "(dog (chase cat))"),
        ("Dogs chase cats", "(dog (chase cat))"),
        ("Dogs chase cats.", "(dog (chase cat))"),
        ("the dog chased the cat", "(dog (chase cat))"),
        ("sliced the bread", "(slice bread)"),
        ("chef slice bread with knife", "(chef ((slice bread) (with knife)))"),
        ("chef can slice bread", "(chef (slice bread))"),
        ("open can", "(open can)"),
        ("(slice (chef bread))", "(slice (chef bread))"),
        ("(knife)", "knife"),
    ],
)
def test_readings(example, typed, read):
    result = example.relatedness(typed, "spoon")
    assert (result.source, result.source_reading, result.unknown) == (typed, read, [])


@pytest.mark.parametrize(
    ("typed", "unknown"),
    [
        ("slice xqzt", ["xqzt"]),
        ("the chef sliced the xqzt", ["xqzt"]),
        ("Hmm, the chef sliced the bread", ["Hmm"]),
        ("(sliced bread)", ["sliced"]),
        ("42", ["42"]),
    ],
)
def test_an_unknown_word_is_never_dropped(example, typed, unknown):
    result = example.relatedness(typed, "knife")
    assert (result.score, result.unknown) == (None, unknown)


def test_related_names_an_unknown_word(example):
    with pytest.raises(UnknownWordError, match=r'"knfie" \(did you mean knife\?\)'):
        example.related("knfie")


@pytest.mark.parametrize("measure", ["activation", "association"])
def test_a_phrase_never_seen_finds_its_instrument(example, measure):
    for phrase, tool in [
        ("cut plank", "saw"),
        ("cut linen", "scissors"),
        ("cut cucumber", "knife"),
        ("cut barley", "scythe"),
    ]:
        results = example.score(
            [(phrase, other) for other in ("saw", "scissors", "knife", "scythe")], measure=measure
        )
        assert (results[0].source_count, max(results, key=lambda result: result.score).target) == (0, tool)


def test_a_word_of_a_given_tree_is_read_as_itself(memory):
    memory.add("The dogs barked. The dogs slept.")
    assert memory.relatedness("dogs", "bark").source_reading == "dog"
    memory.add_trees(["(dogs bark)"])
    assert memory.relatedness("dogs", "bark").source_reading == "dogs"


def test_given_trees_keep_their_case_and_their_function_words(memory):
    memory.add_trees(["(John (see (the john)))"])
    result = memory.relatedness("John", "the john")
    assert (result.source_reading, result.target_reading, result.target_count) == ("John", "(the john)", 1)


@pytest.mark.parametrize(
    ("typed", "error", "cause"),
    [
        ("", InputError, "source is empty"),
        (" \n", InputError, "source is empty"),
        (None, InputError, "must be text"),
        ("(slice bread", InputError, "unbalanced"),
        ("(a b c)", InputError, "3 children"),
        ("a\ud800", InputError, "not text"),
        ("knife " * 101, LimitError, "limit is 100"),
        ("(" * 5000, LimitError, "limit is 2,000"),
    ],
)
def test_refusals(example, typed, error, cause):
    with pytest.raises(error, match=cause):
        example.relatedness(typed, "knife")


@given(
    st.lists(
        st.dictionaries(st.sampled_from(["NOUN", "VERB", "ADJ", "ADV", "ADP", ""]), st.integers(1, 99)),
        min_size=1,
        max_size=9,
    )
)
def test_bracketing_gives_one_tree_of_the_same_words_in_order(tag_counts):
    typed = ["of" if index % 4 == 2 else f"W{index}" for index in range(len(tag_counts))]
    tree = bracket([[Choice(*each, 1)] for each in zip(typed, tag_counts, strict=True)], wants_a_verb=False)
    assert (words(tree), len(fold(tree, str, max_of))) == (typed, 1)


def max_of(left, right, _):
    return max(left, right)


@given(st.lists(st.text("abcé\x80", min_size=1, max_size=8), min_size=1, max_size=12))
def test_suggestions_miss_no_near_spelling(words):
    asked, *known = words
    with Memory(":memory:") as memory:
        memory.create()
        memory.add_trees(known)
        result = memory.relatedness(f"({asked})", f"({asked})")
    near = sorted((OSA.distance(asked, word), -known.count(word), word) for word in set(known))
    expected = [word for edits, _, word in near if edits <= (1 if len(asked) < 6 else 2)][:3]
    assert result.suggestions == ({} if asked in known else {asked: expected})
