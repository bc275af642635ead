"""Write the fixtures of a store format, with the release that is installed: a file, a Neo4j dump and their answers.

NEO4J_PASSWORD=… python -m tests.formats.fixtures bolt://localhost:7687
"""

import base64
import json
import sys
from dataclasses import asdict
from pathlib import Path

from distgraph import Memory
from distgraph.stores.base import FORMAT_VERSION
from distgraph.stores.neo4j import parts

FOLDER = Path(__file__).parent
STORY = """The chef sliced the bread with a knife. It is 48213. The farmer cut the wheat with a scythe.

The cheese was sliced by the old cook. The café opened. The chef sliced the bread.
"""
CONLLU = "1\tChefs\tchef\tNOUN\t_\t_\t2\tnsubj\t_\t_\n2\tcoupent\tcouper\tVERB\t_\t_\t0\troot\t_\t_\n"
PAIRS = [
    ("Sliced", "knife"),
    ("slice bread", "scythe"),
    ("slice", "chef", "agent"),
    ("w1", "bread"),
    ("gone", "w1"),
]


def learn(memory):
    memory.add_trees(["(gone away)"], "forgotten")
    memory.add("The owl hunted.", "/corpus/story.txt")
    memory.add(STORY, "/corpus/story.txt")
    memory.add("The baker kneaded the dough.", "/corpus/rows.csv#row-1")
    memory.add(CONLLU, "french", format="conllu")
    memory.add_trees([f"(bread  (w{n % 3} (chef w{n % 5})))" for n in range(20)], "trees")
    if FORMAT_VERSION > 1:
        page = "# Tools\n\n- a sharp knife\n- a wire\n\n```\nx = 1\n```"
        memory.add(page, "page", format="markdown", title="Kitchen", metadata={"year": 1990, "tags": ["a"]})
    memory.add_trees(["(gone last)"], "last")
    memory.forget("forgotten", "last")


def answers(memory):
    """What must not change, whichever release opens the store."""
    documents = memory.documents()
    fields = ("id", "sentences", "parser", "digest")
    return {
        "documents": [[getattr(document, name) for name in fields] for document in documents],
        "sentences": [[[each.text, each.tree] for each in memory.sentences(own.id)] for own in documents],
        "stats": asdict(memory.stats()),
        "scores": [[each.activation, each.distance, each.source_count] for each in memory.score(PAIRS)],
        "quotes": [
            {name: getattr(each, name) for name in ("about", "document", "position", "line", "text", "forms")}
            for each in memory.explain("cheese", "cook", 1, measure="activation").parts[0].sentences
        ],
    }


def dump(run):
    nodes = run("MATCH (n {memory: $memory}) RETURN elementId(n), labels(n), properties(n)")
    places = {id: at for at, (id, *_) in enumerate(nodes)}
    edges = run(
        "MATCH (a {memory: $memory})-[e]->(b) RETURN elementId(a), type(e), elementId(b), properties(e)"
    )
    return {
        "nodes": [[labels, properties] for _, labels, properties in nodes],
        "edges": [[places[a], kind, places[b], properties] for a, kind, b, properties in edges],
    }


def restore(run, version):
    """Put a dump into the memory `format-N`, in place of whatever is there."""
    dumped = json.loads(
        (FOLDER / f"{version}.neo4j.json").read_text("utf-8"),
        object_hook=lambda value: base64.b64decode(value["base64"]) if "base64" in value else value,
    )
    run("MATCH (n {memory: $memory}) DETACH DELETE n")
    query = """
        UNWIND $nodes AS node CREATE (n:$(node[0])) SET n = node[1] WITH collect(n) AS nodes
        UNWIND $edges AS edge WITH edge, nodes[edge[0]] AS a, nodes[edge[2]] AS b
        CREATE (a)-[e:$(edge[1])]->(b) SET e = edge[3]"""
    run(query, **dumped)


def _write(name, value):
    text = json.dumps(value, default=lambda data: {"base64": base64.b64encode(data).decode()})
    (FOLDER / f"{FORMAT_VERSION}.{name}.json").write_text(text + "\n", "utf-8")


if __name__ == "__main__":
    parts.PART_SIZE = 40  # so that documents have several
    (path := FOLDER / f"{FORMAT_VERSION}.sqlite").unlink(missing_ok=True)
    with Memory(path) as file, Memory(sys.argv[1], name=f"format-{FORMAT_VERSION}") as server:
        server._store.connection.run("MATCH (n {memory: $memory}) DETACH DELETE n")
        learn(file)
        learn(server)
        assert answers(file) == answers(server)
        _write("answers", answers(file))
        _write("neo4j", dump(server._store.connection.run))
