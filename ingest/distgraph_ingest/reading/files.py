"""Turn a file, or standard input, into lines of text."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import sys
import zlib
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from distgraph_ingest.errors import InputError, LimitError, place

STANDARD_INPUT = "-"
MAX_RECORD = 1 << 26  # characters in a row of a table or of JSON Lines, which must be held whole

_FRAGMENT = 1 << 16
_COMPRESSED: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".xz": lzma.open, ".bz2": bz2.open}
_SURROGATE = re.compile("[\ud800-\udfff]")


def origin_of(path: str | Path) -> str:
    """What messages call a path."""
    return "standard input" if path == STANDARD_INPUT else str(path)


def extension(path: str | Path) -> str:
    """The extension that tells the format: `.csv` for `A.CSV.gz`."""
    name = Path(str(path).lower())
    return (name.with_suffix("") if name.suffix in _COMPRESSED else name).suffix


def is_text(text: str) -> bool:
    """Whether a string is free of NULs and of surrogates, which stand for undecodable bytes."""
    return "\0" not in text and (text.isascii() or not _SURROGATE.search(text))


def check_encoding(encoding: str) -> None:
    """Refuse the name of anything but a text encoding."""
    try:
        io.TextIOWrapper(io.BytesIO(), encoding=codecs.lookup(encoding).name)
    except (LookupError, ValueError) as error:
        raise InputError(f'--encoding "{encoding}" is not known; try utf-8, cp1252 or utf-16') from error


def read_fragments(path: str | Path, encoding: str) -> Generator[str, None, None]:
    """The text in pieces of bounded size, with every line ending as `\\n` and no byte-order mark."""
    check_encoding(encoding)
    origin = origin_of(path)
    line = 1
    try:
        opener = _COMPRESSED.get(Path(path).suffix.lower(), open)
        with nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else opener(path, "rb") as binary:
            file = io.TextIOWrapper(binary, encoding=encoding, errors="surrogateescape")
            try:
                fragment = file.read(_FRAGMENT).removeprefix("\ufeff")
                while fragment:
                    if not is_text(fragment):
                        line += next(n for n, text in enumerate(fragment.split("\n")) if not is_text(text))
                        raise UnicodeError
                    yield fragment
                    line += fragment.count("\n")
                    fragment = file.read(_FRAGMENT)
            finally:
                file.detach()  # standard input stays open
    except UnicodeError as error:
        raise InputError(
            f"{place(origin, line)}: there is a NUL or a byte that is not {encoding}. If the file is text, "
            "name its encoding, as in --encoding cp1252 or --encoding utf-16."
        ) from error
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise InputError(f"cannot read {origin}: {getattr(error, 'strerror', None) or error}") from error


def in_fragments(text: str) -> Iterator[str]:
    """A string, in the same pieces as a file."""
    return (text[start : start + _FRAGMENT] for start in range(0, len(text), _FRAGMENT))


def whole_lines(fragments: Iterable[str], origin: str, limit: int) -> Iterator[str]:
    """Each line, without its ending. One of more than `limit` characters is refused before it is all read."""
    rest: list[str] = []
    held = 0
    number = 1
    for fragment in fragments:
        *lines, last = fragment.split("\n")
        if lines:
            lines[0] = "".join([*rest, lines[0]])
            rest, held = [], 0
        rest.append(last)
        held += len(last)
        if max([held, *map(len, lines)]) > limit:
            number += next((n for n, line in enumerate(lines) if len(line) > limit), len(lines))
            raise LimitError(f"{place(origin, number)}: the line is over the limit of {limit:,} characters")
        yield from lines
        number += len(lines)
    if held:
        yield "".join(rest)
