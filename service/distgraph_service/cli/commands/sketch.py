from collections.abc import Iterator, Sequence
from typing import Any

import click

from distgraph import Memory, RelatedWord, Sketch
from distgraph_service.cli.options import parser_options, with_memory
from distgraph_service.cli.output import counted, printing, table


def show(sketch: Sketch) -> Iterator[str]:
    tags = ", ".join(f"{tag.lower()} {count:,}" for tag, count in sketch.parts_of_speech.items())
    yield f"{sketch.word}: {counted(sketch.count, 'time')}" + (f" ({tags})" if tags else "")
    header = ["count", "strength"]
    if sketch.versus is not None:
        yield f"{sketch.versus}: {counted(sketch.versus_count or 0, 'time')}"
        header = [sketch.word, "strength", sketch.versus, "strength"]
    rows: list[Sequence[Any]] = []
    for slot in sketch.slots:
        rows += [[""] * 5, [slot.name, *header]]
        rows += [
            (f"  {each.word}", each.count, each.strength, each.versus_count, each.versus_strength)
            for each in slot.partners
        ]
    yield from table((), [row[: len(header) + 1] for row in rows])
    yield ""
    yield _similar(sketch.word, sketch.similar)
    if sketch.versus is not None:
        yield _similar(sketch.versus, sketch.versus_similar or [])
    yield from (f"note: {note}" for note in sketch.notes)


def _similar(word: str, similar: Sequence[RelatedWord]) -> str:
    return f"like {word}: " + (
        ", ".join(f"{each.word} {each.score:.2f}" for each in similar) or "nothing yet"
    )


@click.command("sketch")
@click.argument("word")
@click.argument("other", required=False)
@click.option("--versus", metavar="WORD", help="The same as OTHER.")
@click.option("--limit", default=10, show_default=True, help="How many partners of each kind.")
@parser_options
@printing(show)
@with_memory
def command(memory: Memory, word: str, other: str | None, versus: str | None, limit: int) -> Sketch:
    """Show a word's typical subjects, objects, modifiers and other partners, beside those of OTHER if given.

    \b
    distgraph sketch slice --limit 3
    distgraph sketch knife --versus spoon
    """
    if other is not None and versus is not None:
        raise click.UsageError("give the second word once: as OTHER, or with --versus")
    return memory.sketch(word, limit, versus=versus if other is None else other)
