import json
import math

import pytest

from distgraph import InputError, NotFoundError, UnknownWordError
from tests.support import A, B, C, distgraph


@pytest.fixture(autouse=True)
def kitchen(memory):
    memory.add(f"{A} {B} {C} The fresh bread was sliced by the baker. The farmer cut the bread.")


def counts(sketch):
    return {slot.name: {each.word: each.count for each in slot.partners} for slot in sketch.slots}


def test_a_verb_has_its_subjects_objects_and_prepositions(memory):
    sketch = memory.sketch("Sliced")
    assert (sketch.word, sketch.count, sketch.parts_of_speech) == ("slice", 3, {"VERB": 3})
    assert counts(sketch) == {
        "subjects": {"chef": 2, "baker": 1},
        "objects": {"bread": 2, "cheese": 1},
        "~ with": {"knife": 1, "wire": 1},
    }
    assert [each.word for each in sketch.similar] == ["cut"]
    assert sketch.similar[0].score == memory.relatedness("slice", "cut").score


def test_a_noun_has_its_verbs_and_modifiers(memory):
    assert counts(memory.sketch("bread")) == {"object of": {"slice": 2, "cut": 1}, "modifiers": {"fresh": 1}}
    assert counts(memory.sketch("knife")) == {"with ~": {"slice": 1}}


def test_strength_is_log_dice_and_sets_the_order(memory):
    (objects,) = (slot for slot in memory.sketch("slice", 1).slots if slot.name == "objects")
    assert objects.count == 3
    assert [(each.word, each.strength) for each in objects.partners] == [
        ("bread", round(14 + math.log2(2 * 2 / (3 + 3)), 2))
    ]


def test_two_words_run_from_one_to_the_other(memory):
    sketch = memory.sketch("slice", versus="cut")
    (objects,) = (slot for slot in sketch.slots if slot.name == "objects")
    assert [(each.word, each.count, each.versus_count) for each in objects.partners] == [
        ("cheese", 1, 0),
        ("bread", 2, 1),
        ("wheat", 0, 1),
    ]
    assert (sketch.versus, sketch.versus_count, objects.versus_count) == ("cut", 2, 2)


def test_unlabelled_trees_have_similar_words_but_no_slots(memory):
    memory.add_trees(["(eat pie)", "(eat cake)"])
    sketch = memory.sketch("pie")
    assert sketch.slots == []
    assert [each.word for each in sketch.similar] == ["eat", "cake"]


def test_what_cannot_be_sketched_is_refused(memory):
    with pytest.raises(UnknownWordError, match="did you mean knife"):
        memory.sketch("slice", versus="knfie")
    with pytest.raises(NotFoundError, match="never occurs"):
        memory.sketch("slice wheat")
    with pytest.raises(InputError, match="limit"):
        memory.sketch("slice", 0)


def test_every_door_gives_the_same(memory, client):
    served = client.get("/sketch", params={"word": "slice", "versus": "cut", "limit": 2}).json()
    arguments = "sketch", "slice", "cut", "--limit", 2, "--db", memory.address
    assert json.loads(distgraph(*arguments, "--json").stdout) == served
    assert served["slots"][0]["partners"][0]["word"] == "chef"
    assert ["bread", "2", "13.42", "1", "12.68"] in [
        line.split() for line in distgraph(*arguments).stdout.splitlines()
    ]
    assert client.get("/sketch", params={"word": "knfie"}).status_code == 404
