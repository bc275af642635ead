"""The terms whose sum is the strength of an association, for one source and many targets at once."""

from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

import numpy as np

from distgraph.arrays.graph import Graph
from distgraph.arrays.types import Floats, Integers
from distgraph.measures.association import roles
from distgraph.measures.association.cues import Cues, Likeness
from distgraph.measures.association.profiles import Compare, overlaps, ratio
from distgraph.options import Role
from distgraph_ingest.grammar.negation import negated_words
from distgraph_ingest.tree import Join, Relation, Tree, Word, fold

Cue = Literal["topic", "kind", "nearness", "link", "seen", "like-fillers", "like-heads", "fills-role", "path"]

VERB_KIND = 3.5  # verbs are alike by what they take, not by their topic: kind counts this much, and alone
PHRASE_KIND = 3.6
CROSSED_KIND = 1.5
CROSSED_LINK = 0.7
LAST_WORD = 1.25  # a phrase's last word counts this much against its first
REVERSAL = 0.25
PRONENESS = 0.1

# A subject or an object is chosen by the verb, but a tool or a place by the whole scene.
ADJUNCTS = ("instrument", "location")
ARGUMENT: dict[Cue, float] = {"seen": 0.8, "like-fillers": 1.8, "like-heads": 4.5, "topic": 0.3}
ADJUNCT: dict[Cue, float] = {"seen": 1.5, "like-fillers": 0.3, "nearness": 0.3, "topic": 0.9}
ARGUMENT_SHARE, ADJUNCT_SHARE = 0.3, 0.2  # the head's exponent, against the scene's
SCENE_NEARNESS = 0.6
SCENE_FLOOR = 0.05
SAME_KIND = 0.15
SMALL_ROLE: dict[Cue, float] = {"seen": 3.0, "fills-role": 2.0}
SMALL_HEAD_SHARE = 0.1


class Term(NamedTuple):
    """What one cue from one source word adds, for the word at one `place` of each target."""

    cue: Cue
    word: int
    place: int
    values: Floats


def content(graph: Graph, tree: Tree) -> list[int]:
    """A phrase's words as an active clause orders them, less prepositions and `not`, unless it has nothing else."""

    def join(left: list[Word], right: list[Word], how: Join) -> list[Word]:
        turned = how.relation is (Relation.OBJECT if how.head_is_right else Relation.SUBJECT)
        return right + left if turned else left + right

    (leaves,) = fold(tree, lambda word: [word], join)
    kept = [word for word in leaves if len(leaves) > 1 and not _is_functional(graph, word)]
    return [graph.words[word.text] for word in kept or leaves]


def as_asked(graph: Graph, source: Tree, target: Tree, role: Role | None) -> Graph:
    """The graph to read a role from: "cows do not eat" asks for what the text denies, as does the target "no meat"."""
    if not role or len(source) + len(target) < 3:
        return graph
    denials = _is_negated(graph, source, role, False) + _is_negated(graph, target, role, True)
    return graph.denying if denials == 1 else graph


def _is_negated(graph: Graph, tree: Tree, role: Role, is_filler: bool) -> bool:
    negated = negated_words(tree)
    return bool(negated) and graph.words.texts[head_of(graph, tree, role, is_filler)] in negated


def head_of(graph: Graph, tree: Tree, role: Role, is_filler: bool) -> int:
    """The word of a phrase that takes the role, or fills it: its head, or else whichever does so most often."""
    words = np.array(content(graph, tree))
    (head,) = fold(tree, lambda word: word, _head)
    if head and graph.words[head.text] in words and (head.pos == "VERB" or is_filler or role == "modifier"):
        return graph.words[head.text]
    shares = roles.totals(graph, role, is_filler)[words] / graph.counts[words]
    return int(words[len(words) - 1 - shares[::-1].argmax()])


@cache
def place_weights(words: int) -> Floats:
    """What each word of a phrase counts. Later ones count a little more, as English puts heads and news last."""
    weights = np.linspace(1, LAST_WORD, words)
    return np.asarray(weights / weights.sum())


def word_terms(graph: Graph, source: list[int], targets: Integers, compare: Compare) -> Iterator[Term]:
    """With no role. `targets` has a row for each target and a column for each of its words."""
    places = targets.shape[1]
    weights = np.outer(place_weights(len(source)), place_weights(places))
    if min(len(source), places) > 1:
        yield from _phrase_terms(graph, source, targets, weights)
        return
    for word, shares in zip(source, weights, strict=True):
        topic, kind = between_words(Cues(graph, word, targets.ravel(), compare))
        yield from _placed("topic", word, shares, topic)
        yield from _placed("kind", word, shares, kind)


def between_words(cues: Likeness) -> tuple[Floats, Floats]:
    """What topic and kind add between two words."""
    verbs = cues.verbs()
    return cues.topic() * (1 - verbs), cues.kind() * (1 + (VERB_KIND - 1) * verbs)


def _phrase_terms(graph: Graph, source: list[int], targets: Integers, weights: Floats) -> Iterator[Term]:
    """Two phrases are alike if words in the same place are alike, and if their parts can be exchanged."""
    positions = [np.linspace(0, 1, length) for length in weights.shape]
    overlap = np.maximum(1 - np.abs(np.subtract.outer(*positions)) * (min(weights.shape) - 1), 0)
    aligned, crossed = weights * overlap, weights * (1 - overlap)
    for word, same, other in zip(source, aligned / aligned.sum(), crossed / crossed.sum(), strict=True):
        cues = Cues(graph, word, targets.ravel())
        yield from _placed("topic", word, same / 2, cues.topic())
        yield from _placed("kind", word, (PHRASE_KIND * same + CROSSED_KIND * other) / 2, cues.kind())
        yield from _placed("link", word, CROSSED_LINK * other / 2, cues.link())


def role_terms(
    graph: Graph, source: list[int], head: int, role: Role, targets: Integers, compare: Compare
) -> Iterator[Term]:
    """What the head prefers in this role. The rest of a phrase sets a scene, and the target must suit both."""
    trust = 1 / (1 + REVERSAL * roles.seen(graph, "agent" if role == "patient" else "patient", head, targets))
    if role not in ADJUNCTS:
        trust *= roles.proneness(graph, role, targets) ** PRONENESS
    of_head = [
        Term(cue, head, 0, (ADJUNCT if role in ADJUNCTS else ARGUMENT)[cue] * values * trust)
        for cue, values in _preferences(graph, head, role, targets, compare)
    ]
    if len(source) == 1:
        yield from of_head
        return
    others = list(source)
    others.remove(head)
    of_scene = list(_scene_terms(graph, others, targets, compare))
    fit, scene = (np.sum([term.values for term in terms], axis=0) for terms in (of_head, of_scene))
    scene += SCENE_FLOOR * fit
    exponent = ADJUNCT_SHARE if role in ADJUNCTS else ARGUMENT_SHARE
    strength = fit**exponent * scene ** (1 - exponent)
    if role == "instrument":  # `with` also brings in what goes with the patient, as butter does with bread
        strength /= 1 + 3 * roles.like_fillers(graph, "patient", head, targets, compare) ** 4
    # A geometric mean is shared out among its factors as their exponents are.
    per_scene = ratio((1 - exponent) * strength, scene)
    per_fit = ratio(exponent * strength, fit) + SCENE_FLOOR * per_scene
    for terms, scale in ((of_head, per_fit), (of_scene, per_scene)):
        yield from (term._replace(values=term.values * scale) for term in terms)


def _scene_terms(graph: Graph, words: list[int], targets: Integers, compare: Compare) -> Iterator[Term]:
    for word, share in zip(words, place_weights(len(words)), strict=True):
        cues = Cues(graph, word, targets, compare)
        weight = share / (1 + SAME_KIND * cues.kind())  # a journalist checks a story, not a writer
        yield Term("topic", word, 0, weight * cues.topic())
        yield Term("nearness", word, 0, weight * SCENE_NEARNESS * cues.nearness())


def _preferences(
    graph: Graph, head: int, role: Role, targets: Integers, compare: Compare
) -> Iterator[tuple[Cue, Floats]]:
    cues = Cues(graph, head, targets, compare)
    like_fillers = roles.like_fillers(graph, role, head, targets, compare)
    yield "seen", roles.seen(graph, role, head, targets)
    yield "topic", cues.topic()
    if role in ADJUNCTS:  # prepositions have many senses, so only a close likeness to their fillers counts
        yield "like-fillers", like_fillers**2
        yield "nearness", cues.nearness()
    else:
        yield "like-fillers", like_fillers
        if compare is overlaps:  # no estimate of this one is cheaper than the cue itself
            yield "like-heads", roles.like_heads(graph, role, head, targets)


def small_role_terms(
    graph: Graph, source: list[int], head: int, role: Role, targets: Integers
) -> Iterator[Term]:
    """With too little text for profiles: has the target filled the role of this head, or of any?"""
    scale = 1 if len(source) == 1 else SMALL_HEAD_SHARE  # for a phrase, the paths choose among fillers
    shares = np.minimum(roles.totals(graph, role)[targets] / graph.counts[targets], 1)
    yield Term("seen", head, 0, scale * SMALL_ROLE["seen"] * roles.seen(graph, role, head, targets))
    yield Term("fills-role", head, 0, scale * SMALL_ROLE["fills-role"] * shares)


def _is_functional(graph: Graph, word: Word) -> bool:
    """A word in brackets has no tag, so the memory says what it mostly is."""
    tags = {word.pos: 1} if word.pos else graph.lexicon.parts_of_speech(word.text)
    return 2 * (tags.get("ADP", 0) + tags.get("PART", 0)) > sum(tags.values())


def _placed(cue: Cue, word: int, shares: Floats, values: Floats) -> Iterator[Term]:
    for place, share in enumerate(shares.tolist()):
        if share:
            yield Term(cue, word, place, share * values[place :: len(shares)])


def _head(left: Word | None, right: Word | None, how: Join) -> Word | None:
    return None if how.relation is Relation.NONE else right if how.head_is_right else left
