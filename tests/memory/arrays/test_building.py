"""Tables are the same however the work is cut up and wherever it spills, and none overflows unnoticed."""

import tempfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from distgraph import LimitError
from distgraph.arrays import assembling, corpus, spill
from distgraph.arrays.assembling import table_of
from distgraph.arrays.building import advance, build, subset
from distgraph.arrays.counts import LARGEST, Counts
from distgraph.arrays.spill import Spill
from distgraph.arrays.tables import constituents, links
from distgraph.changes import Changes, Head
from distgraph.views.labels import Labels
from tests.memory.measures.test_association import TREES, block, example_paragraphs

DOCUMENTS = st.lists(
    st.lists(st.lists(TREES, min_size=1, max_size=3), min_size=1, max_size=2), min_size=1, max_size=4
)
SETTINGS = st.sampled_from(
    [{}, {"graph": "cooccurrence", "window": 4, "cross_sentences": True, "full_stop": True}]
)


def built(documents, chosen=None, where=None):
    blocks = [block(own, key) for key, own in enumerate(documents, 1) if own]
    return build(Head("test", 1, "token", chosen or {}), blocks, where)


def contents(graph):
    """The cells of the tables whose columns name words or nodes, by what they stand for."""
    found = {}
    for name, shift in (("edges", 0), ("company", 0), ("links", links.SIDE_BITS)):
        rows, columns, values = graph.tables[name].gather(np.arange(graph.tables[name].height))
        ends = (Labels(graph).of(each.tolist()) for each in (rows, columns >> shift))
        found[name] = sorted(zip(*ends, (columns % (1 << shift)).tolist(), values.tolist(), strict=True))
    return found, {word: graph.lexicon.parts_of_speech(word) for word in graph.lexicon.vocabulary}


@settings(max_examples=40)
@given(DOCUMENTS, SETTINGS, st.integers(1, 30))
def test_small_pieces_on_disk_give_the_tables_of_one_piece(documents, chosen, size):
    expected = contents(built(documents, chosen))
    with pytest.MonkeyPatch.context() as patch, tempfile.TemporaryDirectory() as folder:
        for module, name in (
            (corpus, "_PIECE"),
            (assembling, "_SLICE"),
            (spill, "_HELD"),
            (constituents, "_BATCH"),
        ):
            patch.setattr(module, name, size)
        patch.setattr(assembling, "_SAMPLE", 2)
        assert contents(built(documents, chosen, Spill(folder))) == expected


@settings(max_examples=40)
@given(DOCUMENTS, SETTINGS, st.sets(st.integers(1, 4)))
def test_a_subset_equals_a_build_of_those_documents(documents, chosen, keys):
    graph = built(documents[:1], chosen)
    for key, own in enumerate(documents[1:], 2):
        graph = advance(graph, Changes(graph.head, False, [], {}), [block(own, key)])
    kept = [own if key in keys else None for key, own in enumerate(documents, 1)]
    assert contents(subset(graph, keys)) == contents(built(kept, chosen))


def test_a_table_that_is_not_used_is_not_counted():

    graph = built([example_paragraphs()])
    assert graph.counts.sum() and graph.tables["links"].height
    graph = advance(graph, Changes(graph.head, False, [], {}), [block(example_paragraphs()[:1], 2)])
    assert set(graph.tables) == set(graph.origin) == {"tags", "readings", "links", "sides", "slots"}


def test_with_a_full_disk_the_rest_stays_in_ram(tmp_path, monkeypatch):
    monkeypatch.setattr(spill, "_HELD", 16)
    column = spill.Column(Spill(tmp_path), np.int64)
    column.append(np.arange(10))
    monkeypatch.setattr(column._file, "flush", lambda: open(tmp_path / "no" / "room"), raising=False)  # noqa: SIM115, PTH123
    monkeypatch.setattr(column._file, "writelines", lambda _: column._file.flush(), raising=False)
    column.append(np.arange(10, 30))
    assert column.finish().tolist() == list(range(30))


def test_what_does_not_fit_is_refused(monkeypatch):
    one = np.zeros(1, np.int64)
    full = table_of(Counts(one, one, float(LARGEST)), "counts")
    assert full.row(0)[1].tolist() == [LARGEST]
    for too_much in (
        lambda: full.plus(Counts(one, one)),
        lambda: table_of(Counts(np.tile(one, 2), np.tile(one, 2), float(LARGEST)), "counts"),
        lambda: table_of(Counts(one, one + LARGEST + 1), "counts"),
    ):
        with pytest.raises(LimitError, match="too large to count"):
            too_much()

    for module, name in ((links, "links"), (constituents, "edges")):
        monkeypatch.setattr(module, "LARGEST", 1000)
        with pytest.raises(LimitError, match="distinct words"):
            built([example_paragraphs()]).tables[name]
