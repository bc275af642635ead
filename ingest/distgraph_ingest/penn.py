"""Read Penn Treebank trees, from a file or from benepar, into the same kind of tree that prose gives.

Heads turn the constituents into dependencies, and each remembers the level of its bracket. The binary
tree that is built from those therefore holds every given bracket.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from distgraph_ingest.dependencies import check_length, constituents
from distgraph_ingest.english import Tagged, in_context, tagged
from distgraph_ingest.errors import InputError, excerpt
from distgraph_ingest.head_rules import headed
from distgraph_ingest.hyphens import rejoin
from distgraph_ingest.tokens import token

_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_ESCAPE = re.compile(r"-[LR][RSC]B-|\\([/*])")
_INSIDE = {
    **dict.fromkeys(["be", "am", "is", "are", "was", "were", "been", "being", "'m", "'s", "'re"], "be"),
    **dict.fromkeys(["get", "gets", "got", "gotten", "getting"], "get"),
    "by": "by",
    "that": "that",
}
_INDEX = re.compile(r"[-=]\d+|\|.*")
_LOOSE_SPACE = re.compile(r" (?=[.,;:!?%)\]}]|n't|'(?:s|re|ve|ll|d|m|')?(?: |$))|(?<=[(\[{$]) |(?<=``) ")


class _Opening(NamedTuple):
    """What follows a "(": a phrase's label, or a word and the brackets that close after the word's own."""

    category: str
    form: str
    tag: str
    closes: int


def read_penn(text: str) -> list[tuple[str, str]]:
    """The text and encoded tree of each bracketed sentence that keeps a word."""
    before, *openings = text.split("(")
    if before.strip():
        raise InputError(f'"{excerpt(before.strip())}" is outside any bracket')
    sentences = []
    open_phrases: list[tuple[list[str], list[int]]] = []  # each one's label and categories, and head words
    words: list[_Opening] = []
    arcs: list[tuple[int, int, str, int]] = []  # dependent, head, label, level
    for opening in map(_read_opening, openings):
        category, form, _, closes = opening
        if closes < 0:
            open_phrases.append(([category], []))
            continue
        head = len(words)
        if form:
            words.append(opening)
        if closes > len(open_phrases):
            raise InputError('the tree is unbalanced: a ")" closes nothing')
        while open_phrases:
            categories, heads = open_phrases[-1]
            if category:  # traces have none, nor have phrases that hold nothing else
                categories.append(category)
                heads.append(head)
            if not closes:
                break
            closes -= 1
            open_phrases.pop()
            if heads:
                category, place, found = headed(*categories)
                head, level = heads[place], len(arcs)
                for child, governor, label in found:
                    arcs.append((heads[child], heads[governor], label, level))
        else:
            sentences += _sentence(words, arcs)
            words, arcs = [], []
    if open_phrases:
        raise InputError('the tree is unbalanced: a "(" is never closed')
    return sentences


@lru_cache(maxsize=1 << 17)
def _read_opening(text: str) -> _Opening:
    inside, closed, after = text.partition(")")
    parts = inside.split()
    closes = after.count(")")
    if stray := after.replace(")", " ").strip():
        raise InputError(f'"{excerpt(stray)}" has no tag; write each word as in (NN bread)')
    if not closed and len(parts) < 2:
        return _Opening(_INDEX.sub("", "".join(parts)), "", "", -1)
    if len(parts) != 2 or not closed:
        raise InputError(
            f'"({excerpt(text.strip())}" is neither a phrase nor a tagged word, such as (NN bread)'
        )
    tag, form = parts[0].lstrip("^").partition("|")[0] or "XX", parts[1]
    if tag == "-NONE-":
        return _Opening("", "", "", closes)
    form = _ESCAPE.sub(lambda found: found[1] or _ESCAPES[found[0]], form)
    return _Opening(f"{tag} {_INSIDE.get(form.lower(), '')}", form, tag, closes)


def _sentence(words: list[_Opening], arcs: list[tuple[int, int, str, int]]) -> list[tuple[str, str]]:
    if not words:
        return []
    check_length(words)
    heads, labels, levels = list(range(len(words))), ["ROOT"] * len(words), [0] * len(words)
    for dependent, head, label, level in arcs:
        heads[dependent], labels[dependent], levels[dependent] = head, label, level
    _, forms, tags, _ = zip(*words, strict=True)
    tokens = in_context(list(map(_tagged, forms, tags, labels)))
    text = _LOOSE_SPACE.sub("", " ".join(forms)).replace("``", '"').replace("''", '"')
    if not any(token.pos for token in tokens):
        raise InputError(
            f'the tags, such as "{excerpt(tags[0])}", are not those of the English Penn Treebank. '
            "Use --format trees for unlabelled trees, and CoNLL-U for other languages."
        )
    if "HYPH" in tags:
        rejoin(tokens, heads, ["HYPH" not in tags[i : i + 2] for i in range(len(tags))])
        text = text.replace(" - ", "-")
    tree = constituents(tokens, heads, levels)
    return [(text, tree)] if tree else []


@lru_cache(maxsize=1 << 17)
def _tagged(form: str, tag: str, label: str) -> Tagged:
    """The older treebanks tag every `to` alike, and keep a hyphenated word whole."""
    prefix, hyphen, last = form.rpartition("-")
    if prefix and last:
        part = tagged(last, tag, label).token
        return tagged(form, tag, label)._replace(
            token=token(form, prefix + hyphen + part.lemma, part.pos, tag, label)
        )
    return tagged(form, "IN" if tag == "TO" and label != "aux" else tag, label)
