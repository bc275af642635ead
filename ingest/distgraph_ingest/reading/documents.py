"""Make a document from the text or bytes of any format that holds one."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module

from distgraph_ingest.document import Document, Header
from distgraph_ingest.errors import InputError, NotProseError, excerpt
from distgraph_ingest.formats.elements import Content, outlined
from distgraph_ingest.formats.given import GIVEN_FORMATS, given_sentences
from distgraph_ingest.formats.prose import bounded, paragraphs
from distgraph_ingest.reading.files import MAX_RECORD, in_fragments, is_text, whole
from distgraph_ingest.reading.metadata import MAX_TITLE, Metadata, checked_id, checked_title, encoded_metadata

MARKUP_FORMATS = ("markdown", "html", "rst", "subtitles")  # each has `read_NAME` in the module `formats.NAME`
TEXT_FORMATS = ("prose", "lines", *MARKUP_FORMATS, *GIVEN_FORMATS)
BINARY_FORMATS = ("pdf", "word")
MAX_BINARY = 512 << 20  # bytes


def text_document(
    text: str,
    id: str | None = None,
    format: str = "prose",
    *,
    title: str | None = None,
    metadata: Metadata | None = None,
) -> Document:
    """A document from a string, for `Memory.add_documents`. With no id it gets a new one."""
    if format not in TEXT_FORMATS:
        raise InputError(f'one text cannot have the format "{format}"; choose {", ".join(TEXT_FORMATS)}')
    origin = "" if id is None else f'document "{excerpt(checked_id(id))}"'
    content = text_content(in_fragments(checked_text(text, origin)), format, origin)
    document = new_document(Header(checked_id(id), format), content, origin, title, metadata)
    return document._replace(passages=list(document.passages))


def tree_document(
    trees: Iterable[str], id: str | None = None, *, title: str | None = None, metadata: Metadata | None = None
) -> Document:
    """A document from bracketed trees. The line of each is its place in `trees`."""
    listed = trees.splitlines() if isinstance(trees, str) else list(trees)
    try:
        text = "\n".join([tree.replace("\n", " ").replace("\r", " ") for tree in listed])
    except (AttributeError, TypeError) as error:
        raise InputError('each tree must be a string, such as "(chef (slice bread))"') from error
    return text_document(text, id, "trees", title=title, metadata=metadata)


def new_document(
    header: Header, content: Content, origin: str, title: str | None, metadata: Metadata | None
) -> Document:
    """A title and metadata that are given overrule those that the content states."""
    title = checked_title(title) or checked_title(excerpt(content.title or "", MAX_TITLE))
    merged = {**content.metadata, **metadata} if content.metadata and isinstance(metadata, dict) else metadata
    header = header._replace(
        title=title, metadata=encoded_metadata(content.metadata if merged is None else merged)
    )
    # Given trees need no parser, so their title teaches nothing.
    return Document(
        header, outlined(content.elements, None if header.format in GIVEN_FORMATS else title), origin
    )


def text_content(fragments: Iterable[str], format: str, origin: str) -> Content:
    """What a text holds. All but markup is read lazily."""
    if format in GIVEN_FORMATS:
        return Content(given_sentences(fragments, format, origin))
    if format not in MARKUP_FORMATS:
        return Content(paragraphs(fragments, by_line=format == "lines"))
    text = "".join(whole(fragments, origin, MAX_RECORD, "split it, or pass --format prose"))
    with naming(origin):
        content: Content = getattr(import_module(f"distgraph_ingest.formats.{format}"), f"read_{format}")(
            text
        )
    return content._replace(elements=bounded(content.elements))


def binary_content(
    chunks: Iterable[bytes], format: str, origin: str, notify: Callable[[str], None]
) -> Content:
    """What a PDF or a Word file holds."""
    data = b"".join(whole(chunks, origin, MAX_BINARY, "split it"))
    with naming(origin):
        if not data:
            return Content([])
        if format == "pdf":
            from distgraph_ingest.formats.pdf import read_pdf

            content = read_pdf(data, lambda message: notify(f"{origin}: {message}"))
        else:
            from distgraph_ingest.formats.word import read_word

            content = read_word(data)
    return content._replace(elements=bounded(content.elements))


@contextmanager
def naming(origin: str) -> Iterator[None]:
    """Put a file's name on what its reader raises. A reader's library may be missing."""
    prefix = f"{origin}: " if origin else ""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{prefix}{error}") from error
    except ModuleNotFoundError as error:
        advice = (
            'reading it needs the "documents" extra; in distgraph\'s folder, run: pip install ".[documents]"'
        )
        raise NotProseError(prefix + advice) from error


def checked_text(text: str, origin: str) -> str:
    """A string as a file would give it."""
    if not isinstance(text, str):
        raise InputError(f"a text must be a string, not {type(text).__name__}")
    if not is_text(text):
        raise InputError(
            f"{origin or 'the text'} holds a NUL or a lone surrogate, so it was probably decoded with the "
            "wrong encoding"
        )
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
