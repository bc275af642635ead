import csv
import io
import math
import tracemalloc
from pathlib import Path

import networkx
import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from distgraph import InputError, Memory, UnknownWordError
from distgraph_service.cli import main
from tests import oracle

corpora = st.lists(oracle.trees(), min_size=1, max_size=8)


def exported(memory, *arguments, **keywords):
    file = io.StringIO()
    memory.export(file, *arguments, **keywords)
    return file.getvalue()


def rows(text):
    return list(csv.reader(io.StringIO(text)))[1:]


def from_graphml(text):
    graph = networkx.parse_graphml(text)
    return networkx.relabel_nodes(graph, {node: data.pop("label") for node, data in graph.nodes.items()})


@settings(max_examples=50)
@given(corpora, st.sampled_from([None, 0, 1, 2, 3]), st.sampled_from(["log", "raw"]))
def test_every_form_holds_the_graph_of_the_trees(corpus, radius, weights):
    expected = networkx.Graph()
    expected.add_nodes_from(oracle.written(node) for tree in corpus for node in oracle.constituents(tree))
    for node, counts in oracle.edge_counts(corpus).items():
        expected.add_edges_from(
            (oracle.written(node), oracle.written(far), {"count": n}) for far, n in counts.items()
        )
    choice = {"weights": weights}
    if radius is not None:
        choice |= {"around": [oracle.places(corpus[0])[0][0]], "radius": radius}
        expected = networkx.ego_graph(expected, choice["around"][0], radius)

    with Memory(":memory:") as memory:
        memory.add_trees(map(oracle.written, corpus))
        graph, (matrix, labels) = memory.to_networkx(**choice), memory.to_scipy(**choice)
        table, graphml = exported(memory, **choice), exported(memory, "graphml", **choice)
    assert sorted(labels) == sorted(expected) == sorted(graph)
    counts = networkx.to_numpy_array(expected, labels, weight="count")
    assert matrix.toarray() == pytest.approx(np.log1p(counts) if weights == "log" else counts)
    assert networkx.to_numpy_array(graph, labels) == pytest.approx(matrix.toarray())
    assert (networkx.to_numpy_array(graph, labels, weight="count") == counts).all()
    assert all((kind == "phrase") == node.startswith("(") for node, kind in graph.nodes(data="kind"))
    assert from_graphml(graphml).adj == graph.adj
    assert dict(from_graphml(graphml).nodes) == dict(graph.nodes)
    assert len(rows(table)) == len(graph.edges)
    assert all(graph[a][b] == {"count": int(n), "weight": float(weight)} for a, b, n, weight in rows(table))


@settings(max_examples=25)
@given(st.lists(corpora, min_size=2, max_size=4), st.sampled_from(["constituent", "cooccurrence"]))
def test_any_history_gives_the_same_bytes(documents, graph):
    with Memory(":memory:", graph=graph) as fresh, Memory(":memory:", graph=graph) as changed:
        fresh.add_trees(oracle.written(tree) for corpus in documents for tree in corpus)
        changed.add_trees(["(z (g (f a)))"], id="gone")
        for corpus in reversed(documents):
            changed.words()  # so that the arrays follow each change
            changed.add_trees(map(oracle.written, corpus))
        changed.forget("gone")
        for format in ("csv", "graphml"):
            assert exported(changed, format) == exported(fresh, format)


def test_labels_are_unambiguous_and_stay_text():
    words = ["=1+1", "'=1+1", "<b>&amp;", "]]>", 'a,"b', '"x"', "x", "é\U0001f600", "a\x01b"]
    with Memory(":memory:", graph="cooccurrence") as memory:
        memory.add(" ".join(words), format="tokens")
        labels, table, graphml = memory.to_scipy()[1], exported(memory), exported(memory, "graphml")
    assert len(set(labels)) == len(words)
    assert {"=1+1", "<b>&amp;", '"\\"x\\""', '"a\\u0001b"'} < set(labels)
    assert list(from_graphml(graphml)) == labels
    cells = {cell for row in rows(table) for cell in row[:2]}
    assert cells == set(labels) - {"=1+1"} | {"'=1+1"}


def test_a_cooccurrence_graph_has_its_own_counts_and_weights():
    with Memory(
        ":memory:", graph="cooccurrence", window=2, window_weight="inverse", full_stop=True
    ) as memory:
        memory.add("a b", format="tokens")
        assert rows(exported(memory, weights="raw")) == [
            ["a", ".", "0.5", "0.5"],
            ["b", ".", "1", "1.0"],
            ["b", "a", "1", "1.0"],
        ]
    with Memory(":memory:", graph="cooccurrence") as memory:
        memory.add("a b\n" * 5 + "c d\n" * 5 + "a c", format="tokens")
        edges = memory.to_networkx(weights="ppmi").edges
    assert sorted(edges) == [("a", "b"), ("c", "d")]
    assert edges["c", "d"] == {"count": 5, "weight": pytest.approx(math.log2(5 * 22 / (6 * 5)))}


def test_an_empty_memory_exports_an_empty_graph(memory):
    memory.create()
    assert exported(memory) == "source,target,count,weight\n"
    assert len(from_graphml(exported(memory, "graphml"))) == len(memory.to_networkx()) == 0
    assert memory.to_scipy()[0].shape == (0, 0)


@pytest.mark.parametrize("format", ["csv", "graphml"])
def test_the_labels_are_never_all_held(memory, tmp_path, format):
    memory.add_trees(f"({'a' * 1000} ({'b' * 1000} w{number}))" for number in range(8000))
    exported(memory, format, ["w1"])
    with (tmp_path / "graph").open("w") as file:
        tracemalloc.start()
        memory.export(file, format)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert peak < (tmp_path / "graph").stat().st_size / 3


@pytest.mark.parametrize(
    ("keywords", "error", "message"),
    [
        ({"format": "gexf"}, InputError, "format must be one of csv, graphml"),
        ({"radius": -1}, InputError, "radius must be"),
        ({"weights": "ppmi"}, InputError, "need a co-occurrence graph"),
        ({"around": "(knfie)"}, UnknownWordError, "did you mean knife"),
    ],
)
def test_a_refusal_writes_nothing(memory, keywords, error, message):
    memory.add_trees(["(bread knife)"])
    with pytest.raises(error, match=message):
        memory.export(file := io.StringIO(), **keywords)
    assert file.getvalue() == ""


def test_the_command_writes_a_file_whole_or_not_at_all(memory, tmp_path):
    memory.add_trees(["(pâté knife)", "(owl vole)"])
    (folder := tmp_path / "out").mkdir()
    path = folder / "graph.graphml"

    def run(*arguments):
        return CliRunner().invoke(main, ["export", "--db", memory.address, *map(str, arguments)])

    assert run("--around", "knife").stdout == exported(memory, around=["knife"])
    assert run(path).exit_code == 0
    assert "pass --force" in run(path, "--format", "csv").stderr
    assert "never seen" in run(path, "--force", "--around", "(knfie)").stderr
    assert "there is no folder" in run(Path(folder, "absent", "graph.csv")).stderr
    assert list(folder.iterdir()) == [path]
    assert path.read_text(encoding="utf-8") == exported(memory, "graphml")
    assert run(path, "--force", "--format", "csv").exit_code == 0
    assert path.read_text(encoding="utf-8") == exported(memory)
