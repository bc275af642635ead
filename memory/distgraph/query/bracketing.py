"""Bracket a bare string of lemmas, such as `dog chase cat`, which a tagger would take for one noun compound.

The memory knows how often each word was a noun, a verb and so on. The likeliest sequence of those, given how
readily one follows another in a short English phrase, then decides the tree.
"""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from distgraph_ingest.grammar.dependencies import Token, constituents
from distgraph_ingest.grammar.languages import PREPOSITIONS
from distgraph_ingest.tree import Tree, Word

_TAGS = ("NOUN", "VERB", "ADJ", "ADV", "ADP")
# How readily each of `_TAGS`, or last the end of the phrase, comes next.
_NEXT = {
    "": (1, 0.6, 1, 0.3, 0.3, 1),
    "NOUN": (0.3, 1, 0.02, 0.3, 1, 1),
    "VERB": (1, 0.05, 1, 0.5, 1, 0.5),
    "ADJ": (1, 0.02, 0.2, 0.02, 0.2, 0.1),
    "ADV": (0.05, 1, 1, 0.3, 0.3, 0.5),
    "ADP": (1, 0.05, 1, 0.1, 0.1, 0.2),
}
_SECOND_VERB = 0.05
_NO_VERB = 0.1  # for three words or more, or a source that has a role


class Choice(NamedTuple):
    """A word that a token may be, how often that has had each tag, and what it counts against the token's others."""

    word: str
    tags: Mapping[str, int]
    weight: float


def bracket(choices: Sequence[Sequence[Choice]], wants_a_verb: bool) -> Tree:
    """The tree of some tokens, with heads and relations. Each is whichever of its choices best fits its place."""
    # For each token and tag: the best of its choices, and how well that fits.
    fits = [
        [max(column, key=lambda fit: fit[0]) for column in zip(*map(_fits, own), strict=True)]
        for own in choices
    ]
    tags = _likeliest_tags([[share for share, _ in own] for own in fits], wants_a_verb or len(choices) > 2)
    words = [own[_TAGS.index(tag)][1] for own, tag in zip(fits, tags, strict=True)]
    # The words are literal, so stand-ins go through the rules that would lower or drop them.
    tokens = [
        Token("w", "w", tag, "", *link) for tag, link in zip(tags, _dependencies(words, tags), strict=True)
    ]
    leaves = map(Word, words, words, tags)
    return tuple(next(leaves) if isinstance(symbol, Word) else symbol for symbol in constituents(tokens))


def _fits(choice: Choice) -> list[tuple[float, str]]:
    """How readily a word is each of `_TAGS`. Names and figures count as nouns."""
    word, counts, weight = choice
    seen = [
        counts.get(tag, 0) + (tag == "NOUN") * (counts.get("PROPN", 0) + counts.get("NUM", 0))
        for tag in _TAGS
    ]
    prior = (0.01, 0.01, 0.01, 0.01, 1) if word in PREPOSITIONS else (0.1, 0.1, 0.02, 0.01, 0.001)
    whole = sum(seen) + sum(prior)
    return [
        (weight * ((count + extra) / whole + 0.02 * extra), word)
        for count, extra in zip(seen, prior, strict=True)
    ]


def _likeliest_tags(shares: list[list[float]], wants_a_verb: bool) -> list[str]:
    """Viterbi, over the last tag and whether there has been a verb."""
    best: dict[tuple[str, bool], tuple[float, list[str]]] = {("", False): (0.0, [])}
    for word in shares:
        previous, best = best, {}
        for (last, has_verb), (score, tags) in previous.items():
            for tag, share, readiness in zip(_TAGS, word, _NEXT[last], strict=False):
                repeated = _SECOND_VERB if has_verb and tag == "VERB" else 1
                candidate = score + math.log(share * readiness * repeated), [*tags, tag]
                state = tag, has_verb or tag == "VERB"
                best[state] = max(best.get(state, candidate), candidate)
    return max(
        (score + math.log(_NEXT[last][-1] * (1 if has_verb or not wants_a_verb else _NO_VERB)), tags)
        for (last, has_verb), (score, tags) in best.items()
    )[1]


def _dependencies(words: Sequence[str], tags: list[str]) -> list[tuple[str, int]]:
    """A label and a head for each word. No two links cross, so the tree keeps the words in order."""
    links: dict[int, tuple[str, int]] = {}
    for index in reversed(range(len(tags) - 1)):  # modifiers lean on what follows
        tag, following = tags[index], tags[index + 1]
        if tag in ("NOUN", "ADJ") and following in ("NOUN", "ADJ"):
            links[index] = "amod" if tag == "ADJ" else "compound", links.get(index + 1, ("", index + 1))[1]
        elif tag == "ADV" and following in ("VERB", "ADJ", "ADV"):
            links[index] = "advmod", index + 1

    heads = [index for index in range(len(tags)) if index not in links]
    root = next((index for index in heads if tags[index] == "VERB"), heads[0])
    governor = last = heads[0]
    for index in heads[1:]:
        tag = tags[index]
        if index == root:
            links[heads[0]] = "nsubj" if tags[heads[0]] == "NOUN" else "dep", root
        elif tag == "VERB":
            links[index] = "xcomp", governor
        elif tag == "ADP":
            links[index] = "prep", last if words[index] == "of" else governor
        elif tags[last] == "ADP":
            links[index] = "pobj", last
        else:
            links[index] = {"NOUN": "dobj", "ADJ": "acomp", "ADV": "advmod"}[tag], governor
        governor, last = index if tag == "VERB" else governor, index
    return [links.get(index, ("ROOT", index)) for index in range(len(tags))]
