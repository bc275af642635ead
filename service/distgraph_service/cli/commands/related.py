from collections.abc import Sequence
from typing import Any

import click

from distgraph import Memory, RelatedWord
from distgraph_service.cli.options import parser_options, query_options, with_memory
from distgraph_service.cli.output import printing, say, table


def show(targets: Sequence[RelatedWord]) -> list[str]:
    rows = [(target.word, target.score, target.count) for target in targets]
    return table(("word", "score", "count"), rows) if rows else ["No related words."]


@click.command("related")
@click.argument("source")
@click.option("--limit", default=10, show_default=True, help="How many words.")
@click.option("--pos", metavar="TAG", help="Only words that are mostly a noun, propn, verb, adj, adv or adp.")
@click.option("--min-count", type=int, help="Only words seen this often.  [default: by the corpus's size]")
@query_options()
@parser_options
@printing(show)
@with_memory
def command(memory: Memory, source: str, **options: Any) -> Sequence[RelatedWord]:
    """List the words most related to a word or phrase.

    \b
    distgraph related "slice bread" --pos noun --limit 5
    """
    targets = memory.related(source, **options)
    for note in targets.notes:
        say(f"note: {note}")
    return targets
