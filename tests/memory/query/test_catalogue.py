"""What goes in can be read back, searched and filtered, on both stores."""

from datetime import UTC, date, datetime

import numpy as np
import pytest

from distgraph import InputError, Memory, NotFoundError, Upload, text_document
from tests.support import A, B

METADATA = {
    "old": {
        "year": 989,
        "time": "2023-05-08T23:30:00-02:00",
        "tags": ["a", "b"],
        "draft": True,
        "who": "O'Neil",
    },
    "new": {"year": "1990", "time": "2023-05-09", "tags": [], "draft": False, "who": "a=b, c=d"},
    "odd": {"year": "unknown", "time": "spring", "id": "other"},
    "bare": {},
}


@pytest.fixture(scope="module")
def described():
    with Memory(":memory:") as memory:
        for id, metadata in METADATA.items():
            memory.add_trees([f"(word {id}-text)"], id, title=f"Œuvre {id.upper()}", metadata=metadata)
        yield memory


def test_a_document_comes_back_whole(stored):
    before = datetime.now(UTC).replace(microsecond=0)
    metadata = {
        "speaker": "Ann",
        "time": date(2023, 5, 8),
        "n": np.int64(3),
        "tags": ("a", "b"),
        "none": None,
    }
    outcome = stored.add(
        f"{A}\n  {B}\n\nIt is 48213.\n\n👍", "d", title=" Village\ncrafts ", metadata=metadata
    )
    document = stored.document("d")
    assert (outcome.sentences, document.title) == (5, "Village crafts")
    assert document.metadata == {"speaker": "Ann", "time": "2023-05-08", "n": 3, "tags": ["a", "b"]}
    assert before <= datetime.fromisoformat(document.added) <= datetime.now(UTC)
    assert [(each.position, each.line, each.heading, each.text) for each in stored.passages("d")] == [
        (1, 1, None, f"{A}\n  {B}"),
        (2, 4, None, "It is 48213."),
        (3, 6, None, "👍"),
    ]
    assert [(each.text, each.tree) for each in stored.sentences("d")][::3] == [
        ("Village crafts", "(village craft)"),
        ("It is 48213.", "48213"),
    ]
    quoted = stored.explain("farmer", "wheat", 1, measure="activation").parts[0].sentences[0]
    assert (quoted.text, quoted.position, stored.stats().sentences) == (B, 3, 5)


def test_a_document_with_no_word_to_learn_is_kept(stored):
    assert stored.add("It is what it is.", "pin").status == "added"
    assert (stored.stats().documents, stored.stats().words) == (1, 0)
    assert [document.id for document in stored.documents(search="what")] == ["pin"]
    assert (stored.forget("pin"), stored.stats().documents) == (["pin"], 0)


def test_a_new_title_or_metadata_replaces(stored):
    ways = [
        {},
        {},
        {"title": "T"},
        {"title": "T", "metadata": {"a": 1, "b": 2}},
        {"title": "T", "metadata": {"b": 2, "a": 1}},
    ]
    statuses = [stored.add(A, "d", **way).status for way in ways]
    assert statuses == ["added", "unchanged", "replaced", "replaced", "unchanged"]


def test_passages_come_a_page_at_a_time(stored):
    stored.add("".join(f"# {n}\n\n    code {n}\n\n" for n in range(2500)), "d", format="markdown")
    page = stored.passages("d", 2200, 2)
    assert ([(each.heading, each.text) for each in page], page.total) == (
        [("2200", "code 2200"), ("2201", "code 2201")],
        2500,
    )
    assert (stored.passages("d", 2500), stored.passages("d", limit=0), len(stored.passages("d"))) == (
        [],
        [],
        2500,
    )
    for id in ("absent", "\ud800", 7):
        with pytest.raises(NotFoundError):
            stored.passages(id)


@pytest.mark.parametrize(
    ("where", "ids"),
    [
        ("year>=1990", "new odd"),
        ("year < 1e3", "old"),
        ("year=1990.0", "new"),
        ("year!=1990", "odd old"),
        ("time>2023-05-09T01:00", "odd old"),
        ("time=2023-05-09T00:00:00Z", "new"),
        ("tags=b", "old"),
        ("tags!=b", "new"),
        ("draft=True", "old"),
        (["year>0", "draft=false"], "new"),
        ({"year": 1990, "draft": False, "time": date(2023, 5, 9)}, "new"),
        ("who=O'Neil", "old"),
        ("who='a=b, c=d'", "new"),
        ("who=x' OR 1", ""),
        ("title=Œuvre BARE", "bare"),
        ("id<o", "bare new"),
        ("absent!=1", ""),
    ],
)
def test_filters(described, where, ids):
    assert [document.id for document in described.documents(where=where)] == ids.split()


@pytest.mark.parametrize(
    "where", ["", "year", "=1", "year=", "year==1", "year=>1", "a=1,b=2", "a>1 and b<2", [5], {"a": [1]}]
)
def test_a_filter_that_could_be_misread_is_refused(described, where):
    with pytest.raises(InputError, match=r"condition|one value"):
        described.forget(where=where)


@pytest.mark.parametrize("where", [None, [], {}])
def test_forget_refuses_an_empty_filter(described, where):
    with pytest.raises(InputError, match="not empty"):
        described.forget(where=where)


def test_search_filter_page_and_forget(stored):
    texts = {"a": A, "b": B, "c": f"{A}\n\nThe oﬃce is shut."}
    stored.add_documents(
        [
            text_document(text, id, metadata={"n": n, "by": f"Ann{n}"})
            for n, (id, text) in enumerate(texts.items())
        ]
    )

    def ids(**options):
        return "".join(document.id for document in stored.documents(**options))

    assert [ids(search=words) for words in ("KNIFE", "knife office", "ann1", "%", " ")] == [
        "ac",
        "c",
        "b",
        "",
        "abc",
    ]
    assert (ids(search="knife", where="n>0"), ids(where="n>0", offset=1, limit=1)) == ("c", "c")
    assert [stored.documents(0, 1, where=where).total for where in (None, "n>0")] == [3, 2]
    assert (stored.forget(where="n>0", dry_run=True), ids()) == (["b", "c"], "abc")
    assert (stored.forget("a", "b", where="n>0"), stored.forget(where="n>7"), ids()) == (["b"], [], "ac")


@pytest.mark.parametrize(
    "given",
    [
        {"title": 5},
        {"title": "x" * 2001},
        {"metadata": "a=b"},
        {"metadata": {1: 2}},
        {"metadata": {"a": {"b": 1}}},
        {"metadata": {"a": [1]}},
        {"metadata": {"a": float("nan")}},
        {"metadata": {"a": "\0"}},
        {"metadata": {"a": "x" * 70_000}},
    ],
    ids=range(9),
)
def test_a_bad_title_or_metadata_is_refused(memory, given):
    with pytest.raises(InputError, match=r"title|metadata"):
        memory.add(A, **given)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", f"Title,Speaker,time,year,email,text\nBread,Ann,,1990,a@b,{A}"),
        (
            "a.jsonl",
            f'{{"Title": "Bread", "Speaker": "Ann", "time": null, "year": "1990", "email": "a@b", "text": "{A}"}}',
        ),
    ],
)
def test_a_table_keeps_the_columns_that_have_a_meaning_or_are_named(name, content):
    notices = []
    with Memory(":memory:", notify=notices.append) as memory:
        memory.ingest(
            Upload(name, content.encode()), metadata_columns="year", metadata={"speaker": "all", "set": 1}
        )
        (document,) = memory.documents()
        assert (document.title, document.metadata) == ("Bread", {"speaker": "Ann", "year": "1990", "set": 1})
        assert notices == [f"{name}: left out the columns email; name any to keep with --metadata-columns"]
        with pytest.raises(InputError, match='no "yaer" column'):
            memory.ingest(Upload(name, content.encode()), metadata_columns=["yaer"])


def test_a_long_page_from_an_offset_repeats_nothing(stored):
    stored.add("".join(f"# {n}\n\n    code {n}\n\n" for n in range(2500)), "d", format="markdown")
    assert [passage.position for passage in stored.passages("d", 1)] == list(range(2, 2501))


def test_forget_does_not_order_a_date_or_a_number_against_text(memory):
    memory.add_trees(["(a b)"], "d", metadata={"time": "2020-01-01", "year": 2020})
    for slip in ("time<30d", "time<yesterday", "time<31/12/2019", "time<30", "year<now"):
        with pytest.raises(InputError, match="cannot be ordered"):
            memory.forget(where=slip)
    for where in ("time<2021", "time<2020-02", "year<2021-01-01", "added>2020-01-01"):
        assert memory.forget(where=where, dry_run=True) == ["d"]
    with pytest.raises(InputError, match=r"forget\(\*ids\)"):
        memory.forget(["d"])
