"""Explain `association`: put each of its parts in words, and say what sentences would show it."""

from collections import defaultdict
from itertools import pairwise

from distgraph.arrays.graph import Graph
from distgraph.arrays.tables.company import NEARNESS
from distgraph.arrays.tables.links import DENIED
from distgraph.measures import Pair, association
from distgraph.measures.association.formula import is_itself
from distgraph.measures.association.parts import Share, parts
from distgraph.measures.association.roles import SLOTS_OF
from distgraph.measures.association.terms import as_asked
from distgraph.measures.phrases import depth_weights
from distgraph.options import Options, Role
from distgraph.results.explanations import WordPair
from distgraph.results.scores import from_log, rounded
from distgraph.views.explaining.claims import Claim, Reason, linked, together
from distgraph.views.explaining.products import by_paths, same_word
from distgraph.views.labels import Labels
from distgraph_ingest.tree import Word, words

_WINDOW = len(NEARNESS) - 1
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
    "link": "one depends on the other",
    "seen": "{target} has been the {role} of {source}",
    "fills-role": "{target} has been the {role} of something",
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
    weights: dict[tuple[str, str], float] = defaultdict(float)
    shares: dict[Share, float] = defaultdict(float)
    reasons = []
    for part in parts(graph, pair):
        if part.cue == "path":
            ends, paths = by_paths(graph, pair, limit, _PATHS)
            reasons += [path._replace(share=path.share * part.share) for path in paths]
            for end in ends:
                weights[end.source, end.target] += end.weight * part.share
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
    if part.source == part.target and not role:
        return Share("path", 0.0, part.source, part.target)
    if part.cue == "topic" and part.via in (part.source, part.target):  # a word keeps its own company
        return Share("nearness", 0.0, part.source, part.target)
    if part.cue == "like-fillers" and part.via == part.target:
        return Share("seen", 0.0, part.source, part.target)
    return part._replace(share=0.0)


def _word_pairs(
    graph: Graph, pair: Pair, weights: dict[tuple[str, str], float], options: Options
) -> list[WordPair]:
    keys = [(a, b) for a in dict.fromkeys(words(pair.source)) for b in dict.fromkeys(words(pair.target))]
    role = pair.role if len(keys) == 1 else None
    keys = [key for key in keys if key in weights]
    logs = association.log_scores(graph, [Pair((Word(a),), (Word(b),), role) for a, b in keys], options)
    return [WordPair(*key, rounded(weights[key]), from_log(log)) for key, log in zip(keys, logs, strict=True)]


def _itself(graph: Graph, pair: Pair) -> tuple[list[WordPair], list[Reason]]:
    weights: dict[str, float] = defaultdict(float)
    for text, weight in depth_weights(pair.source):
        weights[text] += weight
    reasons = [same_word(graph, graph.words[text], weight) for text, weight in weights.items()]
    return [WordPair(text, text, rounded(weight), 1.0) for text, weight in weights.items()], reasons


def _reason(graph: Graph, part: Share, share: float, role: Role | None, denies: bool) -> Reason:
    if part.cue == "path":
        return same_word(graph, graph.words[part.source], share)
    chain = [graph.words[text] for text in (part.source, part.via, part.target) if text]
    slot = part.slot.removeprefix(DENIED)
    pattern = _REASONS.get(part.cue) or _IN_COMMON.get(slot, _PREPOSITION)[part.via_is_filler]
    pattern = pattern.replace("has been", "is said not to be") if denies else pattern
    reason = pattern.format(role=role, **part._replace(slot=slot)._asdict()) + ", under negation" * (
        slot != part.slot
    )
    return Reason(
        part.cue,
        Labels(graph).of(chain),
        [],
        reason,
        share,
        _claims(graph, part, chain, role, DENIED * denies),
    )


def _claims(graph: Graph, part: Share, chain: list[int], role: Role | None, denied: str) -> list[Claim]:
    source, via, target = chain[0], chain[1], chain[-1]
    if part.cue == "kind":
        links = [(word, via) if part.via_is_filler else (via, word) for word in (source, target)]
        return [linked(graph, head, (part.slot,), filler) for head, filler in links]
    if part.cue == "link":
        return [linked(graph, source, (), target), linked(graph, target, (), source)]
    if role and part.cue not in ("topic", "nearness"):
        heads = {"seen": source, "like-fillers": source, "like-heads": via, "fills-role": None}
        filler = via if part.cue == "like-fillers" else target
        claim = linked(graph, heads[part.cue], [denied + slot for slot in SLOTS_OF[role]], filler)
        # A place or a time may also come after `in`, `at` or `on`, which are no one role's own.
        return [
            claim._replace(
                otherwise=lambda: [
                    linked(graph, heads[part.cue], [denied + slot for slot in ("in", "at", "on")], filler)
                ]
            )
        ]
    return [together(graph, one, other, _WINDOW) for one, other in pairwise(chain)]
