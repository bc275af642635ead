"""The saved queries, the style sheet, and the link into the real Neo4j Browser."""

import os
import re
from urllib.parse import parse_qs, urlsplit

import pytest

from distgraph import Memory
from distgraph.stores.neo4j.browser import browser_link
from tests.memory.stores.neo4j.support import document
from tests.neo4j_server import PASSWORD
from tests.support import ROOT, A, B, C

CYPHER = ROOT / "cypher"
SENTENCE = "(chef ((slice bread) (with knife)))"


def saved(query, name):
    return (CYPHER / f"{query}.cypher").read_text().replace("'default'", f"'{name}'")


def texts(path):
    return [node["text"] for node in path.nodes]


def test_every_saved_query(neo4j_uri, name, store):
    with Memory(neo4j_uri, name=name) as memory:
        memory.add(" ".join([B, A, C]), "a")
        memory.add(
            "The cheese was sliced by the old cook. The farmer will slice the ham. The ham was sliced.", "b"
        )
        memory.add("The thief never sliced the cake.", "c")
        memory.add_trees(["(sharp knife)"] * 2, "t")
    rows = {path.stem: store.connection.run(saved(path.stem, name)) for path in CYPHER.glob("*.cypher")}

    assert [texts(row["sister"]) for row in rows.pop("neighbourhood")] == [
        ["(sharp knife)", "sharp"],
        ["(with knife)", "with"],
    ]
    tree = rows.pop("sentence-tree")
    assert {tuple(texts(row["tree"])[:2]) for row in tree} == {(A, SENTENCE)}
    assert {texts(row["tree"])[-1] for row in tree} == {"chef", "slice", "bread", "with", "knife"}
    assert [texts(row["path"]) for row in rows.pop("shortest-paths")] == [
        ["bread", "(slice bread)", "((slice bread) (with knife))", "(with knife)", "knife"]
    ]
    assert list(map(tuple, rows.pop("commonest-phrases"))) == [
        ("(sharp knife)", 2),
        ("(with knife)", 1),
        ("((slice bread) (with knife))", 1),
        (SENTENCE, 1),
    ]
    assert (name, '{"graph": "constituent"}', 4, 9) in map(tuple, rows.pop("memories"))
    assert sorted(map(tuple, rows.pop("who-did-what"))) == [
        ("chef", "slice", "bread", 1),
        ("chef", "slice", "cheese", 1),
        ("cook", "slice", "cheese", 1),
        ("farmer", "slice", "ham", 1),
    ]
    assert [
        (row["document"], row["position"], row["sentence"]) for row in rows.pop("sentences-with-a-word")
    ] == [
        ("a", 2, A),
        ("t", 1, "(sharp knife)"),
        ("t", 2, "(sharp knife)"),
    ]
    assert not rows, "a saved query has no test"


@pytest.mark.parametrize("name", ["plain", 'it\'s "a" `name` \\u0022 &cmd=x #é'])
def test_a_name_stays_text_in_the_link(store, name, monkeypatch):
    monkeypatch.delenv("NEO4J_BROWSER_URL", raising=False)
    monkeypatch.setenv("NEO4J_USERNAME", "neo4j")
    store.put([document("d", "(a b)")])
    link = urlsplit(browser_link(store.connection))
    fields = parse_qs(link.query)
    server = store.connection.uri.replace("://", "://neo4j@")
    assert (link.port, fields["dbms"], fields["cmd"]) == (7474, [server], ["edit"])
    rows = store.connection.run(fields["arg"][0])
    assert sorted((row["document"].start_node["id"], *texts(row["tree"])[1:]) for row in rows) == [
        ("d", "(a b)", "a"),
        ("d", "(a b)", "b"),
    ]


def test_the_link_opens_the_graph_in_neo4j_browser(server, name, page, monkeypatch):
    """Set SCREENSHOT to a path to make the picture in the docs."""
    monkeypatch.setenv("NEO4J_BROWSER_URL", server.browser)
    name = "default" if os.environ.get("SCREENSHOT") else name
    with Memory(server.uri, name=name) as memory:
        memory.add(" ".join([A, B, C]), id="d")
        link = memory.browser_link()
    page.set_default_timeout(60_000)
    page.goto(link)
    page.get_by_test_id("password").fill(PASSWORD)
    page.get_by_test_id("connect").click()
    page.get_by_text("You are connected").wait_for()

    def run(text=None):
        if text:
            page.locator("#monaco-main-editor").click()
            page.keyboard.insert_text(text)
        page.get_by_test_id("editor-Run").click()

    def node(text):
        nodes = page.get_by_test_id("frame").first.locator("g.node")
        return nodes.filter(has_text=re.compile(rf"^\s*{text}$")).locator("circle.b-outline").first

    run()
    node("chef").wait_for()
    run(":style " + " ".join((CYPHER / "style.grass").read_text().split()))
    page.get_by_test_id("frame").first.locator("pre", has_text="node.DistgraphPhrase").wait_for()
    run(saved("sentence-tree", name))
    assert node("knife").get_attribute("fill") == "#1D5FA8"
    assert node(r"\(with\s*knife\)").get_attribute("fill") == "#FBE3B3"
    if path := os.environ.get("SCREENSHOT"):
        page.wait_for_timeout(3000)
        page.screenshot(path=path)
