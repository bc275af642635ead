"""A program that reads a PDF on standard input, and prints its title and each page's lines as JSON.

PDFium runs here, apart from the caller, since a hostile file could make it crash, hang or swell, and since it may
not be used from two threads. A line is [text, left, right, bottom, height, is bold, is monospaced], in points.
"""

import ctypes
import json
import re
import sys
from contextlib import suppress
from typing import Any

import pypdfium2
from pypdfium2 import raw

_MEMORY = 1 << 30  # bytes, besides the file
_LINE = re.compile(r"[^\r\n\x02\ufffe]+([\x02\ufffe])?")  # the last two mark a hyphen at a line's end
_WORD = re.compile(r"\S+")
_CELL_GAP = 1.3  # times a line's height: no space between words is so wide
_MONOSPACED = re.compile(r"Mono|Courier|Consol|Menlo|CMTT|Typewriter", re.IGNORECASE)
_BOLD = re.compile(r"Bold|Black|CMBX|-Medi", re.IGNORECASE)


def _lines(page: Any) -> list[list[Any]]:
    characters = page.get_textpage()
    codes = (raw.FPDFText_GetUnicode(characters, index) for index in range(characters.count_chars()))
    text = "".join(chr(code) if 0 < code < 0x110000 else " " for code in codes)
    lines = []
    for line in _LINE.finditer(text):
        words = list(_WORD.finditer(text, line.start(), line.end() - bool(line[1])))
        if not words:
            continue
        firsts = [characters.get_charbox(word.start(), loose=True) for word in words]
        rights = [characters.get_charbox(word.end() - 1, loose=True)[2] for word in words]
        _, bottom, _, top = sorted(firsts, key=lambda box: box[3] - box[1])[len(firsts) // 2]
        gaps = [box[0] - right for box, right in zip(firsts[1:], rights, strict=False)]
        spaces = ["", *("\t" if gap > _CELL_GAP * (top - bottom) else " " for gap in gaps)]
        written = "".join(space + word[0] for space, word in zip(spaces, words, strict=True)) + "-" * bool(
            line[1]
        )
        # A character beyond 16 bits arrives as two halves.
        written = written.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        fonts = [_font(characters, word.start()) for word in (words[0], words[len(words) // 2], words[-1])]
        styles = [all(map(style.search, fonts)) for style in (_BOLD, _MONOSPACED)]
        lines.append([written, firsts[0][0], rights[-1], bottom, top - bottom, *styles])
    return lines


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
        found = {"title": document.get_metadata_value("Title"), "pages": list(map(_lines, document))}
    except pypdfium2.PdfiumError as error:
        found = {"error": str(error)}
    print(json.dumps(found))


if __name__ == "__main__":
    main()
