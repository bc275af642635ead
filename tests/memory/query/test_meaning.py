"""Queries are read as they were meant, and say so where that is in doubt."""

import json

import pytest
from fastapi.testclient import TestClient

from distgraph import InputError, UnknownWordError
from distgraph_service.api import create_app

TEXT = """He saw the dog. She saw the hammer. They saw the tulip. The carpenter cut the plank with a saw.
The sun rose. The prices rose. The gardener picked a rose. The dog bit the man. She ate a bit of the cake.
The gardener raked the leaves. The train leaves the station. The children ate ice cream."""


@pytest.fixture
def read(memory):
    memory.add(TEXT)
    return memory


def test_a_negated_link_fills_no_role_but_answers_a_negated_query(stored):
    stored.add("Cows don't eat meat. Cows never eat fish. Cows eat grass. The chef cut it with no knife.")
    assert [each.word for each in stored.related("cow eat", role="patient")] == ["grass"]
    assert [each.word for each in stored.related("cut", role="instrument")] == []
    assert [(slot.name, slot.count) for slot in stored.sketch("eat").slots] == [
        ("subjects", 1),
        ("objects", 1),
        ("not subjects", 2),
        ("not objects", 2),
    ]
    for source in ("cows don't eat", "(cow (not eat))"):
        denied = stored.related(source, role="patient")
        assert {each.word for each in denied} == {"meat", "fish"}
        assert denied.notes == ["eat is negated, so the score is for what the text denies"]
    why = stored.explain("cows don't eat", "meat", role="patient", limit=50)
    assert why.score == next(each.score for each in denied if each.word == "meat")
    (seen,) = [part for part in why.parts if part.kind == "seen"]
    assert (seen.reason, seen.sentences[0].text) == (
        "meat is said not to be the patient of eat",
        "Cows don't eat meat.",
    )
    assert stored.relatedness("cow", "meat").score > 0


def test_a_negated_phrase_is_not_its_opposite(memory):
    memory.add("Cows eat grass.")
    assert memory.relatedness("cows don't eat", "grass").unknown == ["not"]
    memory.add("Cows don't eat meat.")
    result = memory.relatedness("cows don't eat", "cows eat")
    assert (result.source_reading, result.score < 1, "is negated" in result.notes[0]) == (
        "(cow (not eat))",
        True,
        True,
    )
    assert "not" not in [each.word for each in memory.related("eat", measure="activation")]


@pytest.mark.parametrize(
    ("source", "role", "reading"),
    [
        ("saw", None, "saw"),
        ("rose", None, "rose"),
        ("saw/NOUN", None, "saw"),
        ("saw/verb", None, "see"),
        ("man saw/VERB dog", None, "(man (see dog))"),
        ("the man saw/VERB the dog", None, "(man (see dog))"),
        ("leaves", "agent", "leave"),
        ("leaves", "modifier", "leaf"),
        ("dog bit man", None, "(dog (bite man))"),
        ("dog bit", "patient", "(dog bite)"),
        ("The dog bit the", None, "(dog bite)"),
        ("The dog bit the ___", "patient", "(dog bite)"),
        ("The dog bit", "patient", "(dog bite)"),
        ("ice_cream", None, "(ice cream)"),
        ("ice-cream", None, "(ice cream)"),
    ],
)
def test_readings(read, source, role, reading):
    assert read.relatedness(source, "hammer", role=role).source_reading == reading


def test_an_ambiguous_word_is_reported_on_every_door(read):
    note = '"saw" was read as the word saw; for see, write saw/VERB'
    assert (
        read.relatedness("saw", "hammer").notes
        == read.related("saw").notes
        == read.sketch("saw").notes
        == [note]
    )
    assert read.relatedness("saw/NOUN", "hammer").notes == []
    with TestClient(create_app(read), "http://localhost") as client:
        assert json.loads(client.get("/related?source=saw").headers["X-Notes"]) == [note]
        table = client.post(
            "/relatedness", content="source,target\nsaw,hammer", headers={"Content-Type": "text/csv"}
        )
        assert "write saw/VERB" in table.text


@pytest.mark.parametrize("role", [None, "patient"])
def test_a_listed_word_scores_the_same_when_it_is_asked_back(read, role):
    read.add("The Dogs won the cup in the US. " + "The dogs barked. " * 3)
    listed = read.related("see", 100, role=role)
    assert len(listed) > 3
    assert [read.relatedness("see", each.word, role=role).score for each in listed] == [
        each.score for each in listed
    ]


def test_unknown_words_are_named_as_typed_and_function_words_are_not_unknown(read):
    result = read.relatedness("pick the Tulpis", "hamers")
    assert (result.unknown, result.suggestions) == (
        ["Tulpis", "hamers"],
        {"Tulpis": ["tulip"], "hamers": ["hammer"]},
    )
    for text in ("the", "The", "it is"):
        result = read.relatedness(text, "dog")
        assert (result.score, result.unknown, "dropped on purpose" in result.notes[0]) == (None, [], True)
    with pytest.raises(UnknownWordError, match=r'^"the" is dropped on purpose'):
        read.related("the")


def test_slips_and_strays_are_not_scored_in_silence(memory):
    memory.add("The dog bit the man. She ate a bit. " + "He had a bit. " * 20 + "The IT team paid $4.50.")
    assert "for bite, write bit/VERB" in memory.related("bit", role="agent").notes[0]
    assert "read as the name IT" in memory.relatedness("it", "team").notes[0]
    assert memory.relatedness("$4.50", "team").source_reading == "4.50"
    with pytest.raises(InputError, match="choose from"):
        memory.relatedness("bit/N", "dog")
