"""The bulk importer gives the nodes and edges that transactions give."""

from collections import Counter

import pytest

from distgraph import InputError, Memory
from tests.memory.stores.neo4j.support import assert_clean
from tests.neo4j_server import PASSWORD, Server
from tests.support import ROOT, A, B, distgraph

AWKWARD = (
    'She said "a,b\\" and left.\r\nThe 🐕 named O\'Neil\tbarked at 5G; twice.\n\n# \n\n' + "é" * 40 + "."
)
METADATA = {"price (USD): net": 2.5, "tags": [], "who": ["a;b", ""], "is": True}
DRAWN = {"identity", "token", "version", "checksum", "keys"}


def everything(memory):
    """Every node and edge. The log is left out, as only transactions leave a history."""

    def told(properties):
        return repr(sorted((name, value) for name, value in properties.items() if name not in DRAWN))

    query = """MATCH (n {memory: $memory}) WHERE NOT n:DistgraphCommit
               RETURN labels(n), properties(n), [(n)-[e]->(end) | [type(e), properties(e), properties(end)]]"""
    return Counter(
        (*sorted(labels), told(own), *sorted((kind, told(edge), told(end)) for kind, edge, end in edges))
        for labels, own, edges in memory._store.connection.run(query)
    )


@pytest.mark.parametrize(
    "settings", [{}, {"graph": "cooccurrence", "cross_sentences": True, "full_stop": True}]
)
def test_an_imported_memory_equals_a_copied_one_and_takes_writes(neo4j_uri, tmp_path, monkeypatch, settings):
    name = f"ann's {tmp_path.name}"
    with Memory(tmp_path / "m.db", **settings) as source, Memory(neo4j_uri, name=name) as copied:
        source.ingest(ROOT / "examples/corpus")
        source.add(AWKWARD, 'a,"b"', title="Line\none", metadata=METADATA)
        source.add_trees([f"(a (a w{n % 900}))" for n in range(1500)] + ["(a a)", "b"], "several parts")
        run = distgraph("copy", source.address, tmp_path / "import", "--for-import", "--to-name", name)
        assert run.stdout == f"Copied {source.stats().documents} documents.\n"
        source.copy(copied)
        expected = everything(copied)

        monkeypatch.setenv("NEO4J_PASSWORD", PASSWORD)
        server = Server(tmp_path / "server").load(tmp_path / "import").start()
        try:
            with Memory(server.uri, name=name) as imported:
                assert imported.stats() == source.stats()
                assert everything(imported) == expected
                for memory in (source, imported):
                    memory.add(f"{A} {B}", "several parts")
                    memory.forget('a,"b"')
                assert imported.stats() == source.stats()
                assert imported.related("bread") == source.related("bread")
                if not settings:
                    assert_clean(imported._store)
        finally:
            server.kill()


def test_a_folder_that_is_in_use_is_left_alone(memory, tmp_path):
    memory.add_trees(["(a b)"])
    with pytest.raises(InputError, match="exists"):
        memory.copy_for_import(tmp_path)
