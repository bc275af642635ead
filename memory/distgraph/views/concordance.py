"""The sentences that hold a word, a phrase or a link: a line for each occurrence."""

import re
from typing import NamedTuple

import numpy as np

from distgraph import budget
from distgraph.arrays.graph import Graph
from distgraph.arrays.types import Integers
from distgraph.errors import InputError
from distgraph.measures import uses
from distgraph.options import check_range
from distgraph.query.filters import Condition
from distgraph.query.reading import Reader
from distgraph.query.subsets import keys_meeting
from distgraph.results.bench import Line
from distgraph.results.notebook import Page
from distgraph.stores.base import Store
from distgraph.views.slots import named_side, side_name
from distgraph_ingest.tree import Tree, Word, decode, words

_REMEMBERED = 4  # searches, so that a further page costs only its own lines
_KEYS = 2000  # whose ids are read at a time


class _Hits(NamedTuple):
    """Places count the words of a sentence. With no link, the partner and the side are -1."""

    sentences: Integers
    keys: Integers  # of their documents
    firsts: Integers
    partners: Integers
    sides: Integers


def concordance(
    graph: Graph,
    reader: Reader,
    store: Store,
    query: str,
    link: tuple[str | None, str | None],
    offset: int,
    limit: int | None,
    conditions: list[Condition],
) -> Page[Line]:
    """`link` is a partner and a slot. Lines are in order of document id, and then as they stand in the text."""
    check_range("offset", offset, 0, 2**53)
    if limit is not None:
        check_range("limit", limit, 0, 2**53)
    is_literal = not reader.read(query, "query").tree and graph.lexicon.frequency(query)  # as `not` is
    read, side = (
        reader.known(f"({query})" if is_literal else query, "query"),
        None if link[1] is None else named_side(link[1]),
    )
    other = None if link[0] is None else _partner(graph, reader, link[0])
    hits = graph.memo.recent(
        "hits",
        _REMEMBERED,
        (read.tree, other, side),
        lambda: _ordered(graph, store, _hits(graph, read.tree, other, side)),
    )
    kept = np.arange(len(hits.keys))
    if conditions:
        kept = kept[np.isin(hits.keys, keys_meeting(graph, store, conditions))]
    page = _Hits(*(column[kept[offset:][:limit]] for column in hits))
    budget.spend(len(page.keys) // 4)
    lines = Page(_lines(graph, store, page, len(words(read.tree))), len(kept))
    lines.notes = read.notes
    return lines


def _partner(graph: Graph, reader: Reader, text: str) -> Tree:
    """A sketch prints partners as the memory has them, so such a word is never read as another."""
    if isinstance(text, str) and graph.lexicon.frequency(text):
        return (Word(text),)
    if len((read := reader.known(text, "partner")).tree) > 1:
        raise InputError(f"a partner is one word, but this was read as {read.text}")
    return read.tree


def _hits(graph: Graph, tree: Tree, other: Tree | None, side: int | None) -> _Hits:
    numbers = uses.holding(graph, (graph.words[word] for word in words(tree + (other or ()))))
    budget.spend(len(numbers) // 100)
    found = [np.empty((5, 0), np.int64)]
    for forest in graph.corpus.pieces(numbers):
        budget.check()
        own, is_word = uses.uses_in(graph, tree, forest), forest.codes >= 0
        firsts = own.firsts
        if other or side is not None:
            links = uses.crossings(graph, own)
            is_wanted = np.ones(len(links.sides), bool) if side is None else links.sides == side
            if other:
                is_wanted &= np.isin(links.partners, uses.uses_in(graph, other, forest).firsts)
            firsts, sides, partners = (
                firsts[links.uses[is_wanted]],
                links.sides[is_wanted],
                links.partners[is_wanted],
            )
        starts = np.append(0, is_word.cumsum())[forest.starts]  # the words before each sentence
        at = starts.searchsorted(firsts, "right") - 1
        none = np.full(len(at), -1)
        link = (partners - starts[at], sides) if other or side is not None else (none, none)
        found.append(np.array([forest.numbers[at], forest.documents[at], firsts - starts[at], *link]))
    return _Hits(*np.concatenate(found, axis=1))


def _ordered(graph: Graph, store: Store, hits: _Hits) -> _Hits:
    ids: dict[int, str] = graph.memo.get("ids", dict)
    keys, owners = np.unique(hits.keys, return_inverse=True)
    absent = [key for key in keys.tolist() if key not in ids]
    for start in range(0, len(absent), _KEYS):
        budget.check()
        ids.update(
            {key: record.header.id for key, record in store.by_key(absent[start : start + _KEYS]).items()}
        )
    ranks = np.empty(len(keys), np.int64)
    ranks[sorted(range(len(keys)), key=[ids.get(key, "") for key in keys.tolist()].__getitem__)] = range(
        len(keys)
    )
    order = np.lexsort((hits.sides, hits.partners, hits.firsts, hits.sentences, ranks[owners]))
    return _Hits(*(column[order] for column in hits))


def _lines(graph: Graph, store: Store, hits: _Hits, length: int) -> list[Line]:
    lines, places = [], graph.corpus.places(hits.sentences.astype(np.int32))
    rows = zip(
        places, store.locate(places) if places else (), *(column.tolist() for column in hits[2:]), strict=True
    )
    for (_, position), found, first, partner, side in rows:
        if not found:  # it has been forgotten just now
            continue
        line, text, tree = found.passage.sentences()[position - found.first]
        spans = _spans(text, [symbol for symbol in decode(tree) if isinstance(symbol, Word)])
        own = [span for span in spans[first : first + length] if span] or [(0, 0)]
        start, end = min(own)[0], max(own)[1]
        slot, spelled = (
            (side_name(side), text[slice(*spans[partner] or (0, 0))]) if side >= 0 else (None, None)
        )
        lines.append(
            Line(
                text[:start],
                text[start:end],
                text[end:],
                slot,
                spelled,
                found.record.header.id,
                position,
                line,
                found.passage.position,
            )
        )
    return lines


def _spans(text: str, leaves: list[Word]) -> list[tuple[int, int] | None]:
    """Where each word of a tree is in its sentence. They are mostly in order, so each is sought after the last."""
    spans: list[tuple[int, int] | None] = []
    cursor = 0
    for leaf in leaves:
        spelling, span = re.escape(leaf.pronoun or leaf.form), None
        whole, part = (
            re.compile(each, re.IGNORECASE) for each in (rf"(?<![^\W_]){spelling}(?![^\W_])", spelling)
        )
        if found := whole.search(text, cursor) or whole.search(text) or part.search(text, cursor):
            span, cursor = found.span(), max(cursor, found.end())
        spans.append(span)
    return spans
