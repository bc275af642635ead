"""Cut prose into the passages that the parser sees: paragraphs, with their white space normalised.

A sentence can parse differently in another context, so where a long paragraph is cut depends on that
paragraph alone: not on its line breaks, its neighbours, or the pieces in which it was read.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from distgraph_ingest.document import Passage

MAX_PASSAGE = 4000  # characters

_INVISIBLE = re.compile("[\x01-\x08\x0e-\x1a\x7f\xad\u200b\u2060\ufeff]")
_TERMINAL_CODE = re.compile(r"\x1b(\[[0-9;]*[A-Za-z])?")
_CLOSERS = "[\"'”’»)\\]」』]*"
_ANY_END = rf"(?:[.!?…।؟]{_CLOSERS} |[。！？]{_CLOSERS} ?)"
# Each pattern matches up to the last place of its kind. "Mr. Smith" and "e.g. Paris" are not sure ends.
_LAST_SURE_END = re.compile(rf".* [^\W\dA-Z]{{3,}}{_CLOSERS}{_ANY_END}(?=[\"'“‘«(]?[^\W\da-z])")
_LAST_END = re.compile(rf".*{_ANY_END}")
_LAST_PAUSE = re.compile(r".*[,;:] ")
_LAST_SPACE = re.compile(r".* ")
_FIRST_END = re.compile(rf"{_ANY_END}|$")
_LAST_CAPITAL = re.compile(r".* (?=[A-Z])")


def paragraphs(fragments: Iterable[str], *, by_line: bool = False) -> Iterator[Passage]:
    """The passages of a text, whose paragraphs end at a blank line or, `by_line`, at every line."""
    paragraph = _Paragraph()
    number = 1
    blank = True  # the current line, so far
    for fragment in fragments:
        for index, text in enumerate(_INVISIBLE.sub("", fragment).split("\n")):
            if index:
                if paragraph.line and (blank or by_line):
                    yield from paragraph.rest()
                    paragraph = _Paragraph()
                number += 1
                blank = True
                text = " " + text
            if text and not text.isspace():
                blank = False
                paragraph.line = paragraph.line or number
            if paragraph.line:
                yield from paragraph.extend(text)
    yield from paragraph.rest()


class _Paragraph:
    """The part of a paragraph that has been read and not yet cut off."""

    def __init__(self) -> None:
        self.line = 0
        self._text = ""
        self._broken = False

    def extend(self, more: str) -> list[Passage]:
        spaced = " ".join(more.split())
        if more[:1].isspace() and self._text and not self._text.endswith(" "):
            self._text += " "
        self._text += spaced + " " if spaced and more[-1].isspace() else spaced
        return self._cut(MAX_PASSAGE + 1) if len(self._text) > MAX_PASSAGE + 1 else []

    def rest(self) -> list[Passage]:
        self._text = self._text.rstrip()
        return self._cut(0)

    def _cut(self, keep: int) -> list[Passage]:
        pieces = []
        start = 0
        while len(self._text) - start > keep:
            size, self._broken = _first_piece(self._text[start : start + MAX_PASSAGE + 1], self._broken)
            text = self._text[start : start + size].strip()
            if "\x1b" in text:
                text = " ".join(_TERMINAL_CODE.sub("", text).split())
            if text:
                pieces.append(Passage(self.line, unicodedata.normalize("NFC", text), self._broken))
            start += size
        self._text = self._text[start:]
        return pieces


def _first_piece(window: str, after_break: bool) -> tuple[int, bool]:
    """How much of the window makes the next passage, and whether that breaks a sentence."""
    if after_break and (end := _FIRST_END.search(window)) and end.start() < MAX_PASSAGE:
        # The run without punctuation stops here, and only a capital tells where the next sentence began.
        capital = _LAST_CAPITAL.match(window, 0, end.start())
        if capital:
            return capital.end(), False
    if len(window) <= MAX_PASSAGE:
        return len(window), False
    if found := _LAST_SURE_END.match(window) or _LAST_END.match(window):
        return found.end(), False
    found = _LAST_PAUSE.match(window) or _LAST_SPACE.match(window)
    return found.end() if found else MAX_PASSAGE, True
