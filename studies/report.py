"""What a study is given, and where its tables and plots go."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np


@dataclass
class Report:
    """Markdown for one study. Its plots are written to the folder `out`."""

    out: Path
    quick: bool = False
    seed_count: int | None = None
    lines: list[str] = field(default_factory=list)

    def seeds(self, usual: int) -> range:
        return range(self.seed_count or (1 if self.quick else usual))

    def table(self, title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        cells = [[f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in row] for row in rows]
        lines = [f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *cells)]
        self.lines += [f"### {title}", "", *lines, ""]

    @contextmanager
    def plot(self, name: str, title: str, panels: int = 1, height: float = 3.2) -> Iterator[Any]:
        """Lend a row of axes, and save what is drawn on them."""
        from matplotlib.figure import Figure

        figure = Figure(figsize=(9, height), layout="constrained")
        axes = figure.subplots(1, panels, sharey=True, squeeze=False)[0]
        yield axes
        for panel in axes:
            panel.spines[["top", "right"]].set_visible(False)
        if (legend := axes[0].get_legend_handles_labels())[0]:
            figure.legend(*legend, loc="outside upper center", ncols=5, frameon=False)
        figure.savefig(self.out / f"{name}.png", dpi=90, metadata={"Software": None})
        self.lines += [f"![{title}]({name}.png)", ""]


def mean_sd(values: Sequence[float], digits: int = 2) -> str:
    """A mean over seeds, with the standard deviation in brackets."""
    mean = f"{np.mean(values):.{digits}f}"
    return f"{mean} ({np.std(values, ddof=1):.{digits}f})" if len(values) > 1 else mean
