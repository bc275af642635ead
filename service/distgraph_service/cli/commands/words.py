from collections.abc import Sequence
from functools import partial

import click

from distgraph import KnownWord, Memory
from distgraph_service.cli.options import with_subset
from distgraph_service.cli.output import fields_of, tabulating


@click.command("words")
@click.argument("prefix", default="")
@click.option("--limit", type=int, help="How many words.  [default: all]")
@tabulating(partial(fields_of, otherwise="No words."))
@with_subset
def command(memory: Memory, prefix: str, limit: int | None) -> Sequence[KnownWord]:
    """List the vocabulary, or the words that start with a prefix, commonest first.

    \b
    distgraph words --limit 5
    distgraph words --csv > vocabulary.csv
    """
    return memory.words(prefix, limit)
