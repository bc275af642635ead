import csv
import lzma

import pytest

from distgraph import InputError, LimitError, Memory, UnknownWordError
from tests.support import ROOT, shared

TEXT = """The doctor prescribed the drug. The nurse prescribed a pill. The patient swallowed the pill.
The patient swallowed the tablet. The chef sliced the bread with a knife. The farmer cut the wheat with a scythe.
The cow does not eat meat. The cow eats grass. The sharp knife fell. The boy wanted to fly a kite.
The girl read a book. The man drove a car. The cat caught a mouse. The maid washed a shirt."""


@pytest.fixture(scope="module")
def read():
    with Memory(":memory:") as memory:
        memory.add(TEXT)
        yield memory


@pytest.mark.parametrize(
    ("frame", "phrase", "count"),
    [
        ("The doctor prescribed the ?", "(doctor (prescribe drug))", 1),
        ("The nurse prescribed a ___.", "(nurse (prescribe pill))", 1),
        ("? with a knife", "(slice (with knife))", 1),
        ("? ? with a scythe", "((cut wheat) (with scythe))", 1),
        ("chef ? ?", "(chef (slice bread))", 1),
        ("(chef (slice ?))", "(chef (slice bread))", 1),
        ("The ? cut the wheat.", "(farmer (cut wheat))", 1),
        ("The ? sliced the wheat.", "(chef (slice wheat))", 0),
        ("The bread was ___ by the chef.", "(bread (slice (by chef)))", 1),
        ("What did the cow _?", "(cow eat)", 1),
        ('The girl read the "[MASK]".', "(girl (read book))", 1),
        ("a ? knife", "(sharp knife)", 1),
        ("?/ADJ knife", "(sharp knife)", 1),
        ("The cow eats ?", "(cow (eat grass))", 1),
        ("The cow doesn't eat ?", "(cow ((not eat) meat))", 1),
        ("The boy wanted to ? a kite.", "(boy (want (fly kite)))", 1),
    ],
)
def test_the_best_completion(read, frame, phrase, count):
    best = read.complete(frame)[0]
    assert (best.phrase, best.count) == (phrase, count)


def test_a_filler_that_was_never_seen_there_says_what_it_is_like(read):
    found = read.complete("The doctor prescribed the ?")
    assert [each.words for each in found[:3]] == [["drug"], ["pill"], ["tablet"]]
    assert found[1].reasons[0] == 'pill has been in the slot "objects" of prescribe once'
    assert found[2].reasons[0] == 'tablet is like pill, which has been in the slot "objects" of prescribe'
    assert sum(each.score for each in read.complete("The doctor prescribed the ?", 100)) == pytest.approx(1)


def test_a_count_never_joins_the_links_of_two_uses_of_a_word(memory):
    memory.add("The chef cut the cake with a knife and cut the pie with a fork.")
    found = {tuple(each.words): each.count for each in memory.complete("She cut the ? with a ?")}
    assert found == {("cake", "knife"): 1, ("pie", "fork"): 1, ("cake", "fork"): 0, ("pie", "knife"): 0}


def test_the_slots_own_clause_leads_and_the_rest_sets_the_scene(memory):
    memory.ingest(ROOT / "examples/corpus")
    memory.add("The boy flew a kite in the wind.\n\nThe pilot flew a plane over the airport.")
    found = memory.complete("The wind was breezy so she went outside to fly a ?")
    assert [each.words for each in found[:2]] == [["kite"], ["plane"]]
    assert "breezy" in found.notes[0]
    assert memory.complete("At the airport she wanted to fly a ?")[0].words == ["plane"]


@pytest.mark.parametrize(
    ("frame", "error", "cause"),
    [
        ("What did the chef slice?", InputError, "no open slot"),
        ("? ?", InputError, "needs a word"),
        ("chef ? ? ? ? ?", LimitError, "limit is 4"),
        ("chef ?/THING", InputError, "choose from NOUN"),
        ("? with a knfie", UnknownWordError, "did you mean knife"),
        (None, InputError, "must be text"),
    ],
)
def test_a_bad_frame_is_refused(read, frame, error, cause):
    with pytest.raises(error, match=cause):
        read.complete(frame)


@pytest.fixture(scope="module", params=["base.with", "no_both.with", "base.nowith"])
def chapter5(request):
    """A memory, the tree of a verb, a theme and an instrument, and the test items."""
    with shared("dissertation", "ch5", "test_items.tsv").open() as file:
        items = list(csv.DictReader(file, delimiter="\t"))
    path = shared("dissertation", "ch5", "corpora", f"{request.param}.trees.txt.xz")
    with Memory(":memory:") as memory, lzma.open(path, "rt") as file:
        memory.add_trees(file.read().splitlines())
        yield memory, ("(({} {}) {})" if "nowith" in request.param else "(({} {}) (with {}))").format, items


def test_withheld_phrases_get_their_instruments(chapter5):
    memory, tree, items = chapter5
    for item in items:
        best, *others = memory.complete(tree(item["verb"], item["theme"], "?"), 2)
        assert best.phrase == tree(item["verb"], item["theme"], item["rank1"])
        assert all(other.score < best.score for other in others)
        assert (best.count == 0) == (item["patient"] == "test")


def test_every_well_typed_phrase_is_above_every_ill_typed_one(chapter5):
    memory, tree, items = chapter5
    for verb in sorted({item["verb"] for item in items}):
        right = {tree(verb, item["theme"], item["rank1"]) for item in items if item["verb"] == verb}
        found = memory.complete(tree(verb, "?", "?"), 30)
        assert {each.phrase for each in found[: len(right)]} == right
        assert found[len(right)].score < found[len(right) - 1].score
