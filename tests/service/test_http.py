import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from urllib.parse import quote

import httpx
import pytest

from distgraph_ingest.document import Streamed
from distgraph_service.api import create_app
from tests.ingest.formats import samples
from tests.memory.stores.neo4j.support import document
from tests.support import A, B, C


def test_every_form_of_ingest(client):
    assert client.post("/ingest?id=a", content=A).json() == {"id": "a", "status": "added", "sentences": 1}
    assert client.post("/ingest", json={"text": B, "id": "a"}).json()["status"] == "replaced"
    outcomes = client.post(
        "/ingest", json=[{"trees": ["(x y)", "(y z)"], "id": "t"}, {"text": C}, {"text": " "}]
    ).json()
    assert [(done["status"], done["sentences"]) for done in outcomes] == [
        ("added", 2),
        ("added", 1),
        ("empty", 0),
    ]
    latin = {"content-type": "text/plain; charset=cp1252"}
    client.post("/ingest", content="The café opened.".encode("cp1252"), headers=latin)
    assert client.get("/related", params={"source": "open"}).json()[0]["word"] == "café"
    assert client.get("/stats").json()["documents"] == 4
    (parsed,) = client.get("/parse", params={"text": A}).json()
    assert (parsed["text"], parsed["tree"]) == (A, "(chef ((slice bread) (with knife)))")
    assert {"head": "slice", "relation": "subject", "dependent": "chef"} in parsed["links"]


@pytest.mark.parametrize("id", ["/home/me/a.txt", "=1+1", "a b?c#d 100%", "é/", "two\nlines", "end\n"])
def test_any_id_works_in_a_url(client, id):
    client.post("/ingest", json={"trees": ["(a b)"], "id": id})
    path = f"/documents/{quote(id, safe='')}"
    assert client.get(path).json()["id"] == id
    assert client.delete(path).json() == {"forgotten": [id]}
    assert (
        client.get(path).status_code,
        client.delete(path).status_code,
        client.get("/documents").json(),
    ) == (404, 404, [])


def test_a_batch_keeps_its_order_and_survives_unknown_words(client):
    client.post("/ingest", json={"trees": ["(a b)", "(c d)"]})
    pairs = [{"source": "a", "target": target} for target in ("b", "c", "zz", "a")] * 1250
    results = client.post("/relatedness?measure=activation", json=pairs).json()
    assert [result["score"] for result in results] == [0.5, 0, None, 1] * 1250
    table = client.post(
        "/relatedness", content="\ufeffsource\ttarget\r\na\tb\r\n", headers={"content-type": "text/csv"}
    )
    assert table.text.splitlines()[1].startswith("a\tb\t")


@pytest.mark.parametrize(
    ("method", "path", "sent", "status", "cause"),
    [
        ("GET", "/relatedness?source=&target=b", {}, 422, "source is empty"),
        ("GET", "/relatedness?source=a", {}, 422, "target"),
        ("GET", "/relatedness?source=(a&target=b", {}, 422, "unbalanced"),
        ("GET", "/relatedness?source=a&target=b&measur=walk", {}, 422, "measur"),
        ("GET", "/related?source=zebra", {}, 404, "zebra"),
        ("GET", "/related?source=a&limit=0", {}, 422, "limit"),
        ("GET", "/nowhere", {}, 404, "Not Found"),
        ("POST", "/ingest", {"json": [{"text": A}, {"trees": ["(a b"]}]}, 422, "unbalanced"),
        ("POST", "/ingest", {"json": {"txt": A}}, 422, "txt"),
        ("POST", "/ingest", {"json": {"trees": ["(" * 2000]}}, 422, "limit"),
        ("POST", "/ingest", {"content": "{", "headers": {"content-type": "application/json"}}, 422, "JSON"),
        ("POST", "/ingest", {"content": b"caf\xe9"}, 422, "charset"),
        ("POST", "/ingest", {"data": {"text": A}}, 415, "text/plain"),
        (
            "POST",
            "/relatedness",
            {"json": [{"source": "a", "target": "b"}, {"source": " ", "target": "b"}]},
            422,
            "pair 2",
        ),
    ],
)
def test_refusals_have_one_shape_and_change_nothing(client, method, path, sent, status, cause):
    response = client.request(method, path, **sent)
    assert response.status_code == status
    assert cause in response.json()["detail"]
    assert response.json()["error"].isidentifier()
    assert client.get("/documents").json() == []


def test_an_ingest_in_progress_blocks_neither_queries_nor_other_writes(client, memory):
    memory.add_trees(["(a b)"])
    parsing, finish = threading.Event(), threading.Event()

    def parts():
        yield document("slow", "late").passages
        parsing.set()
        finish.wait(60)

    with ThreadPoolExecutor(1) as threads:
        ingest = threads.submit(memory._writer._put_streamed, Streamed(document("slow").header, parts()))
        assert parsing.wait(60)
        assert client.post("/ingest", json={"trees": ["(b c)"]}).status_code == 200
        assert client.get("/relatedness?source=c&target=late").json()["unknown"] == ["late"]
        assert not ingest.done()
        finish.set()
    assert client.get("/relatedness?source=c&target=late").json()["score"] == 0


def test_requests_that_wait_together_each_get_their_own_answer(memory):
    memory.add_trees([f"(w{n} (w{n + 1} w{n * n % 11}))" for n in range(12)])
    asked = [
        {"source": f"w{n % 12}", "target": "(w1" if n % 7 == 3 else f"w{n % 5}"}
        | ({"measure": "activation"} if n % 20 > 15 else {})
        for n in range(100)
    ]

    async def at_once():
        transport = httpx.ASGITransport(create_app(memory))
        async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as client:
            return await asyncio.gather(*(client.get("/relatedness", params=query) for query in asked))

    for query, response in zip(asked, asyncio.run(at_once()), strict=True):
        if query["target"] == "(w1":
            assert (response.status_code, "unbalanced" in response.text) == (422, True)
            assert "pair" not in response.text
        else:
            assert response.json()["score"] == pytest.approx(memory.relatedness(**query).score, rel=1e-10)


def test_titles_and_metadata_go_in_and_documents_come_back(client):
    client.post(
        "/ingest",
        json=[{"id": "a", "text": f"{A}\n\n{B}", "title": "Tools", "metadata": {"year": 1990, "ok": True}}],
    )
    client.post("/ingest", content=C, params={"id": "b", "metadata": '{"year": 2001}'})
    response = client.get("/documents/a?offset=1&limit=1")
    document = response.json()
    assert (document["title"], document["metadata"], response.headers["x-total-count"]) == (
        "Tools",
        {"year": 1990, "ok": True},
        "2",
    )
    assert [(each["position"], each["heading"], each["text"]) for each in document["passages"]] == [
        (2, None, B)
    ]
    response = client.get(
        "/documents", params={"where": ["year>1900", "year<3000"], "search": "chef", "limit": 1}
    )
    assert ([each["id"] for each in response.json()], response.headers["x-total-count"]) == (["a"], "2")
    assert client.delete("/documents").status_code == 422
    for dry_run in ("true", "false"):
        assert client.delete("/documents", params={"where": "year>2000", "dry_run": dry_run}).json() == {
            "forgotten": ["b"]
        }
    assert [each["id"] for each in client.get("/documents").json()] == ["a"]


def test_files_are_uploaded_in_a_form_or_as_the_body(client):
    files = [
        ("file", ("a.pdf", samples.pdf())),
        ("file", ("b.docx", samples.word())),
        ("file", ("c.csv", f"body,n\n{A},1")),
    ]
    fields = {"text_column": "body", "metadata_columns": "n", "metadata": '{"set": "x"}'}
    assert [each["id"] for each in client.post("/ingest", files=files, data=fields).json()] == [
        "a.pdf",
        "b.docx",
        "c.csv#row-1",
    ]
    assert client.get("/documents/c.csv%23row-1").json()["metadata"] == {"n": "1", "set": "x"}
    for kind, body in {
        "application/pdf": samples.pdf(),
        "text/html": samples.HTML,
        "text/markdown": samples.MARKDOWN,
    }.items():
        assert client.post("/ingest?id=d", content=body, headers={"content-type": kind}).json()["id"] == "d"
        assert client.get("/documents/d").json()["title"] == samples.TITLE

    refusal = client.post("/ingest", files=[("file", ("e.rtf", "{\\rtf1}")), ("file", ("f.txt", A))]).json()
    assert ("e.rtf" in refusal["detail"], [each["id"] for each in refusal["stored"]]) == (True, ["f.txt"])
    assert "format=html" in client.post("/ingest", content=samples.HTML).json()["detail"]
    assert "titel" in client.post("/ingest", files=files[:1], data={"titel": "x"}).json()["detail"]


def test_recall(client, memory):
    memory.add(A, "a", metadata={"year": 1990})
    asked = {"question": "Who sliced the bread?"}
    assert client.get("/recall", params=asked).json() == [asdict(memory.recall(asked["question"])[0])]
    assert client.get("/recall", params=asked | {"where": ["year>1980", "year<1985"]}).json() == []
    for bad in ({"question": " "}, asked | {"limit": 0}, asked | {"where": "year"}):
        assert client.get("/recall", params=bad).status_code == 422
