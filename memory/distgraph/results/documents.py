"""Results that describe what is stored."""

from dataclasses import dataclass, field
from typing import Any, Literal

from distgraph.results.notebook import Shown

Status = Literal["added", "replaced", "unchanged", "empty", "moved", "gone", "forgotten"]


@dataclass(frozen=True)
class Outcome:
    """What a write did to a document. `sentences` is how many it now has, or had if it was `forgotten`."""

    id: str
    status: Status
    sentences: int


class Forgotten(list[str]):
    """The ids that were forgotten. `warning` says why their text is still in the file, if it is."""

    warning: str | None = None


@dataclass(frozen=True)
class StoredDocument:
    """A document in the memory. `parser` names what made its trees; `digest` covers that and the content.

    `path` is the file that it follows. `added` is in ISO 8601, and is no part of a comparison.
    """

    id: str
    sentences: int
    parser: str
    digest: str
    title: str | None = None
    metadata: dict[str, Any] = field(default_factory=dict, hash=False)
    path: str | None = None
    added: str | None = field(default=None, compare=False)


@dataclass(frozen=True)
class StoredPassage:
    """A paragraph, list, table or block of code, as it was written. `position` counts passages from 1.

    `heading` is the last of the `headings` above it. A heading or a title with nothing under it is a passage itself.
    `line` is where it starts: a page in a PDF, a cue in subtitles, a paragraph in Word.
    """

    position: int
    heading: str | None
    text: str
    kind: Literal["paragraph", "list", "table", "code", "heading", "title"]
    line: int
    headings: list[str] = field(hash=False)


@dataclass(frozen=True)
class Link:
    """One bracket of a tree: the head words of its two sides, and what the one is to the other."""

    head: str
    relation: str
    dependent: str


@dataclass
class ParsedSentence:
    """A sentence, its tree, which is empty if it keeps no word, and the tree's links, innermost first."""

    text: str
    tree: str
    links: list[Link] = field(default_factory=list, compare=False)


@dataclass
class Stats(Shown):
    """The size of a memory. `fingerprint` covers its content, parsers and settings, but no ids and no order."""

    documents: int
    sentences: int
    tokens: int
    words: int
    phrases: int
    edges: int
    settings: dict[str, Any]
    parsers: list[str]
    fingerprint: str


@dataclass
class Checked(Shown):
    """A store that was found whole, and the state that its saved arrays were in before they were rebuilt."""

    documents: int
    sentences: int
    arrays: Literal["sound", "damaged", "absent"]
