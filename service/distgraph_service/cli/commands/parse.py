from collections.abc import Sequence

import click

from distgraph import Memory, ParsedSentence
from distgraph_service.cli.options import parser_options, with_memory
from distgraph_service.cli.output import printing


@click.command("parse")
@click.argument("text")
@parser_options
@printing(lambda sentences: [sentence.tree for sentence in sentences] or ["No word would be kept."])
@with_memory
def command(memory: Memory, text: str) -> Sequence[ParsedSentence]:
    """Show the trees that a text would give. Nothing is stored.

    \b
    distgraph parse "The chef sliced the bread with a knife."
    """
    return memory.parse(text)
