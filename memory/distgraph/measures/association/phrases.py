"""How the two sides of a pair are taken: which words count, which is the head, and whether either is a term."""

from collections.abc import Iterator
from functools import partial
from itertools import dropwhile, takewhile
from typing import NamedTuple

import numpy as np

from distgraph.arrays.graph import Graph
from distgraph.measures.association import roles
from distgraph.measures.association.vocabulary import Vocabulary, of_term, of_words, own_share
from distgraph.options import Role
from distgraph_ingest.grammar.negation import negated_words
from distgraph_ingest.tree import Join, Relation, Tree, Word, fold


class Reading(NamedTuple):
    """One way to take a side, and its share of the whole: as a term, or as its words."""

    share: float
    vocabulary: Vocabulary
    words: list[int]


def readings(
    graph: Graph, tree: Tree, role: Role | None, is_target: bool, most: float = 1
) -> Iterator[Reading]:
    """A role is filled by the target's head alone, and the source's head comes first. A term counts at `most`."""
    if own := 0.0 if role and is_target else most * own_share(graph, tree):
        yield Reading(own, of_term(graph, tree), [0])
    words = content(graph, tree)
    if role and len(words) > 1:
        words.remove(head := head_of(graph, tree, role, is_target))
        words = [head] if is_target else [head, *words]
    yield Reading(1 - own, of_words(graph), words)


def content(graph: Graph, tree: Tree) -> list[int]:
    """A phrase's words as an active clause orders them, less prepositions and `not`, unless it has nothing else."""
    if len(tree) == 1:
        return [graph.words[tree[0][0]]]

    def join(left: list[Word], right: list[Word], how: Join) -> list[Word]:
        turned = how.relation is (Relation.OBJECT if how.head_is_right else Relation.SUBJECT)
        return right + left if turned else left + right

    (leaves,) = fold(tree, lambda word: [word], join)
    kept = [word for word in leaves if not _is_functional(graph, word)]
    return [graph.words[word.text] for word in kept or leaves]


def usable_role(graph: Graph, role: Role | None) -> Role | None:
    """Unlabelled trees and tokens have no grammar, so there a role asks for plain association."""
    return role if role and roles.has_roles(graph) else None


def as_asked(graph: Graph, source: Tree, target: Tree, role: Role | None) -> Graph:
    """The graph to read a role from: "cows do not eat" asks for what the text denies, as does the target "no meat"."""
    if not role or len(source) + len(target) < 3:
        return graph
    denials = _is_negated(graph, source, role, False) + _is_negated(graph, target, role, True)
    return graph.denying if denials == 1 else graph


def head_of(graph: Graph, tree: Tree, role: Role, is_filler: bool) -> int:
    """The word of a phrase that takes the role, or fills it: its head; or where that is not marked, a guess."""
    words = np.array(content(graph, tree))
    (head,) = fold(tree, lambda word: word, _head)
    if head and graph.words[head.text] in words and (head.pos == "VERB" or is_filler or role == "modifier"):
        return graph.words[head.text]
    if is_filler and head is None:  # the noun of `(coffee shop)` and of `(cup (of tea))`
        leaves = dropwhile(partial(_is_functional, graph), (each for each in tree if isinstance(each, Word)))
        if run := list(takewhile(lambda word: not _is_functional(graph, word), leaves)):
            return graph.words[run[-1].text]
    shares = roles.totals(graph, role, is_filler)[words] / graph.counts[words]
    return int(words[len(words) - 1 - shares[::-1].argmax()])


def _is_negated(graph: Graph, tree: Tree, role: Role, is_filler: bool) -> bool:
    negated = negated_words(tree)
    return bool(negated) and graph.words.texts[head_of(graph, tree, role, is_filler)] in negated


def _is_functional(graph: Graph, word: Word) -> bool:
    """A word in brackets has no tag, so the memory says what it mostly is."""
    tags = {word.pos: 1} if word.pos else graph.lexicon.parts_of_speech(word.text)
    return 2 * (tags.get("ADP", 0) + tags.get("PART", 0)) > sum(tags.values())


def _head(left: Word | None, right: Word | None, how: Join) -> Word | None:
    return None if how.relation is Relation.NONE else right if how.head_is_right else left
