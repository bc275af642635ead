"""How text becomes a graph. Settings are chosen at a memory's first ingest, and stored with it."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import Any, Literal, get_args

from distgraph.errors import InputError
from distgraph.options import check_choice, check_range

GraphKind = Literal["constituent", "cooccurrence"]
WindowWeight = Literal["flat", "inverse"]
Direction = Literal["summed", "forward", "backward"]

MAX_WINDOW = 50
MAX_INVERSE_WINDOW = 16  # see `Settings.unit`: a pair's count stays exact up to 10¹⁰


@dataclass(frozen=True)
class Settings:
    """Each field is also a keyword of `Memory` and an option of `ingest` and `serve`."""

    graph: GraphKind = field(
        default="constituent",
        metadata={"help": "Link constituents to their children, or words to nearby words."},
    )
    window: int = field(default=1, metadata={"help": "cooccurrence: link words up to this far apart."})
    window_weight: WindowWeight = field(
        default="flat", metadata={"help": "cooccurrence: a pair counts 1, or 1/distance."}
    )
    direction: Direction = field(
        default="summed",
        metadata={"help": "cooccurrence: weigh a word's neighbours on both sides, after it, or before it."},
    )
    cross_sentences: bool = field(
        default=False,
        metadata={"help": "cooccurrence: let the window run on into a document's next sentence."},
    )
    full_stop: bool | None = field(
        default=None,
        metadata={
            "help": 'cooccurrence: end every sentence with the word ".", or drop it.  [default: as given]'
        },
    )

    def __post_init__(self) -> None:
        check_choice("graph", self.graph, get_args(GraphKind))
        check_choice("window_weight", self.window_weight, get_args(WindowWeight))
        check_choice("direction", self.direction, get_args(Direction))
        if self.window_weight == "inverse":
            check_range("with inverse weights, window", self.window, 1, MAX_INVERSE_WINDOW)
        check_range("window", self.window, 1, MAX_WINDOW)
        object.__setattr__(self, "window", int(self.window))
        for name, kind in (("cross_sentences", bool), ("full_stop", bool | None)):
            if not isinstance(value := getattr(self, name), kind):
                raise InputError(f"{name} must be True or False, not {value!r}")

    @property
    def unit(self) -> int:
        """What two adjacent words add to their edge. Every 1/distance of it is whole, so it can be undone exactly."""
        return math.lcm(*range(1, self.window + 1)) if self.window_weight == "inverse" else 1

    def stored(self) -> dict[str, Any]:
        """What the store keeps."""
        return asdict(self) if self.graph == "cooccurrence" else {"graph": self.graph}


def new_settings(asked: Mapping[str, Any]) -> Settings:
    """The settings of a memory that is yet to be started. Those that contradict each other are refused."""
    settings = check_settings(asked)
    if settings.graph == "constituent":
        _refuse_windows(name for name, value in asked.items() if value != getattr(Settings, name))
    return settings


def check_settings(asked: Mapping[str, Any], stored: Mapping[str, Any] | None = None) -> Settings:
    """The settings in force. Asking for others than those already stored is refused."""
    if unknown := asked.keys() - {setting.name for setting in fields(Settings)}:
        raise InputError(f'"{min(unknown)}" is not a setting')
    settings = Settings(**(asked if stored is None else stored))
    for name, value in asked.items():
        if name != "graph" and {**(stored or {}), **asked}.get("graph") == "constituent":
            _refuse_windows([name])
        if value != getattr(settings, name):
            raise InputError(
                f"this memory was built with {name}={getattr(settings, name)}, not {value}. "
                "Leave the setting out, or start another memory."
            )
    return settings


def _refuse_windows(names: Iterable[str]) -> None:
    for name in names:
        raise InputError(
            f"{name} is a setting of co-occurrence graphs, and a constituent graph has none. "
            "Leave it out, or start a memory with graph=cooccurrence (--graph cooccurrence)."
        )
