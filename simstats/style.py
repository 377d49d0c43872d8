"""The one visual style of every figure."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # matplotlib is slow to import, and most runs draw nothing
    from matplotlib.figure import Figure

# Okabe and Ito's colours, which stay apart under the common forms of colour blindness.
BLUE, VERMILION, GREEN, ORANGE = "#0072B2", "#D55E00", "#009E73", "#E69F00"
PURPLE, SKY, YELLOW = "#CC79A7", "#56B4E9", "#F0E442"
INK, GREY, FAINT = "#1F2328", "#6E7781", "#E4E7EB"
PALETTE = (BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY, INK)
WIDTH = 7.5  # inches

SETTINGS: Any = {
    "axes.axisbelow": True,
    "axes.edgecolor": GREY,
    "axes.formatter.useoffset": False,
    "axes.grid": True,
    "axes.prop_cycle": f"cycler(color={PALETTE})",
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10.5,
    "font.size": 10,
    "grid.color": FAINT,
    "legend.frameon": False,
    "text.color": INK,
    "text.parse_math": False,  # a "$" in a user's label is a dollar sign
}


def new_figure(height: float, width: float = WIDTH) -> Figure:
    """An empty figure that needs no display and that pyplot does not hold on to."""
    from matplotlib.figure import Figure

    return Figure(figsize=(width, height), layout="constrained")


def styled(draw: Callable[[], Figure]) -> Figure:
    """Draw a figure in the house style, leaving the caller's matplotlib settings alone."""
    from matplotlib import rc_context

    with rc_context(SETTINGS):
        figure = draw()
        figure.draw_without_rendering()  # ticks are made lazily and must be made in here
    return figure
