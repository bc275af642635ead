"""Every number that an `association` score depends on. `benchmarks/association_fit.py` fits those that say so."""

from typing import NamedTuple

from distgraph.arrays.tables.company import WINDOW


class Constants(NamedTuple):
    """They are the same for every corpus. Shared company is the unit, and weighs 1."""

    # Chosen. They decide which counts are read.
    window: int = WINDOW  # about a sentence of kept words: wide enough for topic, as links see to kind
    smoothing: float = 0.75  # word2vec's own; without it, rare words would be the most telling company
    shift: float = 0.8  # a context counts from about twice what chance gives, which drops most accidents
    exemplars: int = 20  # fillers or heads that stand for the rest; more cost time, and add little
    term: float = 5.0  # uses of a term that are discounted, as so few contexts say less than its words do

    # Fitted: how alike two profiles are.
    chance: float = 3.5  # broad profiles overlap with any other, so that much of a cosine proves nothing
    power: float = 0.72  # each further shared context says less, so two fair cues beat one strong one
    discount: float = 0.15  # the power of frequency by which full profiles inflate a cosine

    # Fitted: two words.
    kind: float = 1.4  # shared partners, in the same slots
    verb: float = 1.8  # verbs are alike by what they take, so kind counts this much more, in place of topic
    nearness: float = 0.026  # standing together, which counts in a scene

    # Fitted: a role.
    seen: float = 0.015  # the target has filled it
    fillers: float = 0.51  # it is like those that have
    heads: float = 0.41  # the head is like those whose role it fills
    prone: float = 0.23  # the power of how readily it fills that role of any head
    floor: float = 0.027  # what is granted where there is no evidence, so that one gap cannot give 0

    # Chosen by reading lists. Ratings have only common words and plausible fillers, so they cannot show these.
    few: float = (
        4.0  # uses at which a word's profile is half believed; with less, rare words beat plain partners
    )
    head: float = (
        0.3  # the exponent of the role, against the scene; with less, `slice bread` takes `loaf` as its tool
    )
    adjunct: float = (
        0.05  # a tool or a place also goes by the head's topic, since prepositions have many senses
    )
    last: float = (
        1.25  # what a phrase's last word counts against its first, as English puts heads and news last
    )

    # Chosen: a small memory, and the scale.
    large: int = 2000  # distinct words from which contexts are enough, and paths no longer count
    path: float = 0.2  # puts paths on the scale of the other cues
    root: float = 4.0  # activation falls by a factor with each step, and this root evens that out
    half: float = 0.1  # the strength that scores 0.5, which is about that of people's closest pairs


CONSTANTS = Constants()
