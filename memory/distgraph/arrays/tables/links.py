"""Count who does what to whom: which word fills which slot of which head.

A slot is a relation, or a preposition that stands between the two words. Passives, participles and relative
clauses count as the active clause would. A link that is negated has a slot of its own, such as `not object`.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from distgraph.arrays.counting import Counter, Work
from distgraph.arrays.counts import LARGEST, Counts, check_fits
from distgraph.arrays.forest import RELATIONS, TAGS, Forest
from distgraph.arrays.kernels import borrowing
from distgraph.arrays.types import Ids, Integers, Mask
from distgraph_ingest.grammar import languages
from distgraph_ingest.tree import Relation

# Any other preposition counts in the slot of the relation, `preposition`.
PREPOSITIONS = tuple(dict.fromkeys(languages.ENGLISH.prepositions.values()))
_PLAIN = (*map(str, RELATIONS), *PREPOSITIONS)
DENIED = "not "  # before a slot's name: the links that the text denies
SLOTS: tuple[str, ...] = (*_PLAIN, *(DENIED + name for name in _PLAIN))
SLOT = {name: number for number, name in enumerate(SLOTS)}

# A side is twice a slot, plus 1 when seen from the filler. A column of `links` is a word, then a side.
SIDE_BITS = (2 * len(SLOTS) - 1).bit_length()
SIDES = 1 << SIDE_BITS
_CONJUNCT = SLOT[Relation.CONJUNCT]
# For each side, the one on which the partner stands.
MIRRORS = np.array([side ^ (side >> 1 != _CONJUNCT) for side in range(SIDES)], np.int32)


class Links(NamedTuple):
    """Heads and fillers are places among the words of a forest."""

    heads: Integers
    slots: Integers
    fillers: Integers

    def from_both_ends(self) -> tuple[Integers, Ids, Integers]:
        """Each link as its head sees it, and then as its filler does: that end, its side, and the other end."""
        heads, slots, fillers = self
        sides = np.concatenate((2 * slots, 2 * slots + (slots != _CONJUNCT)), dtype=np.int32)
        return np.concatenate((heads, fillers)), sides, np.concatenate((fillers, heads))


def side(slot: str, from_filler: bool, is_denied: bool = False) -> int:
    """How the tables name a slot. Coordination looks the same from both ends."""
    return 2 * SLOT[DENIED * is_denied + slot] + (from_filler and slot != Relation.CONJUNCT)


def _count(work: Work) -> Iterator[tuple[str, Counts]]:
    for forest in work.forests():
        words = forest.codes[forest.codes >= 0]
        check_fits("the number of distinct words", words.max(initial=0), LARGEST >> SIDE_BITS)
        ends, sides, others = find_links(forest, work.words).from_both_ends()
        rows, partners = words[ends], words[others]
        yield "links", Counts(rows, partners << SIDE_BITS | sides)
        yield "sides", Counts(sides, rows)
        yield "slots", Counts(rows, sides)


# `links` goes from a word to its partner and side, `sides` from a side to the words that stand there, and
# `slots` from a word to its sides.
COUNTER = Counter({"links": "counts", "sides": "counts", "slots": "counts"}, _count)


def find_links(forest: Forest, numbers: Mapping[str, int]) -> Links:
    """Every link of these sentences. `numbers` gives the code of each word."""
    is_word = forest.codes >= 0
    words, tags = forest.codes[is_word], forest.tags[is_word]
    heads, slots = np.full(len(words), -1, np.int32), np.zeros(len(words), np.int32)
    _attach(forest.codes, heads, slots, np.empty(len(words), np.int32))

    is_verb, is_preposition = tags == TAGS.index("VERB"), tags == TAGS.index("ADP")
    _name_prepositions(words, slots, numbers)
    is_negated = _negated(heads, slots, is_preposition)
    _step_over(heads, slots, is_preposition)

    stated = np.flatnonzero((heads >= 0) & ~is_preposition & (slots != SLOT[Relation.NEGATION]))
    parts = [
        Links(heads[stated], slots[stated], stated),
        _coordinated(heads, slots, stated[~is_verb[stated]]),
        _infinitives(heads, slots, stated[is_verb[stated]], words == numbers.get("use", -1)),
    ]
    links = Links(*map(np.concatenate, zip(*parts, strict=True)))
    is_denied = is_negated[links.fillers] | (is_negated & is_verb)[links.heads]
    for turned, plain in ((Relation.SUBJECT_OF, Relation.SUBJECT), (Relation.OBJECT_OF, Relation.OBJECT)):
        at = np.flatnonzero(links.slots == SLOT[turned])
        links.heads[at], links.fillers[at], links.slots[at] = links.fillers[at], links.heads[at], SLOT[plain]
    links.slots[is_denied & (links.slots != SLOT[Relation.CONJUNCT])] += len(_PLAIN)
    return links


def _name_prepositions(words: Ids, slots: Ids, numbers: Mapping[str, int]) -> None:
    """Give each preposition its own slot, in whichever language it is."""
    places = np.flatnonzero(slots == SLOT[Relation.PREPOSITION])
    known = sorted(
        (numbers[text], SLOT[slot]) for text, slot in languages.PREPOSITIONS.items() if text in numbers
    )
    codes, own = np.array([*known, (LARGEST, 0)]).T
    found = codes.searchsorted(words[places])
    slots[places] = np.where(codes[found] == words[places], own[found], slots[places])


def _negated(heads: Ids, slots: Ids, is_preposition: Mask) -> Mask:
    """The words that are marked; and after "not in the box" and "did not want to eat", the box and the eating."""
    is_negated = np.zeros(len(heads), bool)
    is_negated[heads[slots == SLOT[Relation.NEGATION]]] = True
    heirs = np.flatnonzero((heads >= 0) & (is_preposition[heads] | (slots == SLOT[Relation.INFINITIVE])))
    while (inherits := is_negated[heads[heirs]]).any():
        is_negated[heirs[inherits]], heirs = True, heirs[~inherits]
    return is_negated


def _step_over(heads: Ids, slots: Ids, is_preposition: Mask) -> None:
    """What a preposition governs takes its head and slot. In `out of the box`, that takes two steps."""
    governed = np.flatnonzero(~is_preposition)
    while len(governed := governed[(heads[governed] >= 0) & is_preposition[heads[governed]]]):
        above = heads[governed]
        is_object = (slots[governed] == SLOT[Relation.COMPLEMENT]) | (slots[governed] >= len(RELATIONS))
        is_object |= slots[governed] == SLOT[Relation.PREPOSITION]
        heads[governed], slots[governed] = np.where(is_object, heads[above], -1), slots[above]


def _coordinated(heads: Ids, slots: Ids, places: Integers) -> Links:
    """In `slice bread and cheese`, cheese fills the slot that bread does."""
    later = places[slots[places] == SLOT[Relation.CONJUNCT]]
    first = np.arange(len(heads))
    first[later] = heads[later]
    while ((further := first[first[later]]) != first[later]).any():
        first[later] = further
    later = later[(heads[first[later]] >= 0) & (slots[first[later]] != SLOT[Relation.CONJUNCT])]
    return Links(heads[first[later]], slots[first[later]], later)


def _infinitives(heads: Ids, slots: Ids, verbs: Integers, is_use: Mask) -> Links:
    """In `the chef began to slice` the chef slices, and in `used a knife to slice` it is with a knife."""
    subjects, objects = (_filler(heads, slots, slot) for slot in (Relation.SUBJECT, Relation.OBJECT))
    verbs = verbs[(slots[verbs] == SLOT[Relation.INFINITIVE]) | is_use[heads[verbs]]]
    verbs = verbs[(subjects[verbs] < 0) & (slots[verbs] != SLOT[Relation.CONJUNCT])]
    above = heads[verbs]
    has_agent = (subjects[above] >= 0) & ((objects[above] < 0) | is_use[above])
    has_tool = (objects[above] >= 0) & is_use[above]
    return Links(
        np.concatenate((verbs[has_agent], verbs[has_tool])),
        np.repeat([SLOT[Relation.SUBJECT], SLOT["with"]], [has_agent.sum(), has_tool.sum()]),
        np.concatenate((subjects[above[has_agent]], objects[above[has_tool]])),
    )


def _filler(heads: Ids, slots: Ids, slot: str) -> Integers:
    """For each place, the last word in this slot of it, or -1."""
    places = np.flatnonzero((slots == SLOT[slot]) & (heads >= 0))
    fillers = np.full(len(heads), -1)
    np.maximum.at(fillers, heads[places], places)
    return fillers


@borrowing
def _attach(codes: Ids, heads: Ids, slots: Ids, stack: Ids) -> None:
    """Give each word its head and relation. The stack holds the head word of each open constituent."""
    depth = place = 0
    for code in codes:
        if code >= 0:
            stack[depth] = place
            depth += 1
            place += 1
            continue
        depth -= 1
        relation, head_is_right = (-1 - code) >> 1, (-1 - code) & 1
        head, dependent = stack[depth - 1 + head_is_right], stack[depth - head_is_right]
        stack[depth - 1] = head
        if relation:  # an unlabelled join has no head
            heads[dependent], slots[dependent] = head, relation
