"""Read Markdown as GitHub does, with any front matter as its title and metadata."""

import re
from typing import Any

import cmarkgfm
import yaml

from distgraph_ingest.formats.elements import Content, Element
from distgraph_ingest.formats.html import read_html

_FRONT_MATTER = re.compile(r"---[ \t]*\n(.{0,20000}?)\n(?:---|\.\.\.)[ \t]*(?=\n|\Z)", re.DOTALL)
_FOOTNOTE = re.compile(r"^(\[\^[^\]\n]{1,40}\]):", re.MULTILINE)
# HTML in the text is passed through, but only to our own reader, which runs nothing.
_OPTIONS = cmarkgfm.Options.CMARK_OPT_SOURCEPOS | cmarkgfm.Options.CMARK_OPT_UNSAFE


def read_markdown(text: str) -> Content:
    """Front matter that is more than flat values is also kept as it stands, as code."""
    stated: dict[str, Any] = {}
    kept: list[Element] = []
    if (found := _FRONT_MATTER.match(text)) and (fields := _fields(found[1])):
        stated = {
            key: value for key, value in fields.items() if key.strip() and _is_flat(value) and value != ""
        }
        if not all(map(_is_flat, fields.values())):
            kept = [Element(2, found[1], "code")]
        text = "\n" * found[0].count("\n") + text[found.end() :]  # so that lines keep their numbers
    text = _FOOTNOTE.sub(r"\1", text)  # or a short footnote would be taken for a link's address, and vanish
    page = cmarkgfm.markdown_to_html_with_extensions(text, _OPTIONS, ["table", "strikethrough", "tagfilter"])
    content = read_html(page, from_markdown=True)
    titles = [key for key, value in stated.items() if key.lower() == "title" and isinstance(value, str)]
    title = stated.pop(titles[0]) if titles else content.title
    return Content([*kept, *content.elements], title, stated)


def _fields(front_matter: str) -> dict[str, Any] | None:
    """None if it is no mapping, but text between two rules. Every value stays text, so `no` is not false."""
    try:
        fields = yaml.load(front_matter, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        return None
    return fields if isinstance(fields, dict) else None


def _is_flat(value: Any) -> bool:
    return isinstance(value, str) or (
        isinstance(value, list) and all(isinstance(item, str) for item in value)
    )
