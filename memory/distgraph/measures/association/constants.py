"""Every number that an `association` score depends on. `benchmarks/association_fit.py` fits those that say so."""

from typing import NamedTuple

from distgraph.arrays.tables.company import WINDOW


class Constants(NamedTuple):
    """They are the same for every corpus. Shared company is the unit, and weighs 1."""

    # Set by choice. They decide which counts are read.
    window: int = WINDOW  # about a sentence of kept words: wide enough for topic, as links see to kind
    smoothing: float = 0.75  # word2vec's own; without it, rare words would be the most telling company
    shift: float = 0.8  # a context counts from about twice what chance gives, which drops most accidents
    exemplars: int = 20  # fillers or heads that stand for the rest; more only add the parser's slips
    term: float = 5.0  # uses of a term that are discounted, as so few contexts say less than its words do

    # Fitted: how alike two profiles are.
    chance: float = 3.8  # broad profiles overlap with any other, so that much of a cosine proves nothing
    common: float = 19.0  # uses from which a profile is full enough for its cosines to be inflated
    discount: float = 0.14  # the power of frequency by which they are
    power: float = 0.72  # each further shared context says less, so two fair cues beat one strong one

    # Fitted: two words.
    kind: float = 1.4  # shared partners, in the same slots
    verb: float = 1.7  # verbs are alike by what they take, so kind counts this much more, in place of topic
    nearness: float = 0.029  # standing together

    # Fitted: a role.
    seen: float = 0.017  # the target has filled it
    fillers: float = 0.53  # it is like those that have
    heads: float = 0.39  # the head is like those whose role it fills
    prone: float = 0.22  # the power of how readily it fills that role of any head
    adjunct: float = (
        0.05  # a tool or a place also goes by the head's topic, since prepositions have many senses
    )
    opposed: float = 25.0  # being seen in the opposite role counts against it

    # Fitted: a phrase, whose words must suit the target in two ways at once.
    head: float = 0.3  # the exponent of the head's role, against the scene that the other words set
    last: float = 1.25  # what its last word counts against its first, as English puts heads and news last
    floor: float = 0.03  # what is granted where there is no evidence, so that one gap cannot give 0

    # Set by choice: a small memory, and the scale.
    large: int = 2000  # distinct words from which contexts are enough, and paths no longer count
    path: float = 0.4  # puts paths on the scale of the other cues
    root: float = 4.0  # activation falls by a factor with each step, and this root evens that out
    half: float = 0.2  # the strength that scores 0.5, which is about that of people's closest pairs


CONSTANTS = Constants()
