"""Tell a file's format from its name and its first bytes, and refuse one that is plainly no prose."""

import mimetypes
import re
from contextlib import suppress
from functools import cache

from distgraph_ingest.errors import NotProseError
from distgraph_ingest.reading.files import decoder, is_text

EXTENSIONS = {
    **dict.fromkeys([".md", ".markdown", ".mdx"], "markdown"),
    **dict.fromkeys([".html", ".htm", ".xhtml"], "html"),
    **dict.fromkeys([".srt", ".vtt", ".ass", ".ssa"], "subtitles"),
    **dict.fromkeys([".mrg", ".ptb", ".penn"], "penn"),
    **dict.fromkeys([".jsonl", ".ndjson"], "jsonl"),
    **dict.fromkeys([".csv", ".tsv"], "csv"),
    ".rst": "rst",
    ".json": "json",
    ".cha": "childes",
    ".conllu": "conllu",
    ".trees": "trees",
    ".pdf": "pdf",
    ".docx": "word",
}
_PROSE = (".txt", ".text")
_CONVERTIBLE = {
    **dict.fromkeys(
        [".rtf", ".doc", ".odt", ".pages", ".epub", ".tex"], "save or convert it as .docx, .html or .txt"
    ),
    **dict.fromkeys([".xlsx", ".xls", ".ods"], "save it as CSV"),
    **dict.fromkeys([".pptx", ".ppt", ".odp"], "save it as PDF"),
    **dict.fromkeys([".zip", ".tar", ".tgz", ".7z"], "unpack it first"),
    ".ipynb": "convert it with `jupyter nbconvert --to markdown`",
    ".xml": "--format html reads the text between its tags",
}
_PROGRAMS = (
    ".cfg .cpp .cs .go .ini .java .jsx .kt .lock .php .r .rb .rs .sql .swift .toml .ts .tsx .yaml .yml"
)
_AS_IT_STANDS = "--format prose reads it as it stands"

# How each format starts. No sentence starts so.
_OPENINGS = {
    "html": r"(?i)(<\?xml[^>]*>\s*)?(<!--[^>]*>\s*)*<(!doctype html|html|head|body|p|div|h1|article|section)[\s>]",
    "childes": r"@(UTF8|Begin)\s*\n",
    "subtitles": r"WEBVTT|\d+\s*\n\d+:\d\d:\d\d[,.]\d+ +-->|\[Script Info\]",
    "conllu": r"(#.*\n)*1(-\d+)?(\t[^\t\n]+){9}(\n|$)",
    "penn": r"(\*.*\n\s*)*(\(\s*)+[A-Z\d][\w$=|-]*\s+\([\w$.,:`'-]+\s",
    "json": r'\[\s*\{\s*"|\{\s*"[^"\n]*"\s*:',
    "csv": r'(?i)("?[\w-]*"?[\t;,])*"?text"?([\t;,]"?[\w-]*"?)*\n(?=.*[\t;,])',
}
_REFUSED_OPENINGS = {
    r"\{\\rtf": f"it is RTF; {_CONVERTIBLE['.rtf']}",
    r"<\?xml|<svg": f"it is XML; {_CONVERTIBLE['.xml']}",
    r"\\documentclass": f"it is LaTeX; {_CONVERTIBLE['.tex']}",
    r"#!/": f"it is a program; {_AS_IT_STANDS}",
    r"(\S+/[A-Za-z$.,-]{1,6}\s+){8}": "it is tagged text; take the tags off, or pass --format tokens",
    r"(?=[^.!?]*(\(\(|\)\)))(\([^\n.!?]*\) *(\n|$)){1,3}\s*(\(|$)": "it holds trees; pass --format trees",
    r"([^\t\n]+(\t[^\t\n]*)+\n){3}": f"it is a table; pass --format csv --text-column NAME, or {_AS_IT_STANDS}",
}


def detect(extension: str, start: bytes, encoding: str, given: str | None) -> str:
    """The format of a file that begins with `start`. What is `given` holds for anything that could be text."""
    if start.startswith(b"%PDF-") and given in (None, "pdf"):
        return "pdf"
    if given in ("pdf", "word") or (not given and extension in (".pdf", ".docx")):
        return given or EXTENSIONS[extension]
    if start.startswith((b"%PDF-", b"PK\x03\x04")) and given:
        raise NotProseError(f"it is a PDF, a Word file or an archive, which --format {given} cannot read")
    text = "\0"
    with suppress(UnicodeError):
        text = decoder(encoding).decode(start, False).replace("\r\n", "\n").replace("\r", "\n")
    if extension not in EXTENSIONS and extension not in _PROSE:
        advice = _CONVERTIBLE.get(extension)
        if not is_text(text):
            if start.startswith(b"PK\x03\x04") and not advice:
                return "word"
            raise NotProseError(
                f"it is not {encoding} text; {advice or 'if it is text, name its --encoding'}"
            )
        if (advice or extension in _other_extensions()) and not given:
            raise NotProseError(f"a {extension} file is not prose; {advice or _AS_IT_STANDS}")
    return given or EXTENSIONS.get(extension) or format_of(text)


def format_of(text: str) -> str:
    """The format of a text that has no name to go by."""
    text = text[:4000].lstrip()
    for format, opening in _OPENINGS.items():
        if re.match(opening, text) and (format != "csv" or re.search(r"[\t;,]", text.partition("\n")[0])):
            return format
    for opening, reason in _REFUSED_OPENINGS.items():
        if re.match(opening, text):
            raise NotProseError(reason)
    return "prose"


def check_is_prose(text: str) -> None:
    """Refuse a text that was sent as plain, and is plainly something else."""
    if (format := format_of(text)) != "prose":
        raise NotProseError(
            f"the text looks like {format}; pass format={format}, or format=prose to read it as it stands"
        )


def page_encoding(start: bytes, encoding: str) -> str:
    """The encoding that a web page declares, unless the one that was asked for fits its first bytes."""
    import webencodings

    declared = re.search(rb"""(?i)<meta[^>]*charset=["']?([\w-]+)""", start)
    known = declared and webencodings.lookup(declared[1].decode())
    if not known or encoding != "utf-8" or known.name.startswith("utf-16"):
        return encoding
    is_utf8 = not start.isascii() and is_text(decoder("utf-8").decode(start, False))
    return encoding if is_utf8 else str(known.codec_info.name)


@cache
def _other_extensions() -> set[str]:
    """Programs, images and so on, by Python's own table, which is the same on every machine."""
    return {*mimetypes.MimeTypes().types_map[True], *_PROGRAMS.split()}
