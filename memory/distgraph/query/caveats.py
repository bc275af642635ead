"""Say where a score does not answer quite what was asked."""

from distgraph.arrays.graph import Graph
from distgraph.measures.association import roles
from distgraph.measures.association.phrases import as_asked
from distgraph.options import Measure, Role
from distgraph_ingest.grammar.negation import negated_words
from distgraph_ingest.tree import Tree


def caveats(graph: Graph, source: Tree, target: Tree, role: Role | None, measure: Measure) -> list[str]:
    """`target` is empty for a listing."""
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
