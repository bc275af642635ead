"""Every link keeps its row's word and figure, and every suggestion changes the query."""

import random

import pytest
from playwright.sync_api import expect

from tests.service.explorer.support import answered, query
from tests.support import ROOT

# Spellings that are words of their own, and forms of others too.
TWO_FACED = """He raised his left hand. She left the room and left the door open. The left shoe was lost.
He saw the rose. The sun rose. The dog bit the saw. She felt a bit of felt. The dogs barked at the dog."""


@pytest.fixture
def visit(serve, memory):
    memory.ingest(*sorted((ROOT / "examples/corpus").glob("*.txt")))
    memory.add(TWO_FACED)
    memory.add("dogs bark", format="lines")
    return serve(memory)


def followed(page, links, most):
    """Each of some links is followed, and the page then goes back. Gives the text of its row's cells."""
    for at in random.Random(0).sample(range(links.count()), min(most, links.count())):
        cells = links.nth(at).locator("xpath=ancestor::tr/td").all_inner_texts()
        text = links.nth(at).inner_text()
        links.nth(at).click()
        answered(page)
        yield text, cells
        page.go_back()
        expect(links.nth(at)).to_be_visible()
        answered(page)


@pytest.mark.parametrize(("source", "role"), [("hand", "modifier"), ("dog", ""), ("cut plank", "instrument")])
def test_why_explains_the_word_and_the_score_of_its_row(visit, page, source, role):
    visit(view="related", source=source, role=role)
    links = answered(page).get_by_role("link", name="Why")
    assert links.count()
    for _, (word, _, score, *_) in followed(page, links, 8):
        assert (page.locator("dd .target").inner_text(), page.locator("output").inner_text()) == (word, score)


def test_each_count_of_a_sketch_opens_so_many_lines(visit, page):
    visit(view="sketch", word="leave", versus="cut")
    links = answered(page).locator("a.count")
    assert links.count() > 12
    for count, (partner, *_) in followed(page, links, 12):
        assert (query(page)["partner"], page.locator(".lines li").count()) == (partner, int(count))


def test_each_neighbour_opens_itself(visit, page):
    visit(view="neighbourhood", node="(left hand)")
    for node, _ in followed(page, answered(page).locator("td a"), 8):
        assert page.locator(".subject").inner_text() == node


@pytest.mark.parametrize(
    "asked",
    [
        {"source": "slice the onoins", "target": "Knfie/NOUN"},
        {"view": "related", "source": "bread-knfie"},
        {"view": "sketch", "word": "cut", "versus": "SLICCE"},
        {"view": "concordance", "query": "cut", "partner": "plnak"},
        {"view": "complete", "frame": "? with a knfie."},
    ],
    ids=str,
)
def test_suggestions_lead_to_an_answer(visit, page, asked):
    visit(**asked)
    followed_any = False
    while (offered := answered(page).locator("p", has_text="Did you mean").get_by_role("link")).count():
        before, followed_any = page.url, True
        offered.first.click()
        assert page.url != before
    assert followed_any or "bread-knfie" in asked.values()
    assert ("Unknown" in answered(page).inner_text()) != followed_any
