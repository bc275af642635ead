"""Reshape Universal Dependencies, where content words head everything, into the scheme that our trees follow.

There a preposition heads its noun, a copula its predicate, each conjunct the next, and a name's last word
the others. A parse that is in that scheme already comes through unchanged.
"""

from itertools import pairwise

from distgraph_ingest.grammar.languages import AGENT_MARKERS
from distgraph_ingest.grammar.tokens import Parse, relabelled

_ACTED_ON = frozenset({"case", "cop", "flat", "conj"})
_BARE = {
    "obl:arg": "dative",
    "obl": "npadvmod",
    "obl:mod": "npadvmod",
}  # what an oblique is if it has no preposition
_OF_THE_CLAUSE = frozenset(
    {"nsubj", "csubj", "expl", "aux", "cop", "mark", "advcl", "parataxis", "npadvmod", "discourse"}
)


def reshape(parse: Parse) -> None:
    """Change a sentence's heads and labels in place."""
    tokens, heads = parse.tokens, parse.heads
    found: dict[str, dict[int, list[int]]] = {label: {} for label in _ACTED_ON}
    for index in [i for i, token in enumerate(tokens) if token.label in _ACTED_ON and heads[i] != i]:
        found[tokens[index].label].setdefault(heads[index], []).append(index)
    for conjuncts in found["conj"].values():
        for previous, conjunct in pairwise(conjuncts):
            heads[conjunct] = previous

    promoted: dict[int, int] = {}  # a word, and the one that has taken its place

    def promote(word: int, over: int, label: str, demoted: str) -> None:
        old = promoted.get(over, over)
        heads[word] = word if heads[old] == old else heads[old]
        heads[old] = word
        tokens[word] = relabelled(tokens[word], label)
        tokens[old] = relabelled(tokens[old], demoted)
        promoted[over] = word

    for first, rest in found["flat"].items():
        if first < rest[0]:
            last = rest[-1]
            promote(last, first, tokens[first].label, "compound")
            for index in range(len(heads)):
                if heads[index] == first and (index > last or index in rest or tokens[index].label == "amod"):
                    heads[index] = last
            for index in rest[:-1]:
                tokens[index] = relabelled(tokens[index], "compound")

    with_preposition = set()
    for noun, markers in found["case"].items():
        for marker in sorted(markers, key=lambda index: abs(index - noun)):
            if tokens[marker].pos == "ADP":
                label = tokens[promoted.get(noun, noun)].label
                if tokens[marker].lemma == "à" and _is_a_recipient(parse, noun):
                    label = "dative"
                elif (
                    label == "obl"
                    and tokens[marker].lemma in AGENT_MARKERS
                    and _is_passive(parse, heads[noun])
                ):
                    label = "agent"
                promote(marker, noun, "prep" if label in (*_BARE, "nmod") else label, "pobj")
                with_preposition.add(noun)
    for index in [i for i, token in enumerate(tokens) if token.label in _BARE and token.pos != "ADP"]:
        tokens[index] = relabelled(tokens[index], _BARE[tokens[index].label])
    for conjuncts in found["conj"].values():  # "in Paris and in Rome" joins the prepositions
        for conjunct in with_preposition.intersection(conjuncts):
            if (previous := heads[promoted[conjunct]]) in with_preposition:
                heads[promoted[conjunct]] = promoted[previous]

    for predicate, (copula, *_) in found["cop"].items():
        top = promoted.get(predicate, predicate)
        label = "prep" if predicate in with_preposition else "acomp" if tokens[top].pos == "ADJ" else "attr"
        clauses = {heads[i] for i, token in enumerate(tokens) if token.label in ("nsubj", "nsubjpass")}
        promote(copula, predicate, tokens[top].label, label)
        for index, token in enumerate(tokens):
            if heads[index] not in (predicate, top) or index in (predicate, top):
                continue
            joins_clause = token.label == "conj" and (token.pos == "VERB" or index in clauses)
            if token.label in _OF_THE_CLAUSE or index < copula < predicate or joins_clause:
                heads[index] = copula


def _is_passive(parse: Parse, verb: int) -> bool:
    return any(parse.tokens[each].label in ("nsubjpass", "auxpass") for each in parse.dependents(verb))


def _is_a_recipient(parse: Parse, noun: int) -> bool:
    """French `à` is both "to" and "at". Where a treebank does not say which, a name with no object is a place."""
    token, verb = parse.tokens[noun], parse.heads[noun]
    if token.label != "obl" or parse.tokens[verb].pos != "VERB":
        return token.label == "obl:arg"
    return token.pos == "NOUN" or any(parse.tokens[each].label == "dobj" for each in parse.dependents(verb))
