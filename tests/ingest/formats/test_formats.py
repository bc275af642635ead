"""Every kind of file gives its text, and nothing but its text."""

import gzip
import io
import re
import sys
import zipfile
import zlib

import PIL.Image
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reportlab.lib.enums import TA_JUSTIFY
from reportlab.lib.styles import ParagraphStyle, getSampleStyleSheet
from reportlab.platypus import Image, PageBreak, Paragraph

from distgraph import InputError, LimitError, Memory, Upload
from distgraph_ingest.formats import pdf
from distgraph_ingest.formats.elements import MAX_PASSAGE
from distgraph_ingest.reading.documents import text_document
from tests.ingest.formats import samples
from tests.ingest.support import documents_in, read, run
from tests.support import A, B, shared

TEXTS = {"a.txt": samples.PROSE, "a.md": samples.MARKDOWN, "a.rst": samples.RST, "a.html": samples.HTML}
SUBTITLES = "1\n00:00:01,000 --> 00:00:03,000\n{\\an8}The chef sliced\n\n2\n00:00:03,000 --> 00:00:05,000\n<i>the café's bread.</i>\n"
TRANSCRIPT = "@UTF8\n@Begin\n@Participants:\tMOT Mother\n*MOT:\tthe chef <cut the> [//] sliced xxx the\n\tcafé's bread .\n%com:\taside\n@End\n"
OTHERS = {
    "a.srt": SUBTITLES,
    "a.vtt": "WEBVTT\n\nNOTE no word\n\nintro\n00:01.000 --> 00:03.000\n<v Ann>The chef sliced\n\n"
    "outro\n00:03.000 --> 00:05.000 line:0\nThe chef sliced\nthe <00:04.000>café's bread.\n",
    "a.cha": TRANSCRIPT,
    "a.json": '[\n  {"id": 1,\n   "text": "The chef sliced the café\'s bread."}\n]\n',
    "a.csv": "id,text\n1,The chef sliced the caf&eacute;'s <b>bread</b>.\n",
}


def learned(name, content, **options):
    """The documents, each with its passages, and all their trees."""
    with Memory(":memory:") as memory:
        memory.ingest(Upload(name, content if isinstance(content, bytes) else content.encode()), **options)
        documents = [(document, memory.passages(document.id)) for document in memory.documents()]
        return documents, [
            each.tree for own, _ in documents for each in memory.sentences(own.id) if each.tree
        ]


@pytest.mark.parametrize("name", ["a.md", "a.rst", "a.html", "a.docx", "a.pdf"])
def test_one_text_teaches_the_same_in_every_format(name):
    content = TEXTS.get(name) or (samples.word() if name == "a.docx" else samples.pdf())
    ((document, passages),), trees = learned(name, content)
    assert trees == learned("a.txt", samples.PROSE)[1]
    assert document.title == samples.TITLE
    assert [(each.position, each.heading, each.kind, each.text.replace("¹", "")) for each in passages] == [
        (1, samples.TITLE, "paragraph", samples.FIRST),
        (2, samples.HEADING, "list", "- Painted the fence\n- Replaced the lock"),
        (3, samples.HEADING, "table", "The miller\tThe flour\nThe tailor\tThe linen"),
        (4, samples.HEADING, "paragraph", samples.LAST),
    ]


@pytest.mark.parametrize("name", [*TEXTS, *OTHERS])
def test_however_a_file_is_saved_or_named(name):
    text = (TEXTS | OTHERS)[name]
    expected, windows = learned(name, text)[1], text.replace("\n", "\r\n")
    assert expected == ["(chef (slice (café bread)))"] or name in TEXTS
    for encoding in ("utf-8-sig", "utf-16"):
        assert learned(name.upper(), windows.encode(encoding), encoding="cp1252")[1] == expected
    assert (
        learned(f"{name}.gz", gzip.compress(text.rstrip().encode("cp1252")), encoding="cp1252")[1] == expected
    )
    if name not in ("a.md", "a.rst"):  # which look like any text
        assert learned("saved.txt", windows)[1] == expected
    if not text.isascii():
        with pytest.raises(InputError, match="--encoding"):
            learned(name, text.encode("cp1252"))


def test_a_page_may_declare_its_encoding():
    page = '<meta charset="windows-1252"><p>The café opened.</p>'
    assert learned("a.htm", page.encode("cp1252"))[1] == learned("a.htm", page)[1] == ["(café open)"]


@pytest.mark.parametrize(
    ("format", "text", "passages"),
    [
        ("html", "<p>One</p></body></html><p>Two", ["One", "Two"]),
        (
            "html",
            "<div>Menu</div><main><p>One<br>two<br><br>Three</p></main><footer>Legal</footer>",
            ["One\ntwo", "Three"],
        ),
        ("html", "<p hidden>No</p><p>m<sup>2</sup> <code>f(x)</code> <code>jar</code>", ["m² `f(x)` jar"]),
        ("html", "<ol start=3><li>One<ul><li>Two</ul><li>Three</ol>", ["3. One\n  - Two\n4. Three"]),
        ("html", "<table><tr><td><h1>Top</h1><p>One<td><p>Two</table>", ["Top", "One", "Two"]),
        ("html", "<table><tr><td><td>b<tr><td>c<td>d</table>", ["\tb\nc\td"]),
        ("html", "<div>" * 1000 + "Deep", ["Deep"]),
        ("markdown", "Use List<String> or <title> here", ["Use List<String> or <title> here"]),
        ("markdown", "If a<b and C>d, <b>then</b> 2*3*4", ["If a<b and C>d, then 2*3*4"]),
        ("html", "<h1>Top</h1><main></main><p>One", ["Top", "One"]),
        (
            "subtitles",
            "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ann>a &amp; b\n\n00:02.000 --> 00:03.000\n<v Bob>c",
            ["- a & b\n- c"],
        ),
        (
            "markdown",
            "See[^1] [it](https://a.example/b).\n\n[^1]: Ibid",
            ["See[^1] it <https://a.example/b>.", "[^1] Ibid"],
        ),
        ("markdown", "---\nNot a mapping\n\n---\nText", ["Not a mapping", "Text"]),
        ("markdown", "---\na: {b: c}\n---\n    x = 1\n      y", ["a: {b: c}", "x = 1\n  y"]),
        (
            "rst",
            ".. function:: f(x)\n   :noindex:\n\n   Calls :func:`~a.g`.\n\n.. include:: a.txt",
            ["f(x)", "Calls `a.g`."],
        ),
        (
            "rst",
            "Run::\n\n   x = 1\n\n.. code-block:: c\n   :caption: A\n\n   int y;",
            ["Run:", "x = 1", "int y;"],
        ),
    ],
)
def test_what_markup_holds(format, text, passages):
    assert [passage.text for passage in text_document(text, None, format).passages] == passages


def test_headings_nest_and_one_with_nothing_under_it_is_a_passage():
    text = (
        "---\ntitle: Notes\ntags: [a, no]\n---\n# One\n## Two\nText\n\n### Bare\n# Three\n\nMore\n\n## Last"
    )
    ((document, passages),), trees = learned("a.md", text)
    assert (document.title, document.metadata) == ("Notes", {"tags": ["a", "no"]})
    assert [(each.position, each.line, each.headings, each.text) for each in passages] == [
        (1, 7, ["One", "Two"], "Text"),
        (2, 9, ["One", "Two", "Bare"], "Bare"),
        (3, 12, ["Three"], "More"),
        (4, 14, ["Three", "Last"], "Last"),
    ]
    assert trees[0] == "note"


@pytest.mark.parametrize(
    "line", ["- an item\n", "    code\n", "word " * 2000 + "\n", "|a|b|\n|-|-|\n"], ids=range(4)
)
def test_passages_are_bounded_and_nothing_is_lost_in_cutting(line):
    passages = text_document(line * (30_000 // len(line)), None, "markdown").passages
    assert len(passages) > 1 and max(len(passage.text) for passage in passages) <= MAX_PASSAGE + 1
    assert re.findall(r"\w+", " ".join(passage.text for passage in passages)) == re.findall(r"\w+", line) * (
        30_000 // len(line)
    )


PIECES = [
    "<p>",
    "</p>",
    "<ul><li>",
    "<table><tr><td>",
    "</td>",
    "<h2>",
    "<pre>",
    "<br>",
    "\n",
    "\n\n",
    "- ",
    "# ",
    "`",
    "*",
]


@given(
    st.lists(st.sampled_from([*PIECES, "@", "@", "@", " "]), max_size=25),
    st.sampled_from(["html", "markdown", "rst"]),
)
def test_no_word_is_lost_or_doubled_in_any_jumble_of_markup(pieces, format):
    text = "".join(f" w{at}x " if piece == "@" else piece for at, piece in enumerate(pieces))
    (whole,) = run([text_document(text, None, format)])
    assert set(re.findall(r"w\d+x", " ".join(each.text for each in whole.passages))) == set(
        re.findall(r"w\d+x", text)
    )
    assert all(sentence.text for sentence in whole.sentences)


def test_a_pdf_loses_its_running_heads_and_keeps_paragraphs_whole_across_pages():
    plain = getSampleStyleSheet()["BodyText"]
    paragraphs = [f"{A} {B} " * (7 + number % 3) for number in range(40)]
    notices = []
    content = samples.pdf([*(Paragraph(text, plain) for text in paragraphs)], title="Harvest")
    (document,) = documents_in(Upload("a.pdf", content), notices=notices)
    texts = [passage.text for passage in document.passages]
    assert (texts[0], " ".join(texts[1:]).split(), notices) == ("Harvest", " ".join(paragraphs).split(), [])
    assert 38 <= len(texts) <= 41 and all(text.endswith(".") for text in texts[1:])


def test_justified_text_in_a_narrow_column_is_no_table():
    text = (
        f"{A} Unquestionably conscientious administrators congratulated internationally distinguished photographers. "
        * 9
    )
    narrow = ParagraphStyle("narrow", alignment=TA_JUSTIFY, rightIndent=290)
    ((_, passages),), _ = learned(
        "a.pdf", samples.pdf([Paragraph(text + "It is 10<super>6</super>.", narrow)])
    )
    assert [(each.kind, each.text.split()) for each in passages] == [
        ("paragraph", f"{text}It is 10⁶.".split())
    ]


@pytest.mark.parametrize(
    ("front_matter", "title", "metadata"),
    [
        (
            "---\ntitle: Plan: B\ntags:\n- a\n\nmade: {{date}}\nyear: 1990\nzip: 01234\n---",
            "Plan: B",
            {"tags": ["a"], "made": "{{date}}", "year": 1990, "zip": "01234"},
        ),
        ('+++\ntitle = "Plan"\ndraft = true\ntags = ["a"]\n+++', "Plan", {"draft": True, "tags": ["a"]}),
    ],
)
def test_front_matter_as_people_write_it(front_matter, title, metadata):
    ((document, passages),), _ = learned("a.md", f"{front_matter}\n{A}")
    assert (document.title, document.metadata, [each.text for each in passages]) == (title, metadata, [A])


@pytest.mark.parametrize(
    "extra",
    [
        "![[a picture.png]]",
        "%%a note%%",
        "%%\nA note\n%%",
        "$$\n\\frac{a}{b}\n$$",
        "$\\pi r^2$",
        "> [!warning]-",
        "{ref}`a.b`",
        "<script>",
    ],
)
def test_the_syntax_of_notes_teaches_no_word(extra):
    assert learned("a.md", f"{A} ^a1b2\n\n{extra}\n\nThe <style> owl [[hunts]].")[1] == [
        *learned("a.md", A)[1],
        "(owl hunt)",
    ]


def test_json_may_wrap_its_rows_and_a_faulty_one_is_numbered():
    assert learned("a.json", '{"name": "a", "messages": [{"text": "The owl hunts."}]}')[1] == ["(owl hunt)"]
    assert learned("a.json", '{"Text": "The owl hunts.", "quotes": [{"text": "No"}]}')[1] == ["(owl hunt)"]
    with pytest.raises(InputError, match='line 1, object 2 has no "text"'):
        learned("a.json", '[{"text": "The owl hunts."}, {"type": "file"}]')


def zipped(**entries):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in entries.items():
            archive.writestr(f"word/{name}.xml", content)
    return file.getvalue()


def drawn_pdf(stream):
    """One page, with a packed stream of drawing commands."""
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]/Contents 4 0 R>>",
        b"<</Filter/FlateDecode/Length %d>>stream\n%s\nendstream" % (len(stream), stream),
    ]
    body = b"".join(b"%d 0 obj%s endobj\n" % numbered for numbered in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R>>\n%%EOF"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("bomb.docx", lambda: zipped(document=b" " * (20 << 20)), "would unpack to 20 MiB"),
        ("bomb.txt.gz", lambda: gzip.compress(b"a " * (20 << 20), 6), "over 100 times its size"),
        ("broken.docx", lambda: samples.word()[:-500], "damaged"),
        ("broken.docx", lambda: zipped(document="<a"), "damaged"),
        ("broken.pdf", lambda: samples.pdf()[:600], "damaged"),
        ("text.pdf", lambda: A, "is no PDF"),
        ("scan.pdf", lambda: drawn_pdf(zlib.compress(b"0 0 50 50 re f")), "OCR"),
        ("locked.pdf", lambda: samples.pdf(encrypt="secret"), "password"),
        ("deep.html", lambda: "<div>" * 5000 + "Lost", "cannot be read to its end"),
        ("letter.txt", lambda: "{\\rtf1\\ansi The chef}", r"RTF; save or convert it as \.docx"),
        ("trees.txt", lambda: "(chef (slice bread))\n(a b)\n", "--format trees"),
        ("tagged.txt", lambda: "The/at chef/nn sliced/vbd the/at bread/nn ./. " * 3, "tagged"),
        ("data.txt", lambda: "a\tb\n1\t2\n3\t4\n", "--format csv"),
        ("main.py", lambda: "import os", "--format prose"),
        ("sheet.xlsx", lambda: zipped(a="b"), "save it as CSV"),
        ("package.json", lambda: '{\n"name": "a"}', "--text-column"),
    ],
    ids=lambda value: value if isinstance(value, str) and "." in value[-6:] else "",
)
def test_what_cannot_be_read_is_refused_by_name_with_the_way_to_read_it(name, content, cause):
    with pytest.raises(InputError, match=rf"{re.escape(name)}.*{cause}"):
        learned(name, content())


def test_a_pdf_that_takes_too_long_is_given_up(monkeypatch):
    monkeypatch.setattr(pdf, "SECONDS", 0.0)
    with pytest.raises(LimitError, match="passed the limit"):
        learned("slow.pdf", samples.pdf()[:1000])


def test_a_scanned_page_among_others_is_reported():
    PIL.Image.new("L", (8, 8)).save(picture := io.BytesIO(), "png")
    notices, scan = [], Image(picture, 400, 600)
    read(Upload("a.pdf", samples.pdf([Paragraph(A), PageBreak(), scan])), notices=notices)
    assert notices == ["a.pdf: page 2: a picture; if it is a scan, it needs OCR"]


def test_no_format_reads_a_pdf_as_text_and_a_missing_extra_is_named(monkeypatch):
    with pytest.raises(InputError, match="--format lines cannot read"):
        learned("a.txt", samples.pdf(), format="lines")
    monkeypatch.setitem(sys.modules, "mammoth", None)
    monkeypatch.delitem(sys.modules, "distgraph_ingest.formats.word", raising=False)
    with pytest.raises(InputError, match=r'a\.docx: reading it needs the "documents" extra'):
        learned("a.docx", samples.word())


@pytest.mark.parametrize(
    "text",
    [
        "(He left.) Then she came.",
        "[1] is a note.",
        "Hello, world\nand more, too",
        "1\n2 cups",
        "<3 you",
        "(a) one\n(b) two",
        "{braces}",
    ],
)
def test_prose_is_not_taken_for_anything_else(text):
    assert [document.header.format for document in documents_in(Upload("a.txt", text.encode()))] == ["prose"]


SHARED = {
    "html.csv": "waiter spill soup|manager offer refund|cook fry fish chip|guest not like sauce",
    "page.html": "chef slice bread with knife|farmer cut wheat with scythe",
    "inline.md": "cook slice bread with knife|smith hammer iron on anvil|baker knead dough in bowl|tailor cut linen with scissors",
    "code.md": "oven note|baker heat oven|tool|use|peel|lift",
    "bullets.md": "thing crew do|paint fence|replace lock|water rose|clean gutter|supply|apple|bread|cheese|kitchen rule|cook wash pan",
    "chat.txt": "fix bike with wrench|sister bake cookie|dog chew shoe|paint fence yesterday",
    "film.srt": "gardener trim hedge with shears|thief steal ladder|bird eat berry",
    "child.cha": "rabbit eat carrot|chi want juice",
    "notes.json": "chef slice bread|farmer cut wheat|baker knead dough",
    "wiki.txt": "monk brew beer|abbey sell cheese|bishop own mill near river|miller grind wheat",
    "ligature.txt": "officer fill flask with coffee|chef fill flask with coffee",
    "linehyphen.txt": "carpenter repair cupboard with screwdriver in workshop",
    "escapes.txt": "chef baker slice bread",
    "ud.conll": "chef slice bread",
    "penn_as.txt": "chef slice bread|farmer cut wheat",
    "excel16.txt": "chef serve soufflé|farmer cut wheat",
    "excel16.tsv": "chef serve soufflé|farmer cut wheat",
    "quote.tsv": "chef slice bread|farmer cut wheat|smith forge nail|baker knead dough",
}


@pytest.mark.parametrize("name", SHARED)
def test_files_that_other_tools_misread(name):
    trees = learned(name, shared("inputs", name).read_bytes())[1]
    assert [" ".join(re.findall(r"[^\s()]+", tree)) for tree in trees] == SHARED[name].split("|")


def test_a_treebank_with_other_tags_is_refused_with_advice_that_works():
    with pytest.raises(InputError, match='the tags "D", "N" are not'):
        learned("old.psd", "( (IP (NP (D The) (N miller)) (VBD sold) (NP (D the) (N flour))))")
    with pytest.raises(InputError, match="--format trees") as refusal:
        learned("a.txt", labelled := "(3 (2 chef) (3 (2 baked) (2 bread)))")
    pattern, replacement = re.search("sed -E 's/(.*)/(.*)/g'", str(refusal.value)).groups()
    assert learned("a.txt", re.sub(pattern, replacement, labelled), format="trees")[1] == [
        "(chef (baked bread))"
    ]


def test_a_transcript_gives_each_utterance_with_its_speaker():
    documents, _ = learned(
        "a.cha", TRANSCRIPT.replace("@End", "*CHI:\tmore ice+cream +...\n*CHI:\txxx .\n@End")
    )
    said = [(document.metadata["speaker"], passages[0].text) for document, passages in documents]
    assert said == [("MOT", "the chef sliced the café's bread."), ("CHI", "more ice cream.")]
    assert len({document.metadata["thread"] for document, _ in documents}) == 1


def test_a_transcript_loses_its_marks_of_sound_and_has_ages_and_dates_that_compare():
    text = TRANSCRIPT.replace(
        "Mother", "Mother, CHI Target_Child\n@ID:\teng|x|CHI|10;02.||||Target_Child|||\n@Date:\t15-OCT-1962"
    )
    documents, _ = learned(
        "a.cha", text.replace("@End", "@Date:\t1-NOV-1962\n*CHI:\tlook ‡ a ˈrhi^no ↫b-b↫ba:ll ↑ .\n@End")
    )
    assert [(own.metadata["time"], own.metadata["child_months"]) for own, _ in documents] == [
        ("1962-10-15", 122),
        ("1962-11-01", 122),
    ]
    assert documents[1][1][0].text == "look, a rhino ball."
