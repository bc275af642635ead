"""Chapter 3's simulated world: actors follow plans to meet their drives, and each act is a sentence.

It keeps the original's cast of kinds, its drives and its plans, with other words. It has no map: walking is
time spent in silence. A noun carries its role, `-a` for an agent and `-p` for a patient.
"""

from collections.abc import Generator, Iterator
from itertools import islice
from random import Random
from typing import NamedTuple

Act = tuple[str, ...]  # a verb and perhaps its patient; empty for a turn in silence
Plan = Generator[Act, None, bool]  # returns whether the drive was met


class Prey(NamedTuple):
    hunt: dict[str, float]  # each step of a person's hunt, with its chance of success
    sleep: str


_NIGHT = "recline sleep wake yawn stretch rise"
_SMALL = Prey({"snare": 1, "club": 1}, "recline sleep wake rise")
_MEDIUM = Prey({"chase": 0.25, "shoot": 0.85}, _NIGHT)
_LARGE = Prey({"chase": 0.55, "spear": 0.85}, "recline sleep wake yawn rise")

HERBIVORES = {
    "hare": _SMALL,
    "marmot": _SMALL,
    "deer": _MEDIUM,
    "goat": _MEDIUM,
    "moose": _LARGE,
    "yak": _LARGE,
}
CARNIVORES = ("bear", "puma")
PEOPLE = ("Ada", "Bo")


def simulate(seed: int, turns: int = 2600) -> list[str]:
    """The sentences of one world, in the order of events, each ending in a full stop."""
    random = Random(seed)
    plant = random.choice(["clover", "moss", "fern"])
    crops = [(nut, "shell") for nut in random.choices(["acorn", "chestnut", "pecan"], k=2)]
    crops += [(fruit, "peel") for fruit in random.choices(["fig", "plum", "quince"], k=2)]
    actors = (*PEOPLE, *CARNIVORES, *HERBIVORES)
    lives = [_life(actor, plant, crops, random) for actor in actors]
    return [
        " ".join([f"{actor}-a", act[0], *(f"{patient}-p" for patient in act[1:]), "."])
        for turn in islice(zip(*lives, strict=True), turns)
        for actor, act in zip(actors, turn, strict=True)
        if act
    ]


def _life(actor: str, plant: str, crops: list[tuple[str, str]], random: Random) -> Iterator[Act]:
    """Take up the strongest drive that has reached 1, or else rest, which raises them all."""
    hunger, fatigue = (1.6, 1.0) if actor in PEOPLE else (0.4, 0.6) if actor in CARNIVORES else (1.0, 1.0)
    growth = {"hunger": hunger, "fatigue": fatigue, "thirst": 1.0}
    drives = {drive: random.random() for drive in growth}
    slowness = random.randint(15, 50)
    while True:
        drive = max(drives, key=drives.__getitem__)
        if drives[drive] < 1:
            yield ("rest",)
            drives = {name: level + growth[name] for name, level in drives.items()}
            continue
        if drive == "thirst":
            yield from [("approach", "lake"), ("drink", random.choice(["water", "sap", "dew"]))]
        elif drive == "fatigue":
            yield from [("approach", "hut")] * (actor in PEOPLE)
            yield from (
                (verb,) for verb in (HERBIVORES[actor].sleep if actor in HERBIVORES else _NIGHT).split()
            )
        elif actor in HERBIVORES:
            yield from [("search",), ("approach", plant), *[()] * slowness, ("reach", plant), ("eat", plant)]
        elif not (yield from _forage(crops, random) if actor in PEOPLE else _prowl(random)):
            continue
        drives[drive] -= 1


def _prowl(random: Random) -> Plan:
    quarry = random.choices([*HERBIVORES, *PEOPLE], [100] * len(HERBIVORES) + [2] * len(PEOPLE))[0]
    yield from [("search",), ("approach", quarry), ("chase", quarry)]
    if HERBIVORES.get(quarry) is _SMALL and random.random() > 0.8:
        return False
    yield ("seize", quarry)
    yield from [("eat", quarry)] * (quarry in HERBIVORES)
    return quarry in HERBIVORES


def _forage(crops: list[tuple[str, str]], random: Random) -> Plan:
    yield from [("search",), ("approach", "lake")]
    if random.random() < len(crops) / (len(crops) + 50 * len(HERBIVORES)):
        food, preparing = random.choice(crops)
        yield ("carry", food)
    else:
        food, preparing = random.choice(list(HERBIVORES)), "roast"
        for verb, chance in HERBIVORES[food].hunt.items():
            yield (verb, food)
            if random.random() > chance:
                return False
        yield from [("seize", food), ("carry", food), ("skin", food)]
    yield from [("approach", "hearth"), (preparing, food), ("eat", food)]
    return True
