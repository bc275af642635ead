"""Read Markdown as GitHub does, with any front matter as its title and metadata."""

import json
import re
import tomllib
from contextlib import suppress
from typing import Any

import cmarkgfm
import yaml

from distgraph_ingest.formats.elements import Content, Element
from distgraph_ingest.formats.html import TAGS, read_html

_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n(.{0,20000}?)\n(?:\1|\.\.\.)[ \t]*(?=\n|\Z)", re.DOTALL)
_ENTRY = re.compile(
    r"^([\w-][\w -]*):(?=\s|\Z)(.*(?:\n(?:[ \t#-].*)?$)*)\n?", re.MULTILINE
)  # a key and its value
_PRODUCT = re.compile(r"(?<=\d)<em\b[^>]*>([^<]*)</em>(?=\d)")  # 2*3*4 is no emphasis
_SCALAR = re.compile(r"true|false|-?[\d.]{1,15}")
_TAG = re.compile(r"</?([A-Za-z][\w-]*)([^<>]*)>")
_FOOTNOTE = re.compile(r"^(\[\^[^\]\n]{1,40}\]):", re.MULTILINE)
# HTML in the text is passed through, but only to our own reader, which runs nothing.
_OPTIONS = cmarkgfm.Options.CMARK_OPT_SOURCEPOS | cmarkgfm.Options.CMARK_OPT_UNSAFE


def read_markdown(text: str) -> Content:
    """Front matter that is more than flat values is also kept as it stands, as code."""
    stated: dict[str, Any] = {}
    kept: list[Element] = []
    if (found := _FRONT_MATTER.match(text)) and (fields := (_yaml if found[1] == "---" else _toml)(found[2])):
        stated = {
            key: value for key, value in fields.items() if key.strip() and _is_flat(value) and value != ""
        }
        if not all(map(_is_flat, fields.values())):
            kept = [Element(2, found[2], "code")]
        text = "\n" * found[0].count("\n") + text[found.end() :]  # so that lines keep their numbers
    text = _FOOTNOTE.sub(r"\1", text)  # or a short footnote would be taken for a link's address, and vanish
    page = cmarkgfm.markdown_to_html_with_extensions(text, _OPTIONS, ["table", "strikethrough", "tagfilter"])
    content = read_html(_TAG.sub(_unless_text, _PRODUCT.sub(r"*\1*", page)), from_markdown=True)
    titles = [key for key, value in stated.items() if key.lower() == "title" and isinstance(value, str)]
    title = stated.pop(titles[0]) if titles else content.title
    return Content([*kept, *content.elements], title, {key: _typed(value) for key, value in stated.items()})


def _unless_text(tag: re.Match[str]) -> str:
    """Markdown takes `List<String>` and `a<b and c>d` for HTML, and a reader would lose them."""
    is_comparison = len(tag[1]) == 1 and tag[2].strip() and "=" not in tag[2]
    return tag[0] if tag[1].lower() in TAGS and not is_comparison else f"&lt;{tag[0][1:]}"


def _yaml(front_matter: str) -> dict[str, Any] | None:
    """None if it is text between two rules. An entry that is not quite YAML, such as `title: A: B`, is as typed."""
    if fields := _mapping(front_matter):
        return fields
    if _ENTRY.sub("", front_matter).strip():
        return None
    fields = {}
    for entry in _ENTRY.finditer(front_matter):
        fields |= _mapping(entry[0]) or {entry[1]: entry[2].strip()}
    return fields


def _mapping(text: str) -> dict[str, Any] | None:
    """Every value stays text, so `no` is not false."""
    with suppress(yaml.YAMLError, RecursionError):
        if isinstance(fields := yaml.load(text, yaml.BaseLoader), dict):
            return fields
    return None


def _toml(front_matter: str) -> dict[str, Any] | None:
    """Numbers, booleans and dates become text, as in YAML."""
    try:
        fields = tomllib.loads(front_matter)
    except (ValueError, RecursionError):
        return None
    return {
        key: own
        if isinstance(own, str | list | dict)
        else str(own).lower()
        if isinstance(own, bool)
        else str(own)
        for key, own in fields.items()
    }


def _typed(value: Any) -> Any:
    """A number or a boolean, if that is written the same: so not `01234`, `1.10` or `no`."""
    with suppress(ValueError, TypeError):
        if _SCALAR.fullmatch(value) and json.dumps(typed := json.loads(value)) == value:
            return typed
    return value


def _is_flat(value: Any) -> bool:
    return isinstance(value, str) or (
        isinstance(value, list) and all(isinstance(item, str) for item in value)
    )
