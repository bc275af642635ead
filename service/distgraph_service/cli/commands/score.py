import sys
from typing import Any

import click

from distgraph import Memory
from distgraph.tabular.scoring import table_pairs, write_scored
from distgraph_ingest.reading.tables import read_pairs
from distgraph_service.cli.options import (
    pairs_file_options,
    parser_options,
    pull_option,
    query_options,
    with_memory,
)
from distgraph_service.cli.output import counted, json_option, print_json, say


@click.command("score")
@click.argument("file")
@pairs_file_options
@query_options()
@parser_options
@pull_option
@json_option
@with_memory
def command(
    memory: Memory,
    file: str,
    source_column: str | None,
    target_column: str | None,
    encoding: str,
    as_json: bool,
    **options: Any,
) -> None:
    """Score a CSV or TSV file of pairs, and print it with the results appended.

    It needs the columns source and target, and may have a role column.

    \b
    distgraph score examples/pairs.csv
    """
    pairs = read_pairs(file, encoding=encoding, source_column=source_column, target_column=target_column)
    results = memory.score(table_pairs(pairs), **options)
    if as_json:
        print_json(results)
    else:
        write_scored(sys.stdout, pairs, results)
    if unscored := sum(result.score is None for result in results):
        say(
            f"{counted(unscored, 'row')} of {len(results):,} got no score; the unknown or cut_short column says why"
        )
