"""The corpus and the test of chapters 5 and 6: which instrument goes with a verb and its patient?

Each of 16 categories has three patients and a verb of each of four types. Types 1 and 4 are shared with another
category; types 3 and 4 take an instrument, except with the category's last patient, which is kept for the test.
As in the original, half the categories share their type 4 verb with one that does not share their type 1 verb.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import product
from random import Random
from typing import Any, NamedTuple

from distgraph import Memory

AGENTS = ("Ada", "Bo", "Cy")

# patients              type 1  type 2   type 3 and its instrument    type 4 and its instrument
_LEXICON = """
rose tulip lily         admire  sniff    arrange  vase                trim     snips
hedge shrub vine        admire  plant    tie      twine               trim     shears
letter note memo        read    post     sign     pen                 copy     carbon
map chart poster        read    unroll   mount    pin                 copy     scanner
horse pony mule         feed    ride     brush    comb                lead     halter
calf lamb piglet        feed    wean     weigh    scale               mark     tag
door gate hatch         open    slam     lock     key                 loosen   crowbar
crate chest barrel      open    stack    haul     trolley             cover    lid
violin cello harp       play    pluck    tune     fork                muffle   damper
drum gong bell          play    rattle   strike   mallet              muffle   cushion
boot shoe sandal        wear    lace     shine    wax                 mend     awl
coat scarf skirt        wear    hang     press    iron                mend     needle
canoe raft barge        hire    launch   steer    rudder              lead     towline
cart sledge wagon       hire    park     slow     brake               mark     stencil
soil clay gravel        shift   trample  dig      spade               loosen   hoe
hay straw bracken       shift   burn     mow      scythe              cover    tarpaulin
"""


class Sentence(NamedTuple):
    agent: str
    verb: str
    patient: str
    instrument: str = ""

    def tree(self, preposition: bool = True) -> str:
        action = f"({self.verb} {self.patient})"
        adjunct = f"(with {self.instrument})" if preposition else self.instrument
        return f"({self.agent} ({action} {adjunct}))" if self.instrument else f"({self.agent} {action})"

    def tokens(self, preposition: bool = True) -> list[str]:
        adjunct = ["with"] * preposition + [self.instrument] if self.instrument else []
        return [self.agent, self.verb, self.patient, *adjunct, "."]


class Item(NamedTuple):
    """A test phrase and its best instrument. Only those of experiment 2b have `runners_up`."""

    experiment: str
    verb: str
    patient: str
    instrument: str
    runners_up: tuple[str, ...] = ()


def _design() -> tuple[list[list[tuple[str, str, str]]], list[Item]]:
    """For each category and verb, its (verb, patient, instrument) events; and the test items."""
    rows = [line.split() for line in _LEXICON.strip().splitlines()]
    events, items = [], []
    for first, second, held_out, verb1, verb2, verb3, tool3, verb4, tool4 in rows:
        for verb, tool in ((verb1, ""), (verb2, ""), (verb3, tool3), (verb4, tool4)):
            events.append([(verb, first, tool), (verb, second, tool), (verb, held_out, "")])
        (rival,) = {tool for *_, verb, tool in rows if verb == verb4} - {tool4}
        for patient in (first, second):
            items += [Item("1a", verb3, patient, tool3), Item("2a", verb4, patient, tool4)]
        items += [Item("1b", verb3, held_out, tool3), Item("2b", verb4, held_out, tool4, (rival, tool3))]
    return events, items


_EVENTS, ITEMS = _design()
INSTRUMENTS = sorted({item.instrument for item in ITEMS})

Table = Sequence[Sequence[float]]  # a row for each of `ITEMS`, and a column for each of `INSTRUMENTS`


def corpus(seed: int, blocks: int = 400, without: Collection[str] = ()) -> list[Sentence]:
    """Every legal sentence once, then blocks of one for each category and verb.

    `without` names experiments, "1b" or "2b", whose phrases are then struck out.
    """
    random = Random(seed)
    drawn = [(agent, event) for events in _EVENTS for agent, event in product(AGENTS, events)]
    drawn += [(random.choice(AGENTS), random.choice(events)) for _ in range(blocks) for events in _EVENTS]
    struck = {(item.verb, item.patient) for item in ITEMS if item.experiment in without}
    return [Sentence(agent, *event) for agent, event in drawn if event[:2] not in struck]


def activation(lines: Iterable[str], format: str, **settings: Any) -> Table:
    """Build a memory of trees or tokens, and score every test phrase against every instrument."""
    pairs = [(f"({item.verb} {item.patient})", instrument) for item in ITEMS for instrument in INSTRUMENTS]
    with Memory(":memory:", workers=1, **settings) as memory:
        memory.add("\n".join(lines), format=format)
        scores = [result.score or 0.0 for result in memory.score(pairs, measure="activation")]
    return [scores[start : start + len(INSTRUMENTS)] for start in range(0, len(scores), len(INSTRUMENTS))]


def ctn(sentences: Iterable[Sentence], preposition: bool = True) -> Table:
    return activation((sentence.tree(preposition) for sentence in sentences), "trees")


def lon(sentences: Iterable[Sentence], window: int, preposition: bool = True) -> Table:
    lines = (" ".join(sentence.tokens(preposition)) for sentence in sentences)
    return activation(lines, "tokens", graph="cooccurrence", window=window)


def accuracy(table: Table) -> dict[str, float]:
    """The share of hits in 1a, 1b, 2a and 2b, and for "rank 2": both runners-up beat all but the best."""
    hits = defaultdict(list)
    for item, row in zip(ITEMS, table, strict=True):
        rest = dict(zip(INSTRUMENTS, row, strict=True))
        hits[item.experiment].append(_wins(rest.pop(item.instrument), rest))
        if item.runners_up:
            hits["rank 2"].append(_wins(min(map(rest.pop, item.runners_up)), rest))
    return {name: sum(own) / len(own) for name, own in hits.items()}


def over_seeds(
    model: Callable[[list[Sentence]], Table], seeds: range, quick: bool, without: Collection[str] = ()
) -> dict[str, list[float]]:
    """A model's accuracies, on one corpus for each seed."""
    found = [accuracy(model(corpus(seed, 40 if quick else 400, without))) for seed in seeds]
    return {name: [own[name] for own in found] for name in found[0]}


def _wins(score: float, rest: Mapping[str, float]) -> bool:
    """A tie is a miss, even if rounding has split it."""
    return score - max(rest.values()) > 1e-9 * abs(score)
