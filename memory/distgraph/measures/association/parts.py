"""Split a score among the paths, contexts, fillers and heads that gave rise to it."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from distgraph.arrays.graph import Graph
from distgraph.arrays.tables.links import SIDES, SLOTS
from distgraph.arrays.types import Floats, Integers
from distgraph.measures import Pair
from distgraph.measures.association import formula, profiles, roles, scoring
from distgraph.measures.association.facts import Side
from distgraph.measures.association.formula import Cue
from distgraph.measures.association.phrases import as_asked, usable_role
from distgraph.measures.association.vocabulary import Vocabulary, of_words
from distgraph.options import Role
from distgraph_ingest.tree import Tree, Word, tagged


class Share(NamedTuple):
    """One reason for a score. `source` is a word of the source, or the whole of it as a term; and so is `target`.

    | `cue` | `via` | |
    |---|---|---|
    | topic | a word | both stand near it; it may be one of the two |
    | kind | a word | both fill its `slot`, or, if `via_is_filler`, it fills that slot of both |
    | like-fillers | a word | it fills the source's role, and the target is like it |
    | like-heads | a word | the target fills its role, and the source is like it |
    | seen | | the target fills the source's role |
    | nearness | | the two stand near each other |
    | same | | both phrases have this word |
    | path | | spreading activation between the whole of both sides; `source` and `target` are empty |
    """

    cue: Cue
    share: float
    source: Tree = ()
    target: Tree = ()
    via: str = ""
    slot: str = ""
    via_is_filler: bool = False


class _End(NamedTuple):
    tree: Tree
    vocabulary: Vocabulary
    word: int


def parts(graph: Graph, pair: Pair) -> list[Share]:
    """Every reason for a pair's score, the largest first. Shares sum to 1; a score of 0 has none."""
    pair = pair._replace(role=usable_role(graph, pair.role))
    if scoring.is_itself(pair):
        return [Share("path", 1.0)]
    amounts: dict[Share, float] = defaultdict(float)
    for part in _by_contexts(graph, pair):
        amounts[part._replace(share=0.0)] += part.share
    contexts = math.fsum(amounts.values())
    (log_total,) = scoring.log_totals(graph, [pair], np.array([contexts]))
    if log_total == -math.inf:
        return []
    share = math.exp(math.log((1 - scoring.smallness(graph)) * contexts) - log_total) if contexts else 0.0
    found = [part._replace(share=share * amount / contexts) for part, amount in amounts.items()]
    found += [Share("path", 1 - share)] if share < 1 - 1e-12 else []
    return sorted(
        found,
        key=lambda part: (
            -round(part.share, 12),
            part.cue,
            tagged(part.source),
            tagged(part.target),
            part[4:],
        ),
    )


def _by_contexts(graph: Graph, pair: Pair) -> Iterator[Share]:
    """With what each adds to the strength as its share."""
    view = as_asked(graph, *pair)
    for batch in scoring.batches(graph, [pair]):
        sources, targets = _ends(view, pair.source, batch.source), _ends(view, pair.target, batch.target)
        for cue, amounts in formula.cues(batch.facts).items():
            for (source, _, target), amount in np.ndenumerate(batch.shares[0] * amounts):
                if amount:
                    yield from _split(view, cue, amount, sources[source], targets[target], pair.role)


def _ends(graph: Graph, tree: Tree, side: Side) -> list[_End]:
    if side.vocabulary is not of_words(graph):
        return [_End(tree, side.vocabulary, 0)]
    return [_End((Word(graph.words.texts[word]),), side.vocabulary, word) for word in side.words[0].tolist()]


def _split(
    graph: Graph, cue: Cue, amount: float, source: _End, target: _End, role: Role | None
) -> list[Share]:
    """Divide a cue's amount in proportion to the products that were summed to make it."""
    whole, texts = Share(cue, float(amount), source.tree, target.tree), graph.words.texts
    vias: Integers
    products: Floats
    links, sides = source.vocabulary.links, None
    if cue in ("topic", "kind"):
        space = profiles.company(graph) if cue == "topic" else profiles.links(graph)
        own, other = (
            profiles.profile(space, end.vocabulary.links if space.bits else end.vocabulary.company, end.word)
            for end in (source, target)
        )
        columns, here, there = np.intersect1d(
            own.columns[1:-1], other.columns[1:-1], True, return_indices=True
        )
        vias, products = columns >> space.bits, own.weights[1 + here] * other.weights[1 + there]
        sides = (columns % SIDES).tolist() if space.bits else None
    elif role and cue == "like-fillers":
        _, vias, weights = roles.usual_fillers(graph, role, links, source.word)
        space, words = profiles.links(graph), target.vocabulary.links
        products = (
            weights * profiles.overlaps(space, profiles.profile(space, words, target.word), words, vias)[0]
        )
    elif role and cue == "like-heads":
        usual, found = roles.like_heads(
            graph, role, source.vocabulary, np.array([source.word]), np.array([target.word])
        )
        vias, products = usual.partners, usual.weights * found.cosines
    else:
        return [whole]
    shares = (amount * products / products.sum()).tolist()
    parts = [
        whole._replace(share=part, via=texts[via]) for via, part in zip(vias.tolist(), shares, strict=True)
    ]
    if sides:
        parts = [
            part._replace(slot=SLOTS[side // 2], via_is_filler=side % 2 == 0)
            for part, side in zip(parts, sides, strict=True)
        ]
    return [part for part in parts if part.share > 0]
