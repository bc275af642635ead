from collections.abc import Sequence

import click

from distgraph import Completion, Memory
from distgraph_service.cli.options import parser_options, with_subset
from distgraph_service.cli.output import table, tabulating


def show(completions: Sequence[Completion]) -> list[str]:
    rows = [(each.phrase, each.score, each.count, "; ".join(each.reasons)) for each in completions]
    return table(("phrase", "score", "count", "why"), rows) if rows else ["Nothing fits."]


@click.command("complete")
@click.argument("frame")
@click.option("--limit", default=10, show_default=True, help="How many phrases.")
@parser_options
@tabulating(show)
@with_subset
def command(memory: Memory, frame: str, limit: int) -> Sequence[Completion]:
    """Fill each ? of a frame, best first. ?/VERB, ?/NOUN, ?/ADJ and ?/ADV choose a slot's part of speech.

    \b
    distgraph complete "The chef slices the ?"
    distgraph complete "chef ? ?" --limit 3
    """
    return memory.complete(frame, limit)
