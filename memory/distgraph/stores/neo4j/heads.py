"""A phrase's head word. Parses of one phrase may disagree, and forgetting must be exact, so heads are counted too.

`head` is the commonest. `heads` has the counts as JSON, unless every occurrence had that one head, or none had any.
"""

import json
from collections import Counter
from collections.abc import Mapping

from distgraph.stores.neo4j.connection import Run

Stored = tuple[str | None, str | None]  # `head` and `heads`


def stored(counts: Mapping[str, int], occurrences: int) -> Stored:
    """The two properties, for a phrase that occurs so often."""
    if not counts:
        return None, None
    head = min(counts, key=lambda word: (-counts[word], word))
    return head, None if counts[head] == occurrences else json.dumps(
        counts, ensure_ascii=False, sort_keys=True
    )


def changed(old: Stored, occurrences: int, step: int, change: Mapping[str, int]) -> Stored:
    """The properties after a phrase has gained `step` occurrences, or lost them, with these heads."""
    head, heads = old
    counts = Counter(json.loads(heads) if heads else {head: occurrences} if head else {})
    counts.subtract(change) if step < 0 else counts.update(change)
    return stored(+counts, occurrences + step)


def add_missing(run: Run, keys: list[str], changes: list[dict[str, int]]) -> None:
    """Count the heads of occurrences that are in the graph already, as those of format 1 are."""
    query = """UNWIND range(0, size($keys) - 1) AS i MATCH (n:DistgraphPhrase {key: $keys[i]})
               RETURN collect([i, elementId(n), n.count, n.head, n.heads])"""
    rows = [
        [id, *changed((head, heads), occurrences, 0, changes[at])]
        for at, id, occurrences, head, heads in run(query, keys=keys)[0][0]
        if changes[at]
    ]
    run(
        "UNWIND $rows AS row MATCH (n) WHERE elementId(n) = row[0] SET n.head = row[1], n.heads = row[2]",
        rows=rows,
    )
