"""Bound what queries may cost. Work that can take long calls `check` between its steps, and `spend` before them."""

import math
import time
from contextvars import ContextVar, Token
from typing import Self

from distgraph.errors import CutShortError, InputError, LimitError

_current: ContextVar["Budget | None"] = ContextVar("distgraph budget", default=None)


class Budget:
    """Limits on the queries that run inside a `with` block. Writes are never stopped.

    After `seconds`, or once any thread calls `stop`, pairs that have no score yet come back with `cut_short` set,
    and any other query raises `CutShortError`. `work` refuses a query as soon as it has been read, if it would
    cost more than scoring that many pairs of words.

    >>> from distgraph import Memory
    >>> with Memory(":memory:") as memory, Budget(seconds=30) as budget:
    ...     _ = memory.add_trees(["(slice bread)"])
    ...     budget.stop("the user left")
    ...     memory.relatedness("slice", "bread").cut_short
    'the user left'
    """

    def __init__(self, seconds: float = math.inf, work: float = math.inf) -> None:
        for name, value in (("seconds", seconds), ("work", work)):
            if not (isinstance(value, int | float) and value > 0):
                raise InputError(f"{name} must be a number above 0, not {value!r}")
        self.seconds, self.work = seconds, work
        self.spent = 0  # the work that queries have asked for, that of a refused one included
        self._end = math.inf
        self._reason: str | None = None
        self._tokens: list[Token[Budget | None]] = []

    def __enter__(self) -> Self:
        self._end = time.monotonic() + self.seconds
        self._tokens.append(_current.set(self))
        return self

    def __exit__(self, *_: object) -> None:
        _current.reset(self._tokens.pop())

    def stop(self, reason: str = "the query was stopped") -> None:
        """Cut the queries short at their next step."""
        self._reason = reason

    def _check(self) -> None:
        if self._reason is not None:
            raise CutShortError(self._reason)
        if time.monotonic() > self._end:
            raise CutShortError(f"the query passed its time limit of {self.seconds:g} s")


def is_limited() -> bool:
    """Whether the running query could be cut short."""
    return _current.get() is not None


def check() -> None:
    """Raise `CutShortError` if the running query is to stop."""
    if budget := _current.get():
        budget._check()


def spend(work: int) -> None:
    """Announce work, counted in pairs of words. It is refused if the budget has no room for it."""
    if budget := _current.get():
        budget.spent += work
        if budget.spent > budget.work:
            raise LimitError(
                f"this costs more than {budget.work:,.0f} pairs of words do, which is the limit; ask it in parts"
            )
