"""Read reStructuredText, Sphinx's too. A directive or role that docutils does not know still gives its text."""

import re
import textwrap
from collections.abc import Iterator
from html import escape
from typing import Any

from docutils import nodes
from docutils.core import publish_doctree

from distgraph_ingest.errors import InputError
from distgraph_ingest.formats.elements import Content
from distgraph_ingest.formats.html import read_html

_SETTINGS = {
    "_disable_config": True,
    "file_insertion_enabled": False,  # a document must not read other files
    "raw_enabled": False,
    "doctitle_xform": False,
    "docinfo_xform": False,
    "syntax_highlight": "none",
    "line_length_limit": 1 << 20,
    "report_level": 1,
    "halt_level": 5,
    "warning_stream": False,
    "traceback": True,
}
_TAGS = {
    **dict.fromkeys(["literal_block", "doctest_block", "math_block"], "pre"),
    **dict.fromkeys(
        ["paragraph", "term", "caption", "rubric", "field_name", "line_block", "option_group"], "p"
    ),
    **dict.fromkeys(["literal", "math"], "code"),
    "bullet_list": "ul",
    "enumerated_list": "ol",
    "list_item": "li",
    "table": "table",
    "row": "tr",
    "entry": "td",
    "superscript": "sup",
}
_UNSEEN = (nodes.comment, nodes.substitution_definition, nodes.label, nodes.raw)
_DIRECTIVE = re.compile(r"\s*\.\. +(?:[\w-]+:)?([\w-]+)::(.*?)(?:\n\s*\n(.*))?$", re.DOTALL)
_OPTION = re.compile(r"^\s*:[\w-]+:.*", re.MULTILINE)
_ROLE = re.compile(r":(?:[\w-]+:)*?([\w-]+):`[~!]?(.*?)(?:\s*<[^<>]*>)?`$", re.DOTALL)
_OF_CODE = {"code", "code-block", "sourcecode", "doctest", "testcode", "testoutput", "productionlist", "math"}
_OF_NO_TEXT = {"toctree", "index", "highlight", "currentmodule", "testsetup", "testcleanup", "tabularcolumns"}
_OF_PROSE = {
    *("seealso", "todo", "note", "warning", "impl-detail"),
    *("versionadded", "versionchanged", "deprecated"),
}
_ROLES_OF_PROSE = {"ref", "doc", "term", "dfn", "abbr", "guilabel", "menuselection"}


def read_rst(text: str) -> Content:
    """It is turned into plain HTML, whose reader knows lists and tables."""
    try:
        return read_html("".join(_html(text, 0)), from_markdown=True)
    except RecursionError as error:
        raise InputError("it is nested too deeply; --format prose reads it as it stands") from error


def _html(text: str, lines_above: int) -> Iterator[str]:
    return _written(publish_doctree(text, settings_overrides=_SETTINGS), 0, lines_above)


def _written(node: Any, depth: int, lines_above: int) -> Iterator[str]:
    """`depth` counts the sections that are open."""
    if isinstance(node, nodes.Text):
        yield escape(
            node.astext().replace("\n", " ") if isinstance(node.parent, nodes.Inline) else node.astext()
        )
    elif isinstance(node, nodes.problematic):
        yield _role(node.astext())
    elif isinstance(node, nodes.system_message):  # it holds whatever could not be read
        for unread in node.findall(nodes.literal_block):
            if node["level"] > 2:
                yield from _directive(unread.astext(), lines_above + node.get("line", 1))
    elif isinstance(node, nodes.footnote_reference | nodes.citation_reference):
        yield f"[{escape(node.astext())}]"
    elif not isinstance(node, _UNSEEN) and "system-messages" not in node["classes"]:
        is_heading = isinstance(node, nodes.title) and isinstance(node.parent, nodes.section)
        tag = (
            f"h{min(depth, 6)}"
            if is_heading
            else "p"
            if isinstance(node, nodes.title)
            else _TAGS.get(node.tagname)
        )
        if tag:
            yield f'<{tag} data-sourcepos="{lines_above + node.line - is_heading if node.line else ""}">'
        for child in node.children:
            yield from _written(child, depth + isinstance(node, nodes.section), lines_above)
        yield f"</{tag}>" if tag else "<br>" if isinstance(node, nodes.line) else ""


def _role(source: str) -> str:
    if not (found := _ROLE.match(source)):
        return escape(source)
    return escape(found[2]) if found[1] in _ROLES_OF_PROSE else f"<code>{escape(found[2])}</code>"


def _directive(source: str, line: int) -> Iterator[str]:
    """Most describe something: their argument is code, such as a signature, and their body is more text."""
    found = _DIRECTIVE.match(source)
    name, argument, body = (
        (found[1], _OPTION.sub("", found[2]), found[3] or "") if found else ("code", "", source)
    )
    if name in _OF_NO_TEXT:
        return
    if name in _OF_PROSE:
        yield from _html(" ".join(argument.split()), line - 1)
    elif name not in _OF_CODE or not body:
        yield f'<pre data-sourcepos="{line}">{escape(argument.strip())}</pre>'
    if name in _OF_CODE:
        yield f'<pre data-sourcepos="{line}">{escape(textwrap.dedent(body))}</pre>'
    elif found and body:
        yield from _html(textwrap.dedent(body), line - 1 + source.count("\n", 0, found.start(3)))
