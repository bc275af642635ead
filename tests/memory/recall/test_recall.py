"""What a user can rely on from `recall`."""

import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from distgraph import InputError, LimitError, Memory, Upload, follower, text_document
from tests.support import ROOT

MILL = "Where does the owner of the mill live?"


def learn(memory, *texts, **metadata):
    memory.add_documents(text_document(text, str(at), metadata=metadata) for at, text in enumerate(texts))


def ids(memory, question, *args, **options):
    return [found.document for found in memory.recall(question, *args, **options)]


@pytest.fixture(scope="module")
def example():
    with Memory(":memory:") as memory:
        memory.ingest(ROOT / "examples/corpus")
        yield memory


def test_a_chain_is_followed_and_shown(stored):
    stored.ingest(ROOT / "examples/corpus")
    results = stored.recall(MILL, 3)
    (found,) = [each for each in results if each.title == "Edda Marsh"]
    assert (found.sentence, found.line, found.position) == (
        "She now lives in a cottage at Fenwick Cross.",
        3,
        1,
    )
    assert found.text[found.start : found.end] == found.sentence
    assert [(step.document[-8:], step.reason) for step in found.via][-3:] == [
        ("/mill.md", "names Edda Marsh"),
        ("marsh.md", "is about Edda Marsh"),
        ("marsh.md", "has live"),
    ]


@pytest.mark.parametrize("case", [str, str.lower])
def test_three_documents_with_no_titles_make_a_chain(memory, case):
    texts = (
        "The gateway calls the Billing Service.",
        "The Billing Service belongs to Priya Nair.",
        "Priya Nair sits in Oslo.",
    )
    learn(memory, *map(case, texts), "The canteen opens at noon.")
    assert ids(memory, "Who should I ask about the gateway?")[:2] == ["0", "1"]
    assert "3" not in ids(memory, "Who should I ask about the gateway?")


def test_a_second_hop(memory):
    learn(
        memory,
        "The crate came from Orla Finch.",
        "Orla Finch works for Bramley Freight.",
        "Bramley Freight is based in Cork.",
    )
    found = memory.recall("Where is the firm based that sent the crate?")
    assert {each.document for each in found} == {"0", "1", "2"}
    assert [step.words for step in memory.recall("Whose crate is it?")[-1].via if step.kind == "names"] == [
        ["Orla Finch"],
        ["Bramley Freight"],
    ]


@pytest.mark.parametrize(
    "hiring", ["Ann hired Bob.", "Bob was hired by Ann.", "Ann, the manager of the shop, has hired Bob."]
)
def test_word_order_counts(memory, hiring):
    learn(memory, hiring, "Bob hired Cy.")
    for question, first in [
        ("Who hired Bob?", "0"),
        ("Whom did Bob hire?", "1"),
        ("Who was Bob hired by?", "0"),
        ("Who was hired by Bob?", "1"),
    ]:
        assert ids(memory, question)[0] == first, question


@pytest.mark.parametrize(
    ("question", "document"),
    [
        ("Who sharpned the knfe?", "0"),
        ("knives zxqvw", "0"),
        ("Who has written a novel?", "1"),
        ("Who goes anywhere?", "2"),
        ("CAFE", "2"),
        ("503", "3"),
        ("C#", "4"),
        (
            "Traceback (most recent call last): OSError: [Errno 24] ERR_TOO_MANY_FILES while opening sockets",
            "5",
        ),
        ("Please tell me everything that you remember about novels", "1"),
    ],
)
def test_it_is_forgiving(memory, question, document):
    learn(memory, "The cook sharpened a knife.", "Maya wrote two books and a novel.", "Sam went to the café.")
    memory.add("The gateway returns 503 under load.", "3")
    memory.add("The tool is in C#, and not in C.", "4")
    memory.add("Raise the limit.\n\n```\nulimit -n 4096\n# ERR_TOO_MANY_FILES\n```", "5", format="markdown")
    found = memory.recall(question)[0]
    assert found.document == document
    assert document != "5" or found.sentence == "# ERR_TOO_MANY_FILES"


@pytest.mark.parametrize(
    "question",
    [
        "What is the capital of Mongolia?",
        "Who won the football trophy for Brazil in spring?",
        "what is it",
        "???",
        "👍",
        "break",
    ],
)
def test_nothing_relevant_gives_nothing(example, question):
    assert example.recall(question) == []


@pytest.mark.parametrize(
    ("question", "error"),
    [("", InputError), (" ", InputError), (None, InputError), ("a " * 10_001, LimitError)],
)
def test_refusals(example, question, error):
    with pytest.raises(error, match="the question"):
        example.recall(question)


@given(st.text(st.characters() | st.sampled_from("mill 2023-05 May'#+\0"), min_size=1).filter(str.strip))
def test_any_text_is_a_question_and_a_passage(text):
    with Memory(":memory:", graph="cooccurrence") as memory:
        memory.add("the mill", "mill", format="tokens", metadata={"time": "2023-05-01"})
        if text.isprintable():
            memory.add(text, "any", format="tokens")
        for found in memory.recall(text):
            assert found.via and found.score > 0 and found.text[found.start : found.end] == found.sentence


@pytest.mark.parametrize(
    ("question", "document"),
    [("猫が魚を食べた", "0"), ("Где собака?", "1"), ("किताब", "2"), ("사람은 누구", "3"), ("strasse", "4")],
)
def test_other_languages(question, document):
    with Memory(":memory:", graph="cooccurrence") as memory:
        for id, text in enumerate(
            [
                "猫 が 魚 を 食べる",
                "собака спит дома",
                "यह किताब अच्छी है",
                "사람 이 온다",
                "die Straße ist lang",
            ]
        ):
            memory.add(text, str(id), format="tokens")
        assert ids(memory, question) == [document]


def test_a_treebank_is_found_by_its_lemmas(memory):
    rows = ["1\tchevaux\tcheval\tNOUN\t_\t_\t2\tnsubj\t_\t_", "2\tburent\tboire\tVERB\t_\t_\t0\troot\t_\t_"]
    memory.add("\n".join(rows), "fr", format="conllu")
    assert ids(memory, "cheval") == ids(memory, "boire") == ids(memory, "chevaux") == ["fr"]


@pytest.mark.parametrize(
    ("question", "month"),
    [
        ("in May 2023", "2023-05"),
        ("on 3rd June, 2023", "2023-06"),
        ("in 2022", "2022-05"),
        ("2023-06", "2023-06"),
        ("in June", "2023-06"),
    ],
)
def test_a_date_meets_a_time(memory, question, month):
    for own, thing in [("2022-05", "fence"), ("2023-05", "shed"), ("2023-06", "door")]:
        memory.add(f"We painted the {thing}.", own, metadata={"time": f"{own}-03T10:00"})
    assert (
        ids(memory, f"What did we paint {question}?")[0]
        == ids(memory, f"What happened {question}?")[0]
        == month
    )


def test_a_turn_borrows_from_its_thread_and_is_known_by_its_speaker(memory):
    turns = [
        ("Ann", "What is your favourite dessert?"),
        ("Bob", "Tiramisu, every time."),
        ("Ann", "Mine is trifle."),
    ]
    for at in (2, 0, 1):
        memory.add(
            turns[at][1],
            str(at),
            metadata={"speaker": turns[at][0], "thread": "t", "time": f"2023-05-01T10:0{at}"},
        )
    found = memory.recall("What is Bob's favourite dessert?")[0]
    assert (found.document, [step.kind for step in found.via]) == ("1", ["speaker", "beside"])


def test_repeats_do_not_crowd(memory):
    log = (
        "The nightly backup of the main database server finished without errors in the usual time, as job {}."
    )
    learn(
        memory,
        *["The backup finished."] * 300,
        *map(log.format, range(30)),
        "Ann says that the old backup tapes are kept in the cellar of the annexe, behind the boiler.",
    )
    texts = [found.text for found in memory.recall("backup", 4)]
    assert texts.count("The backup finished.") == 1
    assert any("cellar" in text for text in texts)
    assert ids(memory, "backup job 17")[0] == "317"


def test_a_filter_is_exact_and_breaks_chains(stored):
    texts = [
        "The crate came from Orla Finch.",
        "Orla Finch works for Bramley Freight.",
        "Bramley Freight is in Cork.",
    ]
    for at, text in enumerate(texts):
        stored.add(text, str(at), metadata={"open": at != 1, "thread": "t" if at else "u"})
    everything = stored.recall("crate")
    assert [found.document for found in everything] == ["0", "1", "2"]
    assert stored.recall("crate", where={"open": True}) == everything[:1]
    assert ids(stored, "works", where="open=true") == []
    stored.add("A crate fell.", "3", metadata={"open": True})
    stored.add(texts[0], "0", metadata={"open": False})
    assert ids(stored, "crate", where={"open": True}) == ["3"]


def test_a_renamed_file_is_known_by_its_new_name(new_place, tmp_path):
    (folder := tmp_path / "notes").mkdir()
    (folder / "Zorblat.txt").write_text("She keeps bees.")
    with Memory(**new_place()) as memory:
        memory.ingest(folder)
        assert len(memory.recall("zorblat", where=f"file={folder / 'Zorblat.txt'}")) == 1
        (folder / "Zorblat.txt").rename(folder / "Quimby.txt")
        assert [done.status for done in memory.ingest(folder)] == ["moved"]
        assert (ids(memory, "zorblat"), ids(memory, "quimby")) == ([], [str(folder / "Quimby.txt")])
        assert memory.recall("bees", where=f"file={folder / 'Zorblat.txt'}") == []


def test_the_saved_index_is_used_and_forgets(tmp_path, monkeypatch):
    monkeypatch.setattr(follower, "_WORTH_SAVING", 1)
    with Memory(tmp_path / "m.db") as memory:
        learn(memory, "The wombat met Ann Lee.", "Ann Lee keeps bees.")
        expected = memory.recall("wombat")
    saved = tmp_path / "m.db-arrays-recall"
    assert b"wombat" in saved.read_bytes()
    stamp = saved.stat().st_ino
    with Memory(tmp_path / "m.db") as memory:
        assert (memory.recall("wombat"), saved.stat().st_ino) == (expected, stamp)
    with Memory(tmp_path / "m.db") as memory:
        memory.forget("0")
        assert not any(b"wombat" in path.read_bytes() for path in tmp_path.iterdir())
        assert memory.recall("wombat") == []


NAMES, THINGS = ["Ann Lee", "Bob Ray", "Cy", "Dee Dee Fox"], ["mill", "old forge", "bee hive", "boats"]
QUESTIONS = [
    "Who bought the mill?",
    "Whom did Ann Lee meet in May 2023?",
    "bee hive",
    "What does Cy own?",
    "baot",
]


def drawn(seed):
    rng = random.Random(seed)
    forms = ["{0} bought the {2}.", "{0} met {1}.", "Who owns the {2}?", "The {2} was sold to {1}.\n\n"]
    text = " ".join(
        rng.choice(forms).format(*rng.sample(NAMES, 2), rng.choice(THINGS)) for _ in range(rng.randint(1, 3))
    )
    options = {"speaker": NAMES, "thread": ["t"], "time": ["2023-05-01", "2023-06-02T08:00"], "kind": ["a"]}
    metadata = {key: rng.choice(values) for key, values in options.items() if rng.random() < 0.6}
    return {"text": text, "title": rng.choice([None, None, *NAMES]), "metadata": metadata}


@pytest.mark.parametrize("saving", [False, True], ids=["held", "saved and rebuilt"])
def test_any_history_equals_a_fresh_build(new_place, monkeypatch, saving):
    if saving:
        monkeypatch.setattr(follower, "_WORTH_SAVING", 4)

    @settings(max_examples=4 if "name" in new_place() else 20)
    @given(
        st.lists(
            st.tuples(st.sampled_from("uvwxyz"), st.none() | st.integers(0, 999)), min_size=4, max_size=10
        )
    )
    def check(writes):
        place, surviving = new_place(), {}
        with Memory(**place) as writer, Memory(**place) as other:
            writer.create()
            for step, (id, seed) in enumerate(writes):
                if seed is not None:
                    writer.add(id=id, **drawn(seed))
                    surviving[id] = drawn(seed)
                elif surviving.pop(id, None):
                    writer.forget(id)
                with Memory(":memory:") as fresh, Memory(**place) as reopened:
                    fresh.create()
                    fresh.add_documents(
                        [text_document(id=key, **surviving[key]) for key in sorted(surviving, reverse=True)]
                    )
                    for memory in (writer, other, reopened)[: 1 + step % 3]:
                        for question, where in zip(
                            QUESTIONS, [None, None, "kind=a", None, "thread=t"], strict=True
                        ):
                            assert memory.recall(question, where=where) == fresh.recall(question, where=where)

    check()


def test_evaluate(example):
    result = example.evaluate_file(ROOT / "examples/questions.csv", limit=3)
    assert (result.questions, result.limit, result.recall, result.complete) == (3, 3, 1, 1)
    rows = [{"question": "Who keeps bees?", "evidence": ["tom-avery.md", "kitchen.txt"]}]
    as_lines = example.evaluate_file(Upload("q.jsonl", json.dumps(rows[0]).encode()), limit=1)
    assert as_lines == example.evaluate(rows, limit=1)
    assert (as_lines.recall, as_lines.complete, as_lines.ndcg) == (0.5, 0, 1)
    with pytest.raises(InputError, match=r'q\.csv, line 2: the evidence "mil\.md" is no document'):
        example.evaluate_file(Upload("q.csv", b"question,evidence\nWho?,mil.md"))


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("Set requestTimeoutMs to ten.", "request timeout"),
        ("Call getUserById first.", "get_user_by_id"),
        ("Call get_user_by_id first.", "getUserById"),
        ("It cost $1,200.", "1200"),
        ("We run v16.2 now.", "16.2"),
        ("We run 3.11.7 now.", "3.11"),
        ("The wifi is slow.", "wi-fi"),
        ("Ann is on-call.", "oncall"),
        ("See OPS-4821.", "ops4821"),
        ("The colour faded.", "color"),
        ("We use PostgreSQL.", "postgres"),
        ("Søren lives in Łódź.", "lodz"),
        ("上海是中国最大的城市。", "上海在哪里"),
        ("The printer is upstairs.", "Hey, quick question: anyone know where the printer is?"),
        ("I bought a tent.", "tent on 3 June 2023"),
    ],
)
def test_other_ways_to_write_it(memory, text, question):
    learn(memory, text, "The owl hunts mice.")
    assert ids(memory, question) == ["0"]


@pytest.mark.parametrize(
    ("question", "first"),
    [("Python 3.11", "0"), ("Who doesn't eat fish?", "3"), ("Who eats fish?", "4"), ("Marta", None)],
)
def test_small_differences_count(memory, question, first):
    versions = "We support Python 3.11 here.", "We support Python 11.3 here.", "Python 3.9 came on 11 May."
    learn(memory, *versions, "Ann doesn't eat fish.", "Maria eats fish.")
    assert next(iter(ids(memory, question)), None) == first


def test_a_date_alone_counts_for_less_than_with_words(memory, tmp_path):
    memory.add("I bought a tent.", "tent", metadata={"date": "2024-06-15"})
    memory.add(
        "The standup is now at ten, starting from next week.", "standup", metadata={"time": "2024-07-01"}
    )
    (tmp_path / "2024-02-01.md").write_text("# Shopping\n\nI bought a lamp.")
    memory.ingest(tmp_path / "2024-02-01.md")
    assert ids(memory, "What was bought in June 2024?")[0] == "tent"
    assert ids(memory, "What was bought in February 2024?")[0].endswith("01.md")
    assert ids(memory, "What is the capital of France in 2024?") == []


def test_a_table_is_marked_by_its_row_and_a_form_by_its_title(memory):
    memory.add(
        "| Service | Port |\n|---|---|\n| redis | 6379 |\n| nginx | 8080 |", "ports", format="markdown"
    )
    assert memory.recall("What port does nginx use?")[0].sentence == "nginx\t8080"
    for name in ("Billing", "Search"):
        memory.add(f"# {name}\n\n## Owner\n\nThe platform team.", name, format="markdown")
    assert sorted(ids(memory, "What does the platform team own?")) == ["Billing", "Search"]


@pytest.mark.parametrize("cell", ["mill.md, forge.md", "['mill.md', 'forge.md']", "./notes/mill.md;forge"])
def test_evidence_as_people_write_it(example, cell):
    result = example.evaluate_file(
        Upload("q.csv", f'question,evidence,source\nWho has a forge?,"{cell}",me'.encode()), limit=1
    )
    assert (result.recall, result.missed) == (0.5, ["Who has a forge?"])
