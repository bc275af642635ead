"""Drive the page in a real browser, against a real server."""

import csv
import threading
from contextlib import ExitStack
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest
import uvicorn
from fastapi import FastAPI
from playwright.sync_api import expect

from distgraph import Memory
from distgraph_service.api import create_app
from distgraph_service.api.guards import Access
from distgraph_service.api.server import listen
from tests.support import A, B, C

MARKUP = """The chef sliced <img src=x onerror="window.ran=1"> bread <script>window.ran=`1`</script> with a knife."""
VIEWS = [
    {"source": "slice bread", "target": "knife"},
    {"source": "bread", "target": "scythe", "measure": "walk"},
    {"view": "recall", "question": "Who sliced the bread?"},
    {"view": "related", "source": "bread"},
    {"view": "sketch", "word": "slice", "versus": "cut"},
    {"view": "neighbourhood", "node": "with"},
    {"view": "parse", "text": f"{A} {B}"},
    {"view": "documents"},
    {"view": "score"},
]

expect.set_options(timeout=60_000)  # the first request may load the parser, or compile


@pytest.fixture
def serve(page):
    """Serves a memory, and gives a function that opens a query. The page may raise nothing and break no policy."""
    faults = []
    page.set_default_timeout(60_000)
    page.on("pageerror", lambda error: faults.append(error.message))
    page.on(
        "console", lambda message: "Failed to load resource" in message.text or faults.append(message.text)
    )

    def start(memory, key=None):
        socket = servers.enter_context(listen("127.0.0.1", 0))
        server = uvicorn.Server(uvicorn.Config(create_app(memory, Access(key)), log_config=None, ws="none"))
        thread = threading.Thread(target=server.run, args=([socket],))
        address = f"http://127.0.0.1:{socket.getsockname()[1]}/"
        thread.start()
        servers.callback(thread.join)
        servers.callback(setattr, server, "should_exit", True)
        return lambda **query: page.goto(f"{address}?{urlencode(query)}")

    with ExitStack() as servers:
        yield start
        page.close()
    assert (faults, page.refused) == ([], [])


@pytest.fixture
def visit(serve, memory):
    memory.add(f"{A} {B}", id="notes")
    return serve(memory)


def query(page):
    return {name: value for name, (value,) in parse_qs(urlsplit(page.url).query).items()}


def drawn(page):
    """Each node of the first drawing, and where it is in the window."""
    page.wait_for_function("() => document.querySelector('.canvas')?._cyreg")
    return page.locator(".canvas").first.evaluate(
        """canvas => {
            canvas.scrollIntoView();
            const { left, top } = canvas.getBoundingClientRect();
            const place = ({ x, y }) => [left + x, top + y];
            return Object.fromEntries(canvas._cyreg.cy.nodes().map(n => [n.data("full"), place(n.renderedPosition())]));
        }"""
    )


def drop(page, files):
    page.evaluate(
        """files => {
            const dataTransfer = new DataTransfer();
            for (const name in files) dataTransfer.items.add(new File([new Uint8Array(files[name])], name));
            document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
        }""",
        {name: list(content) for name, content in files.items()},
    )


def test_a_newcomer_pastes_text_and_asks_about_it(serve, page, memory):
    memory.create()
    serve(memory)()
    expect(page.get_by_role("heading")).to_have_text("This memory is empty")
    page.get_by_role("link", name="Add some text").click()
    page.get_by_label("Text to learn").fill(A)
    page.get_by_role("button", name="Learn").dblclick()
    expect(page.locator(".done")).to_contain_text("learned 1 sentence")
    expect(page.locator("#stats")).to_have_text("1 sentence · 5 words · 4 phrases")
    assert "(chef ((slice bread) (with knife)))" in drawn(page)
    page.get_by_role("link", name="Ask about it").click()
    page.get_by_role("link", name="slice bread → knife").click()
    expect(page.locator("blockquote").first).to_contain_text(A)
    assert len(memory.documents()) == 1


def test_a_query_by_keyboard_alone_lives_in_the_address(visit, page, memory):
    visit()
    page.keyboard.type("sliced br")
    expect(page.get_by_role("listbox").get_by_role("option")).to_have_text(["bread1"])
    for key in ("ArrowDown", "Enter", "Tab", *"knife", "Enter"):
        page.keyboard.press(key)
    expected = memory.explain("sliced bread", "knife")
    expect(page.locator("output")).to_have_text(f"{expected.score:.3g}")
    assert query(page) == {"source": "sliced bread", "target": "knife"}
    assert set(drawn(page)) == {node for part in expected.parts[:6] for node in part.nodes}
    expect(page.locator(".part").first.locator("mark")).to_have_text(["sliced", "bread", "with", "knife"])
    expect(page.locator("cite").first).to_have_text("notes, sentence 1")

    page.get_by_label("Measure").select_option("activation")
    expect(page.locator("output")).to_have_text(f"{expected.activation:.3g}")
    page.reload()
    expect(page.get_by_label("Measure")).to_have_value("activation")
    page.go_back()
    expect(page.locator("output")).to_have_text(f"{expected.score:.3g}")
    expect(page.get_by_role("combobox", name="Source")).to_have_value("sliced bread")


def test_clicking_a_node_opens_its_neighbourhood(visit, page):
    visit(source="bread", target="knife")
    page.mouse.click(*drawn(page)["(with knife)"])
    expect(page.locator(".subject")).to_have_text("(with knife)")
    page.mouse.click(*drawn(page)["with"])
    expect(page.locator("td a")).to_have_text(["(with knife)", "(with scythe)"])


def test_a_hub_shows_only_its_heaviest_edges(serve, page, memory):
    memory.add_trees([f"(of w{number})" for number in range(5000)])
    serve(memory)(view="neighbourhood", node="of")
    expect(page.locator(".note")).to_contain_text("5,000 edges, of which these are the 20 heaviest")
    assert len(drawn(page)) == 21


def test_unknown_words_no_path_and_errors_each_say_so(visit, page, memory):
    memory.add("The owls hunted the voles.")
    visit(source="bread", target="knfie")
    expect(page.locator("#result")).to_contain_text("never seen knfie")
    page.get_by_role("link", name="knife").click()
    expect(page.locator("output")).to_be_visible()
    assert query(page) == {"source": "bread", "target": "knife"}
    visit(source="bread", target="owl")
    expect(page.locator("#result h2")).to_have_text(["association 0", "No path"])
    visit(source="(a b c)", target="owl")
    expect(page.get_by_role("alert")).to_contain_text("3 children")
    page.route("**/explain?*", lambda route: route.abort())
    page.get_by_role("button", name="Explain").click()
    expect(page.get_by_role("alert")).to_contain_text("The server did not answer")


def test_a_slow_answer_shows_a_wait_and_never_replaces_a_later_one(visit, page):
    held = []
    page.route("**/explain?source=chef*", lambda route: held.append(route))
    visit(source="chef", target="knife")
    expect(page.locator(".waiting")).to_be_visible()
    page.get_by_role("combobox", name="Source").fill("wheat")
    with page.expect_event("requestfailed", lambda request: "source=chef" in request.url):
        page.keyboard.press("Enter")
    expect(page.locator("dd .source")).to_have_text("wheat")
    held[0].abort()


def test_related_words_and_a_sketch_lead_to_explanations(visit, page, memory):
    visit(view="related", source="bread", pos="noun")
    expect(page.locator("td .word")).to_have_text(
        [each.word for each in memory.related("bread", 20, pos="noun")]
    )
    page.get_by_role("link", name="Why knife?").click()
    expect(page.locator("blockquote")).to_contain_text(A)
    visit(view="sketch", word="sliced")
    page.locator("table", has_text="slice with").get_by_role("link", name="knife").click()
    expect(page.locator("dd b")).to_have_text(["slice", "knife"])


def test_text_that_holds_markup_stays_text(serve, page, memory):
    word, id = "<img/src=x/onerror=window.ran=1>", '=<b>a/b?#%"'
    memory.add(MARKUP, id=id)
    memory.add_trees([f"({word} owl)"])
    visit = serve(memory)
    for shown, asked in [
        (MARKUP, {"source": "chef", "target": "knife"}),
        (word, {"source": word, "target": "owl"}),
        (word, {"view": "related", "source": "owl"}),
        (word, {"view": "sketch", "word": word}),
        (word, {"view": "neighbourhood", "node": word}),
        (MARKUP, {"view": "parse", "text": MARKUP}),
        ("<i>x", {"source": "(<i>x)", "target": "owl"}),
        (id, {"view": "documents"}),
    ]:
        visit(**asked)
        expect(page.locator("#result")).to_contain_text(shown)
        assert page.locator("main img, main script, main i").count() == 0
        assert page.evaluate("window.ran") is None
    page.get_by_role("button", name=f"Forget {id}").click()
    page.get_by_role("button", name="Keep").click()
    assert len(memory.documents()) == 2
    page.get_by_role("button", name=f"Forget {id}").click()
    page.get_by_role("button", name="Forget for good").click()
    expect(page.locator("tbody tr")).to_have_count(1)
    assert id not in [document.id for document in memory.documents()]


def test_dropped_files_are_learned_or_refused_one_by_one(visit, page, memory):
    visit()
    drop(
        page,
        {
            "old.txt": "pâté".encode("cp1252"),
            "c.txt": f"\ufeff{C}\r\n".encode(),
            "x.pdf": b"%PDF",
            "t.trees": b"(a b)",
            "v.csv": b"text\nThe owl hunts.",
        },
    )
    expect(page.locator(".report h2")).to_have_text(["old.txt was not learned", "x.pdf was not learned"])
    expect(page.locator("td .id")).to_have_text(["c.txt", "notes", "t.trees", "v.csv#row-1"])
    assert [sentence.text for sentence in memory.sentences("c.txt")] == [C]


def test_documents_come_a_page_at_a_time(serve, page, memory):
    for number in range(52):
        memory.add_trees(["(a b)"], id=f"d{number:02}")
    serve(memory)(view="documents")
    page.get_by_role("link", name="Next").click()
    expect(page.locator("td .id")).to_have_text(["d50", "d51"])


def test_a_pairs_file_comes_back_scored(visit, page, memory):
    def upload(content):
        page.get_by_label("Pairs file").set_input_files(
            {"name": "p.csv", "mimeType": "text/csv", "buffer": content}
        )

    visit(view="score", measure="activation")
    upload(b"source,traget\na,b\n")
    expect(page.get_by_role("alert")).to_contain_text("traget")
    upload(b'note,source,target\r\n"<b>, ""x""",bread,knife\r\n,bread,knfie\r\n')
    expect(page.locator("td:first-child")).to_have_text(['<b>, "x"', ""])
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the scores").click()
    assert download.value.suggested_filename == "p-scored.csv"
    rows = list(csv.DictReader(download.value.path().read_text(encoding="utf-8").splitlines()))
    assert [row["score"] for row in rows] == [str(memory.relatedness("bread", "knife").activation), ""]


def test_the_page_asks_for_the_key_until_it_is_right(serve, page, memory):
    memory.add(A)
    serve(memory, key="sésame")(source="bread", target="knife")
    page.get_by_role("textbox", name="API key").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_text("That key was refused")).to_be_visible()
    page.get_by_role("textbox", name="API key").fill("sésame")
    page.keyboard.press("Enter")
    expect(page.locator("blockquote")).to_contain_text(A)
    page.reload()
    expect(page.locator("blockquote")).to_contain_text(A)
    assert query(page) == {"source": "bread", "target": "knife"}


def test_a_read_only_server_says_so_and_the_text_is_kept(serve, page, memory):
    memory.create()
    with Memory(memory.address, read_only=True) as reading:
        serve(reading)(view="documents")
        page.get_by_label("Text to learn").fill(A)
        page.keyboard.press("Control+Enter")
        expect(page.get_by_role("alert")).to_contain_text("read-only")
        expect(page.get_by_label("Text to learn")).to_have_value(A)


@pytest.mark.parametrize("graph", ["constituent", "cooccurrence"])
def test_every_view_fits_a_narrow_window(serve, page, graph):
    page.set_viewport_size({"width": 340, "height": 700})
    with Memory(":memory:", graph=graph) as memory:
        memory.add(f"{A} {B}", id="long" * 40)
        visit = serve(memory)
        for asked in VIEWS:
            visit(**asked)
            expect(page.locator("#result")).to_have_attribute("aria-busy", "false")
            assert page.locator(".failure").count() == 0, asked
            if page.locator(".canvas").count():
                assert all(0 < x < 340 for x, _ in drawn(page).values()), asked
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), asked


def test_only_the_pages_own_files_are_served_and_under_its_policy(client):
    for path in ("/", "/static/main.js", "/static/vendor/cytoscape-LICENSE.txt"):
        assert "default-src 'none'" in client.get(path).raise_for_status().headers["content-security-policy"]
    for path in ("/static/%2e%2e/__init__.py", "/static/views", "/static/absent.js", "/static/%00"):
        assert client.get(path).json()["error"] == "not_found"


def test_recall_marks_the_sentence_and_keeps_text_as_text(serve, memory, page):
    memory.add(f"The 🍞 is old. {MARKUP} Ann Lee watched.", "a", metadata={"year": 1990})
    memory.add("Ann Lee keeps bees.", "b", title="Ann Lee", metadata={"year": 2000})
    serve(memory)(view="recall")
    page.get_by_label("Question").fill("Who saw the knife?")
    page.keyboard.press("Enter")
    expect(page.locator(".recalled")).to_have_count(2)
    first = memory.recall("Who saw the knife?")[0]
    expect(page.locator(".passage").first).to_have_text(first.text)
    expect(page.locator(".passage mark").first).to_have_text(first.sentence)
    expect(page.locator(".via").last).to_contain_text("No. 1 names Ann Lee")
    assert page.evaluate("window.ran") is None
    page.get_by_label("Only where").fill("year>1995")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Nothing recalled")).to_be_visible()


def test_the_page_stays_in_the_memory_that_is_named(serve, memory, page):
    memory.add(A, "shared")
    memory.named("ann").add(B, "hers")
    serve(memory)(name="ann")
    page.get_by_role("link", name="Documents").click()
    expect(page.locator("span.id")).to_have_text(["hers"])


def test_the_reference_works_under_a_prefix_with_no_other_host(serve, memory, page, monkeypatch):
    host = FastAPI()
    host.mount("/prefix", create_app(memory))
    monkeypatch.setitem(globals(), "create_app", lambda *_: host)
    memory.add(A)
    serve(memory)()
    page.goto(page.url.partition("?")[0] + "prefix/docs")
    page.locator("#operations-documents-stats").click()
    page.get_by_role("button", name="Try it out").click()
    with page.expect_response("**/prefix/stats") as answer:
        page.get_by_role("button", name="Execute").click()
    assert answer.value.json()["sentences"] == 1
