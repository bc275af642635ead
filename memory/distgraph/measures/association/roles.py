"""How well a word fills a role of a head: by having been seen there, and by being like what has been.

Back-off goes both ways. The target may be like the head's usual fillers (what is sliced is like bread), and the
head may be like those that the target usually serves (what is done to a bun is like slicing).
"""

from typing import NamedTuple

import numpy as np

from distgraph.arrays.graph import Graph
from distgraph.arrays.tables.links import SIDE_BITS, SIDES, side
from distgraph.arrays.types import Floats, Integers
from distgraph.measures.association import profiles
from distgraph.measures.association.cues import surprise, tokens
from distgraph.measures.association.profiles import Compare, Profile, ratio
from distgraph.options import Role

EXEMPLARS = 20
FILLER_GAIN = 10.0
HEAD_GAIN = 0.25

SLOTS_OF: dict[Role, tuple[str, ...]] = {
    "agent": ("subject",),
    "patient": ("object",),
    "instrument": ("with",),
    "location": ("inside", "outside", "near", "under", "beside", "behind"),
    "recipient": ("recipient", "to"),
    "time": ("time", "during", "before", "after", "until", "since"),
    "modifier": ("modifier", "predicate"),
}
_PLACE_OR_TIME = ("in", "at", "on")


class Ties(NamedTuple):
    """Links in one role: each joins the word at `owners`, among those asked about, to one of `partners`."""

    owners: Integers
    partners: Integers
    counts: Floats


class Exemplars(NamedTuple):
    """The most typical of some `Ties`. The weights of each owner sum to 1."""

    owners: Integers
    partners: Integers
    weights: Floats


def has_roles(graph: Graph) -> bool:
    """Whether any sentence came with its grammar, as unlabelled trees and tokens do not."""
    return graph.memo.get("has roles", lambda: bool(graph.tables["sides"].sums(np.arange(SIDES)).any()))


def totals(graph: Graph, role: Role, of_fillers: bool = True) -> Floats:
    """For every word, how often it fills the role; or else how often it has that role filled."""

    def compute() -> Floats:
        counts = _side_totals(graph, SLOTS_OF[role], of_fillers)
        if role in ("location", "time"):
            counts += _side_totals(graph, _PLACE_OR_TIME, of_fillers) * (
                _claim(graph, role) if of_fillers else 1
            )
        return counts

    return graph.memo.get(("role", role, of_fillers), compute)


def ties(graph: Graph, role: Role, words: Integers, are_fillers: bool) -> Ties:
    """The fillers of some heads, or the heads of some fillers, in order."""
    table = graph.tables["links"]
    rows, columns, counts = table.gather(words)
    owners = np.repeat(np.arange(len(words)), table.lengths(words))
    shared = _PLACE_OR_TIME if role in ("location", "time") else ()
    kinds = np.zeros(SIDES, np.int8)
    kinds[[side(slot, are_fillers, graph.denies) for slot in SLOTS_OF[role]]] = 1
    kinds[[side(slot, are_fillers, graph.denies) for slot in shared]] = 2
    kept = np.flatnonzero(found := kinds[columns & (SIDES - 1)])
    partners, counts = columns[kept] >> SIDE_BITS, counts[kept]
    if shared:
        counts *= np.where(found[kept] == 2, _claim(graph, role)[rows[kept] if are_fillers else partners], 1)
    firsts = np.flatnonzero(np.diff(owners[kept] << 32 | partners, prepend=-1))
    return Ties(owners[kept][firsts], partners[firsts], np.add.reduceat(counts, firsts))


def seen(graph: Graph, role: Role, head: int, targets: Integers) -> Floats:
    """How much more often than chance each target has filled this role of this head."""
    _, fillers, counts = ties(graph, role, np.array([head]), are_fillers=False)
    anywhere = totals(graph, role)
    places = np.searchsorted(fillers, targets)
    here = np.append(counts, 0)[places] * (np.append(fillers, -1)[places] == targets)
    return surprise(here, ratio(counts.sum() * anywhere[targets], anywhere.sum()))


def proneness(graph: Graph, role: Role, targets: Integers) -> Floats:
    """How readily each target fills this role of any head. A word in general has 1."""
    anywhere = totals(graph, role)
    usual = ratio(anywhere[targets] * tokens(graph), anywhere.sum())
    return np.asarray((usual + 1) / (graph.counts[targets] + 1))


def usual_fillers(graph: Graph, role: Role, head: int) -> Exemplars:
    """What most typically fills this role of this head."""
    return _exemplars(ties(graph, role, np.array([head]), are_fillers=False), totals(graph, role))


def usual_heads(graph: Graph, role: Role, head: int, targets: Integers) -> Exemplars:
    """For each target, the other heads whose role it most typically fills."""
    found = ties(graph, role, targets, are_fillers=True)
    return _exemplars(Ties(*(part[found.partners != head] for part in found)), totals(graph, role, False))


def prototype(graph: Graph, role: Role, head: int) -> Profile:
    """The blend of the usual fillers' profiles, each of unit length."""
    # `related` asks many times over.
    latest: dict[Role, tuple[int, Profile]] = graph.memo.get("prototypes", dict)
    known = latest.get(role)
    if not known or known[0] != head:
        _, fillers, weights = usual_fillers(graph, role, head)
        known = latest[role] = head, profiles.blend(profiles.links(graph), fillers, weights)
    return known[1]


def like_fillers(graph: Graph, role: Role, head: int, targets: Integers, compare: Compare) -> Floats:
    """How like the usual fillers each target is."""
    dots, lengths, _ = compare(profiles.links(graph), prototype(graph, role, head), targets)
    return np.log1p(FILLER_GAIN * ratio(dots, lengths))


def head_likeness(graph: Graph, role: Role, head: int, targets: Integers) -> Exemplars:
    """`usual_heads`, each weight times that head's shared company with this one, over what chance would give."""
    owners, heads, weights = usual_heads(graph, role, head, targets)
    distinct, places = np.unique(heads, return_inverse=True)
    space = profiles.company(graph)
    dots, _, breadths = profiles.overlaps(space, profiles.profile(space, head), distinct)
    return Exemplars(owners, heads, weights * ratio(dots, breadths)[places])


def like_heads(graph: Graph, role: Role, head: int, targets: Integers) -> Floats:
    """How like each target's usual heads this one is."""
    owners, _, likeness = head_likeness(graph, role, head, targets)
    return np.asarray(np.log1p(HEAD_GAIN * np.bincount(owners, likeness, len(targets))))


def _exemplars(found: Ties, anywhere: Floats) -> Exemplars:
    """Those that are both frequent and above chance, and any that tie with the last of them."""
    owners, partners, counts = found
    expected = np.bincount(owners, counts)[owners] * ratio(anywhere[partners], anywhere.sum())
    weights = np.log1p(counts) * np.sqrt(np.log(np.maximum(counts / expected, 1)).round(9))
    order = np.lexsort((-weights, owners))
    last = (
        np.minimum(np.searchsorted(owners, owners) + EXEMPLARS, np.searchsorted(owners, owners, "right")) - 1
    )
    kept = (weights >= weights[order][last]) & (weights > 0)
    owners, weights = owners[kept], weights[kept]
    return Exemplars(owners, partners[kept], weights / np.bincount(owners, weights)[owners])


def _claim(graph: Graph, role: Role) -> Floats:
    """How much of `in`, `at` and `on` before each word is this role's. Times also stand bare or after `during`."""

    def timeliness() -> Floats:
        surely = _side_totals(graph, SLOTS_OF["time"], True) + 0.1
        return surely / (surely + _side_totals(graph, _PLACE_OR_TIME, True) / 5 + 0.01)

    time = graph.memo.get("timeliness", timeliness)
    return time if role == "time" else graph.memo.get("placeness", lambda: 1 - time)


def _side_totals(graph: Graph, slots: tuple[str, ...], of_fillers: bool) -> Floats:
    _, words, counts = graph.tables["sides"].gather(
        np.array([side(slot, of_fillers, graph.denies) for slot in slots])
    )
    return np.bincount(words, counts, len(graph.counts)).astype(np.float64)
