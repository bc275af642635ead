"""From a question to results: spread activation, leave out repeats, and fetch the text."""

import json
from collections.abc import Iterator
from functools import cache, partial
from itertools import islice, pairwise, takewhile

from distgraph import budget
from distgraph.query.filters import Condition
from distgraph.recall import sieve
from distgraph.recall.cells import spans
from distgraph.recall.dates import named_date
from distgraph.recall.index import Index
from distgraph.recall.matching import Matcher
from distgraph.recall.places import FIELD_SHIFT, TITLE
from distgraph.recall.question import Question, english_words, read_question
from distgraph.recall.reasons import Text, best_sentences, steps
from distgraph.recall.spreading import Found, spread
from distgraph.recall.weights import WEIGHTS
from distgraph.results.recalled import Recalled
from distgraph.stores.base import Store
from distgraph_ingest.parsing.parsers import ParserChoice

# A passage nearly repeats a better one if it has this much of its activation, and of its pairs of words.
_CLOSE, _ALIKE = 0.9, 0.75
_REPEATED = 0.5  # what it then counts


def recall(
    index: Index, store: Store, parser: ParserChoice, text: str, limit: int, conditions: list[Condition]
) -> Iterator[Recalled]:
    question = read_question(text, index, parser)
    budget.spend(10 + len(question.words) + limit // 4)
    matcher = Matcher(index, question, sieve.allowed(index, store, conditions), WEIGHTS)
    if not (best := ranked(matcher, limit)) or _is_beside_the_point(question, best[0], parser):
        return
    chains = [_chain(each) for each in best]
    wanted = list({each.passage: None for chain in chains for each in chain})
    places = zip(index.passages.keys[wanted].tolist(), index.passages.firsts[wanted].tolist(), strict=True)
    texts = {
        passage: Text(located, int(index.passages.positions[passage]))
        for passage, located in zip(wanted, store.locate(list(places)), strict=True)
        if located
    }
    for found, chain, sentence in zip(best, chains, best_sentences(matcher, best, texts), strict=True):
        if all(each.passage in texts for each in chain):  # one may have been forgotten just now
            own = texts[found.passage]
            header, passage = own.located.record.header, own.located.passage
            start, end = spans(passage)[sentence]
            yield Recalled(
                header.id,
                header.title,
                passage.headings[-1] if passage.headings else None,
                own.position,
                passage.line,
                passage.kind,
                found.score,
                passage.text[start:end],
                start,
                end,
                passage.text,
                json.loads(header.metadata),
                list(steps(matcher, found, texts)),
            )


def ranked(matcher: Matcher, limit: int) -> list[Found]:
    """The best passages. A repeat of a better one is left out, and one that nearly repeats it counts for less."""
    fresh: list[Found] = []
    repeats: list[Found] = []
    index = matcher.index
    prints, pairs = set(), cache(partial(_pairs, index))
    lengths = index.passages.lengths
    for each in spread(matcher, limit):
        if (own := index.passages.prints[each.passage]) in prints:
            continue
        prints.add(own)
        close = takewhile(lambda other: each.score >= _CLOSE * other.score, reversed(fresh))  # noqa: B023
        size = int(lengths[each.passage])
        rivals = (
            other.passage for other in close if _ALIKE * size <= lengths[other.passage] <= size / _ALIKE
        )
        if any(_overlap(pairs(each.passage), pairs(other)) >= _ALIKE for other in islice(rivals, 10)):
            repeats.append(each._replace(score=each.score * _REPEATED))
        else:
            fresh.append(each)
        if len(fresh) == limit:
            break
    return sorted(fresh + repeats, key=lambda each: -each.score)[:limit]


def _pairs(index: Index, passage: int) -> set[tuple[int, int]]:
    places, terms = index.tables.terms.row(passage)
    return set(pairwise(terms[: places.searchsorted(TITLE << FIELD_SHIFT)].tolist()))


def _overlap(one: set[tuple[int, int]], other: set[tuple[int, int]]) -> float:
    return len(one & other) / (max(len(one), len(other)) or 1)


def _chain(found: Found) -> list[Found]:
    return [*_chain(found.hop.source), found] if found.hop else [found]


def _is_beside_the_point(question: Question, best: Found, parser: ParserChoice) -> bool:
    """Whether the memory lacks a name and other words of the question, and the best passage has next to none."""
    lacking = {each.term: each for each in question.unknown if not named_date(f"in {each.text}")}
    names = {question.terms[at] for start, end in question.names if end > 1 for at in range(start, end)}
    met = [
        word.typed for word, weight in zip(question.words, best.match.words[best.at], strict=True) if weight
    ]
    if names.isdisjoint(lacking) or len(lacking) < 2 + len(met) or len(met) > 1:
        return False
    return all(word.islower() and english_words(parser)(word) for word in met)
