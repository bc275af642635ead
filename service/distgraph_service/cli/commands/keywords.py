from collections.abc import Sequence
from functools import partial
from typing import Any

import click

from distgraph import Keyword, Memory
from distgraph_service.cli.options import pos_option, subset, versus_option, where_option, with_memory
from distgraph_service.cli.output import fields_of, tabulating


@click.command("keywords")
@where_option
@versus_option
@click.option("--limit", default=10, show_default=True, help="How many words for each side.")
@pos_option
@tabulating(partial(fields_of, otherwise="No word is more typical of either."))
@with_memory
def command(
    memory: Memory, where: Sequence[str] | None, versus_where: Sequence[str], **options: Any
) -> Sequence[Keyword]:
    """List the words most typical of some documents, and then those of the rest, or of some others.

    \b
    distgraph keywords --where 'title=The mill' --limit 3
    """
    if not where:
        raise click.UsageError("say which documents, as in --where 'year>=1990'")
    return subset(memory, where).keywords(subset(memory, versus_where) if versus_where else None, **options)
