import re
import textwrap
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

import click

from distgraph import Evidence, Explanation, Memory, Part
from distgraph_ingest.errors import excerpt
from distgraph_service.cli.commands import relatedness
from distgraph_service.cli.options import parser_options, query_options, with_subset
from distgraph_service.cli.output import cell, printing, table

_WORD_PAIRS = 12
_NODE, _SENTENCE = 48, 200  # characters


def show(result: Explanation) -> Iterator[str]:
    yield from relatedness.show(result)
    if len(result.words) > 1:
        heaviest = sorted(result.words, key=lambda pair: (pair.score > 0, -pair.weight))[:_WORD_PAIRS]
        rows = [(f"{pair.source} → {pair.target}", pair.weight, pair.score) for pair in heaviest]
        yield from ("", *table(("by word", "weight", "score"), rows))
        if more := len(result.words) - len(heaviest):
            yield f"and {more:,} more"
    quoted: set[tuple[str, int]] = set()
    for part in result.parts:
        yield from ("", f"{_percent(part.share)}  {_chain(part)}")
        yield from _sentences(part, quoted)
    if result.remainder and result.score:
        yield from (
            "",
            f"{_percent(result.remainder / result.score)}  everything else ({cell(result.remainder)})",
        )


def _percent(share: float) -> str:
    return f"{share:6.1%}" if share >= 0.0005 else " <0.1%"


def _chain(part: Part) -> str:
    chain = " → ".join(excerpt(node, _NODE) for node in part.nodes)
    return f"{chain}: {part.reason}" if part.reason else chain


def _sentences(part: Part, quoted: set[tuple[str, int]]) -> Iterator[str]:
    """One sentence for each thing to be shown. One that was quoted above is given by its place alone."""
    firsts = {evidence.about: evidence for evidence in reversed(part.sentences)}
    for evidence in {(each.document, each.position): each for each in reversed(firsts.values())}.values():
        name = "…/" + file.name if (file := PurePath(evidence.document)).is_absolute() else evidence.document
        place = f"{name}, sentence {evidence.position:,}"
        if (evidence.document, evidence.position) in quoted:
            yield f"        “{excerpt(evidence.text, 32)}” (as above)"
        else:
            line = f"“{_quotation(evidence)}” ({place})"
            yield from textwrap.wrap(line, 110, initial_indent=" " * 8, subsequent_indent=" " * 9)
        quoted.add((evidence.document, evidence.position))


def _quotation(evidence: Evidence) -> str:
    """A long sentence starts a little before the words that it was quoted for."""
    text = evidence.text
    found = re.search(rf"\b{re.escape(evidence.forms[0])}\b", text, re.IGNORECASE)
    start = min(found.start() - _SENTENCE // 4, len(text) - _SENTENCE) if found else 0
    return excerpt("…" + text[text.find(" ", start) + 1 :] if start > 0 else text, _SENTENCE)


@click.command("explain")
@click.argument("source")
@click.argument("target")
@click.option("--limit", default=10, show_default=True, help="How many parts.")
@query_options()
@parser_options
@printing(show)
@with_subset
def command(memory: Memory, source: str, target: str, **options: Any) -> Explanation:
    """Show why a pair scores as it does, down to the sentences.

    \b
    distgraph explain "slice bread" knife --limit 3
    distgraph explain bread knife --measure activation
    """
    return memory.explain(source, target, **options)
