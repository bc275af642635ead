"""Which passages a filter lets through."""

import numpy as np

from distgraph import budget
from distgraph.arrays.types import Mask
from distgraph.query.cost import WHOLE_GRAPH
from distgraph.query.filters import Condition, matches
from distgraph.recall.index import Index
from distgraph.stores.base import Store

_FILTERS = 64  # that are remembered
_DOCUMENTS = 2000  # that are read at a time


def allowed(index: Index, store: Store, conditions: list[Condition]) -> Mask:
    """A new filter reads every document's header once. After that it reads only those that are new."""
    passages = index.passages
    if not conditions:
        return passages.is_live
    known = index.verdicts.get(
        name := tuple((key, operator, value.text) for key, operator, value in conditions)
    )
    known = np.empty(0, bool) if known is None else known
    if len(new := passages.keys[len(known) :]):
        keys, met = np.unique(new).tolist(), list[int]()
        budget.spend(min(len(keys) // 100, WHOLE_GRAPH))
        for start in range(0, len(keys), _DOCUMENTS):
            budget.check()
            records = store.by_key(keys[start : start + _DOCUMENTS])
            met += [key for key, record in records.items() if matches(record.header, conditions)]
        if len(index.verdicts) >= _FILTERS:
            index.verdicts.clear()
        known = index.verdicts[name] = np.concatenate((known, np.isin(new, met)))
    return known[: len(passages.keys)] & passages.is_live
