"""Explain `association`: put each of its parts in words, and say what sentences would show it."""

from collections import defaultdict
from collections.abc import Sequence

from distgraph.arrays.graph import Graph
from distgraph.arrays.tables.company import WINDOW
from distgraph.arrays.tables.links import DENIED
from distgraph.measures import Pair, association
from distgraph.measures.association.parts import Share, parts
from distgraph.measures.association.phrases import as_asked
from distgraph.measures.association.roles import SLOTS_OF
from distgraph.measures.association.scoring import is_itself
from distgraph.measures.phrases import depth_weights
from distgraph.options import Options, Role
from distgraph.results.explanations import WordPair
from distgraph.results.scores import from_log, rounded
from distgraph.views.explaining.claims import Claim, Reason, linked, of_term, together
from distgraph.views.explaining.products import by_paths, same_word
from distgraph.views.labels import Labels
from distgraph_ingest.tree import Tree, Word, tag_of, tagged, words

_PATHS = Options(measure="activation")

# What two words have in common: the first if they fill this slot of a third word, the second if it fills theirs.
_IN_COMMON = {
    "subject": ("both are the subject of {via}", "both have {via} as a subject"),
    "object": ("both are the object of {via}", "both have {via} as an object"),
    "recipient": ("both are the recipient of {via}", "both have {via} as a recipient"),
    "modifier": ("both describe {via}", "both are described as {via}"),
    "predicate": ("both are said of {via}", "both are said to be {via}"),
    "adverb": ("both modify {via}", "both are modified by {via}"),
    "compound": ("both make a compound before {via}", "both make a compound after {via}"),
    "possessor": ("both possess {via}", "both belong to {via}"),
    "conjunct": ("both are listed with {via}", "both are listed with {via}"),
    **dict.fromkeys(
        ("time", "particle", "preposition", "complement", "apposition", "infinitive", "clause", "other"),
        ("both depend on {via} in the same way", "{via} depends on both in the same way"),
    ),
}
_PREPOSITION = ("both occur in “{via} {slot} …”", "both occur in “… {slot} {via}”")
_REASONS = {
    "topic": "both stand near {via}",
    "nearness": "they stand near each other",
    "seen": "{target} has been the {role} of {source}",
    "like-fillers": "{via} has been the {role} of {source}, and {target} is like {via}",
    "like-heads": "{target} has been the {role} of {via}, and {source} is like {via}",
}


def by_contexts(
    graph: Graph, pair: Pair, limit: int, options: Options
) -> tuple[list[WordPair], list[Reason]]:
    """The largest shared contexts, fillers and paths. A pair of words weighs what all of its parts do."""
    if is_itself(pair):
        return _itself(graph, pair)
    denies = as_asked(graph, *pair).denies
    weights: dict[tuple[Tree, Tree], float] = defaultdict(float)
    shares: dict[Share, float] = defaultdict(float)
    reasons = []
    for part in parts(graph, pair):
        if part.cue == "path":
            ends, paths = by_paths(graph, pair, limit, _PATHS)
            reasons += [path._replace(share=path.share * part.share) for path in paths]
            for end in ends:
                weights[(Word(end.source),), (Word(end.target),)] += end.weight * part.share
            continue
        weights[part.source, part.target] += part.share
        shares[_plainly(part, pair.role)] += part.share
    largest = sorted(shares, key=lambda part: -round(shares[part], 12))[:limit]
    reasons += [_reason(graph, part, shares[part], pair.role, denies) for part in largest]
    if not weights:  # with a score of 0, the paths tell which word is out of reach
        return by_paths(graph, pair, limit, _PATHS)[0], []
    return _word_pairs(graph, pair, weights, options), reasons


def _plainly(part: Share, role: Role | None) -> Share:
    """A part without its share. Those that a reader would take for one reason come out equal."""
    if part.source == part.target and not role and _is_word(part.source):
        return Share("path", 0.0, part.source, part.target)
    if part.cue == "topic" and (Word(part.via),) in (
        part.source,
        part.target,
    ):  # a word keeps its own company
        return Share("nearness", 0.0, part.source, part.target)
    if part.cue == "like-fillers" and (Word(part.via),) == part.target:
        return Share("seen", 0.0, part.source, part.target)
    return part._replace(share=0.0)


def _word_pairs(
    graph: Graph, pair: Pair, weights: dict[tuple[Tree, Tree], float], options: Options
) -> list[WordPair]:
    sources, targets = (dict.fromkeys([tree, *((Word(text),) for text in words(tree))]) for tree in pair[:2])
    role = pair.role if len(pair.source) == len(pair.target) == 1 else None
    keys = [(a, b) for a in sources for b in targets if (a, b) in weights]
    logs = association.log_scores(graph, [Pair(a, b, role) for a, b in keys], options)
    return [
        WordPair(tagged(a), tagged(b), rounded(weights[a, b]), from_log(log))
        for (a, b), log in zip(keys, logs, strict=True)
    ]


def _itself(graph: Graph, pair: Pair) -> tuple[list[WordPair], list[Reason]]:
    weights: dict[str, float] = defaultdict(float)
    for text, weight in depth_weights(pair.source):
        weights[text] += weight
    reasons = [same_word(graph, graph.words[text], weight) for text, weight in weights.items()]
    return [WordPair(text, text, rounded(weight), 1.0) for text, weight in weights.items()], reasons


def _reason(graph: Graph, part: Share, share: float, role: Role | None, denies: bool) -> Reason:
    if part.cue == "path":
        return same_word(graph, _number(graph, part.source), share)
    slot = part.slot.removeprefix(DENIED)
    pattern = _REASONS.get(part.cue) or _IN_COMMON.get(slot, _PREPOSITION)[part.via_is_filler]
    pattern = pattern.replace("has been", "is said not to be") if denies else pattern
    reason = pattern.format(
        role=role, source=tagged(part.source), target=tagged(part.target), via=part.via, slot=slot
    )
    chain = [part.source, (Word(part.via),), part.target] if part.via else [part.source, part.target]
    nodes = [
        Labels(graph).of([_number(graph, each)])[0] if _is_word(each) else tagged(each) for each in chain
    ]
    claims = _claims(graph, part, chain[1], role, DENIED * denies)
    return Reason(part.cue, nodes, [], reason + ", under negation" * (slot != part.slot), share, claims)


def _claims(graph: Graph, part: Share, via: Tree, role: Role | None, denied: str) -> list[Claim]:
    ends = (part.source, part.target) if part.via else (part.source,)
    if part.cue == "kind":
        links = [(end, via) if part.via_is_filler else (via, end) for end in ends]
        return [_linked(graph, head, (part.slot,), filler) for head, filler in links]
    if role and part.cue not in ("topic", "nearness"):
        head, filler = (via, part.target) if part.cue == "like-heads" else (part.source, via)
        claim = _linked(graph, head, [denied + slot for slot in SLOTS_OF[role]], filler)
        # A place or a time may also come after `in`, `at` or `on`, which are no one role's own.
        shared = [denied + slot for slot in ("in", "at", "on")]
        return [claim._replace(otherwise=lambda: [_linked(graph, head, shared, filler)])]
    return [_near(graph, *each) for each in zip((part.source, via), (via, part.target), strict=True)][
        : len(ends)
    ]


def _linked(graph: Graph, head: Tree, slots: Sequence[str], filler: Tree) -> Claim:
    """At most one of the two is a term, here and in `_near`."""
    if not _is_word(head):
        return of_term(graph, head, _number(graph, filler), slots)
    if not _is_word(filler):
        return of_term(graph, filler, _number(graph, head), slots, is_filler=True)
    return linked(graph, _number(graph, head), slots, _number(graph, filler))


def _near(graph: Graph, one: Tree, other: Tree) -> Claim:
    if _is_word(one) and _is_word(other):
        return together(graph, _number(graph, one), _number(graph, other), WINDOW)
    word, term = (one, other) if _is_word(one) else (other, one)
    return of_term(graph, term, _number(graph, word))


def _is_word(tree: Tree) -> bool:
    return len(tree) == 1 and not tag_of(tree)


def _number(graph: Graph, word: Tree) -> int:
    return graph.words[word[0][0]]
