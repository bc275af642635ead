"""Find the sentences of passages, and their trees. Every sentence is kept, with or without one."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from distgraph_ingest.cleaning.plain import Plain
from distgraph_ingest.cleaning.stretches import Span, stretches
from distgraph_ingest.document import Kind, Passage, Sentence, written_spans
from distgraph_ingest.grammar.sentences import Voice
from distgraph_ingest.parsing.parsers import ParserChoice, dictionary, parse_texts
from distgraph_ingest.reading.documents import text_document

_BATCH = 16  # passages that `parse_text` takes at a time, so that other threads get their turn
_LETTER = re.compile(r"[^\W\d_]")
_OPENERS = re.compile(r"(?:[*_`]+|<[^/<>][^<>]*>|\[+)$")


class Unparsed(NamedTuple):
    """A passage to parse. Unless `split`, it is one sentence."""

    text: str
    kind: Kind
    split: bool
    voice: Voice


def parse_passages(passages: Sequence[Unparsed], choice: ParserChoice) -> list[tuple[str, str]]:
    """The `spans` and `trees` of each. They share the parser's batches."""
    is_word = dictionary(choice)
    plains = [
        [
            (span, Plain(text[span[0] : span[1]], is_word))
            for span in (stretches(text, kind) if split else [(0, len(text))])
        ]
        for text, kind, split, _ in passages
    ]
    parsed = {}
    for split in (True, False):
        owns = (
            (passage, own) for passage, own in zip(passages, plains, strict=True) if passage.split == split
        )
        texts = [
            (plain.text, passage.voice)
            for passage, own in owns
            for _, plain in own
            if _LETTER.search(plain.text)
        ]
        parsed[split] = iter(
            parse_texts(
                [text for text, _ in texts], choice, split=split, voices=[voice for _, voice in texts]
            )
        )
    results = []
    for (text, kind, split, _), own in zip(passages, plains, strict=True):
        found: list[tuple[Span, str]] = []
        for span, plain in own:
            sentences = next(parsed[split]) if _LETTER.search(plain.text) else []
            found += _placed(text, span, plain, sentences or [(0, "")]) if plain.text else []
        found = (_without_idle_cells(found) if kind == "table" else found) or [((0, len(text)), "")]
        results.append(
            (written_spans([span for span, _ in found], text), "\n".join([tree for _, tree in found]))
        )
    return results


def unparsed(passage: Passage, format: str, voice: Voice) -> Unparsed:
    """A title, a heading and each line of the format `lines` is one sentence."""
    return Unparsed(
        passage.text, passage.kind, format != "lines" and passage.kind not in ("title", "heading"), voice
    )


def parse_text(text: str, choice: ParserChoice) -> list[Sentence]:
    """The sentences of some prose that keep a word, with the trees that an ingest would store."""
    passages = list(text_document(text).passages)
    sentences = []
    for start in range(0, len(passages), _BATCH):
        batch = passages[start : start + _BATCH]
        results = parse_passages([unparsed(passage, "prose", Voice()) for passage in batch], choice)
        for passage, (spans, trees) in zip(batch, results, strict=True):
            sentences += passage._replace(spans=spans, trees=trees).sentences()
    return [sentence for sentence in sentences if sentence.tree]


def _placed(text: str, span: Span, plain: Plain, sentences: list[tuple[int, str]]) -> list[tuple[Span, str]]:
    """Each sentence runs up to the next, so what was cleaned away after it, such as a citation, stays with it."""
    first, last = span
    starts = [first]
    for offset, _ in sentences[1:]:
        start = first + plain.source(offset)
        opener = None if text[start - 1] == " " else _OPENERS.search(text, starts[-1], start)
        starts.append(opener.start() if opener else start)
    placed = []
    for (start, end), (_, tree) in zip(pairwise([*starts, last]), sentences, strict=True):
        start = end - len(text[start:end].lstrip())
        placed.append(((start, start + len(text[start:end].rstrip())), tree))
    return placed


def _without_idle_cells(found: list[tuple[Span, str]]) -> list[tuple[Span, str]]:
    """A run of cells that keep no word, such as figures, is one sentence."""
    merged = found[:1]
    for (start, end), tree in found[1:]:
        if tree or merged[-1][1]:
            merged.append(((start, end), tree))
        else:
            merged[-1] = (merged[-1][0][0], end), ""
    return merged
