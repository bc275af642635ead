"""Take out of a text whatever is no part of its words, and remember where the rest came from."""

import html
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable

from distgraph_ingest.cleaning.wrapping import BROKEN_WORD, IsWord, rejoined

_Replacement = Callable[[re.Match[str]], str]

_BRACKETS = {"LRB": "(", "RRB": ")", "LSB": "[", "RSB": "]", "LCB": "{", "RCB": "}"}
_INFORMAL = {
    "wanna": "want to",
    "gonna": "going to",
    "lemme": "let me",
    "gimme": "give me",
    "gotta": "got to",
    "outta": "out of",
    "dunno": "do not know",
}
_UNITS = {"mile", "miles", "inch", "inches", "feet", "foot", "metre", "metres", "meter", "meters", "sec"}
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"


def _nothing(_: re.Match[str]) -> str:
    return ""


def _first_group(found: re.Match[str]) -> str:
    return found[1]


def _unless_a_power(found: re.Match[str]) -> str:
    """`m²`, `x³` and `10⁶` are powers. After a longer word, or punctuation, a raised number is a citation."""
    base = found[1]
    return found[0] if base and (len(base) <= 2 or base.isdigit() or base in _UNITS) else base


def _in_full(found: re.Match[str]) -> str:
    return found[0][0] + _INFORMAL[found[0].lower()][1:]


def _code(found: re.Match[str]) -> str:
    """Words in backticks are words. Other code gives way to a pronoun, which fills its place and is dropped."""
    return found[1] if re.fullmatch(r"[^\W_]+(?:[ -][^\W_]+)*", found[1]) else "this"


# In order. Each is tried only if the text holds its first item, which spares most texts nearly all of them.
_ASCII_RULES: list[tuple[str, re.Pattern[str], _Replacement]] = [
    ("\x1b", re.compile(r"\x1b(\[[0-9;]*[A-Za-z])?"), _nothing),
    ("$$", re.compile(r"\$\$[^$]+\$\$"), _nothing),  # formulas
    ("$", re.compile(r"(?<![\w$])\$(?=[^$]*[\\^_=])[^\s$](?:[^$]{0,300}[^\s$])?\$(?!\w)"), lambda _: "this"),
    ("}", re.compile(r"(?<!\w)\{[\w:-]+\}(?=[\w`])"), _nothing),  # a role in MyST: {ref}`name`
    ("`", re.compile(r"(?<![\w`])`([^`\s](?:[^`']{0,300}[^`\s'])?)`(?!`)"), _code),
    ("()", re.compile(r"(?<![\w.])[A-Za-z_][\w.]*\(\)"), lambda _: "this"),
    (
        "&",
        re.compile(r"&(?:amp;)*(#\d{1,7};|#[xX][0-9a-fA-F]{1,6};|\w{2,30};)"),
        lambda m: html.unescape("&" + m[1]),
    ),
    ("<", re.compile(r"(?is)<(script|style)\b.*?</\1>|<!--.*?(?:-->|\Z)"), lambda _: " "),
    ("<", re.compile(r"(?i)<(?:br|/?p|/?div|/?li)\s*/?>"), lambda _: " "),
    ("<", re.compile(r"""</?[A-Za-z][\w:-]*(?:\s+[\w:-]+=(?:"[^"]*"|'[^']*'|[^\s<>]+))*\s*/?>"""), _nothing),
    ("<", re.compile(r" ?<\w+://[^\s<>]*>"), _nothing),
    # Of wikis and note-taking programs: embedded files, links, comments, callouts and the names of blocks.
    ("![[", re.compile(r"!\[\[[^\[\]]*\]\]"), _nothing),
    ("[[", re.compile(r"\[\[(?:[^\[\]|]*\|)*([^\[\]|]*)\]\]"), lambda link: link[1].replace("#", " ")),
    ("%%", re.compile(r"(?s)(?<!\S)%%.*?%%(?!\S)"), _nothing),
    ("[!", re.compile(r"\[!\w+\][+-]?"), _nothing),
    ("^", re.compile(r"(?m) \^[\w-]+$"), _nothing),
    ("](", re.compile(r"!?\[([^\[\]]*)\]\([^()\s]*\)"), _first_group),
    (
        "[",
        re.compile(
            r" ?\[(?:\d[\d,–\- ]*|\^\w+|(?:note|nb) \d+|\w+ needed|edit|sic|\w+\?)\]|(?<=\S)\[[a-z]\](?!\w)"
        ),
        _nothing,
    ),
    ("B-", re.compile(r"-([LR][RSC]B)-"), lambda found: _BRACKETS[found[1]]),
    ("*", re.compile(r"(?<![\w*])\*{1,3}(?=\w)|(?<=[\w.,!?])\*{1,3}(?![\w*])"), _nothing),
    ("_", re.compile(r"(?<!\w)_{1,2}([^\W_][^_]{0,200})_{1,2}(?!\w)"), _first_group),
    ("nna", re.compile(r"\b([Ww]an|[Gg]on)na\b"), _in_full),
    ("mme", re.compile(r"\b([Ll]em|[Gg]im)me\b"), _in_full),
    ("tta", re.compile(r"\b([Gg]ot|[Oo]ut)ta\b"), _in_full),
    ("nno", re.compile(r"\b([Dd]un)no\b"), _in_full),
    ("~~", re.compile(r"~~"), _nothing),
    ("==", re.compile(r"(?<!\S)==(\w[^=]{0,200}?\S)=="), _first_group),
]
# Joiners carry meaning in Arabic and Indic scripts, so there they stay.
_INVISIBLE = re.compile(
    "\xad(?:[ \t]*\n\\s*)?|(?<![\u0600-\u0dff])[\u200c\u200d]|[\x01-\x08\x0e-\x1a\x7f-\x84\x86-\x9f\u034f\u061c\u180e"
    "\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff\ufff9-\ufffc\U000e0000-\U000e01ef]"
)
_OTHER_RULES: list[tuple[re.Pattern[str], _Replacement]] = [
    (
        re.compile("[\ufb00-\ufb06\u0132\u0133\uff10-\uff19\uff21-\uff3a\uff41-\uff5a]"),
        lambda m: unicodedata.normalize("NFKC", m[0]),
    ),
    (re.compile(rf"(?<![^\W{_RAISED}])([^\W{_RAISED}]*)[{_RAISED}]+(?:[,˒][{_RAISED}]+)*"), _unless_a_power),
    (re.compile(r"(?<=[\w.,])[†‡]+"), _nothing),
]
_SIGNS = re.compile(r"(?:[^\w\s]|_){8,}")  # a tokeniser peels these off one by one, in quadratic time
_WORD = re.compile(r"\S+")
_SPACES = re.compile(r"^\s+|\s{2,}")


class Plain:
    """`text` is what the parser reads. `is_word` helps to mend the words that a line's end has broken."""

    def __init__(self, written: str, is_word: IsWord) -> None:
        self.text = written
        # For each change made: where each kept or new piece starts in the text after it, and in that before.
        self._maps: list[tuple[list[int], list[int]]] = []
        self._replace(_INVISIBLE, _nothing)
        for sign, pattern, replacement in _ASCII_RULES:
            if sign in self.text:
                self._replace(pattern, replacement)
        if not self.text.isascii():
            self._replace(_INVISIBLE, _nothing)  # an entity may have stood for one
            for pattern, replacement in _OTHER_RULES:
                self._replace(pattern, replacement)
            if not unicodedata.is_normalized("NFC", self.text):
                self._replace(_WORD, lambda word: unicodedata.normalize("NFC", word[0]))
        self._replace(_SIGNS, lambda run: f"{run[0][:3]} {run[0][-3:]}")
        if "\n" in self.text:
            self._replace(BROKEN_WORD, lambda found: rejoined(found, is_word))
        if (spaced := " ".join(self.text.split())) != self.text:
            self._replace(_SPACES, lambda run: " " if run.start() else "")
        self.text = spaced

    def source(self, offset: int) -> int:
        """Where the character at an offset of `text` was written."""
        for after, before in reversed(self._maps):
            piece = bisect_right(after, offset) - 1
            offset = before[piece] + offset - after[piece]
            if piece + 1 < len(before):  # a replacement may be longer than what it replaced
                offset = min(offset, before[piece + 1])
        return offset

    def _replace(self, pattern: re.Pattern[str], replacement: _Replacement) -> None:
        after, before = [0], [0]

        def replaced(found: re.Match[str]) -> str:
            new, start = replacement(found), after[-1] + found.start() - before[-1]
            after.extend((start, start + len(new)))
            before.extend(found.span())
            return new

        self.text = pattern.sub(replaced, self.text)
        if len(after) > 1:
            self._maps.append((after, before))
