"""The views, as a user meets them."""

import csv
import uuid

import pytest
from fastapi import FastAPI
from playwright.sync_api import expect

from distgraph import Memory
from tests.service.explorer.support import answered, drawn, drop, query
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
    {"view": "concordance", "query": "with"},
    {"view": "complete", "frame": "slice ?"},
    {"view": "documents"},
    {"view": "document", "id": "long" * 40},
    {"view": "score"},
]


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
    page.get_by_label("Question").fill("Who sliced the bread?")
    page.keyboard.press("Enter")
    expect(page.locator(".recalled mark")).to_have_text(A)
    page.get_by_role("link", name="Words").click()
    page.get_by_role("link", name="slice bread → knife").click()
    expect(page.locator("blockquote").first).to_contain_text(A)
    assert len(memory.documents()) == 1


def test_a_query_by_keyboard_alone_lives_in_the_address(visit, page, memory):
    visit(view="explain")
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
    expect(page.locator("#result .note")).to_contain_text("5,000 edges, of which these are the 20 heaviest")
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


def test_related_words_and_a_sketch_lead_to_their_sentences(visit, page, memory):
    visit(view="related", source="bread", pos="noun")
    expect(page.locator("td .word")).to_have_text(
        [each.word for each in memory.related("bread", 20, pos="noun")]
    )
    page.get_by_role("link", name="Why knife?").click()
    expect(page.locator("blockquote")).to_contain_text(A)
    visit(view="sketch", word="sliced")
    page.locator("table", has_text="slice with").get_by_role("link", name="knife").click()
    expect(page.locator(".lines .passage")).to_have_text([A])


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
        (MARKUP, {"view": "concordance", "query": "chef"}),
        (MARKUP, {"view": "document", "id": id, "passage": 1, "mark": MARKUP}),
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
    expect(page.get_by_role("alert")).to_contain_text("“Target column”")
    page.get_by_label("Target column").fill("traget")
    page.keyboard.press("Enter")
    expect(page.locator("td:first-child")).to_have_text(["a"])
    page.get_by_label("Target column").fill("")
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
    expect(page.get_by_role("dialog")).to_be_visible()
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Enter the key").click()
    page.get_by_role("textbox", name="API key").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_text("That key was refused")).to_be_visible()
    page.get_by_role("textbox", name="API key").fill("sésame")
    page.keyboard.press("Enter")
    expect(page.locator("blockquote")).to_contain_text(A)
    page.reload()
    expect(page.locator("blockquote")).to_contain_text(A)
    assert query(page) == {"source": "bread", "target": "knife"}


def test_a_read_only_server_says_so_and_offers_no_write(serve, page, memory):
    memory.add(A)
    with Memory(memory.address, read_only=True) as reading:
        serve(reading)(view="documents")
        expect(page.locator("#limits")).to_contain_text("read-only")
        expect(answered(page)).to_contain_text("1 document")
        expect(page.get_by_label("Text to learn")).to_be_hidden()
        assert page.get_by_role("button", name="Forget").count() == 0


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
                assert page.locator(".canvas").first.evaluate("canvas => canvas._cyreg.cy.zoom()") >= 0.85, (
                    asked
                )
            tables = page.locator(".scroll:has(table)")
            assert tables.evaluate_all("all => all.every(each => each.scrollWidth <= each.clientWidth)"), (
                asked
            )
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
    page.locator("#scope select").select_option("default")
    expect(page.locator("span.id")).to_have_text(["shared"])


def test_the_reference_works_under_a_prefix_with_no_other_host(serve, memory, page):
    host = FastAPI()
    memory.add(A)
    serve(memory, around=lambda app: host.mount("/prefix", app) or host)()
    page.goto(page.url.partition("?")[0] + "prefix/docs")
    page.locator("#operations-documents-stats").click()
    page.get_by_role("button", name="Try it out").click()
    with page.expect_response("**/prefix/stats*") as answer:
        page.get_by_role("button", name="Execute").click()
    assert answer.value.json()["sentences"] == 1


def test_the_chain_of_a_question_is_drawn_and_each_citation_opens_its_place(serve, memory, page):
    filler = "\n\n".join(f"Note number {number} says little." for number in range(70))
    memory.add(f"{filler}\n\nIt is old. Edda Marsh owns\nthe mill.", "mill", title="The mill")
    memory.add("She lives in a cottage.", "edda", title="Edda Marsh")
    visit = serve(memory)
    visit(question="Who owns the mill?")
    assert {"the question", "Edda Marsh"} < set(drawn(page))
    for asked, citation in (
        ({"question": "Who owns the mill?"}, ".place a"),
        ({"source": "own", "target": "mill"}, "cite a"),
        ({"view": "concordance", "query": "own"}, "cite a"),
    ):
        visit(**asked)
        page.locator(citation).first.click()
        expect(page.locator(".cited mark")).to_have_text("Edda Marsh owns the mill.")
        expect(page.locator(".cited")).to_be_in_viewport()


def test_a_filter_follows_from_view_to_view(serve, memory, page):
    for id, text, year in (("a", A, 1990), ("c", C, 2020)):
        memory.add(text, id, metadata={"year": year})
    serve(memory)(view="complete", frame="The chef sliced the ?")
    expect(page.locator(".filling")).to_have_text(["bread", "cheese"])
    page.get_by_label("Only where").fill("year>2000 and year<2030")
    page.keyboard.press("Enter")
    expect(page.locator(".filling")).to_have_text(["cheese"])
    page.get_by_role("link", name="Documents").click()
    expect(page.locator("span.id")).to_have_text(["c"])
    page.get_by_label("Documents that hold").fill("knife")
    page.keyboard.press("Enter")
    expect(answered(page)).to_contain_text("No document matches")


def test_the_form_shows_what_the_address_asks(visit, page, memory):
    visit(view="related", source="slice", pos="NOUN", limit=2, min_count=1)
    expect(page.get_by_label("Part of speech")).to_have_value("noun")
    page.get_by_label("Measure").select_option("activation")
    expect(page.locator("td .word")).to_have_text(
        [each.word for each in memory.related("slice", 2, pos="noun", measure="activation")]
    )
    visit(view="related", source="Knives", min_count=2)
    expect(answered(page)).to_contain_text("No related words")
    visit(view="related", source="Knives")
    expect(page.locator("#result h2")).to_have_text("Most related to knife")
    visit(source="bread", target="knife", measure="walk", steps=2)
    expect(page.locator("#result h2").last).to_have_text("Out of reach")


def test_a_sentence_in_brackets_is_parsed_and_tab_reaches_its_nodes(visit, page):
    visit(view="parse", text="(The chef left.)")
    expect(page.locator("figcaption code")).to_have_text("(chef leave)")
    visit(view="parse", text="(He left.)")
    expect(page.locator("figcaption code")).to_have_text("leave")
    visit(view="parse", text="(with knife)")
    page.get_by_role("button", name="Parse").focus()
    expect(page.locator(".nodes a")).to_have_text(["with", "knife", "(with knife)"])
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".subject")).to_have_text("with")


def test_a_click_starts_at_the_top_and_back_returns_to_the_place(serve, memory, page):
    memory.add_trees([f"(eat food{number})" for number in range(80)])
    serve(memory)(view="related", source="eat", limit=80)
    answered(page)
    (last := page.locator("td .word").last).scroll_into_view_if_needed()
    place = page.evaluate("scrollY")
    last.click()
    expect(page.locator("#result h2")).to_contain_text("food")
    assert (place > 1000, page.evaluate("scrollY")) == (True, 0)
    page.go_back()
    expect(page.locator("#result h2")).to_have_text("Most related to eat")
    assert page.evaluate("scrollY") == place


def test_a_drawing_follows_the_systems_colours(visit, page):
    visit(view="parse", text="(with knife)")
    drawn(page)
    colour = "document.querySelector('.canvas')._cyreg.cy.nodes()[0].style('background-color')"
    assert page.evaluate(colour) == "rgb(255,255,255)"
    page.emulate_media(color_scheme="dark")
    page.wait_for_function(f"() => {colour} === 'rgb(26,32,41)'")


def test_completions_cover_no_other_field_on_a_phone(visit, page):
    page.set_viewport_size({"width": 375, "height": 700})
    visit(view="explain")
    page.keyboard.type("s")
    expect(page.get_by_role("listbox")).to_be_visible()
    own = page.get_by_role("listbox").bounding_box()
    assert own["y"] + own["height"] <= page.get_by_role("combobox", name="Source").bounding_box()["y"] + 1


@pytest.mark.parametrize("pull", [False, True])
def test_on_neo4j(serve, page, neo4j_uri, pull):
    with Memory(neo4j_uri, name=f"page_{uuid.uuid4().hex}", pull=pull) as memory:
        memory.create()
        visit = serve(memory)
        visit(view="documents")
        drop(page, {"a.txt": A.encode()})
        page.get_by_role("link", name="a.txt").click()
        expect(page.locator(".reading .passage")).to_have_text(A)
        visit(question="Who sliced the bread?")
        expect(answered(page)).to_contain_text("pull mode" if pull else A)
        assert page.locator("#limits").is_visible() == pull
