"""Say how large a memory is, and fingerprint it."""

import hashlib
import json
from collections.abc import Sequence

import numpy as np

from distgraph.arrays.graph import Graph
from distgraph.results.documents import Stats
from distgraph_ingest.document import Header


def stats(graph: Graph, documents: Sequence[Header]) -> Stats:
    """Count what is there now; a node that has been forgotten keeps its number, but has no edges."""
    edges = graph.tables["edges"]
    degrees = edges.lengths(np.arange(edges.height))
    sizes = graph.corpus.document_sizes()  # from the graph, so that all the numbers are of one state
    settings = graph.settings.stored()
    contents = json.dumps([settings, sorted(document.digest for document in documents)], sort_keys=True)
    return Stats(
        documents=len(sizes),
        sentences=int(sizes.sum()),
        tokens=int(graph.counts.sum()),
        words=int(np.count_nonzero(graph.counts)),
        phrases=int(np.count_nonzero(degrees[graph.first_phrase :])),
        edges=int(degrees.sum()) // 2,
        settings=settings,
        parsers=sorted({document.parser for document in documents}),
        fingerprint=hashlib.sha256(contents.encode()).hexdigest()[:16],
    )
