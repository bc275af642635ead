"""Turn a dependency parse into a binary tree over content words, keeping heads and relations.

The target shape is `(agent ((verb patient) (with instrument)))`. A verb or preposition takes its right
dependents nearest first, then its left ones; any other word takes its left ones first. Trees are built in
their encoded form, in which joining two is one concatenation.
"""

from bisect import bisect
from collections.abc import Sequence, Sized
from typing import NamedTuple

from distgraph_ingest.errors import LimitError
from distgraph_ingest.grammar.tokens import TokenType, token_type
from distgraph_ingest.tree import SYMBOL_SEPARATOR, Join, Relation, Tree, decode, encode

RULES_VERSION = 3  # raise it with any change that alters a tree, so that an ingest parses again
MAX_TOKENS = 4000  # in a sentence

_HEAD_LEFT = {relation: SYMBOL_SEPARATOR + encode((Join(relation, False),)) for relation in Relation}
_HEAD_RIGHT = {relation: SYMBOL_SEPARATOR + encode((Join(relation, True),)) for relation in Relation}
_RIGHT_FIRST = frozenset({"VERB", "AUX", "ADP", "SCONJ"})
_SUBJECTS = frozenset({"nsubj", "nsubjpass", "csubj", "csubjpass", "expl"})
_OUT_OF_TURN = frozenset({"prt", "conj", "parataxis"})
_GOVERNING = frozenset({"prep", "agent", "dative", "pcomp", "conj"})
_DESCRIBING = frozenset({"amod", "acl", "relcl"})
_RELATIVE_PRONOUNS = frozenset({"who", "whom", "which", "that"})


class Token(NamedTuple):
    """One token of a sentence. `head` indexes the same sentence; a root is its own head."""

    form: str
    lemma: str
    pos: str
    tag: str
    label: str
    head: int


def constituents(tokens: Sequence[Token]) -> Tree:
    """The tree of one sentence, which is empty if no word is kept. Every preposition is kept."""
    tree = encoded_tree(
        [token_type(*token[:5]) for token in tokens], [token.head for token in tokens], drop_dangling=False
    )
    return decode(tree) if tree else ()


def check_length(tokens: Sized) -> None:
    """Refuse a given sentence that is longer than any passage of prose can be."""
    if len(tokens) > MAX_TOKENS:
        raise LimitError(f"the sentence is over the limit of {MAX_TOKENS:,} tokens")


def encoded_tree(
    tokens: Sequence[TokenType],
    heads: Sequence[int],
    levels: Sequence[int] | None = None,
    drop_dangling: bool = True,
) -> str:
    """`constituents` for bulk work: it takes shared token types, and gives the encoded tree.

    With `levels`, every given bracket survives. A preposition dangles if nothing that it governs is kept.
    """
    dependents: dict[int, list[int]] = {head: [] for head in heads}
    roots: list[int] = []
    for index, head in enumerate(heads):
        (roots if head == index else dependents[head]).append(index)
    inner = list(roots)
    for index in inner:  # grows as it goes, so that every head comes before its dependents
        inner += filter(dependents.__contains__, dependents[index])

    trees = [token.leaf for token in tokens]
    for index in [i for i, token in enumerate(tokens) if token.label in _GOVERNING and token.pos == "ADP"]:
        if drop_dangling and not _governs(index, tokens, dependents):
            trees[index] = ""
    relations = [
        _role_of_noun(token, [tokens[i] for i in dependents.get(index, ())])
        if token.pos == "VERB" and token.label in _DESCRIBING
        else token.relation
        for index, token in enumerate(tokens)
    ]
    for index in reversed(inner):
        token = tokens[index]
        below = [i for i in dependents[index] if trees[i]]
        if len(below) > 1:
            below = _in_turn(index, below, tokens, dependents)
            if levels:
                below.sort(key=levels.__getitem__)
        if tree := trees[index]:
            for i in below:
                if i < index:
                    tree = f"{trees[i]}{SYMBOL_SEPARATOR}{tree}{_HEAD_RIGHT[relations[i]]}"
                else:
                    tree = f"{tree}{SYMBOL_SEPARATOR}{trees[i]}{_HEAD_LEFT[relations[i]]}"
            trees[index] = tree
        elif below:
            trees[index] = _headless(below, trees, relations, copula=token.pos == "AUX")
            relations[index] = Relation.OTHER
    tops = [root for root in roots if trees[root]]
    return _headless(tops, trees, relations, copula=False) if tops else ""


def _governs(preposition: int, tokens: Sequence[TokenType], dependents: dict[int, list[int]]) -> bool:
    """Whether any word after a preposition, and under it, is kept and is not another preposition."""
    below = [i for i in dependents.get(preposition, ()) if i > preposition or tokens[i].label == "pobj"]
    for i in below:  # grows as it goes
        if tokens[i].leaf and tokens[i].pos != "ADP":
            return True
        below += dependents.get(i, ())
    return False


def _in_turn(
    head: int, below: list[int], tokens: Sequence[TokenType], dependents: dict[int, list[int]]
) -> list[int]:
    """The order in which a head takes its dependents, which are given from left to right."""
    split = bisect(below, head)
    left, right = below[:split][::-1], below[split:]
    if tokens[head].pos not in _RIGHT_FIRST:
        return left + right
    for i in [i for i in right if tokens[i].label in _OUT_OF_TURN]:
        if tokens[i].label == "prt":  # "give it up" and "give up on it" share (give up)
            right.remove(i)
            right.insert(0, i)
        elif any(tokens[j].label in _SUBJECTS for j in dependents.get(i, ())):  # a clause beside this one
            right.remove(i)
            left.append(i)
    return right + left


def _headless(below: list[int], trees: list[str], relations: list[Relation], copula: bool) -> str:
    """Join the dependents of a dropped word. The first stands in for it, until a copula meets its subject."""
    first = below[0]
    tree = trees[first]
    said = (
        relations[first] if relations[first] in (Relation.PREDICATE, Relation.PREPOSITION) else Relation.OTHER
    )
    for i in below[1:]:
        is_subject = copula and relations[i] is Relation.SUBJECT
        relation = said if is_subject else Relation.OTHER
        if i < first:
            tree = (
                f"{trees[i]}{SYMBOL_SEPARATOR}{tree}{(_HEAD_LEFT if is_subject else _HEAD_RIGHT)[relation]}"
            )
        else:
            tree = (
                f"{tree}{SYMBOL_SEPARATOR}{trees[i]}{(_HEAD_RIGHT if is_subject else _HEAD_LEFT)[relation]}"
            )
    return tree


def _role_of_noun(verb: TokenType, dependents: list[TokenType]) -> Relation:
    """The relation of a verb that describes a noun says which role the noun plays."""
    if verb.label != "relcl":
        return {"VBG": Relation.SUBJECT_OF, "VBN": Relation.OBJECT_OF}.get(verb.tag, verb.relation)
    labels = {token.label: token.form.lower() in _RELATIVE_PRONOUNS for token in dependents}
    if labels.get("nsubj"):
        return Relation.SUBJECT_OF
    if labels.get("nsubjpass") or labels.get("dobj"):
        return Relation.OBJECT_OF
    if "nsubj" in labels and not labels.keys() & {"dobj", "advmod", "prep", "xcomp", "ccomp"}:
        return Relation.OBJECT_OF
    return verb.relation
