"""The options of a query, declared once: the library, the command line and HTTP all read them from here."""

from dataclasses import dataclass, field
from typing import Any, Literal, TypedDict, get_args

from distgraph.errors import InputError

Measure = Literal["association", "activation", "similarity", "walk"]
Role = Literal["agent", "patient", "instrument", "location", "recipient", "time", "modifier"]
Weights = Literal["log", "raw", "ppmi"]

MEASURES, ROLES, WEIGHTS = get_args(Measure), get_args(Role), get_args(Weights)
DEFAULT_NAME = "default"  # of the memory that is given no name
DEFAULT_MEASURE: Measure = "association"
PARTS_OF_SPEECH = (
    *("NOUN", "PROPN", "VERB", "ADJ", "ADV", "ADP", "AUX", "CCONJ", "DET"),
    *("INTJ", "NUM", "PART", "PRON", "PUNCT", "SCONJ", "SYM", "X"),
)
MAX_ORDER = 10
MAX_STEPS = 1000


class OptionValues(TypedDict, total=False):
    """`Options` as keywords. None means the default."""

    measure: Measure | None
    role: Role | None
    weights: Weights | None
    extra_steps: int | None
    order: tuple[int, int] | int | str | None
    decay: float | None
    steps: int | None
    percentile: bool | None


@dataclass(frozen=True)
class Options:
    """Checked options, with defaults filled in."""

    measure: Measure = field(default=DEFAULT_MEASURE, metadata={"help": "How relatedness is measured."})
    role: Role | None = field(
        default=None, metadata={"help": "Ask how well the target fills this role of the source."}
    )
    weights: Weights = field(
        default="log", metadata={"help": "What an edge weighs: log(1 + count), the count, or its PPMI."}
    )
    extra_steps: int = field(
        default=1,
        metadata={"help": "activation: count paths up to this much longer than the shortest (0, 1 or 2)."},
    )
    order: tuple[int, int] | None = field(
        default=None, metadata={"help": "similarity: steps from the source and the target, as 2 or 1,3."}
    )
    decay: float = field(
        default=0.75, metadata={"help": "walk: the share of activation that survives each step."}
    )
    steps: int | None = field(
        default=None, metadata={"help": "walk: stop after this many steps, short of equilibrium."}
    )
    percentile: bool = field(
        default=False,
        metadata={
            "help": "Give a pair's percentile among the words of the target's kind, and Zipf frequencies."
        },
    )

    def __post_init__(self) -> None:
        check_choice("measure", self.measure, MEASURES)
        check_choice("weights", self.weights, WEIGHTS)
        check_range("extra_steps", self.extra_steps, 0, 2)
        if self.role is not None:
            check_choice("role", self.role, ROLES)
            if self.measure != "association":
                raise InputError(f"roles belong to the measure association; {self.measure} has none")
        if self.percentile and self.measure != "association":
            raise InputError(f"percentiles belong to the measure association; {self.measure} has none")
        if self.steps is not None:
            check_range("steps", self.steps, 0, MAX_STEPS)
        if not (isinstance(self.decay, int | float) and 0 < self.decay <= 1):
            raise InputError(f"decay must be above 0 and at most 1, not {self.decay!r}")
        if self.order is not None:
            object.__setattr__(self, "order", _read_order(self.order))


def read_options(values: OptionValues, measure: Measure = DEFAULT_MEASURE) -> Options:
    """Check keywords. `measure` is the one to use if they name none."""
    if unknown := values.keys() - OptionValues.__annotations__.keys():
        raise InputError(f'"{min(unknown)}" is not an option; use {", ".join(OptionValues.__annotations__)}')
    given: dict[str, Any] = {name: value for name, value in values.items() if value is not None}
    return Options(**{"measure": measure, **given})


def check_choice(name: str, value: object, choices: tuple[str, ...]) -> None:
    """Refuse a value that is not one of `choices`."""
    if value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}")


def check_range(name: str, value: Any, low: int, high: int) -> None:
    """Refuse anything but a whole number from `low` to `high`."""
    if not hasattr(value, "__index__") or not low <= value <= high:
        raise InputError(f"{name} must be a whole number from {low} to {high:,}, not {value!r}")


def _read_order(order: Any) -> tuple[int, int]:
    parts = (
        order.split(",") if isinstance(order, str) else order if isinstance(order, list | tuple) else [order]
    )
    if len(parts) not in (1, 2):
        raise InputError(f"order must be one number or two, such as 2 or 1,3, not {order!r}")
    steps: list[Any] = [
        int(part) if isinstance(part, str) and part.strip().isdecimal() and len(part) < 9 else part
        for part in parts
    ]
    for count in steps:
        check_range("order", count, 0, MAX_ORDER)
    return steps[0], steps[-1]
