"""A memory follows its files, on both stores."""

import shutil
from pathlib import Path

import pytest

from distgraph import InputError, Memory, NotFoundError, Upload
from distgraph_ingest.running import pipeline
from tests.support import A, B, C


@pytest.fixture
def notes(tmp_path):
    folder = tmp_path.resolve() / "notes"
    (folder / "deep").mkdir(parents=True)
    for name, text in {
        "a.txt": A,
        "deep/b.md": B,
        "twin.txt": A,
        "rows.csv": f"id,text\n1,{B}\n2,{C}\n",
    }.items():
        (folder / name).write_text(text)
    return folder


@pytest.fixture
def notices(stored):
    stored._notify = stored._writer.notify = (said := []).append
    return said


def brief(outcomes):
    return " ".join(f"{Path(each.id).name}:{each.status}" for each in outcomes if each.status != "unchanged")


def assert_as_if_fresh(memory, *paths):
    with Memory(":memory:") as fresh:
        fresh.ingest(*paths)
        assert (memory.documents(), memory.stats()) == (fresh.documents(), fresh.stats())


def test_a_moved_folder_is_not_parsed_again_and_counts_once(stored, notes, monkeypatch):
    stored.ingest(notes)
    added = [document.added for document in stored.documents()]
    moved = notes.rename(notes.with_name("archive"))
    with monkeypatch.context() as patch:
        patch.setattr(pipeline, "analyse_pieces", lambda pieces, _: [None for _ in pieces])
        expected = "a.txt:moved rows.csv#1:moved rows.csv#2:moved twin.txt:moved b.md:moved"
        assert brief(stored.ingest(moved, dry_run=True)) == brief(stored.ingest(moved)) == expected
    assert [document.added for document in stored.documents()] == added
    assert stored.explain("farmer", "wheat").parts[0].sentences[0].document.startswith(str(moved))
    assert_as_if_fresh(stored, moved)


def test_a_file_has_moved_though_its_metadata_or_format_changed_too(stored, notes, notices):
    stored.ingest(notes / "a.txt", metadata={"project": "zoo"})
    moved = (notes / "a.txt").rename(notes / "c.md")
    assert brief(stored.ingest(moved, dry_run=True)) == brief(stored.ingest(moved)) == "c.md:replaced"
    assert notices[1].startswith('replaced documents lost the metadata "project"')
    assert_as_if_fresh(stored, moved)


def test_a_copy_is_no_move(stored, notes):
    stored.ingest(notes)
    stored.add(C, "/no/such/file.txt")
    (notes / "c.txt").write_text(C)
    assert {each.status for each in stored.ingest(shutil.copytree(notes, notes.with_name("copy")))} == {
        "added"
    }


def test_what_is_gone_is_named_and_sync_forgets_it(stored, notes, notices):
    stored.ingest(notes)
    stored.add(A, "typed")
    (notes / "deep/b.md").unlink()
    (notes / "rows.csv").write_text(f"id,text\n2,{C}\n")
    assert brief(stored.ingest(notes)) == "b.md:gone rows.csv#1:gone"
    assert "b.md and 1 more; --sync" in notices[0]
    assert brief(stored.ingest(notes / "a.txt", sync=True)) == ""
    assert brief(stored.ingest(notes, sync=True, dry_run=True)) == "b.md:forgotten rows.csv#1:forgotten"
    assert brief(stored.ingest(notes, sync=True)) == "b.md:forgotten rows.csv#1:forgotten"
    stored.forget("typed")
    assert_as_if_fresh(stored, notes)


def test_a_file_that_was_edited_as_its_folder_moved(stored, notes):
    stored.ingest(notes)
    moved = notes.rename(notes.with_name("archive"))
    (moved / "deep/b.md").write_text(C)
    assert brief(stored.ingest(moved, sync=True)).endswith("b.md:added b.md:forgotten")
    assert_as_if_fresh(stored, moved)


@pytest.mark.parametrize("uploaded", [False, True])
def test_a_table_with_no_ids_is_replaced_as_a_whole(stored, tmp_path, notices, uploaded):
    def table(*rows):
        (path := tmp_path / "t.csv").write_text("\n".join(["text", *rows]))
        return Upload("t.csv", path.read_bytes()) if uploaded else path

    stored.ingest(table(A, B, C))
    assert (
        brief(stored.ingest(table(B, C))) == "t.csv#row-1:replaced t.csv#row-2:replaced t.csv#row-3:forgotten"
    )
    assert notices[0].endswith("t.csv has no ids, so it is replaced as a whole: 1 of its rows went")
    assert_as_if_fresh(stored, table(B, C))


def test_a_missing_empty_or_unreadable_source_forgets_nothing(stored, notes):
    stored.ingest(notes)
    before = stored.documents()
    for content in ("", "id,text\n"):
        (notes / "rows.csv").write_text(content)
        assert brief(stored.ingest(notes / "rows.csv", sync=True)) == ""
    (notes / "a.txt").unlink()
    (notes / "rows.csv").write_text('id,text\n1,"open')
    with pytest.raises(InputError, match="malformed"):
        stored.ingest(notes, sync=True)
    shutil.rmtree(notes)
    with pytest.raises(InputError, match="no file or folder"):
        stored.ingest(notes, sync=True)
    notes.mkdir()  # as where a disk is not mounted
    (notes / ".keep").touch()
    assert (stored.ingest(notes, sync=True), stored.documents()) == ([], before)


def test_faulty_files_do_not_stop_the_others_and_the_error_says_what_was_stored(stored, notes, notices):
    (notes / "0.txt").write_bytes(b"caf\xe9")
    (notes / "1.trees").write_text("(a b")
    (notes / "2.trees").write_text("(a b)\n" * 9000 + "(a b\n" + "(a b)\n" * 9000)
    (notes / "3.rtf").write_text("{\\rtf1}")
    with pytest.raises(
        InputError, match=r"(?s)3 files were refused.*0\.txt.*1\.trees.*2\.trees, line 9001"
    ) as refusal:
        stored.ingest(notes)
    assert sorted(each.id for each in refusal.value.stored) == [
        document.id for document in stored.documents()
    ]
    assert (len(refusal.value.stored), ["3.rtf" in notice for notice in notices]) == (5, [True])


def test_a_dry_run_creates_nothing(stored, notes):
    assert brief(stored.ingest(notes / "a.txt", dry_run=True)) == "a.txt:added"
    with pytest.raises(NotFoundError):
        stored.documents()


def test_forgetting_a_folder_or_a_table_takes_a_path_and_never_a_string(stored, notes):
    (sibling := notes.with_name("notes2.txt")).write_text(C)
    stored.ingest(notes, sibling)
    with pytest.raises(NotFoundError):
        stored.forget(str(notes))
    assert [Path(id).name for id in stored.forget(notes / "rows.csv")] == ["rows.csv#1", "rows.csv#2"]
    shutil.rmtree(notes)
    assert len(stored.forget(notes)) == 3
    assert_as_if_fresh(stored, sibling)
