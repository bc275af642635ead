"""Turn a dependency parse into a binary tree over content words, keeping heads and relations.

The target shape is `(agent ((verb patient) (with instrument)))`. A verb or preposition takes its right
dependents nearest first, then its left ones; any other word takes its left ones first.
"""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from distgraph_ingest.tree import Join, Relation, Symbol, Tree, Word

RULES_VERSION = 1  # raise it with any change that alters a tree, so that an ingest parses again
KEPT = frozenset({"NOUN", "PROPN", "VERB", "ADJ", "ADV", "ADP"})

_RELATIONS = {
    "nsubj": Relation.SUBJECT,
    "agent": Relation.SUBJECT,
    "dobj": Relation.OBJECT,
    "nsubjpass": Relation.OBJECT,
    "dative": Relation.RECIPIENT,
    "amod": Relation.MODIFIER,
    "compound": Relation.COMPOUND,
    "nmod": Relation.COMPOUND,
    "poss": Relation.POSSESSOR,
    "advmod": Relation.ADVERB,
    "npadvmod": Relation.TIME,
    "prt": Relation.PARTICLE,
    "prep": Relation.PREPOSITION,
    "pobj": Relation.COMPLEMENT,
    "pcomp": Relation.COMPLEMENT,
    "conj": Relation.CONJUNCT,
    "appos": Relation.APPOSITION,
    "attr": Relation.PREDICATE,
    "acomp": Relation.PREDICATE,
    "oprd": Relation.PREDICATE,
    "xcomp": Relation.INFINITIVE,
    "ccomp": Relation.CLAUSE,
    "advcl": Relation.CLAUSE,
    "csubj": Relation.CLAUSE,
    "acl": Relation.CLAUSE,
    "relcl": Relation.CLAUSE,
}
_RELATIVE_PRONOUNS = frozenset({"who", "whom", "which", "that"})


class Token(NamedTuple):
    """One token of a sentence. `head` indexes the same sentence; a root is its own head."""

    form: str
    lemma: str
    pos: str
    tag: str
    label: str
    head: int


class _Subtree(NamedTuple):
    symbols: list[Symbol]
    relation: Relation  # to whichever word it goes on to join


def constituents(tokens: Sequence[Token]) -> Tree:
    """The tree of one sentence, which is empty if no word is kept."""
    dependents: list[list[int]] = [[] for _ in tokens]
    order = []
    for index, token in enumerate(tokens):
        (order if token.head == index else dependents[token.head]).append(index)
    roots = list(order)
    for index in order:  # grows as it goes, so that every head comes before its dependents
        order.extend(dependents[index])

    built: dict[int, _Subtree] = {}
    for index in reversed(order):
        token = tokens[index]
        below = [dependent for dependent in dependents[index] if dependent in built]
        if word := kept_word(token.form, token.lemma, token.pos):
            left = [(built[i], True) for i in reversed(below) if i < index]
            right = [(built[i], False) for i in below if i > index]
            symbols = _attach(word, right + left if token.pos in ("VERB", "ADP") else left + right)
            built[index] = _Subtree(symbols, _relation(tokens, index, dependents[index]))
        elif below:
            built[index] = _Subtree(_in_order([built[i] for i in below], token.pos == "AUX"), Relation.OTHER)
    tops = [built[root] for root in roots if root in built]
    return tuple(_in_order(tops, copula=False)) if tops else ()


@lru_cache(maxsize=1 << 16)
def kept_word(form: str, lemma: str, pos: str) -> Word | None:
    """The leaf for a token, or None if it is a function word, a number, a sign or an address."""
    text = unicodedata.normalize("NFC", lemma.lower())
    if pos not in KEPT or not any(map(str.isalpha, text)) or any(sign in text for sign in "()/@<>="):
        return None
    return Word(text, unicodedata.normalize("NFC", form.lower()), pos)


def _attach(head: Word, dependents: list[tuple[_Subtree, bool]]) -> list[Symbol]:
    symbols: list[Symbol] = [head]
    for dependent, on_the_left in dependents:
        if on_the_left:
            symbols[:0] = dependent.symbols
        else:
            symbols += dependent.symbols
        symbols.append(Join(dependent.relation, on_the_left))
    return symbols


def _in_order(dependents: list[_Subtree], copula: bool) -> list[Symbol]:
    """Join the dependents of a dropped word. Around a copula, the subject becomes the head."""
    symbols = dependents[0].symbols
    has_subject = copula and dependents[0].relation is Relation.SUBJECT
    for dependent in dependents[1:]:
        becomes_head = copula and not has_subject and dependent.relation is Relation.SUBJECT
        said_of_subject = has_subject and dependent.relation in (Relation.PREDICATE, Relation.PREPOSITION)
        symbols += dependent.symbols
        symbols.append(Join(dependent.relation if said_of_subject else Relation.OTHER, becomes_head))
        has_subject = has_subject or becomes_head
    return symbols


def _relation(tokens: Sequence[Token], index: int, dependents: list[int]) -> Relation:
    """A token's relation to its head. A verb that describes a noun says which role the noun plays."""
    token = tokens[index]
    if token.pos == "VERB" and token.label in ("amod", "acl", "relcl"):
        labels = {tokens[i].label: tokens[i] for i in dependents}
        if token.label != "relcl":
            if token.tag == "VBG":
                return Relation.SUBJECT_OF
            if token.tag == "VBN":
                return Relation.OBJECT_OF
        else:
            for label, relation in (("nsubj", Relation.SUBJECT_OF), ("nsubjpass", Relation.OBJECT_OF)):
                if label in labels and labels[label].form.lower() in _RELATIVE_PRONOUNS:
                    return relation
            if "dobj" in labels:
                if labels["dobj"].form.lower() in _RELATIVE_PRONOUNS:
                    return Relation.OBJECT_OF
            elif "nsubj" in labels and not labels.keys() & {"advmod", "prep", "xcomp", "ccomp"}:
                return Relation.OBJECT_OF
    return _RELATIONS.get(token.label, Relation.OTHER)
