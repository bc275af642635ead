"""What a reader finds in a file, and how that becomes numbered passages of bounded size under their headings."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any, NamedTuple

from distgraph_ingest.document import Kind, Passage

MAX_PASSAGE = 4000  # characters
MAX_HEADING = 300  # anything longer is a paragraph, whatever it is marked as


class Element(NamedTuple):
    """A stretch of one kind. `level` is a heading's, from 1. One that `continues` is a piece of the one before."""

    line: int
    text: str
    kind: Kind = "paragraph"
    level: int = 0
    continues: bool = False


class Content(NamedTuple):
    """A whole file, with any title and metadata that it states itself."""

    elements: Iterable[Element]
    title: str | None = None
    metadata: Mapping[str, Any] = {}


def first_heading(elements: list[Element]) -> str | None:
    """The heading that a text opens with, if no other is of its level or above."""
    headings = [element for element in elements if element.kind == "heading"]
    if not headings or headings[0] is not elements[0] or len(headings[0].text) > MAX_HEADING:
        return None
    return headings[0].text if all(other.level > headings[0].level for other in headings[1:]) else None


def outlined(elements: Iterable[Element], title: str | None) -> Iterator[Passage]:
    """The passages of a document. Its title comes first, unless its first heading says the same."""
    remaining = iter(elements)
    element = next(remaining, None)
    if title and not (element and element.kind == "heading" and element.text == title):
        yield Passage(0 if element else 1, 0, 1, "title", (), title)
    levels: list[int] = []
    headings: tuple[str, ...] = ()
    position = paragraph = 0
    for following in chain(remaining, [None]):
        if element is None:
            return
        is_listed = True
        if element.kind == "heading":
            levels = [*(level for level in levels if level < element.level), element.level]
            headings = (*headings[: len(levels) - 1], element.text)
            is_listed = following is None or (
                following.kind == "heading" and following.level <= element.level
            )
        position += is_listed
        paragraph += not element.continues
        yield Passage(
            position if is_listed else 0, paragraph, element.line, element.kind, headings, element.text
        )
        element = following
