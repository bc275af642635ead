"""Divide a passage into stretches that no sentence may cross: items, cells, headings, lines of a chat."""

import re
from collections.abc import Iterator
from itertools import pairwise

from distgraph_ingest.document import Kind

Span = tuple[int, int]

_ITEM = r"[ \t]*(?:(?:[-*+•◦▪‣●○–]|\d{1,3}[.)]|#{1,6})[ \t]+(?:\[[ xX]\][ \t]+)?|-(?=[A-Z]))"
_MARKER = re.compile(_ITEM)
_TURN = re.compile(r"\[?\d{1,2}:\d\d|[A-Z]\w{1,20}(?: [A-Z]\w{1,20})?: ")  # a time, or a speaker
_RULE = re.compile(r"\s*([-=~*_#^])\1{2,}\s*")
_BLOCK_TAG = re.compile(
    r"(?i)</?(?:br|p|div|li|ul|ol|tr|td|th|table|h[1-6]|hr|blockquote)(?:\s[^<>]{0,300}|/)?>"
)
# Code; or a formula or a comment, over several lines.
_FENCE = re.compile(r"^```.*?(?:^```|\Z)|^(\$\$|%%)$.*?^\1$", re.MULTILINE | re.DOTALL)
_LINE_END = re.compile(r"(?<!\w-)\n")
_CELL_END = re.compile(r"\t|(?<!\w-)\n")
_PUNCTUATED = re.compile(r"[.!?…。！？](?!\w)|[,;]$", re.MULTILINE)
_ENDS_OPEN = re.compile(
    r"(?:[,;&(-]|\b(?:a|an|and|as|at|by|for|from|in|is|of|on|or|that|the|to|was|with|[A-Z]\w?\w?\.))$"
)
_CHAT_WIDTH = 60  # characters: wrapped prose has longer lines
_SHORT = 0.7  # of the longest line: wrapping would not have ended a line so early


def stretches(text: str, kind: Kind) -> list[Span]:
    """Where each one is, without list markers. Code has none."""
    if kind == "code":
        return []
    if kind in ("list", "table"):
        spans = list(_between(_LINE_END if kind == "list" else _CELL_END, text, (0, len(text))))
    elif "\n" in text:
        spans = [run for span in _between(_FENCE, text, (0, len(text))) for run in _runs_of_lines(text, span)]
    else:
        spans = [(0, len(text))]
    if "<" in text:
        spans = [part for span in spans for part in _between(_BLOCK_TAG, text, span)]
    return [
        (found.end() if (found := _MARKER.match(text, start, end)) else start, end) for start, end in spans
    ]


def _between(separator: re.Pattern[str], text: str, span: Span) -> Iterator[Span]:
    start, end = span
    for found in separator.finditer(text, start, end):
        yield start, found.start()
        start = found.end()
    yield start, end


def _runs_of_lines(text: str, span: Span) -> Iterator[Span]:
    """In plain text, most line breaks only wrap a sentence. These are the runs between those that were meant."""
    start, end = span
    lines = [line.rstrip() for line in text[start:end].split("\n")]
    width = max(map(len, lines))
    is_chat = width < _CHAT_WIDTH and len(lines) > 2 and not _PUNCTUATED.search(text, start, end)
    # One such line may be a dash or a number that a wrap has put first.
    has_items = sum(bool(_MARKER.match(line) or _TURN.match(line)) for line in lines) > 1
    offset = start
    for above, line in pairwise(lines):
        offset = text.index("\n", offset) + 1
        is_item = bool(_MARKER.match(line) or _TURN.match(line)) and (has_items or above.endswith((":", ".")))
        is_short = (
            len(above) + len(line.lstrip().partition(" ")[0]) < _SHORT * width and line.lstrip()[:1].isupper()
        )
        stands_alone = is_chat or is_short or (has_items and _MARKER.match(above) and line[:1].isupper())
        is_ruled = _RULE.fullmatch(above) or _RULE.fullmatch(line) or above.startswith("#")
        if is_item or is_ruled or (stands_alone and not _ENDS_OPEN.search(above[-12:])):
            yield start, offset - 1
            start = offset
    yield start, end
