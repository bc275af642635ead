import sys
from typing import Any

import click

from distgraph import BadRow, Memory
from distgraph_service.cli.options import (
    pairs_file_options,
    parser_options,
    pull_option,
    query_options,
    with_subset,
)
from distgraph_service.cli.output import counted, json_option, print_json, say

_NAMED = 10


@click.command("score")
@click.argument("file")
@pairs_file_options
@query_options()
@parser_options
@pull_option
@json_option
@with_subset
def command(
    memory: Memory,
    file: str,
    as_json: bool,
    **options: Any,
) -> None:
    """Score a CSV or TSV file of pairs, and print it with the results appended.

    It needs the columns source and target, and may have a role column. It comes back as it was saved.

    \b
    distgraph score examples/pairs.csv
    """
    table = memory.score_file(file, **options)
    if as_json:
        print_json(table.results)
    else:
        sys.stdout.buffer.write(table.to_bytes())
        sys.stdout.buffer.flush()
    bad = [result for result in table.results if isinstance(result, BadRow)]
    for row in bad[:_NAMED]:
        say(f"{file}, {row.error}")
    if unscored := sum(isinstance(result, BadRow) or result.score is None for result in table.results):
        say(
            f"{counted(unscored, 'row')} of {len(table.results):,} got no score; "
            "the unknown, cut_short, notes or error column says why"
        )
    if noted := [
        note for result in table.results if not isinstance(result, BadRow) for note in result.notes[:1]
    ]:
        say(f"see the notes on {counted(len(noted), 'row')}, such as: {noted[0]}")
