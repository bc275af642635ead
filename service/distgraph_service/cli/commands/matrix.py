from collections.abc import Iterator, Sequence
from typing import Any

import click

from distgraph import Matrix, Memory
from distgraph_ingest.reading.files import check_encoding, decoded, read_chunks
from distgraph_service.cli.options import encoding_option, parser_options, query_options, with_subset
from distgraph_service.cli.output import say, table, tabulating


def show(matrix: Matrix) -> Iterator[str]:
    yield from table(
        ("", *matrix.targets), ([name, *row] for name, row in zip(matrix.sources, matrix.scores, strict=True))
    )


def _lines(file: str, encoding: str) -> list[str]:
    check_encoding(encoding)
    text = "".join(decoded(read_chunks(file), encoding, file))
    return [line.strip() for line in text.splitlines() if line.strip()]


@click.command("matrix")
@click.argument("sources", nargs=-1, metavar="[WORD]...")
@click.option("--file", metavar="PATH", help="More sources, one a line; - for standard input.")
@click.option("--target", "targets", metavar="WORD", multiple=True, help="A column.  [default: the sources]")
@click.option("--target-file", metavar="PATH", help="More columns, one a line.")
@encoding_option
@query_options("measure", "role")
@parser_options
@tabulating(show)
@with_subset
def command(
    memory: Memory,
    sources: Sequence[str],
    file: str | None,
    targets: Sequence[str],
    target_file: str | None,
    encoding: str,
    **options: Any,
) -> Matrix:
    """Score every word against every other, or against some targets. --csv gives a row for each pair.

    \b
    distgraph matrix knife saw bread plank
    distgraph matrix slice cut --target bread --target plank --role patient --csv
    """
    rows, columns = (
        [*own, *(_lines(more, encoding) if more else ())]
        for own, more in ((sources, file), (targets, target_file))
    )
    if not rows:
        raise click.UsageError("give some words, or a --file of them")
    matrix = memory.matrix(rows, columns or None, **options)
    if matrix.unknown:
        say(f"note: never seen: {', '.join(matrix.unknown)}")
    return matrix
