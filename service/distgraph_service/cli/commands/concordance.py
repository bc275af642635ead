from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

import click

from distgraph import Line, Memory, Page
from distgraph_service.cli.options import parser_options, where_option, with_memory
from distgraph_service.cli.output import tabulating

_SIDE = 42  # characters


def show(lines: Page[Line]) -> Iterator[str]:
    for line in lines:
        left = " ".join(f"{line.left}«".split())[-_SIDE:]
        right = " ".join(f"{line.match}»{line.right}".split())[: _SIDE + 8]
        name = "…/" + file.name if (file := PurePath(line.document)).is_absolute() else line.document
        yield f"{left:>{_SIDE}}{right:<{_SIDE + 8}}  {name}, sentence {line.position:,}"
    yield f"{len(lines):,} of {lines.total:,}"


@click.command("concordance")
@click.argument("query")
@click.option("--partner", metavar="WORD", help="Only its links with this word.")
@click.option("--slot", help='Only its links in this slot of its sketch, such as objects or "~ with".')
@click.option("--limit", default=20, show_default=True, help="How many lines.")
@click.option("--offset", default=0, help="How many to pass over.")
@where_option
@parser_options
@tabulating(show)
@with_memory
def command(memory: Memory, query: str, **options: Any) -> Page[Line]:
    """Show each use of a word, a phrase or a link, in its sentence.

    \b
    distgraph concordance knife
    distgraph concordance slice --slot objects --partner bread
    """
    return memory.concordance(query, **options)
