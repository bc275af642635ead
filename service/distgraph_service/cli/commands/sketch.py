from collections.abc import Iterator, Sequence
from typing import Any

import click

from distgraph import Memory, RelatedWord, Sketch
from distgraph_service.cli.options import parser_options, subset, versus_option, where_option, with_memory
from distgraph_service.cli.output import counted, table, tabulating


def show(sketch: Sketch) -> Iterator[str]:
    tags = ", ".join(f"{tag.lower()} {count:,}" for tag, count in sketch.parts_of_speech.items())
    yield f"{sketch.word}: {counted(sketch.count, 'time')}" + (f" ({tags})" if tags else "")
    header = ["count", "strength"]
    other = f"{sketch.versus} (versus)" if sketch.versus == sketch.word else sketch.versus or ""
    if sketch.versus is not None:
        yield f"{other}: {counted(sketch.versus_count or 0, 'time')}"
        header = [sketch.word, "strength", other, "strength"]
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
        yield _similar(other, sketch.versus_similar or [])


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
@where_option
@versus_option
@tabulating(show)
@with_memory
def command(
    memory: Memory,
    word: str,
    other: str | None,
    versus: str | None,
    limit: int,
    where: Sequence[str] | None,
    versus_where: Sequence[str],
) -> Sketch:
    """Show a word's or a term's typical subjects, objects and other partners, beside those of OTHER if given.

    \b
    distgraph sketch slice --limit 3
    distgraph sketch knife --versus spoon
    """
    if (other is not None) + (versus is not None) + bool(versus_where) > 1:
        raise click.UsageError("compare with one thing: OTHER, --versus or --versus-where")
    against = subset(memory, versus_where) if versus_where else versus if other is None else other
    return (subset(memory, where) if where else memory).sketch(word, limit, versus=against)
