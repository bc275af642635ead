"""What goes into the pipeline, and what comes out of it."""

from collections.abc import Callable, Iterable, Iterator
from typing import Literal, NamedTuple

from distgraph_ingest.errors import InputError

Kind = Literal["title", "heading", "paragraph", "list", "table", "code"]


class Sentence(NamedTuple):
    """`line` is where its passage starts. `tree` is encoded, and empty if the sentence keeps no word."""

    line: int
    text: str
    tree: str


class Passage(NamedTuple):
    """A paragraph, list, table or block of code, of bounded size, as it was written; or a title or a heading.

    A list has an item a line. A table has a row a line, and tabs between its cells. Stores keep every field.
    """

    position: int  # from 1; or 0 for a title, or a heading with something under it
    paragraph: int  # a number that the pieces of one long paragraph share
    line: int
    kind: Kind
    headings: tuple[str, ...]  # those above it, outermost first; a heading's own ends with itself
    text: str
    spans: str = ""  # once parsed: where each sentence starts and ends in `text`; empty if all of it is one
    trees: str = ""  # once parsed: the encoded tree of each sentence, one a line

    @property
    def size(self) -> int:
        """How many sentences it has. Text that is not parsed, such as code, counts as one with no tree."""
        return self.trees.count("\n") + 1

    def sentence_spans(self) -> list[tuple[int, int]]:
        """Where each sentence starts and ends in `text`."""
        bounds = list(map(int, self.spans.split())) or [0, len(self.text)]
        return list(zip(bounds[::2], bounds[1::2], strict=True))

    def sentences(self) -> list[Sentence]:
        """Its sentences, each on one line."""
        spans = zip(self.sentence_spans(), self.trees.split("\n"), strict=True)
        return [Sentence(self.line, _unwrapped(self.text[start:end]), tree) for (start, end), tree in spans]


def _unwrapped(text: str) -> str:
    return " ".join(text.split()) if "\n" in text else text


def written_spans(spans: list[tuple[int, int]], text: str) -> str:
    """Spans as a `Passage` holds them."""
    return "" if spans == [(0, len(text))] else " ".join([f"{start} {end}" for start, end in spans])


def joined_sentences(texts: list[str]) -> tuple[str, str]:
    """The text and spans of a passage that is known only by its sentences."""
    spans, start = [], 0
    for text in texts:
        spans.append((start, start + len(text)))
        start += len(text) + 1
    whole = " ".join(texts)
    return whole, written_spans(spans, whole)


class Header(NamedTuple):
    """All that is known of a document but its passages. Stores keep every field."""

    id: str
    format: str
    title: str | None = None
    metadata: str = "{}"  # JSON
    path: str | None = None  # the file that it came from, if its id is made of that path
    row: int = 0  # in a thread: its number in its table
    added: str | None = None  # when, in ISO 8601
    parser: str = ""  # the name of whatever made its trees
    digest: str = ""  # of the content, title, metadata and parser
    content: str = ""  # of a whole file: a digest of its passages alone, by which a move is recognised


class Document(NamedTuple):
    """A document that has not been analysed. `passages` may be lazy, and is read once.

    `origin` is what messages call it. If it has `refuse`, a fault in it goes there, and other documents are still
    learned. If its header has a digest, it is a stored document to be parsed again, unless that has since changed.
    """

    header: Header
    passages: Iterable[Passage]
    origin: str = ""
    refuse: Callable[[InputError], None] | None = None

    @property
    def id(self) -> str:
        return self.header.id


class Analysed(NamedTuple):
    """A small document on its way into a store. With `replaces`, it is stored only in place of that digest."""

    header: Header
    passages: list[Passage]
    replaces: str = ""

    def streamed(self) -> "Streamed":
        return Streamed(self.header, iter([self.passages]), self.replaces)


class Streamed(NamedTuple):
    """The same for a document of any size. Each of `parts` is bounded, and may be parsed only when it is asked for."""

    header: Header
    parts: Iterator[list[Passage]]
    replaces: str = ""


class Unchanged(NamedTuple):
    """A document that the store already holds with this content, and that was therefore not parsed."""

    id: str
