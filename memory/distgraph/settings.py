"""How text becomes a graph. Settings are chosen at a memory's first ingest, and stored with it."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import Any, Literal

from distgraph.errors import InputError


@dataclass(frozen=True)
class Settings:
    """Each field is also a keyword of `Memory` and an option of `ingest` and `serve`."""

    graph: Literal["constituent", "cooccurrence"] = field(
        default="constituent",
        metadata={"help": "Link constituents to their children, or words to nearby words."},
    )

    def stored(self) -> dict[str, Any]:
        """What the store keeps."""
        return asdict(self)


def check_settings(asked: Mapping[str, Any], stored: Mapping[str, Any] | None = None) -> Settings:
    """The settings in force. Asking for others than those already stored is refused."""
    if unknown := asked.keys() - {setting.name for setting in fields(Settings)}:
        raise InputError(f'"{min(unknown)}" is not a setting')
    if stored is None:
        return Settings(**asked)
    settings = Settings(**stored)
    for name, value in asked.items():
        if value != getattr(settings, name):
            raise InputError(
                f"this memory was built with {name}={getattr(settings, name)}, not {value}. "
                "Leave the setting out, or start another memory."
            )
    return settings
