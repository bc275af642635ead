"""Results that describe a word or a node."""

from dataclasses import dataclass
from typing import Literal

from distgraph.results.notebook import Results, Shown
from distgraph.results.scores import RelatedWord

Kind = Literal["word", "phrase"]


@dataclass
class KnownWord:
    """A word, how often it occurs, its commonest part of speech, and its frequency on the Zipf scale."""

    word: str
    count: int
    pos: str
    zipf: float


@dataclass
class Neighbour:
    """The far end of an edge. `share` is the part of the node's activation that goes there, with log weights."""

    node: str
    kind: Kind
    relation: Literal["child", "parent", "nearby"]
    count: float
    share: float


@dataclass
class Neighbourhood(Shown):
    """A node, how often it occurs, how many `edges` it has, and the heaviest of them."""

    node: str
    kind: Kind
    count: int
    edges: int
    neighbours: list[Neighbour]


@dataclass
class Partner:
    """`strength` is logDice, which is 14 for two words that occur only together and does not grow with the text.

    It is None where the count is 0. The `versus` fields say the same of the other word, if there is one.
    """

    word: str
    count: int
    strength: float | None
    versus_count: int | None
    versus_strength: float | None


@dataclass
class Slot:
    """One kind of partner. In a `name` such as `~ with`, the tilde stands for the word. Counts cover all partners."""

    name: str
    count: int
    versus_count: int | None
    partners: list[Partner]


@dataclass
class SketchRow:
    """A partner with its slot. In the slot `similar`, the strength is the word's score, and the count its own."""

    slot: str
    word: str
    count: int | None
    strength: float | None
    versus_count: int | None
    versus_strength: float | None


@dataclass
class Sketch(Shown):
    """With `versus`, a slot's partners run from those typical of `word` to those typical of the other."""

    word: str
    count: int
    parts_of_speech: dict[str, int]
    slots: list[Slot]
    similar: list[RelatedWord]
    versus: str | None
    versus_count: int | None
    versus_similar: list[RelatedWord] | None
    notes: list[str]

    def rows(self) -> Results[SketchRow]:
        """As a flat table."""
        rows = Results(SketchRow(slot.name, **vars(each)) for slot in self.slots for each in slot.partners)
        own, other = (
            {each.word: (each.count, each.score) for each in listed}
            for listed in (self.similar, self.versus_similar or [])
        )
        absent = None, None
        rows += (
            SketchRow("similar", word, *own.get(word, absent), *other.get(word, absent))
            for word in own | other
        )
        return rows


@dataclass
class Activated:
    """What a node holds after some steps. Step 0 has the cues' words."""

    step: int
    node: str
    kind: Kind
    activation: float
