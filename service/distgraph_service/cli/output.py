"""Print results, for people or as JSON."""

import json
import math
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import is_dataclass
from functools import wraps
from typing import Any

import click

from distgraph import Outcome, to_csv

_LISTED = 20
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def printing(show: Callable[[Any], Iterable[str]]) -> Callable[[Callable[..., Any]], Callable[..., None]]:
    """Give a command `--json`. It returns its result, which `show` turns into lines for people."""

    def decorate(command: Callable[..., Any]) -> Callable[..., None]:
        @wraps(command)
        def run(*args: Any, as_json: bool, **kwargs: Any) -> None:
            print_result(command(*args, **kwargs), as_json, show)

        return json_option(run)

    return decorate


def tabulating(show: Callable[[Any], Iterable[str]]) -> Callable[[Callable[..., Any]], Callable[..., None]]:
    """The same, with `--csv` too, for a result that is a table. Its notes go to standard error."""

    def decorate(command: Callable[..., Any]) -> Callable[..., None]:
        @wraps(command)
        def run(*args: Any, as_json: bool, as_csv: bool, **kwargs: Any) -> None:
            if as_json and as_csv:
                raise click.UsageError("choose one of --json and --csv")
            result = command(*args, **kwargs)
            if as_csv:
                click.echo(harmless(to_csv(result)) if sys.stdout.isatty() else to_csv(result), nl=False)
            else:
                print_result(result, as_json, show)
            for note in getattr(result, "notes", ()):
                say(f"note: {note}")

        return json_option(click.option("--csv", "as_csv", is_flag=True, help="Print a CSV table.")(run))

    return decorate


def fields_of(results: Sequence[Any], otherwise: str) -> list[str]:
    """A table of all the fields of some results."""
    return (
        table(list(vars(results[0])), [list(vars(each).values()) for each in results])
        if results
        else [otherwise]
    )


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def print_result(result: Any, as_json: bool, show: Callable[[Any], Iterable[str]]) -> None:
    if as_json:
        print_json(result)
    else:
        for line in show(result):
            click.echo(harmless(line))


def outcome_lines(outcomes: Sequence[Outcome], dry_run: bool = False) -> Iterator[str]:
    """What a write did to each document; or if there are many, how many it did what to, and which are gone."""
    listed = outcomes
    if len(outcomes) > _LISTED:
        statuses = Counter(done.status for done in outcomes)
        yield ", ".join(f"{counted(number, 'document')} {status}" for status, number in statuses.items())
        listed = [done for done in outcomes if done.status in ("gone", "forgotten")][
            : None if dry_run else _LISTED
        ]
    sizes = ["" if dry_run and not done.sentences else counted(done.sentences, "sentence") for done in listed]
    yield from table((), [(done.status, size, done.id) for done, size in zip(listed, sizes, strict=True)])
    learned = sum(done.sentences for done in outcomes if done.status in ("added", "replaced"))
    if dry_run:
        yield "This was a dry run: nothing was changed."
    else:
        yield f"Learned {counted(learned, 'sentence')}." if learned else "Nothing was learned."


def print_json(result: Any) -> None:
    click.echo(json.dumps(_plain(result), indent=2, ensure_ascii=False, allow_nan=False))


def table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> list[str]:
    """Lines of aligned columns. An empty header is left out."""
    cells = [list(map(cell, row)) for row in ([header] if header else []) + list(rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]


def cell(value: Any) -> str:
    """A value as people read it."""
    if isinstance(value, float):
        return f"{value:.4g}"
    return "-" if value is None else f"{value:,}" if isinstance(value, int) else str(value)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def say(message: str) -> None:
    """Tell the user something that is no part of the result."""
    click.echo(harmless(message), err=True)


def harmless(text: str) -> str:
    """Spell out the control characters in users' text, which a terminal would obey."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def _plain(value: Any) -> Any:
    if is_dataclass(value):
        value = vars(value)
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value
