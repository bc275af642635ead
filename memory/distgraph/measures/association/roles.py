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
from distgraph.measures.association.constants import CONSTANTS
from distgraph.measures.association.profiles import Contexts, Overlaps, Profile, ratio
from distgraph.measures.association.vocabulary import Vocabulary, of_words
from distgraph.options import Role

SLOTS_OF: dict[Role, tuple[str, ...]] = {
    "agent": ("subject",),
    "patient": ("object",),
    "instrument": ("with",),
    "location": ("inside", "outside", "near", "under", "beside", "behind"),
    "recipient": ("recipient", "to"),
    "time": ("time", "during", "before", "after", "until", "since"),
    "modifier": ("modifier", "predicate"),
}
ADJUNCTS = ("instrument", "location")
_PLACE_OR_TIME = ("in", "at", "on")
_REMEMBERED = 100  # prototypes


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


def opposite(role: Role) -> Role:
    """The role that a word is likeliest to have instead. Even `with` brings in what goes with the patient."""
    return "agent" if role == "patient" else "patient"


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


def ties(graph: Graph, role: Role, links: Contexts, words: Integers, are_fillers: bool) -> Ties:
    """The fillers of some heads, or the heads of some fillers, in order."""
    table = links.table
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


def seen(graph: Graph, role: Role, links: Contexts, head: int, targets: Integers) -> Floats:
    """How much more often than chance each target has filled this role of this head."""
    _, fillers, counts = ties(graph, role, links, np.array([head]), are_fillers=False)
    anywhere = totals(graph, role)
    places = np.searchsorted(fillers, targets)
    here = np.append(counts, 0)[places] * (np.append(fillers, -1)[places] == targets)
    return surprise(here, ratio(counts.sum() * anywhere[targets], anywhere.sum()))


def proneness(graph: Graph, role: Role, targets: Integers) -> Floats:
    """How readily each target fills this role of any head. A word in general has 1."""
    anywhere = totals(graph, role)
    usual = ratio(anywhere[targets] * graph.tokens, anywhere.sum())
    return np.asarray((usual + 1) / (graph.counts[targets] + 1))


def surprise(seen: Floats, expected: Floats) -> Floats:
    """How far a count passes chance. The 1 keeps a single meeting of two rare words from counting for much."""
    return np.log1p(seen / (expected + 1))


def usual_fillers(graph: Graph, role: Role, links: Contexts, head: int) -> Exemplars:
    """What most typically fills this role of this head."""
    return exemplars(ties(graph, role, links, np.array([head]), are_fillers=False), totals(graph, role))


def prototype(graph: Graph, role: Role, links: Contexts, head: int) -> Profile:
    """The blend of the usual fillers' profiles."""

    def compute() -> tuple[Profile, Contexts]:
        _, fillers, weights = usual_fillers(graph, role, links, head)
        blend = profiles.blend(profiles.links(graph), of_words(graph).links, fillers, weights)
        return blend, links  # which keeps its id from being used again

    return graph.memo.recent("prototypes", _REMEMBERED, (role, id(links), head), compute)[0]


def like_heads(
    graph: Graph, role: Role, own: Vocabulary, heads: Integers, targets: Integers
) -> tuple[Exemplars, Overlaps]:
    """The other heads whose role each target most typically fills, and how each overlaps with the target's own head."""
    words = of_words(graph).links
    found = ties(graph, role, words, targets, are_fillers=True)
    is_other = ~np.isin(found.partners, own.parts) if own.parts else found.partners != heads[found.owners]
    usual = exemplars(Ties._make(part[is_other] for part in found), totals(graph, role, False))
    pairs, places = np.unique(
        heads[usual.owners].astype(np.int64) << 32 | usual.partners, return_inverse=True
    )
    cosines, breadths = profiles.pair_overlaps(
        profiles.links(graph), own.links, pairs >> 32, words, pairs.astype(np.int32)
    )
    return usual, Overlaps(cosines[places], breadths[places])


def exemplars(found: Ties, anywhere: Floats) -> Exemplars:
    """Those that are both frequent and above chance, and any that tie with the last of them."""
    owners, partners, counts = found
    expected = np.bincount(owners, counts)[owners] * ratio(anywhere[partners], anywhere.sum())
    weights = np.log1p(counts) * np.sqrt(np.log(np.maximum(counts / expected, 1)).round(9))
    order = np.lexsort((-weights, owners))
    last = (
        np.minimum(
            np.searchsorted(owners, owners) + CONSTANTS.exemplars, np.searchsorted(owners, owners, "right")
        )
        - 1
    )
    kept = (weights >= weights[order][last]) & (weights > 0)
    owners, weights = owners[kept], weights[kept]
    return Exemplars(owners, partners[kept], weights / np.bincount(owners, weights)[owners])


def _claim(graph: Graph, role: Role) -> Floats:
    """How much of `in`, `at` and `on` before each word is this role's. Times also stand bare or after `during`.

    A word that is surely a time as often as the average word is, or that has not been seen either way, gets half.
    """

    def timeliness() -> Floats:
        surely, shared = (_side_totals(graph, slots, True) for slots in (SLOTS_OF["time"], _PLACE_OR_TIME))
        lifted = surely * (shared.sum() + 1) / (surely.sum() + 1)
        return np.asarray((lifted + 1) / (lifted + shared + 2))

    time = graph.memo.get("timeliness", timeliness)
    return time if role == "time" else graph.memo.get("placeness", lambda: 1 - time)


def _side_totals(graph: Graph, slots: tuple[str, ...], of_fillers: bool) -> Floats:
    _, words, counts = graph.tables["sides"].gather(
        np.array([side(slot, of_fillers, graph.denies) for slot in slots])
    )
    return np.bincount(words, counts, len(graph.counts)).astype(np.float64)
