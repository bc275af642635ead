import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from distgraph import InputError, Memory, UnknownWordError
from tests.support import ROOT, A, B, C

NOUNS, VERBS = (
    st.sampled_from(["dog", "cook", "old man", "knife"]),
    st.sampled_from(["cut", "chased", "never saw"]),
)
SENTENCES = st.one_of(
    st.builds("The {} {} the {}.".format, NOUNS, VERBS, NOUNS),
    st.builds("The {} and the {} {} the {} with a {}.".format, NOUNS, NOUNS, VERBS, NOUNS, NOUNS),
    st.builds("The {} that the {} {} slept. It wanted to cook.".format, NOUNS, NOUNS, VERBS),
)


def assert_counts_are_lines(memory, word):
    sketch = memory.sketch(word, 1000)
    assert memory.concordance(word).total == sketch.count
    for tag, count in sketch.parts_of_speech.items():
        assert memory.concordance(f"{word}/{tag}").total == count
    for slot in sketch.slots:
        assert len(memory.concordance(word, slot=slot.name, limit=None)) == slot.count
        for partner in slot.partners:
            lines = memory.concordance(word, slot=slot.name, partner=partner.word, limit=None)
            assert [line.slot for line in lines] == [slot.name] * partner.count
            assert all(line.match and line.partner for line in lines)


@settings(max_examples=25)
@given(st.lists(SENTENCES, min_size=1, max_size=6))
def test_every_count_of_a_sketch_is_its_number_of_lines(sentences):
    with Memory(":memory:") as memory:
        for sentence in sentences:
            memory.add(sentence)
        for known in memory.words(limit=None):
            if (
                known.word != "not"
                and memory.relatedness(known.word, known.word).source_reading == known.word
            ):
                assert_counts_are_lines(memory, known.word)
        if "(old man)" in memory and memory.concordance("(old man)"):
            assert_counts_are_lines(memory, "(old man)")


def test_the_same_on_the_example_corpus(memory):
    memory.ingest(ROOT / "examples/corpus")
    for word in ("cut", "bread", "with", "mill", "(slice bread)"):
        assert_counts_are_lines(memory, word)


def marked(lines):
    return [f"{line.left}[{line.match}]{line.right}" for line in lines]


def test_each_occurrence_is_marked_where_it_stands(stored):
    stored.add("Big dogs bark at small dogs, not at hotdogs. Mary bought a guitar. She plays it daily.", "a")
    assert marked(stored.concordance("dog")) == [
        "Big [dogs] bark at small dogs, not at hotdogs.",
        "Big dogs bark at small [dogs], not at hotdogs.",
    ]
    assert marked(stored.concordance("small dog")) == ["Big dogs bark at [small dogs], not at hotdogs."]
    (line,) = stored.concordance("guitar", partner="plays")
    assert (line.match, line.slot, line.partner, line.document, line.position) == (
        "it",
        "object of",
        "plays",
        "a",
        3,
    )


def test_pages_go_by_id_and_follow_filters_and_writes(memory):
    for id, text, year in (("c", C, 2000), ("a", A, 1990), ("b", f"{B} {A}", 2010)):
        memory.add(text, id, metadata={"year": year})

    def places(**options):
        page = memory.concordance("with", **options)
        return [(line.document, line.position) for line in page], page.total

    assert places() == ([("a", 1), ("b", 1), ("b", 2), ("c", 1)], 4)
    assert places(offset=1, limit=2) == ([("b", 1), ("b", 2)], 4)
    assert places(where="year<2005", offset=1) == ([("c", 1)], 2)
    memory.forget("b")
    assert places() == ([("a", 1), ("c", 1)], 2)


def test_what_cannot_be_looked_up_is_refused(memory):
    memory.add(A)
    assert memory.concordance("slice chef") == []
    with pytest.raises(InputError, match='is no slot; use "subjects"'):
        memory.concordance("slice", slot="patient")
    with pytest.raises(UnknownWordError, match="did you mean knife"):
        memory.concordance("slice", partner="knfie")
