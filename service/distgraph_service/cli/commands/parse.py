from collections.abc import Iterator, Sequence

import click

from distgraph import Memory, ParsedSentence
from distgraph_service.cli.options import parser_options, with_memory
from distgraph_service.cli.output import printing


def show(sentences: Sequence[ParsedSentence]) -> Iterator[str]:
    for sentence in sentences:
        yield sentence.tree
        yield from (f"  {link.relation} of {link.head}: {link.dependent}" for link in sentence.links)
    if not sentences:
        yield "No word would be kept."


@click.command("parse")
@click.argument("text")
@parser_options
@printing(show)
@with_memory
def command(memory: Memory, text: str) -> Sequence[ParsedSentence]:
    """Show the trees that a text would give, with their heads and relations. Nothing is stored.

    \b
    distgraph parse "The chef sliced the bread with a knife."
    """
    return memory.parse(text)
