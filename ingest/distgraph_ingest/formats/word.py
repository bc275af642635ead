"""Read Word's .docx files. They have no lines, so a passage's `line` is its number in the file."""

import io
import zipfile

import mammoth
from lxml import etree

from distgraph_ingest.errors import InputError, LimitError, NotProseError
from distgraph_ingest.formats.elements import Content
from distgraph_ingest.formats.html import read_html

MAX_UNPACKED = 64 << 20  # bytes of XML, which is several thousand pages
_BOMB_SIZE, _BOMB_RATIO = 8 << 20, 100  # text packs to a twentieth at best

_STYLES = """
p[style-name='Title'] => h1:fresh
p[style-name^='List Bullet'] => ul > li:fresh
p[style-name^='List Number'] => ol > li:fresh
p[style-name='Source Code'] => pre:separator('\\n')
p[style-name='Preformatted Text'] => pre:separator('\\n')
p[style-name='HTML Preformatted'] => pre:separator('\\n')
"""


def read_word(data: bytes) -> Content:
    """The body, with its tables and footnotes and with tracked changes accepted. Comments are passed over."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            _check(archive)
            title = _stated_title(archive)
        page = mammoth.convert_to_html(
            io.BytesIO(data), style_map=_STYLES, include_embedded_style_map=False, convert_image=lambda _: []
        )
    except InputError:
        raise
    except Exception as error:  # a damaged file can fail anywhere in the libraries
        raise InputError(
            f"it is damaged, has a password, or is no Word file ({type(error).__name__}); save it again as .docx"
        ) from error
    content = read_html(page.value)
    elements = [element._replace(line=number) for number, element in enumerate(content.elements, 1)]
    return Content(elements, title or content.title)


def _check(archive: zipfile.ZipFile) -> None:
    """No entry unpacks to more than it declares, so the declared sizes can be trusted."""
    entries = [entry for entry in archive.infolist() if "/media/" not in entry.filename]
    if not any(entry.filename.startswith("word/") for entry in entries):
        raise NotProseError(
            "it is an archive, and no Word file; unpack it, or save it as .docx, .html or .txt"
        )
    size, packed = sum(entry.file_size for entry in entries), sum(entry.compress_size for entry in entries)
    largest = max(archive.infolist(), key=lambda entry: entry.file_size - _BOMB_RATIO * entry.compress_size)
    if (
        size > MAX_UNPACKED
        or size > max(_BOMB_SIZE, _BOMB_RATIO * packed)
        or largest.file_size > 4 * MAX_UNPACKED
    ):
        raise LimitError(
            f"it would unpack to {max(size, largest.file_size) >> 20:,} MiB, and the limit is {MAX_UNPACKED >> 20} MiB "
            f"or {_BOMB_RATIO} times its size; if it is real, save it as plain text"
        )


def _stated_title(archive: zipfile.ZipFile) -> str | None:
    if "docProps/core.xml" not in archive.namelist():
        return None
    properties = etree.fromstring(archive.read("docProps/core.xml"), etree.XMLParser(resolve_entities=False))
    return (properties.findtext("{*}title") or "").strip() or None
