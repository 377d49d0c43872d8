"""What the charts share: panels, labels that fit, and axes for rates."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from simstats.style import PALETTE, new_figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

GAPS = {"wspace": 0.08, "hspace": 0.06}
MARKERS = "os^Dv<>"
DASHES = ("-", "--", "-.", ":", (0, (7, 4)))


def fitted(label: str, width: int, lines: int = 2) -> str:
    """A label wrapped to `width` characters, and cut short after so many lines."""
    return "\n".join(textwrap.wrap(label, width, max_lines=lines, placeholder="…"))


def look(index: int) -> dict[str, Any]:
    """The colour and dashes of a series, which differs from its neighbours in both."""
    return {"color": PALETTE[index % len(PALETTE)], "linestyle": DASHES[index % len(DASHES)]}


def panels(
    count: int, most_columns: int, height: float, *, extra: float = 0, share_y: bool = False
) -> tuple[Figure, list[Axes]]:
    """A figure with a grid of `count` axes, each `height` inches high."""
    columns = 2 if count == 4 else min(count, most_columns)
    rows = math.ceil(count / columns)
    figure = new_figure(rows * height + extra)
    grid = list(
        figure.subplots(rows, columns, squeeze=False, sharey=share_y, gridspec_kw=GAPS).flat
    )
    for unused in grid[count:]:
        unused.remove()
    return figure, grid[:count]


def legend_height(labels: Sequence[str]) -> float:
    """The inches that `add_legend` will take."""
    return 0.25 * math.ceil(len(labels) / _legend_columns(labels)) if len(labels) > 1 else 0


def _legend_columns(labels: Sequence[str]) -> int:
    return max(1, min(len(labels), 84 // (max(map(len, labels)) + 8)))


def add_legend(figure: Figure, handles: Sequence[Any], labels: Sequence[str]) -> None:
    if len(labels) > 1:
        texts = [fitted(label, 75, 1) for label in labels]
        figure.legend(handles, texts, loc="outside upper left", ncols=_legend_columns(labels))


def format_axis(axis: Any, *, rate: bool, ticks: int = 5) -> None:
    """Plain numbers or percentages, with no offsets or powers of ten."""

    def text(value: float, position: int) -> str:
        digits = f"{value * (100 if rate else 1):,.9f}".rstrip("0").rstrip(".")
        return ("0" if digits == "-0" else digits.replace("-", "−")) + "%" * rate

    if axis.get_scale() == "log":
        axis.set_ticks([], minor=True)
    else:
        axis.get_major_locator().set_params(nbins=ticks, steps=[1, 2, 5, 10])
    axis.set_major_formatter(text)


def name_rows(axes: Axes, labels: Sequence[str], width: int = 30) -> None:
    """Label the rows of a chart from the top down."""
    axes.set_yticks(range(len(labels)), [fitted(label, width) for label in labels])
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)


def row_height(labels: Sequence[str], width: int = 30) -> float:
    """The inches that a row needs for its label."""
    return 0.38 if max(map(len, labels)) > width else 0.27
