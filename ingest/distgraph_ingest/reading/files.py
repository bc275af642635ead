"""Turn a file, an upload or standard input into bytes, and bytes into lines of text."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import Any, AnyStr, NamedTuple

import webencodings

from distgraph_ingest.errors import InputError, LimitError, place

STANDARD_INPUT = "-"
MAX_RECORD = 1 << 26  # characters in a row of a table, or in a page: what must be held whole

_FRAGMENT = 1 << 16
_COMPRESSED: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".xz": lzma.open, ".bz2": bz2.open}
_BOMB_SIZE, _BOMB_RATIO = 16 << 20, 100  # prose packs to a quarter, and a treebank to a twentieth
_SURROGATE = re.compile("[\ud800-\udfff]")


class Upload(NamedTuple):
    """A file that is already in memory. Its `name` tells the format, and is its id."""

    name: str
    content: bytes


File = str | Upload  # a path, `STANDARD_INPUT` or an upload


def origin_of(file: File) -> str:
    """What messages call a file."""
    if isinstance(file, Upload):
        return file.name or "the upload"
    return "standard input" if file == STANDARD_INPUT else file


def extension(file: File) -> str:
    """The extension that tells the format: `.csv` for `A.CSV.gz`, and `.rst` for Sphinx's `a.rst.txt`."""
    name = Path(origin_of(file).lower())
    name = name.with_suffix("") if name.suffix in _COMPRESSED else name
    return name.suffixes[-2] if name.suffixes[-2:] in ([".rst", ".txt"], [".md", ".txt"]) else name.suffix


def is_text(text: str) -> bool:
    """Whether a string is free of NULs and of surrogates, which stand for undecodable bytes."""
    return "\0" not in text and (text.isascii() or not _SURROGATE.search(text))


def check_encoding(encoding: str) -> None:
    """Refuse the name of anything but a text encoding."""
    try:
        io.TextIOWrapper(io.BytesIO(), encoding=codecs.lookup(encoding).name)
    except (LookupError, ValueError) as error:
        raise InputError(f'--encoding "{encoding}" is not known; try utf-8, cp1252 or utf-16') from error


def read_chunks(file: File) -> Iterator[bytes]:
    """The bytes of a file, unpacked, in pieces of bounded size."""
    origin = origin_of(file)
    try:
        with ExitStack() as stack:
            if isinstance(file, Upload):
                packed: Any = io.BytesIO(file.content)
            else:
                packed = (
                    sys.stdin.buffer if file == STANDARD_INPUT else stack.enter_context(Path(file).open("rb"))
                )
            unpack = _COMPRESSED.get(Path(origin).suffix.lower())
            stream = stack.enter_context(unpack(packed)) if unpack else packed
            size = 0
            while chunk := stream.read(_FRAGMENT):
                size += len(chunk)
                if unpack and packed.seekable() and size > max(_BOMB_SIZE, _BOMB_RATIO * packed.tell()):
                    raise LimitError(
                        f"{origin} unpacks to over {_BOMB_RATIO} times its size, which is the limit; "
                        "if it is real, unpack it first"
                    )
                yield chunk
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise InputError(f"cannot read {origin}: {getattr(error, 'strerror', None) or error}") from error


def decoder(encoding: str) -> Any:
    """An incremental decoder, for which a byte-order mark overrules `encoding`."""
    codec = codecs.lookup(encoding)
    if codec.name.startswith("utf-32"):  # whose mark begins as that of UTF-16 does
        return codec.incrementaldecoder("surrogateescape")
    return webencodings.IncrementalDecoder(webencodings.Encoding(codec.name, codec), "surrogateescape")


def decoded(chunks: Iterable[bytes], encoding: str, origin: str) -> Iterator[str]:
    """The text in pieces of bounded size, with every line ending as `\\n` and no byte-order mark."""
    lines = io.IncrementalNewlineDecoder(None, translate=True)
    decode = decoder(encoding).decode
    line = 1
    try:
        for chunk in chain(chunks, [b""]):
            fragment = lines.decode(decode(chunk, not chunk), not chunk)
            if not is_text(fragment):
                line += next(n for n, text in enumerate(fragment.split("\n")) if not is_text(text))
                raise UnicodeError
            line += fragment.count("\n")
            yield fragment
    except UnicodeError as error:
        raise InputError(
            f"{place(origin, line)}: there is a NUL or a byte that is not {encoding}. If the file is text, "
            "save it as UTF-8, or read it by itself with its encoding named, as in --encoding cp1252 or utf-16."
        ) from error


def whole(pieces: Iterable[AnyStr], origin: str, limit: int, remedy: str) -> list[AnyStr]:
    """All the pieces of something that must be held at once. Too much is refused before it is all read."""
    held, size = [], 0
    for piece in pieces:
        if (size := size + len(piece)) > limit:
            raise LimitError(
                f"{origin or 'the text'} is over the limit of {limit >> 20} MiB for its format; {remedy}"
            )
        held.append(piece)
    return held


def in_fragments(text: str) -> Iterator[str]:
    """A string, in the same pieces as a file."""
    return (text[start : start + _FRAGMENT] for start in range(0, len(text), _FRAGMENT))
