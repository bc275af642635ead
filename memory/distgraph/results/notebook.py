"""Show results as tables in a notebook."""

from collections.abc import Iterable
from dataclasses import fields, is_dataclass
from html import escape
from typing import Any, TypeVar

T = TypeVar("T")

_ROWS_SHOWN = 60


class Shown:
    """A dataclass that shows as a table of its fields."""

    def _repr_html_(self) -> str:
        rows = (f"<tr><th>{name}</th><td>{_html(value)}</td></tr>" for name, value in _fields(self).items())
        return f"<table>{''.join(rows)}</table>"


class Results(list[T]):
    """A list of dataclasses that shows as a table. `pandas.DataFrame(results)` takes it as it is."""

    def _repr_html_(self) -> str:
        return _html(self) or "<p>No results.</p>"


class Ranking(Results[T]):
    """The best results for a source, with how that was read and any `notes` on it."""

    def __init__(
        self, results: Iterable[T] = (), source_reading: str = "", notes: Iterable[str] = ()
    ) -> None:
        super().__init__(results)
        self.source_reading, self.notes = source_reading, list(notes)

    def _repr_html_(self) -> str:
        return super()._repr_html_() + "".join(f"<p>{escape(note)}</p>" for note in self.notes)


class Page(Results[T]):
    """Some of the results, the `total` that there are, and any `notes` on how the query was read."""

    def __init__(self, results: Iterable[T] = (), total: int = 0) -> None:
        super().__init__(results)
        self.total, self.notes = total, list[str]()


def _fields(result: Any) -> dict[str, Any]:
    return {field.name: getattr(result, field.name) for field in fields(result)}


def _html(value: Any) -> str:
    if is_dataclass(value):
        return Shown._repr_html_(value)  # type: ignore[arg-type]
    if isinstance(value, list) and value and is_dataclass(value[0]):
        header = "".join(f"<th>{name}</th>" for name in _fields(value[0]))
        cells = (
            "".join(f"<td>{_html(cell)}</td>" for cell in _fields(row).values())
            for row in value[:_ROWS_SHOWN]
        )
        more = f"<p>and {len(value) - _ROWS_SHOWN:,} more</p>" if len(value) > _ROWS_SHOWN else ""
        return f"<table><tr>{header}</tr>{''.join(f'<tr>{row}</tr>' for row in cells)}</table>{more}"
    if isinstance(value, dict):
        return "; ".join(f"{escape(str(key))}: {_html(item)}" for key, item in value.items())
    if isinstance(value, list | tuple):
        return ", ".join(map(_html, value))
    return "" if value is None else f"{value:.4g}" if isinstance(value, float) else escape(str(value))
