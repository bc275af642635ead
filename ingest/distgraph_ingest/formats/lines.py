"""Split text that arrives in pieces into lines."""

from collections.abc import Iterable, Iterator

from distgraph_ingest.errors import LimitError, place


def whole_lines(fragments: Iterable[str], origin: str, limit: int) -> Iterator[str]:
    """Each line, without its ending. One of more than `limit` characters is refused before it is all read."""
    rest: list[str] = []
    held = 0
    number = 1
    for fragment in fragments:
        *lines, last = fragment.split("\n")
        if lines:
            lines[0] = "".join([*rest, lines[0]])
            rest, held = [], 0
        rest.append(last)
        held += len(last)
        if max([held, *map(len, lines)]) > limit:
            number += next((n for n, line in enumerate(lines) if len(line) > limit), len(lines))
            raise LimitError(f"{place(origin, number)}: the line is over the limit of {limit:,} characters")
        yield from lines
        number += len(lines)
    if held:
        yield "".join(rest)
