"""Say where a score does not answer quite what was asked."""

from distgraph.arrays.graph import Graph
from distgraph.measures.association import roles
from distgraph.measures.association.phrases import as_asked
from distgraph.measures.association.vocabulary import own_share
from distgraph.options import Measure, Role
from distgraph_ingest.grammar.negation import negated_words
from distgraph_ingest.tree import Tree, tag_of, tagged


def caveats(graph: Graph, source: Tree, target: Tree, role: Role | None, measure: Measure) -> list[str]:
    """`target` is empty for a listing."""
    tags = [tree for tree in (source, target) if measure == "association" and _is_too_rare(graph, tree)]
    rare = [
        f"{tagged(tree)} is seen too seldom for a sense of its own, so it is scored as {tree[0][0]}"
        for tree in tags
    ]
    return rare + _of_grammar(graph, source, target, role, measure)


def _is_too_rare(graph: Graph, tree: Tree) -> bool:
    is_one_of_several = tag_of(tree) and graph.lexicon.occurrences(tree) < graph.lexicon.frequency(tree[0][0])
    return bool(is_one_of_several) and not own_share(graph, tree)


def _of_grammar(graph: Graph, source: Tree, target: Tree, role: Role | None, measure: Measure) -> list[str]:
    role = role if measure == "association" else None
    if role and not graph.memo.get(
        ("is stated", role),
        lambda: bool(roles.totals(graph, role).any() or roles.totals(graph.denying, role).any()),
    ):
        return [
            f"no sentence in the memory shows any {role}, so the score cannot tell what fills that role; "
            "most roles need parsed English, French, German or Spanish"
        ]
    if not (negated := negated_words(source) + negated_words(target)) or not roles.has_roles(graph):
        return []
    if as_asked(graph, source, target, role).denies:
        return [f"{negated[0]} is negated, so the score is for what the text denies"]
    return [
        f"{negated[0]} is negated, but the score says only how related the words are; negation counts with a role"
    ]
