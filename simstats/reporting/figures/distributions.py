"""Charts of whole distributions."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from simstats.game.analyses import Spread
from simstats.reporting.figures.axes import (
    Picture,
    add_legend,
    fitted,
    format_axis,
    legend_height,
    look,
    name_rows,
    panels,
    row_height,
    with_scale,
)
from simstats.stats.distributions import cumulative_band, quantile_estimate
from simstats.stats.intervals import exact_interval
from simstats.style import BLUE, INK, is_narrow, new_figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MOST_BINS = 50
TAIL = 0.0005  # the share at each end that may fall outside the chart


def _edges(spreads: Mapping[str, Spread]) -> np.ndarray:
    histograms = [histogram for histogram, _ in spreads.values()]
    low = min(each.quantile(TAIL) for each in histograms)
    high = max(each.quantile(1 - TAIL) for each in histograms)
    if any((each.values % 1).any() for each in histograms):
        return np.linspace(low - 1e-3, high + 1e-3, MOST_BINS)
    scale = 10 ** max(0, math.floor(math.log10(max(1, high - low) / MOST_BINS)))
    width = next(
        step * scale for step in (1, 2, 5, 10, 20) if (high - low) / (step * scale) < MOST_BINS
    )
    return np.arange(low // width * width, high + width + 1, width) - 0.5


def draw_histograms(title: str, spreads: Mapping[str, Spread], axes: Axes) -> None:
    """Bars for one spread, or outlines for several, with 95% intervals."""
    edges = _edges(spreads)
    middles, width = edges[:-1] + np.diff(edges) / 2, edges[1] - edges[0]
    for index, (histogram, count) in enumerate(spreads.values()):
        style, shares = look(index), np.diff(histogram.share_up_to(edges))
        low, high = exact_interval(shares * count, count)
        if len(spreads) == 1:
            axes.bar(middles, shares, width * 0.9, color=BLUE)
            axes.vlines(middles, low, high, color=INK, linewidth=0.8)
        else:
            steps = edges.repeat(2)  # as `stairs` would draw them, in a fifth of its time
            axes.plot(steps, np.pad(shares.repeat(2), 1), linewidth=1.3, label=str(index), **style)
            band = steps[1:-1], low.repeat(2), high.repeat(2)
            axes.fill_between(*band, color=style["color"], alpha=0.22, linewidth=0)
    axes.margins(y=0.12)
    axes.set_ylim(bottom=0)
    axes.set_ylabel("Share" + (f" (bins of {width:,.0f})" if width >= 2 else ""))
    _format(axes, title, edges)


def _format(axes: Axes, title: str, edges: np.ndarray) -> None:
    axes.set_xlabel(fitted(title, 40))
    format_axis(axes.xaxis, rate=False, ticks=6 if edges[-1] < 1000 else 4)
    axes.locator_params(axis="x", integer=edges[1] - edges[0] >= 1)
    format_axis(axes.yaxis, rate=True)


def alone(picture: Picture) -> Figure:
    """A figure of one picture."""
    figure = new_figure(2.8)
    picture(figure.subplots())
    return figure


def histograms(by_amount: Mapping[str, Mapping[str, Spread]]) -> Figure:
    """A panel for each amount, each with the same series."""
    names, count = list(next(iter(by_amount.values()))), len(by_amount)
    figure, grid = panels(count, 3, 2.8 if count == 1 else 2.4, extra=legend_height(names))
    for axes, (amount, spreads) in zip(grid, by_amount.items(), strict=True):
        draw_histograms(amount, spreads, axes)
        if count > 2 and not is_narrow():
            axes.locator_params(axis="x", nbins=4)
            axes.set_xlabel(fitted(amount, 24))
    add_legend(figure, grid[0].get_legend_handles_labels()[0], names)
    return figure


def with_cumulative(title: str, spreads: Mapping[str, Spread]) -> Figure:
    """Histograms beside cumulative curves, each with its band."""
    figure, (left, right) = panels(2, 2, 2.8, extra=legend_height(list(spreads)))
    draw_histograms(title, spreads, left)
    edges, handles = _edges(spreads), []
    steps = np.linspace(edges[0], edges[-1], 400)
    for index, (histogram, count) in enumerate(spreads.values()):
        style, curve, reach = look(index), histogram.share_up_to(steps), cumulative_band(count)
        band = np.clip([curve - reach, curve + reach], 0, 1)
        right.fill_between(steps, *band, color=style["color"], alpha=0.22, linewidth=0)
        handles += right.plot(steps, curve, linewidth=1.3, **style)
    right.set_ylabel("Share at or below")
    _format(right, title, edges)
    add_legend(figure, handles, list(spreads))
    return figure


def boxes(title: str, spreads: Mapping[str, Spread], log: bool) -> Figure:
    """Box plots, for more cases or a wider range than overlaid curves can bear."""
    labels = list(spreads)
    figure = new_figure(len(labels) * row_height(labels) + 0.7)
    axes = figure.subplots()
    for row, (histogram, count) in enumerate(spreads.values()):
        axes.hlines(
            row, histogram.quantile(0.05), histogram.quantile(0.95), color=BLUE, linewidth=1
        )
        axes.hlines(
            row, histogram.quantile(0.25), histogram.quantile(0.75), color=BLUE, linewidth=7
        )
        median = quantile_estimate(histogram, 0.5, count)
        axes.plot([median.low, median.high], [row, row], "|-", color=INK, markersize=11)
    name_rows(axes, labels)
    axes.set_xscale("log" if log else "linear")
    format_axis(axes.xaxis, rate=False, ticks=4 if is_narrow() else 7)
    axes.set_xlabel(fitted(with_scale(title, log), 60))
    return figure
