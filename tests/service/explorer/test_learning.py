"""The page neither loses text nor learns it twice, whatever the network and the user do."""

import select
import socket
import socketserver
import threading
from contextlib import suppress

import pytest
from playwright.sync_api import expect

from tests.service.explorer.support import answered, drop
from tests.support import A, B, C


class Relay(socketserver.ThreadingTCPServer):
    """Passes on everything, but the answer to a real upload waits for `gate`, and is lost while `losing`."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Connection)
        self.gate, self.losing, self.stays_down, self.is_down = threading.Event(), False, False, False
        self.gate.set()

    def to(self, port):
        self.upstream = "127.0.0.1", port
        return self.server_address[1]


class _Connection(socketserver.BaseRequestHandler):
    def handle(self):
        relay, client, is_write = self.server, self.request, False
        with suppress(OSError), socket.create_connection(relay.upstream) as server:
            while (
                data := (sender := select.select([client, server], [], [])[0][0]).recv(1 << 16)
            ) and not relay.is_down:
                if sender is client:
                    is_write |= (
                        data.startswith(b"POST /upload") and b"dry_run" not in data.partition(b"\r")[0]
                    )
                elif is_write:
                    relay.gate.wait()
                    if relay.losing:
                        relay.is_down = relay.stays_down
                        return
                    is_write = False
                (server if sender is client else client).sendall(data)


@pytest.fixture
def relay(serve, memory, page):
    memory.add(B, "notes.txt")
    with Relay() as relay:
        threading.Thread(target=relay.serve_forever, args=(0.02,), daemon=True).start()
        serve(memory, through=relay.to)(view="documents")
        answered(page)
        yield relay
        relay.gate.set()
        relay.shutdown()


def texts(memory):
    return {each.id: memory.passages(each.id)[0].text for each in memory.documents()}


def test_a_text_whose_answer_is_lost_is_kept_and_counts_once(relay, page, memory):
    relay.losing = relay.stays_down = True
    page.get_by_label("Text to learn").fill(A)
    page.get_by_role("button", name="Learn").click()
    expect(page.locator(".report")).to_contain_text("may not have been learned")
    relay.losing = relay.is_down = False
    page.wait_for_timeout(1100)  # a new name would differ by now
    page.reload()
    expect(page.locator(".report")).to_contain_text("may not have been learned")
    expect(page.get_by_label("Text to learn")).to_have_value(A)
    page.get_by_role("button", name="Learn").click()
    expect(page.locator(".done")).to_contain_text("has this already")
    assert sorted(texts(memory).values()) == [A, B]


def test_a_file_whose_answer_is_lost_is_reported_as_learned(relay, page, memory):
    relay.losing = True
    drop(page, {"c.txt": C.encode()})
    expect(page.locator(".done")).to_contain_text("c.txt")
    assert texts(memory) == {"c.txt": C, "notes.txt": B}


def test_what_is_typed_while_it_learns_stays(relay, page, memory):
    relay.gate.clear()
    page.get_by_label("Text to learn").fill(A)
    page.keyboard.press("Control+Enter")
    expect(page.locator(".report")).to_contain_text("Learning…")
    page.keyboard.type(f" {C}")
    page.get_by_role("link", name="Words").click()
    relay.gate.set()
    page.get_by_role("link", name="Documents").click()
    expect(page.locator(".done")).to_contain_text("learned 1 sentence")
    expect(page.get_by_label("Text to learn")).to_have_value(C)
    assert sorted(texts(memory).values()) == [A, B]


@pytest.mark.parametrize(
    ("choice", "expected"),
    [
        ("Cancel", {"notes.txt": B}),
        ("Replace", {"notes.txt": A}),
        ("Keep both", {"notes.txt": B, "notes (2).txt": A}),
    ],
)
def test_it_asks_before_it_replaces(relay, page, memory, choice, expected):
    drop(page, {"notes.txt": A.encode()})
    page.get_by_role("dialog").get_by_role("button", name=choice).click()
    expect(page.locator(".report :is(.done, .failure)")).to_be_visible()
    assert texts(memory) == expected


def test_an_empty_file_deletes_nothing(relay, page, memory):
    drop(page, {"notes.txt": b""})
    expect(page.get_by_role("alert")).to_contain_text("It is empty")
    assert texts(memory) == {"notes.txt": B}


def test_a_served_file_is_recognised_and_its_return_is_foretold(serve, page, memory, tmp_path):
    for name in ("a.txt", "b.txt"):
        (tmp_path / name).write_text(A)
        memory.ingest(tmp_path / name)
    serve(memory)(view="documents")
    drop(page, {"a.txt": C.encode()})
    expect(page.get_by_role("dialog")).to_contain_text("learns it again")
    page.get_by_role("dialog").get_by_role("button", name="Replace").click()
    expect(page.locator("span.id")).to_have_text([str(tmp_path / "b.txt"), "a.txt"])
    page.get_by_role("button", name=f"Forget {tmp_path}").click()
    page.get_by_role("button", name="Forget for good").click()
    expect(page.locator(".done")).to_contain_text("learns it again")
    assert texts(memory) == {"a.txt": C}


def test_advice_names_the_pages_own_fields_and_no_format_reads_a_pdf_as_text(visit, page, memory):
    visit(view="documents")
    page.get_by_label("Format").select_option("markdown")
    drop(page, {"a.pdf": b"%PDF-1.4 stream", "old.txt": "Le pâté.".encode("cp1252")})
    expect(page.locator(".report h2")).to_have_text(["a.pdf was not learned", "old.txt was not learned"])
    expect(page.locator(".report")).to_contain_text("“Encoding”")
    page.get_by_label("Encoding").fill("cp1252")
    drop(page, {"old.txt": "Le pâté.".encode("cp1252")})
    expect(page.locator(".done")).to_contain_text("old.txt")
    assert texts(memory)["old.txt"] == "Le pâté."
    expect(page.get_by_label("Encoding")).to_have_value("")


def test_a_table_that_was_read_as_text_is_not_doubled(visit, page, memory):
    visit(view="documents")
    page.get_by_label("Format").select_option("lines")
    drop(page, table := {"t.csv": f"id,text\n7,{C}".encode()})
    expect(page.get_by_label("Format")).to_have_value("")
    drop(page, table)
    page.get_by_role("dialog").get_by_role("button", name="Replace").click()
    expect(page.locator("span.id")).to_have_text(["notes", "t.csv#7"])


def test_a_message_is_brought_into_view(serve, page, memory):
    for number in range(50):
        memory.add_trees(["(a b)"], id=f"d{number:02}")
    serve(memory)(view="documents")
    page.get_by_role("button", name="Forget d49").click()
    page.get_by_role("button", name="Forget for good").click()
    expect(page.locator("span.id")).to_have_count(49)
    expect(page.locator(".done")).to_be_in_viewport()
