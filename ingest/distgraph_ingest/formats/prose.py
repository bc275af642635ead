"""Read plain text as paragraphs, and cut whatever is too long for one passage.

A sentence can parse differently in another context, so where a long paragraph is cut depends on that
paragraph alone: not on where it is wrapped, its neighbours, or the pieces in which it was read.
"""

import re
from collections.abc import Iterable, Iterator

from distgraph_ingest.formats.elements import MAX_HEADING, MAX_PASSAGE, Element

_CLOSERS = "[\"'”’»)\\]」』]*"
_ANY_END = rf"(?:[.!?…।؟]{_CLOSERS} |[。！？]{_CLOSERS} ?)"
# Each pattern matches up to the last place of its kind. "Mr. Smith" and "e.g. Paris" are not sure ends.
_LAST_SURE_END = re.compile(rf".* [^\W\dA-Z]{{3,}}{_CLOSERS}{_ANY_END}(?=[\"'“‘«(]?[^\W\da-z])")
_LAST_END = re.compile(rf".*{_ANY_END}")
_LAST_PAUSE = re.compile(r".*[,;:] ")
_LAST_SPACE = re.compile(r".* ")
_FIRST_END = re.compile(rf"{_ANY_END}|$")
_LAST_CAPITAL = re.compile(r".* (?=[A-Z])")
_SPACES = re.compile(r"\s{2,}|[^\S \n]")
_MANY_LINES = MAX_PASSAGE // 50  # so many lines in one passage are items, and not wrapped prose


def paragraphs(fragments: Iterable[str], *, by_line: bool = False) -> Iterator[Element]:
    """The paragraphs of a text, which end at a blank line or, `by_line`, at every line."""
    paragraph = _Paragraph(0)
    number = 1
    blank = True  # the current line, so far
    for fragment in fragments:
        for index, text in enumerate(fragment.split("\n")):
            if index:
                if paragraph.line and (blank or by_line):
                    yield from paragraph.rest()
                    paragraph = _Paragraph(0)
                number += 1
                blank = True
                text = "\n" + text
            if text and not text.isspace():
                blank = False
                paragraph.line = paragraph.line or number
            if paragraph.line:
                yield from paragraph.extend(text)
    yield from paragraph.rest()


def bounded(elements: Iterable[Element]) -> Iterator[Element]:
    """The same elements, with long paragraphs cut between sentences, and long lists, tables and code between lines."""
    for element in elements:
        if element.kind == "heading" and len(element.text) > MAX_HEADING:
            element = element._replace(kind="paragraph")
        if len(element.text) <= MAX_PASSAGE:
            yield element
            continue
        runs = [element.text] if element.kind == "paragraph" else _runs_of_lines(element.text)
        pieces = (
            piece
            for run in runs
            if run.strip()
            for piece in ([run] if len(run) <= MAX_PASSAGE else _cut(run))
        )
        for number, piece in enumerate(pieces):
            yield element._replace(text=piece, continues=number > 0)


def ends_a_sentence(text: str) -> bool:
    """Whether a piece of a long paragraph was cut where it should be."""
    return bool(re.search(rf"{_ANY_END}$", text[-20:] + " ")) or text.count("\n") >= _MANY_LINES - 1


def _runs_of_lines(text: str) -> Iterator[str]:
    start = 0
    while len(text) - start > MAX_PASSAGE:
        end = text.rfind("\n", start, start + MAX_PASSAGE)
        if end < 0 and (end := text.find("\n", start)) < 0:
            break
        yield text[start:end]
        start = end + 1
    yield text[start:]


def _cut(text: str) -> list[str]:
    paragraph = _Paragraph(1)
    return [piece.text for piece in (*paragraph.extend(text), *paragraph.rest())]


class _Paragraph:
    """The part of a paragraph that has been read and not yet cut off. In a long one, runs of white space shrink."""

    def __init__(self, line: int) -> None:
        self.line = line
        self._text = ""
        self._is_long = self._is_cut = self._broken = False

    def extend(self, more: str) -> list[Element]:
        self._text = self._text + more if self._text else more.lstrip()
        if len(self._text) <= MAX_PASSAGE + 2:
            return []
        self._is_long = True
        return self._pieces(MAX_PASSAGE + 1)

    def rest(self) -> list[Element]:
        self._text = self._text.rstrip()
        if self._is_long or len(self._text) > MAX_PASSAGE:
            return self._pieces(0)
        return [Element(self.line, self._text)] if self._text else []

    def _pieces(self, keep: int) -> list[Element]:
        text = _SPACES.sub(lambda run: "\n" if "\n" in run[0] else " ", self._text)
        pieces = []
        start = 0
        while len(text) - start > keep:
            size, self._broken = _first_piece(text[start : start + MAX_PASSAGE + 1], self._broken)
            if piece := text[start : start + size].strip():
                pieces.append(Element(self.line, piece, continues=self._is_cut))
                self._is_cut = True
            start += size
        self._text = text[start:]
        return pieces


def _first_piece(lines: str, after_break: bool) -> tuple[int, bool]:
    """How much of a window on the text makes the next passage, and whether that breaks a sentence."""
    window = lines.replace("\n", " ")
    if after_break and (end := _FIRST_END.search(window)) and end.start() < MAX_PASSAGE:
        # The run without punctuation stops here, and only a capital tells where the next sentence began.
        capital = _LAST_CAPITAL.match(window, 0, end.start())
        if capital:
            return capital.end(), False
    if len(window) <= MAX_PASSAGE:
        return len(window), False
    if found := _LAST_SURE_END.match(window) or _LAST_END.match(window):
        return found.end(), False
    if lines.count("\n") >= _MANY_LINES:
        return lines.rindex("\n") + 1, False
    found = _LAST_PAUSE.match(window) or _LAST_SPACE.match(window)
    return found.end() if found else MAX_PASSAGE, True
