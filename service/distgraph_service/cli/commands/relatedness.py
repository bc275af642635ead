from collections.abc import Iterator
from typing import Any

import click

from distgraph import Memory, Relatedness, UnknownWordError
from distgraph_service.cli.options import parser_options, pull_option, query_options, with_subset
from distgraph_service.cli.output import cell, counted, printing, table


def show(result: Relatedness) -> Iterator[str]:
    rows = [
        ("source", f"{result.source_reading}, seen {counted(result.source_count, 'time')}"),
        ("target", f"{result.target_reading}, seen {counted(result.target_count, 'time')}"),
    ]
    if result.role:
        rows.append(("role", result.role))
    if result.score is None:
        cause = result.cut_short or UnknownWordError(result.suggestions, "see the note")
        rows.append((result.measure, f"none; {cause}"))
    else:
        rows.append((result.measure, cell(result.score) if result.score else "0 (no path)"))
        if result.measure != "activation":
            rows.append(("activation", cell(result.activation)))
    if result.distance is not None:
        rows.append(("distance", cell(result.distance)))
    norms = {
        "percentile": result.percentile,
        "source Zipf": result.source_zipf,
        "target Zipf": result.target_zipf,
    }
    rows += [(name, cell(value)) for name, value in norms.items() if value is not None]
    yield from table((), rows + [("note", note) for note in result.notes])


@click.command("relatedness")
@click.argument("source")
@click.argument("target")
@query_options()
@parser_options
@pull_option
@printing(show)
@with_subset
def command(memory: Memory, source: str, target: str, **options: Any) -> Relatedness:
    """Score one pair of words or phrases.

    \b
    distgraph relatedness "sliced the bread" knife
    distgraph relatedness "(chef (slice bread))" knife --measure activation
    """
    return memory.relatedness(source, target, **options)
