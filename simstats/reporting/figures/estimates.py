"""Charts of estimates with their intervals."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from simstats.reporting.figures.axes import (
    MARKERS,
    add_legend,
    fitted,
    format_axis,
    legend_height,
    look,
    name_rows,
    panels,
    row_height,
)
from simstats.stats.intervals import Estimate
from simstats.stats.wording import value_and_interval
from simstats.style import BLUE, FAINT, GREY, INK, PALETTE, new_figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Panel:
    """One metric's estimates, drawn on one pair of axes."""

    title: str
    rate: bool
    estimates: Sequence[Estimate | None]  # one a case


def dots(labels: Sequence[str], shown: Sequence[Panel], *, log: bool, baseline: bool) -> Figure:
    """A row for each case and a panel for each metric."""
    height = len(labels) * row_height(labels) + (0.7 if len(shown) == 1 else 0.85)
    columns = 2 if max(map(len, labels)) > 22 and len(shown) != 3 else 3
    figure, grid = panels(len(shown), columns, height, share_y=True)
    for axes, panel in zip(grid, shown, strict=True):
        on_log = log and all(each.high > 0 and each.mean >= 0 for each in panel.estimates if each)
        axes.set_xscale("log" if on_log else "linear")
        for row, estimate in enumerate(panel.estimates):
            if estimate and panel.rate and estimate.mean == 0 and estimate.high > 0:
                axes.plot(estimate.high, row, "<", color=BLUE)
            elif estimate and estimate.low == estimate.high:
                axes.plot(estimate.mean, row, "D", color=INK, markerfacecolor="white")
            elif estimate:
                axes.plot([estimate.low, estimate.high], [row, row], "|-", color=BLUE, markersize=9)
                axes.plot(estimate.mean, row, "o", color=BLUE, markersize=5.5)
        if baseline and panel.estimates[0] and panel.estimates[0].mean:
            axes.axvline(panel.estimates[0].mean, color=GREY, linestyle=":", linewidth=1)
        name_rows(axes, labels)
        axes.margins(x=0.08)
        format_axis(axes.xaxis, rate=panel.rate, ticks=5 if len(shown) == 1 else 3)
        if on_log:
            axes.locator_params(axis="x", numticks=8 if len(shown) == 1 else 3)
        axes.set_xlabel(
            fitted(panel.title + " (log scale)" * on_log, 60 if len(shown) == 1 else 26)
        )
    if len(shown) == 1:
        _write_values(grid[0], shown[0])
    return figure


def _write_values(axes: Axes, panel: Panel) -> None:
    texts = [
        value_and_interval(each, rate=panel.rate)[0] if each else "" for each in panel.estimates
    ]
    right = axes.secondary_yaxis("right")
    right.set_yticks(range(len(texts)), texts)
    right.tick_params(length=0)
    right.spines["right"].set_visible(False)


def grouped_bars(
    rows: Sequence[str],
    series: Mapping[str, Sequence[Estimate | None]],
    axis_label: str,
    *,
    rate: bool = False,
    first_colour: int = 0,
) -> Figure:
    """A group of bars from zero for each row, with a bar for each series."""
    step = max(row_height(rows), 0.11 * len(series) + 0.12)
    figure = new_figure(len(rows) * step + 0.7 + legend_height(list(series)))
    axes, thickness, handles = figure.subplots(), 0.78 / len(series), []
    for index, estimates in enumerate(series.values()):
        present = [(row, each) for row, each in enumerate(estimates) if each]
        places = [row + (index - (len(series) - 1) / 2) * thickness for row, _ in present]
        means = [each.mean for _, each in present]
        handles.append(
            axes.barh(places, means, thickness * 0.9, color=PALETTE[first_colour + index])
        )
        for place, (_, each) in zip(places, present, strict=True):
            axes.plot(
                [each.low, each.high], [place, place], "|-", color=INK, markersize=3, linewidth=0.8
            )
    for row in range(1, len(rows), 2) if len(series) > 1 else ():
        axes.axhspan(row - 0.5, row + 0.5, color=FAINT, alpha=0.4, linewidth=0, zorder=0)
    axes.axvline(0, color=GREY, linewidth=1)
    axes.use_sticky_edges = False
    axes.grid(axis="y", visible=False)
    name_rows(axes, rows)
    format_axis(axes.xaxis, rate=rate, ticks=8)
    axes.set_xlabel(axis_label)
    add_legend(figure, handles, list(series))
    return figure


def curves(
    axis_label: str,
    places: Sequence[tuple[str, float]],
    shown: Sequence[Panel],
    *,
    joined: bool = True,
) -> Figure:
    """A panel for each metric. `places` has each case's series and its place along the axis."""
    names = list(dict.fromkeys(name for name, _ in places))
    figure, grid = panels(
        len(shown), 3, 3.2 if len(shown) == 1 else 2.3, extra=legend_height(names)
    )
    for axes, panel in zip(grid, shown, strict=True):
        handles = []
        for index, name in enumerate(names):
            points = sorted(
                (place, each.mean, each.low, each.high)
                for (series, place), each in zip(places, panel.estimates, strict=True)
                if series == name and each
            )
            x, mean, low, high = np.array(points).reshape(-1, 4).T
            style = look(index)
            style.update(marker=MARKERS[index % len(MARKERS)], markersize=4)
            if joined:
                axes.fill_between(x, low, high, color=style["color"], alpha=0.22, linewidth=0)
            else:
                x = x + 0.5 * ((index + 0.5) / len(names) - 0.5)
                axes.vlines(x, low, high, color=style["color"])
                style["linestyle"] = "none"
            handles += axes.plot(x, mean, **style)
        format_axis(axes.yaxis, rate=panel.rate)
        format_axis(axes.xaxis, rate=False, ticks=16 if len(shown) == 1 else 5)
        if all(place == int(place) for _, place in places):
            axes.locator_params(axis="x", integer=True)
        axes.set_xlabel(fitted(axis_label, 26 if len(shown) > 1 else 70))
        axes.set_ylabel(fitted(panel.title, 24))
    add_legend(figure, handles, names)
    return figure


def convergence(title: str, rate: bool, path: Mapping[int, Estimate]) -> Figure:
    """A running estimate and its interval, by the number of deals played."""
    figure = new_figure(2.8)
    axes, deals = figure.subplots(), list(path)
    mean, low, high = np.array([(each.mean, each.low, each.high) for each in path.values()]).T
    axes.fill_between(deals, low, high, color=BLUE, alpha=0.22, linewidth=0)
    if mean.any():
        axes.plot(deals, mean, color=BLUE, marker="o", markevery=[-1], markersize=4)
    axes.set_xscale("log")
    axes.set(xlabel="Deals played (log scale)", ylabel=fitted(title, 30))
    format_axis(axes.xaxis, rate=False)
    axes.locator_params(axis="x", numticks=7)
    format_axis(axes.yaxis, rate=rate)
    return figure


def win_matrix(names: Sequence[str], wins: Mapping[tuple[int, int], Estimate]) -> Figure:
    """A heat map of how often each row's policy beats each column's."""
    figure = new_figure(0.62 * len(names) + 1.1)
    axes, rates = figure.subplots(), np.full((len(names), len(names)), np.nan)
    for (row, column), estimate in wins.items():
        rates[row, column] = estimate.mean
        value, interval = value_and_interval(estimate, rate=True)
        text = f"{value}\n{interval}" if len(names) <= 4 else value
        colour = "white" if abs(estimate.mean - 0.5) > 0.28 else INK
        axes.text(column, row, text, ha="center", va="center", color=colour, fontsize=8.5)
    axes.imshow(rates, cmap="RdBu", vmin=0, vmax=1, aspect="auto")
    axes.grid(visible=False)
    axes.set_xticks(range(len(names)), [fitted(name, 60 // len(names), 3) for name in names])
    name_rows(axes, names, 20)
    axes.set(xlabel="Opponent", ylabel="Policy")
    return figure
