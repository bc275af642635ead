"""Read Penn Treebank trees, from a file or from benepar, into the same kind of tree that prose gives.

Heads turn the constituents into dependencies, and each remembers the level of its bracket. The binary
tree that is built from those therefore holds every given bracket.
"""

import re
from functools import lru_cache

from distgraph_ingest.errors import InputError, excerpt
from distgraph_ingest.grammar.dependencies import MAX_TOKENS, check_length
from distgraph_ingest.grammar.english import English
from distgraph_ingest.grammar.hyphens import rejoin
from distgraph_ingest.grammar.sentences import Voice, encoded_trees
from distgraph_ingest.grammar.tokens import Parse
from distgraph_ingest.treebanks.head_rules import headed

_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_ESCAPE = re.compile(r"-[LR][RSC]B-|\\([/*])")
_INSIDE = {
    **dict.fromkeys(["be", "am", "is", "are", "was", "were", "been", "being", "'m", "'s", "'re"], "be"),
    **dict.fromkeys(["get", "gets", "got", "gotten", "getting"], "get"),
    "by": "by",
    "that": "that",
}
_INDEX = re.compile(r"[-=]\d+|\|.*")
_LOOSE_SPACE = re.compile(r" (?:(?=[.,;:!?%)\]}]|n't|'(?:s|re|ve|ll|d|m|')?(?: |$))|(?<=[(\[{$`] ))")


def read_penn(text: str, rules: English, speaker: str = "") -> list[tuple[str, str]]:
    """The text and encoded tree of each bracketed sentence."""
    voice = Voice(speaker, "en")
    return [(sentence, encoded_trees([parse], voice)[0]) for sentence, parse in penn_parses(text, rules)]


def penn_parses(text: str, rules: English) -> list[tuple[str, Parse]]:
    """The text and parse of each."""
    before, *openings = text.split("(")
    if before.strip():
        raise InputError(f'"{excerpt(before.strip())}" is outside any bracket')
    sentences = []
    outer: list[tuple[list[str], list[int]]] = []
    categories: list[str] = []  # the label of the innermost open phrase, then its children's categories
    tops: list[int] = []  # and its children's head words
    forms: list[str] = []
    tags: list[str] = []
    heads, labels, levels = list(range(len(openings))), ["ROOT"] * len(openings), [0] * len(openings)
    level = 0
    may_be_long = len(openings) > MAX_TOKENS
    for category, form, tag, closes in map(_read_opening, openings):
        if closes < 0:
            outer.append((categories, tops))
            categories, tops = [category], []
            continue
        if form:
            categories.append(category)
            tops.append(len(forms))
            forms.append(form)
            tags.append(tag)
            if may_be_long:
                check_length(forms)
        while closes:
            if not outer:
                raise InputError('the tree is unbalanced: a ")" closes nothing')
            closes -= 1
            closed, below = categories, tops
            categories, tops = outer.pop()
            if below:  # a phrase that held only traces is gone
                category, head, arcs = headed(*closed)
                categories.append(category)
                tops.append(below[head])
                level += 1
                for child, governor, label in arcs:
                    word = below[child]
                    heads[word], labels[word], levels[word] = below[governor], label, level
        if forms and not outer:
            count = len(forms)
            sentences += _sentence(rules, forms, tags, heads[:count], labels[:count], levels[:count])
            heads[:count], labels[:count] = range(count), ["ROOT"] * count
            forms, tags = [], []
    if outer:
        raise InputError('the tree is unbalanced: a "(" is never closed')
    return sentences


@lru_cache(maxsize=1 << 17)
def _read_opening(text: str) -> tuple[str, str, str, int]:
    """What follows a "(": category, word, tag, and how many phrases end there, or -1 if one starts."""
    inside, closed, after = text.partition(")")
    parts = inside.split()
    closes = after.count(")")
    if stray := after.replace(")", " ").strip():
        raise InputError(f'"{excerpt(stray)}" has no tag; write each word as in (NN bread)')
    if not closed and len(parts) < 2:
        return (_INDEX.sub("", "".join(parts)), "", "", -1)
    if len(parts) != 2 or not closed:
        raise InputError(
            f'"({excerpt(text.strip())}" is neither a phrase nor a tagged word, such as (NN bread)'
        )
    tag, form = parts[0].lstrip("^").partition("|")[0] or "XX", parts[1]
    if tag == "-NONE-":
        return ("", "", "", closes)
    form = _ESCAPE.sub(lambda found: found[1] or _ESCAPES[found[0]], form)
    return (f"{tag} {_INSIDE.get(form.lower(), '')}", form, tag, closes)


def _sentence(
    rules: English, forms: list[str], tags: list[str], heads: list[int], labels: list[str], levels: list[int]
) -> list[tuple[str, Parse]]:
    tokens = rules.in_context(list(map(rules.whole, forms, tags, labels)))
    text = _LOOSE_SPACE.sub("", " ".join(forms)).replace("``", '"').replace("''", '"')
    unknown = [token.tag for token in tokens if not token.pos and token.form.isalpha()]
    if len(unknown) > max(len(tokens) / 5, 1) or not any(token.pos for token in tokens):
        listed = ", ".join(f'"{excerpt(tag, 12)}"' for tag in list(dict.fromkeys(unknown or tags))[:8])
        raise InputError(
            f"the tags {listed} are not those of the English Penn Treebank, so their words would be lost. Convert "
            "the file to CoNLL-U, or give its sentences as prose. If every bracket has two children, you can also "
            "take the labels off, with sed -E 's/[(][^ ()]+ /(/g', and pass --format trees."
        )
    if "HYPH" in tags:
        rejoin(tokens, heads, ["HYPH" not in tags[i : i + 2] for i in range(len(tags))])
        text = text.replace(" - ", "-")
    return [(text, Parse(0, tokens, heads, levels))]
