import os
import sys
import textwrap
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import click

from distgraph import Memory, Recalled
from distgraph_service.cli.options import parser_options, where_option, with_memory
from distgraph_service.cli.output import cell, printing

_WIDTH = 108
_CONTEXT = 160  # characters on either side of the best sentence


def show(results: Sequence[Recalled]) -> Iterator[str]:
    if not results:
        yield "Nothing in the memory bears on this."
    for rank, found in enumerate(results, 1):
        about = [found.title, found.heading if found.heading != found.title else None]
        about += [found.metadata.get(key) for key in ("speaker", "time")]
        yield from [""] * (rank > 1)
        yield f"{rank}. " + "  ".join([cell(found.score), *(str(each) for each in about if each)])
        yield f"   {_shortened(found.document)}, " + (
            f"line {found.line}" if found.line > 1 else f"passage {found.position}"
        )
        # The lines of a table, a list or a block of code are no mere wrapping.
        marked = _marked(found)
        lines = marked.replace("\t", " | ").split("\n") if found.kind != "paragraph" else [marked]
        yield from (part for line in lines for part in _wrapped(line))
        yield from _wrapped("why: " + " → ".join(_reasons(found, results)))


def _marked(found: Recalled) -> str:
    """The best sentence in « », unless it is the whole passage."""
    before, after = found.text[: found.start], found.text[found.end :]
    if not (before.strip() or after.strip()):
        return found.text
    before = before if len(before) <= _CONTEXT else "… " + before[-_CONTEXT:].partition(" ")[2]
    after = after if len(after) <= _CONTEXT else after[:_CONTEXT].rpartition(" ")[0] + " …"
    return f"{before}«{found.sentence}»{after}"


def _reasons(found: Recalled, results: Sequence[Recalled]) -> Iterator[str]:
    ranks = {(each.document, each.position): f"no. {rank}" for rank, each in enumerate(results, 1)}
    ranks[found.document, found.position] = "this"
    for place, steps in groupby(found.via, lambda step: (step.document, step.position)):
        # One that is listed has its own reasons there.
        is_listed = ranks.get(place, "this") != "this"
        reasons = [step.reason for step in steps if step.kind == "names" or not is_listed]
        yield f"{ranks.get(place) or _shortened(place[0])} {'; '.join(reasons)}"


def _shortened(id: str) -> str:
    """A file under the current folder is named from there."""
    return id.removeprefix(f"{Path.cwd()}{os.sep}")


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(
        " ".join(text.split()), _WIDTH, initial_indent="   ", subsequent_indent="   ", break_on_hyphens=False
    )


@click.command("recall")
@click.argument("question")
@click.option("--limit", default=10, show_default=True, help="How many passages.")
@where_option
@parser_options
@printing(show)
@with_memory
def command(memory: Memory, question: str, **options: Any) -> Sequence[Recalled]:
    """Find the passages that answer a question, and show how each was reached. - reads it from standard input.

    \b
    distgraph recall "Where does the owner of the mill live?" --limit 2
    distgraph recall "What did Ann paint?" --where 'time>=2023-05'
    """
    return memory.recall(sys.stdin.read() if question == "-" else question, **options)
