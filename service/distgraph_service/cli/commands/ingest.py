import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import click

from distgraph import Memory, Outcome
from distgraph_service.cli.options import ingest_options, with_memory
from distgraph_service.cli.output import counted, printing, table

_LISTED = 20


def show(outcomes: Sequence[Outcome]) -> Iterator[str]:
    if len(outcomes) <= _LISTED:
        yield from table(
            (), [(done.status, counted(done.sentences, "sentence"), done.id) for done in outcomes]
        )
    else:
        statuses = Counter(done.status for done in outcomes)
        yield ", ".join(f"{counted(number, 'document')} {status}" for status, number in statuses.items())
    if learned := sum(done.sentences for done in outcomes if done.status != "unchanged"):
        yield f"Learned {counted(learned, 'sentence')}."
    else:
        yield "Nothing was learned."


@click.command("ingest")
@click.argument("paths", nargs=-1, required=True)
@click.option("--id", help="The document's id, for one file or standard input.  [default: the file's path]")
@ingest_options
@printing(show)
@with_memory
def command(memory: Memory, paths: tuple[str, ...], **reading: Any) -> Sequence[Outcome]:
    """Learn files, folders, or - for standard input.

    A file that is already learned is skipped, and one that has changed replaces its old self.

    \b
    distgraph ingest examples/corpus
    """
    return memory.ingest(*paths, progress=sys.stderr.isatty(), **reading)
