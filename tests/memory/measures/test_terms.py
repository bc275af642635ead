"""Constituents and tagged words that are known by their own contexts."""

import random
from functools import cache

import pytest

from distgraph_ingest.tree import Word, words
from distgraph_ingest.treebanks.brackets import read_brackets
from tests.memory.measures import association_twin
from tests.memory.measures.test_association import (  # noqa: F401
    as_if_large,
    block,
    built,
    example_paragraphs,
    score,
)

pytestmark = pytest.mark.usefixtures("as_if_large")

SNACKS = ("hot dog", "sandwich", "burger")
FOOD = "The boy ate the {0} with mustard. The girl bought a {0} at the stall. The vendor grilled the {0}."
PETS = "The {0} chased the ball. The vet examined the {0}. The girl walked the {0} in the park."
SOUNDS = "The dog will {0} at the stranger. The puppy can {0} loudly. The hound began to {0} at the moon."
PARTS = "The beetle ate the {0} of the oak. The rough {0} covered the tree. The deer stripped the {0}."


@cache
def repeated():
    """The example corpus six times over, so that a phrase that occurs once there is a term."""
    paragraphs = example_paragraphs() * 6
    return built(block(paragraphs)), association_twin.Twin(paragraphs)


@pytest.fixture
def town(memory):
    lines = [FOOD.format(each) for each in SNACKS] + [PETS.format(each) for each in ("dog", "puppy", "hound")]
    lines += [SOUNDS.format(each) for each in ("bark", "growl")] + [
        PARTS.format(each) for each in ("bark", "leaf")
    ]
    memory.add(
        "\n\n".join(line for text in lines * 8 for line in text.replace(". ", ".\n").split("\n")), "town"
    )
    return memory


def test_terms_score_as_the_formula_says():
    graph, twin = repeated()
    tags = {word: graph.lexicon.parts_of_speech(word) for word in sorted(twin.words)}
    tagged = [
        (Word(word, word, tag),) for word, own in tags.items() if len(own) > 1 for tag in own if tag != "ADP"
    ]
    terms = [*map(read_brackets, ("(slice bread)", "(cut beam)", "(sand plank)")), *tagged[:6]]
    rng, nouns = random.Random(0), sorted(twin.role_counts("patient")[2])
    assert len(terms) > 5
    for term in terms:
        own = twin.add_term(term)
        assert own > 0
        for word in rng.sample([noun for noun in nouns if noun not in words(term)], 8):
            expected = own * twin.strength([term], [word]) + (1 - own) * twin.strength(words(term), [word])
            for pair in ((term, (Word(word),)), ((Word(word),), term)) if expected else ():
                assert score(graph, *pair) == pytest.approx(association_twin.score(expected), rel=1e-9)

    first, second = terms[:2]
    one, other = twin.add_term(first), twin.add_term(second)
    expected = sum(
        share * weight * twin.strength(source, target)
        for share, source in ((one / 2, [first]), (1 - one / 2, words(first)))
        for weight, target in ((other / 2, [second]), (1 - other / 2, words(second)))
    )
    assert score(graph, first, second) == pytest.approx(association_twin.score(expected), rel=1e-9)
    expected = one * twin.role_strength("instrument", first, [], "knife")
    expected += (1 - one) * twin.role_strength("instrument", "slice", ["bread"], "knife")
    assert score(graph, first, (Word("knife"),), "instrument") == pytest.approx(
        association_twin.score(expected)
    )


def closer(memory, source, near, far):
    return memory.relatedness(source, near).score > memory.relatedness(source, far).score


def test_a_term_is_more_than_its_words(town):
    assert closer(town, "hot dog", "burger", "puppy")
    assert closer(town, "dog", "puppy", "burger")


def test_a_tag_picks_a_sense(town):
    assert closer(town, "bark/VERB", "growl", "leaf")
    assert closer(town, "bark/NOUN", "leaf", "growl")
    assert town.relatedness("bark/VERB", "bark/NOUN").score < town.relatedness("bark/VERB", "growl").score
    assert town.relatedness("the bark", "leaf").score == town.relatedness("bark", "leaf").score


def test_related_lists_terms_with_the_scores_of_their_pairs(town):
    listed = {each.word: each for each in town.related("burger", terms=True)}
    assert (listed["(hot dog)"].count, "sandwich" in listed) == (24, True)
    assert all(each.score == town.relatedness("burger", word).score for word, each in listed.items())
    assert "(hot dog)" not in [each.word for each in town.related("burger")]
    assert "(hot dog)" not in [each.word for each in town.related("hot dog", terms=True)]


def test_a_term_has_a_sketch(town):
    sketch = town.sketch("hot dog", versus="bark/NOUN")
    (verbs,) = (slot for slot in sketch.slots if slot.name == "object of")
    assert (sketch.word, sketch.count, sketch.versus, sketch.versus_count) == (
        "(hot dog)",
        24,
        "bark/NOUN",
        24,
    )
    assert {each.word: (each.count, each.versus_count) for each in verbs.partners} == {
        "buy": (8, 0),
        "grill": (8, 0),
        "eat": (8, 8),
        "strip": (0, 8),
    }


@pytest.mark.parametrize(
    ("source", "target", "role"),
    [("hot dog", "burger", None), ("burger", "hot dog", None), ("bark/VERB", "hound", "agent")],
)
def test_a_term_is_explained_by_its_own_sentences(town, source, target, role):
    found = town.explain(source, target, 1000, role=role)
    assert sum(part.contribution for part in found.parts) == pytest.approx(found.score)
    own = [part for part in found.parts if {"(hot dog)", "bark/VERB"} & set(part.nodes)]
    assert own
    assert all(part.sentences for part in own)
    quoted = {each.text for part in own for each in part.sentences if "(hot dog)" in each.about}
    assert all("hot dog" in text for text in quoted)


def test_a_tag_that_is_too_rare_says_so(town):
    assert "bark/ADJ is seen too seldom" in town.relatedness("bark/ADJ", "dog").notes[0]
    assert ("bark/ADJ" in town, town.relatedness("bark/VERB", "dog/NOUN").notes) == (False, [])


def test_a_filler_in_brackets_has_the_head_that_it_has_without(town):
    for plain, bracketed in (("burger stall", "(burger stall)"), ("leaf of the oak", "(leaf (of oak))")):
        first, second = town.score([("eat", plain), ("eat", bracketed)], role="patient")
        assert first.score == second.score
