"""Read a page as its reader sees it. Markdown, reStructuredText and Word come this way too."""

import re
from typing import Any

from lxml import etree
from lxml.html import defs

from distgraph_ingest.document import Kind
from distgraph_ingest.errors import InputError
from distgraph_ingest.formats.elements import Content, Element, first_heading

_UNSEEN = {
    *("head", "title", "script", "style", "template", "svg", "iframe"),
    *("nav", "button", "select", "rt", "annotation"),
}
_UNSEEN_ROLES = {"navigation", "search", "doc-backlink"}
_INVISIBLE_STYLE = re.compile(r"display:\s*none")
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_LISTS = {"ul", "ol", "menu"}
_BLOCKS = {
    *("address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details", "div"),
    *("dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hr", "legend", "li"),
    *("main", "p", "pre", "section", "summary", "table", "td", "th", "tr", *_HEADINGS, *_LISTS),
}
_CODE = {"code", "kbd", "samp", "tt"}
TAGS = {*defs.tags, *_BLOCKS, *_CODE, "bdi", "data", "picture", "nobr", "wbr"}
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_SPACE = re.compile(r"\s+")
_WRAPPED = re.compile(r"(?<=\w-)\s*\n\s*")
_BREAK = "\x00"  # stands for a line break that is meant, while other white space is being folded
_SIGNS = {"¶", "§", "#", "↑", "↩"}  # the text of links to a heading, or back from a footnote


def read_html(text: str, *, from_markdown: bool = False) -> Content:
    """If a page marks its main content, and that has any text, the rest is passed over.

    What came `from_markdown` keeps what its author typed: line breaks and links' addresses.
    """
    parser = etree.HTMLParser(
        encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True, no_network=True
    )
    # As a browser does, read on past the closing tags. The parser would stop there.
    root: Any = etree.fromstring(re.sub(r"(?i)</(?:body|html)\s*>", "", text).encode() or b" ", parser)
    for error in parser.error_log:
        if error.level_name == "FATAL" and root is not None:
            raise InputError(
                f"line {error.line}: the page cannot be read to its end ({error.message.strip()})"
            )
    if root is None:
        return Content([])
    title = " ".join((root.findtext("head/title") or "").split())
    reader = _Reader(from_markdown)
    for top in [] if from_markdown else root.xpath(_MAIN):
        reader.read(top)
    if all(element.kind == "heading" for element in reader.elements):
        (reader := _Reader(from_markdown)).read(root)
    return Content(reader.elements, title or first_heading(reader.elements))


_IS_MAIN = "self::main or @role='main'"
_MAIN = f"//*[{_IS_MAIN} or (self::h1 and //*[{_IS_MAIN}])][not(ancestor::*[{_IS_MAIN}])]"


class _Reader:
    """Gathers text into lines, and lines into elements. The outermost list, table, heading or `pre` sets the kind."""

    def __init__(self, from_markdown: bool) -> None:
        self.elements: list[Element] = []
        self._from_markdown = from_markdown
        self._owner: Any = None  # the node that set `_kind`
        self._kind: Kind = "paragraph"
        self._line = 1
        self._lines: list[str] = []
        self._cells: list[str] = []
        self._words: list[str] = []
        self._marker = ""  # for the list item that has just begun
        self._counts: list[int | None] = []  # for each open list: its last item's number, if it numbers them

    def read(self, top: Any) -> None:
        walk = etree.iterwalk(top, events=("start", "end"))
        passed_over = None
        for event, node in walk:
            if event == "start":
                if not self._open(node):
                    walk.skip_subtree()
                    passed_over = node
                continue
            if node is not passed_over:
                self._close(node)
            if node.tail and node is not top:
                self._words.append(node.tail)
        self._end_element()

    def _open(self, node: Any) -> bool:
        """Whether to go on to what the node holds."""
        tag = node.tag
        if tag in _UNSEEN or (node.attrib and _is_unseen(node)):
            return False
        if tag == "pre" or (
            tag == "dt" and "sig" in node.get("class", "").split()
        ):  # as Sphinx marks a signature
            self._code_block(node)
            return False
        if tag in _CODE or tag == "sup" or (tag == "a" and node.text in _SIGNS):
            self._words.append(_inline(node))
            return False
        if tag in _BLOCKS:
            self._start_block(node)
        elif tag == "br":
            self._words.append(_BREAK)
        elif self._from_markdown and tag == "img":
            self._words.append(f"{node.get('alt', '')} ")
        self._words.append(node.text or "")
        return True

    def _close(self, node: Any) -> None:
        if node.tag in _LISTS and self._counts:
            self._counts.pop()
        if node is self._owner:
            self._end_element()
            self._owner, self._kind = None, "paragraph"
        elif node.tag in _BLOCKS:
            self._boundary(node.tag, is_end=True)
        elif self._from_markdown and node.tag == "a":
            address = node.get("href", "")
            if "://" in address and address != node.text:
                self._words.append(f" <{address}>")

    def _start_block(self, node: Any) -> None:
        self._boundary(node.tag, is_end=False)
        if self._owner is None:
            self._line = _line_of(node, self._line, self._from_markdown)
            if kind := _kind_of(node):
                self._owner, self._kind = node, kind
        if node.tag in _LISTS:
            start = node.get("start", "1")
            self._counts.append(
                (int(start[:9]) if start.isdecimal() else 1) - 1 if node.tag == "ol" else None
            )
        elif node.tag == "li" and self._counts and self._kind == "list":
            if (count := self._counts[-1]) is not None:
                self._counts[-1] = count + 1
            self._marker = "  " * min(len(self._counts) - 1, 8) + (
                "- " if count is None else f"{count + 1}. "
            )

    def _code_block(self, node: Any) -> None:
        self._end_element()
        for line_break in node.iter("br"):
            line_break.tail = "\n" + (line_break.tail or "")
        if (code := "".join(node.itertext()).strip("\n").rstrip().removesuffix("¶")).strip():
            self.elements.append(Element(_line_of(node, self._line, self._from_markdown), code, "code"))

    def _boundary(self, tag: str, is_end: bool) -> None:
        """A block starts or ends here, inside whatever is open."""
        if self._kind == "paragraph":
            self._end_element()
        elif self._kind == "list" or (self._kind == "table" and tag in ("tr", "caption")):
            self._end_line()
        elif self._kind == "table" and tag in ("td", "th") and is_end:
            self._cells.append(self._taken())
        else:
            self._words.append(_BREAK)

    def _taken(self) -> str:
        """The text since the last boundary, with its white space folded."""
        text, self._words = "".join(self._words), []
        if self._kind == "paragraph" and self._from_markdown:
            text = text.replace(f"{_BREAK}\n", _BREAK).replace("\n", _BREAK)
        elif "-" in text and self._kind != "heading":
            text = _WRAPPED.sub(_BREAK, text)  # a word may have been broken there
        lines = [line.strip() for line in _SPACE.sub(" ", text).split(_BREAK)]
        if self._kind == "paragraph":
            return "\n".join(lines).strip()
        return (" " if self._kind == "heading" else "\n").join(filter(None, lines))

    def _end_line(self) -> None:
        text = self._taken()
        if any(self._cells) or text:
            self._lines.append(self._marker + "\t".join([*self._cells, text] if text else self._cells))
            self._marker = ""
        self._cells = []

    def _end_element(self) -> None:
        self._end_line()
        text, self._lines = "\n".join(self._lines), []
        level = _HEADINGS[self._owner.tag] if self._kind == "heading" else 0
        for part in filter(None, re.split(r"\n{2,}", text)):  # two line breaks end a paragraph
            self.elements.append(Element(self._line, part, self._kind, level))


def _kind_of(node: Any) -> Kind | None:
    if node.tag in _HEADINGS:
        return "heading"
    if node.tag in _LISTS:
        return "list"
    # A table that holds headings or other tables lays out the page.
    return (
        "table"
        if node.tag == "table" and next(node.iterdescendants("table", *_HEADINGS), None) is None
        else None
    )


def _is_unseen(node: Any) -> bool:
    is_hidden = "hidden" in node.attrib or bool(_INVISIBLE_STYLE.search(node.get("style", "")))
    return is_hidden or node.get("role") in _UNSEEN_ROLES


def _inline(node: Any) -> str:
    """Raised digits stay raised, and code that is more than words stays code, in backticks."""
    text = "".join(node.itertext())
    if node.tag == "sup":
        return text.translate(_RAISED) if re.fullmatch(r"[\d,\s]+", text) else text
    if node.tag == "a":
        return "" if text in _SIGNS else text
    return text if re.fullmatch(r"[^\W_]*|\s*", text) or "`" in text else f"`{text}`"


def _line_of(node: Any, otherwise: int, from_markdown: bool) -> int:
    """Where a block starts in the file that the user wrote."""
    if not from_markdown:
        return node.sourceline or otherwise
    line = node.get("data-sourcepos", "").partition(":")[0]
    return int(line[:9]) if line.isdecimal() else otherwise
