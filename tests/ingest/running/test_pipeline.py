import os
import signal
import subprocess
import sys
from functools import partial

import psutil
import pytest

from distgraph_ingest.document import Unchanged
from distgraph_ingest.errors import InputError, ParserError
from distgraph_ingest.parsing.parsers import ParserChoice
from distgraph_ingest.reading.documents import text_document, tree_document
from distgraph_ingest.running import analysis
from distgraph_ingest.running.pipeline import analyse
from distgraph_ingest.running.workers import LocalWorkers
from tests.ingest.support import run
from tests.support import A, B, C

MANY = [f"(eat food{number})" for number in range(20_000)]

# No __main__ guard: a worker that ran this again would print "started" again.
SCRIPT = """
import sys, time
from distgraph_ingest.parsing.parsers import ParserChoice
from distgraph_ingest.running.pipeline import analyse
from distgraph_ingest.reading.documents import tree_document
print("started", flush=True)
documents = (tree_document([f"(eat {'x' * 99}{n})"] * 3000) for n in range(int(sys.argv[1])))
try:
    for write in analyse(documents, ParserChoice(), held=lambda ids: (), workers=2, notify=print):
        print("wrote", flush=True)
except KeyboardInterrupt:
    sys.exit(130)
"""


def writes(documents, **options):
    return analyse(documents, ParserChoice(), held=lambda ids: (), notify=print, **options)


def test_a_stored_document_is_not_parsed_again(monkeypatch):
    held = {}
    run([text_document(A, "small"), tree_document(MANY, "large")], held)
    monkeypatch.setattr(analysis, "_reader", None)
    monkeypatch.setattr("distgraph_ingest.parsing.parsers._load", None)
    monkeypatch.setattr("distgraph_ingest.parsing.parsers._loaded", {})
    again = run([text_document(f" {A}\r\n", "small"), tree_document(MANY, "large")], held)
    assert again == [Unchanged("small"), Unchanged("large")]


def test_the_digest_covers_content_lines_and_format():
    documents = [
        ("a", "trees"),
        ("b", "trees"),
        ("\na", "trees"),
        ("a", "tokens"),
        ("a", "prose"),
        ("a", "lines"),
    ]
    found = run([text_document(text, None, format) for text, format in documents])
    assert len({document.header.digest for document in found}) == len(documents)
    assert [document.header.parser for document in found[2:5]] == [
        "trees",
        "tokens",
        "spacy en_core_web_sm-3.8.0 rules-3",
    ]


def test_one_id_several_times_in_a_run_ends_with_the_last():
    held = {}
    run([text_document(A, "d")], held)
    found = run([text_document(text, "d") for text in (C, C, A, A)], held)
    assert [d.passages[0].text if d != Unchanged("d") else None for d in found] == [C, None, A, None]


def test_small_documents_share_writes_and_look_ups():
    asked = []
    documents = (tree_document([tree], str(number)) for number, tree in enumerate(MANY[:2500]))
    found = list(
        analyse(documents, ParserChoice(), held=lambda headers: asked.append(headers) or (), notify=print)
    )
    assert [document.header.id for write in found for document in write] == list(map(str, range(2500)))
    assert len(found) == len(asked) == 3


def test_a_large_document_comes_alone_in_lazy_bounded_parts():
    stream = writes(
        iter([tree_document(["a"]), tree_document(MANY), tree_document(MANY), tree_document(["b"])])
    )
    next(stream)
    parts = list(next(stream).parts)
    assert max(map(len, parts)) <= 4000
    assert [sentence.text for part in parts for sentence in part] == MANY
    next(stream)  # its parts are never read
    assert next(stream)[0].passages[0].text == "b"


@pytest.mark.parametrize("bad", [["(a"], [*MANY, "(a"]], ids=["small", "large"])
def test_a_list_is_refused_whole(bad):
    with pytest.raises(InputError, match="unbalanced"):
        next(writes([tree_document(MANY), tree_document(bad)]))


def test_a_stream_gives_what_came_before_the_fault():
    stream = writes(iter([tree_document(["a"], "good"), tree_document(["(a"]), tree_document(["b"])]))
    assert [document.header.id for document in next(stream)] == ["good"]
    with pytest.raises(InputError, match="unbalanced"):
        next(stream)


def test_workers_give_what_this_process_does(capsys):
    documents = [text_document(f"{A} {B}\n\n{C}\n\n" * 1200, "large"), text_document(B, "small")]
    assert run(documents, workers=2, progress=True) == run(documents, workers=1)
    assert "sentences" in capsys.readouterr().err


def test_small_input_starts_no_worker(monkeypatch):
    monkeypatch.setattr("distgraph_ingest.running.pipeline.LocalWorkers", None)
    assert len(run([text_document(A), tree_document(MANY)], workers=2)) == 2


def test_a_task_whose_worker_dies_is_run_again(tmp_path):
    def die_once(flag):
        if not flag.exists():
            flag.touch()
            os._exit(1)
        return "done"

    assert LocalWorkers(1).start(partial(die_once, tmp_path / "died"))() == "done"
    with pytest.raises(ParserError, match="died 3 times"):
        LocalWorkers(1).start(partial(os._exit, 1))()


def test_workers_never_run_the_users_script(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    done = subprocess.run([sys.executable, tmp_path / "script.py", "20"], capture_output=True, text=True)
    assert (done.returncode, done.stderr, done.stdout.count("started")) == (0, "", 1)
    assert "wrote" in done.stdout


@pytest.mark.skipif(os.name != "posix", reason="needs process groups")
@pytest.mark.parametrize("how", ["interrupt", "kill"])
def test_workers_end_quietly_with_their_parent(how):
    script = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)" + SCRIPT
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        [sys.executable, "-c", script, "1000000"], start_new_session=True, **pipes
    ) as parent:
        assert [parent.stdout.readline(), parent.stdout.readline()] == ["started\n", "wrote\n"]
        assert len(psutil.Process(parent.pid).children()) >= 2
        if how == "kill":
            parent.kill()
        else:
            os.killpg(parent.pid, signal.SIGINT)
        _, errors = parent.communicate(timeout=60)  # the pipes stay open while any worker lives
    assert "Traceback" not in errors
    assert parent.returncode == (-signal.SIGKILL if how == "kill" else 130)
