import bz2
import gzip
import io
import lzma
import sqlite3
import tracemalloc
from contextlib import closing

import pytest

from distgraph_ingest.errors import InputError, LimitError
from distgraph_ingest.reading.documents import text_document, tree_document
from tests.ingest.support import documents_in, read, run


@pytest.fixture
def file(tmp_path):
    def write(name, content):
        path = tmp_path.resolve() / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.mark.parametrize(
    ("name", "content", "encoding"),
    [
        ("a.txt", "\ufeffUn\r\ncafé.\r\n\r\nDeux.", "utf-8"),
        ("a", "Un\rcafé.\r \rDeux.\r", "utf-8"),
        ("a.txt", "Un\ncafé.\n\nDeux.".encode("cp1252"), "cp1252"),
        ("a.txt", "Un\r\ncafé.\r\n\r\nDeux.".encode("utf-16"), "cp1252"),
        ("a.TXT.GZ", gzip.compress("Un\ncafé.\n\nDeux.".encode(), mtime=0), "utf-8"),
        ("a.xz", lzma.compress("Un\ncafé.\n\nDeux.".encode()), "utf-8"),
        ("a.bz2", bz2.compress("Un\ncafé.\n\nDeux.".encode()), "utf-8"),
    ],
    ids=range(7),
)
def test_prose_as_people_save_it(file, name, content, encoding):
    path = file(name, content)
    assert read(path, encoding=encoding) == {str(path): ["Un\ncafé.", "Deux."]}


@pytest.mark.parametrize(("encoding", "line"), [("cp1252", 70_001), ("utf-16-le", 1)])
def test_the_wrong_encoding_is_refused(file, encoding, line):
    with pytest.raises(InputError, match=rf"a\.txt, line {line}: .*--encoding"):
        read(file("a.txt", ("a\n" * 70_000 + "café").encode(encoding)))


@pytest.mark.parametrize(
    "content", [b"plain", gzip.compress(b"some text " * 99, mtime=0)[:-12]], ids=range(2)
)
def test_a_damaged_archive_is_refused(file, content):
    with pytest.raises(InputError, match=r"cannot read .*a\.gz"):
        read(file("a.gz", content))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"encoding": "klingon"}, "--encoding"),
        ({"encoding": "hex"}, "--encoding"),
        ({"format": "epub"}, "conllu"),
    ],
)
def test_wrong_options_are_refused(file, options, message):
    with pytest.raises(InputError, match=message):
        read(file("a.txt", "a"), **options)


@pytest.mark.parametrize("missing", ["nowhere.txt", ""])
def test_every_path_is_checked_before_any_is_read(file, missing):
    with pytest.raises(InputError, match="no file or folder"):
        next(documents_in(file("a.txt", "a"), missing))


def test_a_file_has_one_id_however_it_is_named(file, monkeypatch):
    path = file("a.txt", "a")
    monkeypatch.chdir(path.parent)
    assert list(read("a.txt", "./a.txt", path)) == [str(path)]
    assert list(read("a.txt", id="mine")) == ["mine"]
    with pytest.raises(InputError, match="--id"):
        read(".", id="mine")


def test_standard_input_is_a_new_document_each_time(monkeypatch):
    found = {}
    for _ in range(2):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("café".encode())))
        found |= read("-")
    assert list(found.values()) == [["café"], ["café"]]


def test_a_folder_skips_what_is_not_text_and_says_so(file, tmp_path):
    kept = [file("b.txt", "b"), file("ca01", "c"), file("deep/a.md", "a")]
    skipped = [
        file(".hidden.txt", "h"),
        file(".git/config", "g").parent,
        file("script.py", "import os"),
        file("photo.raw", b"\x89\xff\x01"),
        file("distgraph.db-wal", ""),
        tmp_path / "distgraph.db",
        tmp_path / "loop",
    ]
    with closing(sqlite3.connect(tmp_path / "distgraph.db")) as db:
        db.execute("CREATE TABLE t (a)")
    (tmp_path / "loop").symlink_to(tmp_path)
    notices = []
    assert list(read(tmp_path, notices=notices)) == list(map(str, kept))
    assert len(notices) == len(skipped)
    assert all(any(f"{path.name}: " in notice for notice in notices) for path in skipped)


def test_the_format_follows_the_extension_unless_given(file):
    path = file("a.mrg.gz", gzip.compress(b"(NP (NN a) (NN b))"))
    assert [d.header.format for d in documents_in(path)] == ["penn"]
    assert [d.header.format for d in documents_in(path, format="lines")] == ["lines"]


def test_a_malformed_file_is_named_with_its_line(file):
    with pytest.raises(InputError, match=r"a\.trees, line 3: .*unbalanced"):
        run(documents_in(file("a.trees", "(a b)\n\n(a (b c)\n"), id="other"))


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("a.csv", 'id,text\n1,"One, two."\n2,"Three\nfour."\n', {}),
        ("a.csv", "\ufeffMy corpus;;\r\n;;\r\nID;Year;Text \r\n1;;One, two.\r\n;;\r\n2;;Three four.\r\n", {}),
        ("a.tsv", "body\tkey\nOne, two.\t1\nThree four.\t2", {"text_column": "Body", "id_column": "key"}),
        ("a.jsonl", '{"ID": 1, "Text": "One, two."}\n\n{"id": "2", "text": "Three\\r\\nfour."}', {}),
    ],
)
def test_a_row_is_a_document(file, name, content, options):
    path = file(name, content)
    found = {id: text.split() for id, (text,) in read(path, **options).items()}
    assert found == {f"{path}#1": ["One,", "two."], f"{path}#2": ["Three", "four."]}


def test_rows_of_different_files_never_share_an_id(file):
    assert len(read(file("a.csv", "id,text\n1,a"), file("b.csv", "id,text\n1,a"))) == 2


def test_a_row_with_no_id_goes_by_its_number(file):
    path = file("a.csv", "Text\nOne, two.\n\nThree; four.\n")
    assert read(path) == {f"{path}#row-1": ["One, two."], f"{path}#row-2": ["Three; four."]}


def test_plain_tsv_keeps_its_quotation_marks(file):
    path = file("a.tsv", 'id\ttext\n1\t"Go," he said.\n2\t"A ""quoted"" cell."\n')
    assert list(read(path).values()) == [['"Go," he said.'], ['A "quoted" cell.']]


def test_a_cell_may_be_a_whole_book(file):
    (passages,) = read(file("a.csv", 'id,text\n1,"' + "Some words.\n\n" * 20_000 + '"')).values()
    assert len(passages) == 20_000


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id,body\n1,a", 'no "text" column; it has "id", "body".*--text-column'),
        ("a.csv", "id,text\n1,a\n2,b, c", "line 3: the row has 3 cells"),
        ("a.csv", 'id,text\n1,a\n2,"b\n3,c', "line 3: the row is malformed"),
        ("a.csv", "id,text\n1,a\n1,b", 'line 3: the id "1" is also on line 2'),
        ("a.jsonl", '{"text": "a"}\n{"text": ', "line 2: this is not JSON"),
        ("a.jsonl", '{"text": "a"}\n' + "[" * 100_000, "line 2: this is not JSON"),
        ("a.jsonl", '{"text": "a"}\n["b"]', "line 2: this is not a JSON object"),
        ("a.jsonl", '{"text": "a"}\n{"body": "b"}', 'line 2 has no "text" column'),
        ("a.jsonl", '{"text": "a"}\n{"text": 5}', "line 2: the text is not a string"),
        ("a.jsonl", '{"text": "a"}\n{"text": "\\ud800"}', "line 2: .*surrogate"),
    ],
    ids=range(10),
)
def test_a_malformed_table_gives_no_row_at_all(file, name, content, message):
    with pytest.raises(InputError, match=message):
        next(documents_in(file(name, content)))


def test_one_huge_line_is_streamed(file):
    path = file("a.txt", "Some words end here. " * 400_000)
    tracemalloc.start()
    count = sum(p.text.count(".") for d in documents_in(path) for p in d.passages)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 400_000
    assert peak < path.stat().st_size / 4
    with pytest.raises(LimitError, match="line 1: the line is over the limit"):
        read(path, format="tokens")


@pytest.mark.parametrize("id", ["", " ", "a\0", "\ud800", "x" * 1025, 7], ids=range(6))
def test_bad_ids_are_refused(id):
    with pytest.raises(InputError, match="id"):
        text_document("a", id)


def test_what_is_not_text_is_refused():
    with pytest.raises(InputError, match="must be a string"):
        text_document(b"bytes")
    with pytest.raises(InputError, match="must be a string"):
        tree_document([("a", "b")])
