"""The part of a memory that meets a filter: its documents, and a graph of those alone."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar, cast

from distgraph import budget
from distgraph.query.cost import WHOLE_GRAPH
from distgraph.query.filters import Condition, matches
from distgraph.stores.base import Record, Store

if TYPE_CHECKING:
    from distgraph.arrays.graph import Graph

T = TypeVar("T")

_SUBSETS, _FILTERS = 4, 16  # that are kept for each state


class Filtered:
    """A store that has only the documents that meet some conditions. It is only ever read."""

    def __init__(self, store: Store, conditions: list[Condition]) -> None:
        self._store, self._conditions = store, conditions

    def __getattr__(self, name: str) -> Any:
        return getattr(self._store, name)

    def records(self, offset: int = 0, limit: int | None = None) -> list[Record]:
        return [each for each in self._store.records() if matches(each.header, self._conditions)][offset:][
            :limit
        ]

    def count(self) -> int:
        return len(self.records())

    def find(self, ids: Sequence[str]) -> dict[str, Record]:
        return {
            id: each for id, each in self._store.find(ids).items() if matches(each.header, self._conditions)
        }

    def holding_still(self, work: Callable[[Store], T]) -> T:
        return self._store.holding_still(lambda store: work(filtered(store, self._conditions)))


def filtered(store: Store, conditions: list[Condition]) -> Store:
    return cast(Store, Filtered(store, conditions)) if conditions else store


def keys_meeting(graph: "Graph", store: Store, conditions: list[Condition]) -> list[int]:
    """Those of the documents that do. A write makes a new state, so no answer outlives one."""

    def keys() -> list[int]:
        budget.spend(min(len(graph.corpus.firsts) // 100, WHOLE_GRAPH))
        return [record.key for record in filtered(store, conditions).records()]

    return graph.memo.recent("filters", _FILTERS, tuple(conditions), keys)


def narrowed(graph: "Graph", store: Store, conditions: list[Condition]) -> "Graph":
    """The graph that a memory of those documents would have."""
    from distgraph.arrays.building import subset
    from distgraph.arrays.spill import Spill, scratch_folder

    def built() -> "Graph":
        budget.spend(WHOLE_GRAPH)
        path = store.cache_path(graph.head)
        return subset(graph, keys_meeting(graph, store, conditions), Spill(path and scratch_folder(path)))

    return graph.memo.recent("subsets", _SUBSETS, tuple(conditions), built) if conditions else graph
