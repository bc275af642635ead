import random
from typing import get_args

import pytest

from distgraph import InputError
from distgraph.options import Role
from distgraph_ingest.tree import Join, Relation, Word
from tests.memory.measures import association_twin
from tests.memory.measures.test_association import as_if_large, example, score  # noqa: F401
from tests.support import ROOT, A, B, C


def prefers(memory, source, role, better, worse):
    first, second = memory.score([(source, better), (source, worse)], role=role)
    return first.score > second.score


@pytest.mark.usefixtures("as_if_large")
@pytest.mark.parametrize("role", get_args(Role))
def test_roles_score_as_the_formula_says(role):
    graph, twin = example()
    rng, compared = random.Random(role), 0
    pairs, heads, fillers = twin.role_counts(role)
    nouns = sorted(twin.role_counts("patient")[2])
    asked = rng.sample(sorted(pairs), min(len(pairs), 15))
    asked += [(rng.choice(sorted(heads)), rng.choice(sorted(fillers) + nouns)) for _ in range(40)]
    for head, target in asked:
        others = rng.sample([noun for noun in nouns if noun != head], rng.randrange(3))
        tree = (Word(head, head, "VERB"),)
        for word in others:
            tree += (Word(word), Join(Relation.OBJECT))
        if strength := twin.role_strength(role, head, others, target):
            tree = tree if others else (Word(head),)
            assert score(graph, tree, (Word(target),), role) == pytest.approx(
                association_twin.score(strength)
            )
            compared += 1
    assert compared > (3 if role == "recipient" else 10)


def test_who_chases_whom(memory):
    memory.add("The dogs chased the cats. The cats chased the mice.")
    assert prefers(memory, "chase", "agent", "dog", "mouse")
    assert prefers(memory, "chase", "patient", "mouse", "dog")


@pytest.mark.parametrize(
    "text",
    [
        "The bread was sliced by the chef.",
        "The chef who sliced the bread smiled.",
        "The bread that the chef sliced fell.",
        "The chef began to slice the bread.",
        "The cook and the chef sliced the cheese and the bread.",
    ],
)
def test_other_wordings_count_as_the_active_clause(memory, text):
    memory.add(text)
    assert prefers(memory, "slice", "agent", "chef", "bread")
    assert prefers(memory, "slice", "patient", "bread", "chef")


@pytest.mark.parametrize(
    ("text", "source", "role", "filler"),
    [
        (A, "slice bread", "instrument", "knife"),
        (A, "chef slice", "patient", "bread"),
        ("The chef used a knife to slice the bread.", "slice", "instrument", "knife"),
        ("The chef cooked the soup in the kitchen.", "cook", "location", "kitchen"),
        ("The waiter gave the guest a menu.", "give", "recipient", "guest"),
        ("The waiter gave a menu to the guest.", "give", "recipient", "guest"),
        ("The baker sells the bread every morning.", "sell", "time", "morning"),
        ("The baker sold the fresh bread.", "bread", "modifier", "fresh"),
    ],
)
def test_each_role_lists_its_filler_alone(memory, text, source, role, filler):
    memory.add(text)
    assert [each.word for each in memory.related(source, role=role)] == [filler]


def test_a_filler_never_seen_there_beats_a_word_that_was_in_the_sentence(memory):
    memory.add(f"{A} {B} {C}")
    assert prefers(memory, "cut", "instrument", "scythe", "knife")
    assert prefers(memory, "cut", "instrument", "knife", "wheat")
    assert prefers(memory, "cut", "patient", "bread", "farmer")


def test_times_and_places_share_prepositions(memory):
    memory.add(
        "The baker works in the morning. The baker works in the kitchen. The baker sings every morning."
    )
    assert prefers(memory, "work", "time", "morning", "kitchen")
    assert prefers(memory, "work", "location", "kitchen", "morning")


@pytest.mark.parametrize("is_large", [False, True])
def test_the_rest_of_the_phrase_chooses_among_fillers(memory, request, is_large):
    if is_large:
        request.getfixturevalue("as_if_large")
    memory.ingest(ROOT / "examples/corpus")
    assert prefers(memory, "cut plank", "instrument", "saw", "scissors")
    assert prefers(memory, "cut linen", "instrument", "scissors", "saw")
    assert prefers(memory, "(slice bread)", "instrument", "(sharp knife)", "(fresh bread)")


def test_roles_belong_to_association(memory):
    memory.add(A)
    with pytest.raises(InputError, match="roles belong to the measure association"):
        memory.relatedness("slice", "bread", role="patient", measure="activation")
