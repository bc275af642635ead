"""Fill the open slots of a frame, one slot at a time, keeping the best few frames at each step."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from distgraph import budget
from distgraph.arrays.graph import Graph
from distgraph.arrays.selection import largest
from distgraph.measures.association.roles import has_roles
from distgraph.options import check_range
from distgraph.query.reading import Reader
from distgraph.results.bench import Completion
from distgraph.results.notebook import Ranking
from distgraph.results.scores import rounded
from distgraph.views.completing.frames import OPEN, Filler, as_typed, with_grammar
from distgraph.views.completing.links import ByLinks
from distgraph.views.completing.neighbours import ByNeighbours
from distgraph_ingest.tree import Word, bracketed

MAX_LIMIT = 1000
_BEAM = 10  # the fewest frames that are kept
_STEP = 20  # what filling one slot costs


class _Attempt(NamedTuple):
    score: float
    words: list[int]
    texts: tuple[str, ...]  # of the slots that are filled, by which ties break
    reasons: list[Callable[[], list[str]]]  # which are only put in words for the best


def complete(graph: Graph, reader: Reader, text: str, limit: int) -> Ranking[Completion]:
    """A completion's score is the product of those of its slots."""
    check_range("limit", limit, 1, MAX_LIMIT)
    frame = with_grammar(graph, reader, text) if has_roles(graph) else as_typed(graph, reader, text)
    filler: Filler = ByLinks(graph, frame) if has_roles(graph) else ByNeighbours(graph)
    attempts = [_Attempt(1.0, frame.words, (), [])]
    for left in range(len(frame.slots), 0, -1):
        budget.spend(_STEP * len(attempts))
        width = limit if left == 1 else max(limit, _BEAM)
        grown = (new for each in attempts for new in _grown(graph, reader, filler, each, width))
        attempts = sorted(grown, key=lambda each: (-rounded(each.score), each.texts))[:width]
    completions = []
    for score, words, _, reasons in attempts:
        filled = [graph.words.texts[words[place]] for place in frame.slots]
        texts = iter(filled)
        tree = tuple(Word(next(texts)) if each is OPEN else each for each in frame.tree)
        why = [reason for own in reasons for reason in own()]
        completions.append(Completion(bracketed(tree), filled, rounded(score), filler.count(words), why))
    return Ranking(completions, bracketed(frame.tree), frame.notes)


def _grown(graph: Graph, reader: Reader, filler: Filler, attempt: _Attempt, width: int) -> list[_Attempt]:
    """The best ways to fill one more slot."""
    budget.check()
    place, words, scores, reasons = filler.fill(attempt.words)
    grown = []
    for at in largest(scores, 2 * width + len(attempt.words), tolerance=1e-9).tolist():
        word, text = int(words[at]), graph.words.texts[words[at]]
        if scores[at] > 0 and word not in attempt.words and reader.spellings.is_itself(text):
            filled = [*attempt.words[:place], word, *attempt.words[place + 1 :]]
            score = attempt.score * float(scores[at])
            grown.append(
                _Attempt(score, filled, (*attempt.texts, text), [*attempt.reasons, partial(reasons, at)])
            )
    return grown
