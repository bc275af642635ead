"""Read a PDF. It holds only placed letters, so paragraphs, headings and tables are told by their layout.

A passage's `line` is its page.
"""

import json
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from distgraph_ingest.document import Kind
from distgraph_ingest.errors import InputError, LimitError, NotProseError
from distgraph_ingest.formats.elements import Content, Element, first_heading
from distgraph_ingest.formats.prose import ends_a_sentence

SECONDS, SECONDS_A_MEGABYTE = 5.0, 10.0  # how long a file may take

_LARGER = 1.12  # a heading's height, against that of most text
_WIDER = 1.25  # the step to a new paragraph, against that between lines
_SHORT = 0.8  # the width of a paragraph's last line, against that of the line beside it
_NO_TITLE = re.compile(r"untitled|anonymous|unspecified|^Microsoft |\.\w{3,4}$", re.IGNORECASE)
# Word's bullets are in the private range.
_MARKER = re.compile(r"([•◦▪‣●○■*–\-\ue000-\uf8ff]|\d{1,3}[.)])\s+")
_NAME = re.compile(r"([\w.]+\t)?(?=.*[^\W\d_]{2})[^\t=|]+")
_PAGE = re.compile(r"page \d+( of \d+)?", re.IGNORECASE)
_PAGE_NUMBER = re.compile(r"\W*(page )?#( ?(of|/) ?#)?\W*", re.IGNORECASE)


class _Line(NamedTuple):
    page: int
    text: str
    left: float
    right: float
    bottom: float
    height: float
    is_bold: bool
    is_monospaced: bool
    is_even: bool  # whether all gaps between its words are alike


def read_pdf(data: bytes, notify: Callable[[str], None]) -> Content:
    """Page numbers and running heads are left out, and a paragraph may run on across pages."""
    found = _extracted(data)
    pages = [[_Line(number, *line) for line in page] for number, (page, _) in enumerate(found["pages"], 1)]
    scans = [str(number) for number, (_, is_a_scan) in enumerate(found["pages"], 1) if is_a_scan]
    lines = _unstretched(_without_margins(pages))
    text = "".join(line.text for line in lines)
    if len(scans) == len(pages) or sum(map(str.isalnum, text)) <= len(text) / 4:
        raise NotProseError(
            "it holds no text, as with a scan; run it through OCR first, with ocrmypdf for one"
        )
    if scans:
        notify(
            f"page {', '.join(scans[:10])}{' and others' * (len(scans) > 10)}: a picture; if it is a scan, it needs OCR"
        )
    elements = list(_Layout(lines).elements())
    title = " ".join(found["title"].replace("\0", "").split())
    return Content(elements, title if title and not _NO_TITLE.search(title) else first_heading(elements))


def _extracted(data: bytes) -> Any:
    if not find_spec("pypdfium2"):
        raise ModuleNotFoundError(name="pypdfium2")
    seconds = SECONDS + SECONDS_A_MEGABYTE * len(data) / 1e6
    command = [sys.executable, "-P", str(Path(__file__).with_name("pdf_lines.py"))]
    try:
        run = subprocess.run(command, input=data, capture_output=True, timeout=seconds, check=False)
    except subprocess.TimeoutExpired as error:
        raise LimitError(f"reading it passed the limit of {seconds:.0f} s for a PDF of its size") from error
    if run.returncode:
        raise InputError("it is damaged, or unpacks to more than a gigabyte; print it to a new PDF")
    found = json.loads(run.stdout)
    if "error" in found:
        cause = "has a password" if "password" in found["error"] else "is damaged, or is no PDF"
        raise InputError(f"it {cause}; open it, and save or print it to a new PDF")
    return found


def _without_margins(pages: list[list[_Line]]) -> list[_Line]:
    """Leave out a page's top and bottom lines if they are its number, or recur at that height.

    One that does not stand apart from the text must be the very same on most pages.
    """

    def pattern(line: _Line) -> tuple[str, int]:
        is_a_sentence = ends_a_sentence(line.text)  # and so the text itself, unless it is the very same
        return line.text if is_a_sentence else re.sub(r"\d+", "#", line.text), round(line.bottom)

    edges, outermost = set(), set()
    for page in filter(None, pages):
        ordered = sorted(page, key=lambda line: line.bottom)
        for line, inner in ((ordered[0], ordered[1:2]), (ordered[-1], ordered[-2:-1])):
            outermost.add(line)
            if (
                not inner
                or abs(line.bottom - inner[0].bottom) > 1.6 * line.height
                or _PAGE.fullmatch(line.text)
            ):
                edges.add(line)
    same = Counter((line.text, round(line.bottom)) for line in outermost if "\t" not in line.text)
    edges |= {line for line in outermost if same[line.text, round(line.bottom)] > max(2, 0.8 * len(pages))}
    repeats = Counter(map(pattern, edges))
    often = 2 if len(pages) <= 3 else 3
    margins = {
        line for line in edges if repeats[pattern(line)] >= often or _PAGE_NUMBER.fullmatch(pattern(line)[0])
    }
    return [line for page in pages for line in page if line not in margins or _is_all_there_is(line, page)]


def _unstretched(lines: list[_Line]) -> list[_Line]:
    """Justified text can have gaps as wide as a table's. But they are even, and the line ends at a column's edge."""
    edges = Counter(round(line.right) for line in lines if "\t" not in line.text and line.text.count(" ") > 2)

    def is_justified(line: _Line) -> bool:
        is_at_an_edge = sum(edges[round(line.right) + off] for off in (-1, 0, 1)) >= max(
            3, edges.total() / 10
        )
        return line.is_even and is_at_an_edge and sum(map(str.isalpha, line.text)) > len(line.text) / 2

    return [
        line._replace(text=line.text.replace("\t", " ")) if "\t" in line.text and is_justified(line) else line
        for line in lines
    ]


def _is_all_there_is(line: _Line, page: list[_Line]) -> bool:
    return len(page) == 1 and ends_a_sentence(line.text)


class _Layout:
    """Judges each line against what is usual in its document."""

    def __init__(self, lines: list[_Line]) -> None:
        self._lines = lines
        heights: Counter[float] = Counter()
        for line in lines:
            heights[round(line.height, 1)] += len(line.text)
        self._height = max(heights, key=heights.__getitem__, default=0.0)
        self._width = max((line.right - line.left for line in lines), default=0.0)
        # The step between lines is surest where a sentence runs on.
        steps = Counter(
            round(above.bottom - below.bottom)
            for above, below in pairwise(lines)
            if below.text[0].islower() and 0 < above.bottom - below.bottom < 3 * self._height
        )
        self._step = max(steps, key=steps.__getitem__, default=1.2 * self._height)
        self._mostly_bold = 2 * sum(line.is_bold for line in lines) > len(lines)
        self._mostly_monospaced = all(line.is_monospaced for line in lines[:: max(len(lines) // 50, 1)])
        self._sizes = sorted(
            {round(line.height) for line in lines if self._kind(line) == "heading"}, reverse=True
        )

    def elements(self) -> Iterator[Element]:
        runs: list[tuple[Kind, list[_Line]]] = []
        for line in self._lines:
            if runs and self._continues(*runs[-1], line):
                runs[-1][1].append(line)
            else:
                runs.append((self._kind(line), [line]))
        for kind, lines in runs:
            text = "".join(
                self._joint(kind, above, line) + line.text for above, line in pairwise([lines[0], *lines])
            )
            level = self._sizes.index(round(lines[0].height)) + 1 if kind == "heading" else 0
            yield Element(
                lines[0].page, _plain_markers(text.strip()) if kind == "list" else text.strip(), kind, level
            )

    def _kind(self, line: _Line) -> Kind:
        if line.is_monospaced and not self._mostly_monospaced:
            return "code"
        is_named = _NAME.fullmatch(line.text)  # a formula's signs are large too
        if (
            is_named
            and line.height > _LARGER * self._height
            and not (_MARKER.match(line.text) and not line.text[0].isdigit())
        ):
            return "heading"
        if _MARKER.match(line.text):
            return "list"
        if "\t" in line.text:
            return "table"
        is_brief = line.right - line.left < _SHORT * self._width and not ends_a_sentence(line.text)
        return "heading" if is_named and line.is_bold and is_brief and not self._mostly_bold else "paragraph"

    def _continues(self, kind: Kind, run: list[_Line], line: _Line) -> bool:
        above, own = run[-1], self._kind(line)
        step = above.bottom - line.bottom
        runs_on = line.text[0].islower() and not ends_a_sentence(above.text)
        if kind == "heading":
            return own == kind and round(line.height) == round(above.height) and 0 < step < 1.3 * line.height
        if kind != "paragraph" and own == kind:
            return True
        if kind == "table" and line.left > run[0].left + 2 * self._height and 0 < step <= _WIDER * self._step:
            return True  # a cell is wrapped
        if kind in ("table", "code") or (own != "paragraph" and not (runs_on and own in ("table", "code"))):
            return False
        if line.page != above.page or step < -2 * self._step:  # a new page or column
            return not ends_a_sentence(above.text) and (
                runs_on or above.right - above.left > _SHORT * self._width
            )
        if step > _WIDER * self._step:
            return False
        if kind == "list":
            return runs_on or line.left > run[0].left + 1
        is_indented = line.left > above.left + self._height / 2
        is_short = above.right - above.left < _SHORT * max(
            other.right - other.left for other in (*run[-2:], line)
        )
        return not (ends_a_sentence(above.text) and (is_indented or is_short))

    def _joint(self, kind: Kind, above: _Line, line: _Line) -> str:
        """A wrapped line is joined by a space, unless a word may have been broken."""
        if kind == "heading":
            return " "
        is_new_line = kind == "code" or self._kind(line) == kind != "paragraph"
        is_meant = kind == "paragraph" and above.right - above.left < (line.right - line.left) / 2
        return "\n" if is_new_line or is_meant or above.text.endswith(("-", "\xad")) else " "


def _plain_markers(text: str) -> str:
    return re.sub(r"(?m)^[^\w\s]\s+", "- ", text).replace("\t", " ")
