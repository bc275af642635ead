"""Find the head of a Penn Treebank constituent, and label how each other child depends on it.

A child is described by its category: its label without indexes, and after a space, what the rules need to
know of its inside, as in `NP-SBJ`, `VBD be`, `PP by` or `VP passive`. Function tags are optional.
"""

from collections.abc import Collection
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

_VERBS = frozenset({"VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "MD", "TO", "AUX", "AUXG", "BES", "HVS"})
_NOUNS = frozenset({"NN", "NNS", "NNP", "NNPS", "NX", "PRP", "EX", "WP"})
_NOUN_PHRASES = frozenset({"NP", "NML", "NAC", "WHNP"})
_ADJECTIVES = frozenset({"JJ", "JJR", "JJS", "ADJP", "WHADJP", "AFX"})
_ADVERBS = frozenset({"RB", "RBR", "RBS", "WRB", "ADVP", "WHADVP"})
_CLAUSES = frozenset({"S", "SQ", "SINV", "SBAR", "SBARQ"})
_PREPOSITIONAL = frozenset({"PP", "WHPP"})
_PUNCTUATION = frozenset({",", ".", ":", "``", "''", "-LRB-", "-RRB-", "HYPH", "NFP"})
_CONJUNCTIONS = frozenset({"CC", "CONJP"})
_ADVERBIAL = frozenset({"TMP", "ADV", "LOC", "MNR", "PRP", "EXT", "DIR", "VOC"})

# Where to look for the head, in turn: among which categories, and whether the last rather than the first.
_Search = tuple[tuple[Collection[str], bool], ...]
_NOMINAL: _Search = ((_NOUNS, True), (_NOUN_PHRASES, False), (_ADJECTIVES | {"CD", "QP", "$", "VBG"}, True))
_CLAUSAL: _Search = (({"VP"}, False), (_VERBS, False), (_CLAUSES, False), (_ADJECTIVES | {"NP", "PP"}, True))
_ADJECTIVAL: _Search = ((_ADJECTIVES - {"ADJP"}, True), ({"ADJP", "VBN", "VBG"}, False), (_NOUNS, True))
_HEADS: dict[str, _Search] = {
    **dict.fromkeys(_NOUN_PHRASES | {"NX"}, _NOMINAL),
    **dict.fromkeys(["S", "SQ", "SINV", "VP", "RRC"], _CLAUSAL),
    **dict.fromkeys(["SBAR", "SBARQ", "PRN"], ((_CLAUSES, False), (_NOUN_PHRASES | {"PP", "FRAG"}, False))),
    **dict.fromkeys(_PREPOSITIONAL, (({"IN", "TO"}, True), ({"VBG", "VBN", "RP", "PP"}, False))),
    **dict.fromkeys(["ADJP", "WHADJP"], _ADJECTIVAL),
    **dict.fromkeys(["ADVP", "WHADVP"], ((_ADVERBS, True), ({"IN", "RP", "JJ", "JJR"}, True))),
    "QP": (({"CD"}, True),),
}


class Headed(NamedTuple):
    """A constituent's category and head child, and for each other child, its governor and its label."""

    category: str
    head: int
    arcs: tuple[tuple[int, int, str], ...]


class _Child(NamedTuple):
    place: int
    base: str
    functions: frozenset[str]
    inside: str


@lru_cache(maxsize=1 << 16)
def headed(label: str, *categories: str) -> Headed:
    """Analyse one constituent. Treebanks repeat a few thousand shapes, so nearly every call is a look-up."""
    base = _child(0, label).base
    children = [_child(place, category) for place, category in enumerate(categories)]
    arcs = []
    heads = []
    for conjunct in _conjuncts(base, children):
        head = _head(base, conjunct)
        labels = {child.place: _label(base, child, head, conjunct) for child in conjunct if child is not head}
        arcs += [(place, head.place, label) for place, label in labels.items()]
        heads.append((head, _inside(base, head, conjunct, labels.values())))
    arcs += [(later.place, earlier.place, "conj") for (earlier, _), (later, _) in pairwise(heads)]
    head, inside = heads[0]
    return Headed(f"{label} {inside}", head.place, tuple(arcs))


@lru_cache(maxsize=1 << 14)
def _child(place: int, category: str) -> _Child:
    label, _, inside = category.partition(" ")
    base, *functions = [label] if label.startswith("-") else label.split("-")
    return _Child(place, base, frozenset(functions), inside)


def _conjuncts(base: str, children: list[_Child]) -> list[list[_Child]]:
    """Split a coordination at its conjunctions and commas. Anything else is one conjunct."""
    bases = [child.base for child in children]
    joints = [i for i in range(1, len(bases) - 1) if bases[i] in _CONJUNCTIONS]
    shares_noun = bases[-1] in _NOUNS and any(bases[i - 1] in _ADJECTIVES | _VERBS for i in joints)
    clauses = base in ("S", "VP") and set(bases) <= _PUNCTUATION | _CONJUNCTIONS | {base}
    if (not joints and not clauses) or shares_noun or (base != "VP" and bases.count("VP") == 1):
        return [children]
    groups: list[list[_Child]] = [[]]
    for child in children:
        separates = child.base in _CONJUNCTIONS or child.base in (",", ":")
        if separates and _content(groups[-1]) and _content(children[child.place :]):
            groups.append([])
        groups[-1].append(child)
    return groups


def _content(children: list[_Child]) -> list[_Child]:
    return [child for child in children if child.base not in _PUNCTUATION and child.base not in _CONJUNCTIONS]


def _head(base: str, children: list[_Child]) -> _Child:
    content = _content(children) or children
    content = [child for child in content if child.inside != "possessive"] or content
    for categories, last in _HEADS.get(base, ()):
        if found := [child for child in content if child.base in categories]:
            return found[-1 if last else 0]
    return content[0]


def _inside(base: str, head: _Child, children: list[_Child], labels: Collection[str]) -> str:
    """What a constituent's parent needs to know of it."""
    if base == "VP":
        if "auxpass" in labels:
            return "passive"
        return "participle" if head.base == "VBN" else head.inside if head.base == "VP" else ""
    if base == "S":
        if head.base == "S" or {"nsubj", "nsubjpass", "expl"}.intersection(labels):
            return ""
        return "bare passive" if head.inside == "passive" else "bare"
    if base == "SBAR":
        return "adverbial" if any(child.base == "IN" and child.inside != "that" for child in children) else ""
    if base in _NOUN_PHRASES:
        return "possessive" if children[-1].base == "POS" else "there" if head.base == "EX" else ""
    return head.inside if base in _PREPOSITIONAL else ""


def _label(parent: str, child: _Child, head: _Child, children: list[_Child]) -> str:
    if child.base in _PUNCTUATION or child.base in _CONJUNCTIONS:
        return "punct"
    if child.base in ("PRT", "RP"):
        return "prt"
    if child.base in _ADVERBS:
        return "advmod"
    if parent in _PREPOSITIONAL and child.place > head.place:
        return "pobj" if child.base not in _CLAUSES | _PREPOSITIONAL else "pcomp"
    if child.base in _PREPOSITIONAL:
        if child.inside == "by" and head.base == "VBN" and not child.functions:
            return "agent"
        return "dative" if "DTV" in child.functions else "prep"
    if child.base == "PRN":
        return "appos" if parent in _NOUN_PHRASES else "parataxis"
    if parent in _NOUN_PHRASES or parent == "NX":
        return _in_noun_phrase(child, head)
    if parent in _CLAUSES or parent == "VP":
        return _in_clause(parent, child, head, children)
    if child.base in _CLAUSES:
        return "xcomp" if child.inside.startswith("bare") else "ccomp"
    return "npadvmod" if child.base in _NOUNS | _NOUN_PHRASES else "advmod"


def _in_noun_phrase(child: _Child, head: _Child) -> str:
    if child.inside == "possessive" or child.base in ("PRP$", "WP$"):
        return "poss"
    if child.base in ("DT", "PDT", "WDT"):
        return "det"
    if child.base in _ADJECTIVES or child.base in _VERBS:
        return "amod"
    if child.base in _CLAUSES or child.base in ("VP", "RRC"):
        return "relcl" if child.base == "SBAR" else "acl"
    if child.base in ("CD", "QP"):
        return "nummod"
    return "compound" if child.place < head.place else "npadvmod" if child.functions else "appos"


def _in_clause(parent: str, child: _Child, head: _Child, children: list[_Child]) -> str:
    if child.base in _VERBS:
        return "auxpass" if child.inside in ("be", "get") and head.inside == "participle" else "aux"
    if child.base in ("IN", "DT"):
        return "mark"
    if child.base == "WHNP":
        return {"bare": "nsubj", "bare passive": "nsubjpass"}.get(head.inside, "dobj")
    if child.base in _CLAUSES or child.base == "VP":
        if "SBJ" in child.functions:
            return "csubj"
        if child.functions & _ADVERBIAL or child.inside == "adverbial":
            return "advcl"
        return "xcomp" if child.inside.startswith("bare") else "ccomp"
    if child.base in _ADJECTIVES:
        return "acomp"
    if child.base not in _NOUNS | _NOUN_PHRASES:
        return "dep"
    if child.functions & _ADVERBIAL:
        return "npadvmod"
    nouns = [other for other in children if other.base in _NOUN_PHRASES and not other.functions & _ADVERBIAL]
    before = [other for other in nouns if other.place < head.place] or nouns[:1]
    subjects = [other for other in nouns if "SBJ" in other.functions] or before[-1:]
    if parent != "VP" and child in subjects:
        passive = head.inside == "passive" or (head.inside == "participle" and parent == "SQ")
        return "expl" if child.inside == "there" else "nsubjpass" if passive else "nsubj"
    if head.inside == "be" or "PRD" in child.functions:
        return "attr"
    return "dative" if parent == "VP" and len(nouns) > 1 and child is nouns[0] else "dobj"
