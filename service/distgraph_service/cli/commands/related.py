from collections.abc import Sequence
from functools import partial
from typing import Any

import click

from distgraph import Memory, RelatedWord
from distgraph_service.cli.options import parser_options, pos_option, query_options, with_subset
from distgraph_service.cli.output import fields_of, tabulating


@click.command("related")
@click.argument("cues", nargs=-1, required=True, metavar="SOURCE...")
@click.option("--negative", metavar="CUE", multiple=True, help="A cue to subtract. Repeat it for more.")
@click.option("--limit", default=10, show_default=True, help="How many words.")
@click.option("--terms", is_flag=True, help="Also list terms, such as (white house).")
@pos_option
@click.option("--min-count", type=int, help="Only words seen this often.  [default: by the corpus's size]")
@query_options("measure", "role", "weights", "extra_steps", "order", "decay", "steps")
@parser_options
@tabulating(partial(fields_of, otherwise="No related words."))
@with_subset
def command(memory: Memory, cues: Sequence[str], **options: Any) -> Sequence[RelatedWord]:
    """List the words most related to a word or phrase, or to several cues together.

    \b
    distgraph related "slice bread" --pos noun --limit 5
    distgraph related "knife - bread + plank"
    """
    return memory.related([" ".join(cues)] if {"+", "-"} & {*cues} else cues, **options)
