"""A program that reads a PDF on standard input, and prints its title, its pages' lines and which are scans, as JSON.

PDFium runs here, apart from the caller, since a hostile file could make it crash, hang or swell, and since it may
not be used from two threads. A line is [text, left, right, bottom, height, is bold, is monospaced, is evenly
spaced], in points.
"""

import ctypes
import json
import re
import sys
from contextlib import suppress
from typing import Any

import pypdfium2
from pypdfium2 import raw

Box = tuple[float, float, float, float]  # left, bottom, right, top

_MEMORY = 1 << 30  # bytes, besides the file
_LINE = re.compile(r"[^\r\n\x02\ufffe]+([\x02\ufffe])?")  # the last two mark a hyphen at a line's end
_WORD = re.compile(r"\S+")
_CELL_GAP = 1.3  # times a line's height: no space between words is so wide
_STAMP = 100  # characters
_SMALL = 0.85
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_MONOSPACED = re.compile(r"Mono|NimbusMon|Courier|Consol|Menlo|CMTT|Typewriter", re.IGNORECASE)
_BOLD = re.compile(r"Bold|Black|CMBX|-Medi", re.IGNORECASE)


def _lines(page: Any) -> list[list[Any]]:
    characters = page.get_textpage()
    codes = (raw.FPDFText_GetUnicode(characters, index) for index in range(characters.count_chars()))
    text = "".join(chr(code) if 0 < code < 0x110000 else " " for code in codes)
    lines: list[list[Any]] = []
    for line in _LINE.finditer(text):
        if not (words := list(_WORD.finditer(text, line.start(), line.end() - bool(line[1])))):
            continue
        firsts = [characters.get_charbox(word.start(), loose=True) for word in words]
        lasts = [characters.get_charbox(word.end() - 1, loose=True) for word in words]
        usual = sorted(firsts, key=_height)[len(firsts) // 2]
        spaces = [
            "",
            *(_space(before, after, usual) for before, after in zip(lasts, firsts[1:], strict=False)),
        ]
        spelled = (_with_raised_digits(word, characters, usual) for word in words)
        written = "".join(map(str.__add__, spaces, spelled)) + "-" * bool(line[1])
        # A character beyond 16 bits arrives as two halves.
        written = written.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        styles = [
            all(style.search(_font(characters, word.start())) for word in words)
            for style in (_BOLD, _MONOSPACED)
        ]
        gaps = [after[0] - before[2] for before, after in zip(lasts, firsts[1:], strict=False)]
        is_even = max(gaps, default=0) - min(gaps, default=0) < _height(usual) / 5
        left, right, bottom, height = firsts[0][0], lasts[-1][2], usual[1], _height(usual)
        if lines and max(abs(left - lines[-1][2]), abs(bottom - lines[-1][3])) < height / 2:
            # PDFium may end a line after a raised digit.
            lines[-1][0] += " " * (left - lines[-1][2] > height / 10) + written
            lines[-1][2] = right
        else:
            lines.append([written, left, right, bottom, height, *styles, is_even])
    return lines


def _is_a_scan(page: Any) -> bool:
    """Whether a page is a large picture, with no more text than a stamp or a running head."""
    if page.get_textpage().count_chars() > _STAMP:
        return False
    boxes = (picture.get_bounds() for picture in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    return bool(
        sum((box[2] - box[0]) * _height(box) for box in boxes) > page.get_width() * page.get_height() / 8
    )


def _height(box: Box) -> float:
    return box[3] - box[1]


def _space(before: Box, after: Box, usual: Box) -> str:
    """A tab between two cells of a table, which are far apart or at different heights."""
    is_small = min(map(_height, (before, after))) < _SMALL * _height(usual)
    is_level = abs(after[1] - before[1]) < _height(usual) / 2 or is_small
    return " " if is_level and after[0] - before[2] < _CELL_GAP * _height(usual) else "\t"


def _with_raised_digits(word: re.Match[str], characters: Any, usual: Box) -> str:
    """A footnote's number or a power is ordinary digits, set small and high."""

    def raised(digit: re.Match[str]) -> str:
        box = characters.get_charbox(word.start() + digit.start(), loose=True)
        is_raised = _height(box) < _SMALL * _height(usual) and box[1] > usual[1] + _height(usual) / 6
        return digit[0].translate(_RAISED) if is_raised else digit[0]

    return re.sub(r"[0-9]", raised, word[0])


def _font(characters: Any, index: int) -> str:
    name = ctypes.create_string_buffer(256)
    raw.FPDFText_GetFontInfo(characters, index, name, len(name), None)
    return name.value.decode("latin-1")


def main() -> None:
    data = sys.stdin.buffer.read()
    with suppress(ImportError, ValueError, OSError):  # not every system has this limit
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY + len(data),) * 2)
    try:
        document = pypdfium2.PdfDocument(data)
        pages = [(_lines(page), _is_a_scan(page)) for page in document]
        found = {"title": document.get_metadata_value("Title"), "pages": pages}
    except pypdfium2.PdfiumError as error:
        found = {"error": str(error)}
    print(json.dumps(found))


if __name__ == "__main__":
    main()
