"""When lost deals become hopeless: an analysis of logs made with `diagnose`."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from simstats.errors import InputError
from simstats.exhibits import Exhibit, Plot, Table
from simstats.game.contract import Sample
from simstats.stats.intervals import Moments, exact_interval, mean_estimate
from simstats.stats.prose import listed, rounded
from simstats.stats.wording import in_words
from simstats.style import new_figure

MEANING = (
    "A deal is hopeless once no winning layout contains the tiles on the table, even if the other "
    "tiles could be laid in any order."
)


def when_deals_become_hopeless(samples: Sequence[Sample]) -> Exhibit:
    """The analysis of the share of lost deals that are past saving, tile by tile."""
    diagnosed = [sample for sample in samples if "viable" in sample.rows]
    if not diagnosed:
        raise InputError("The analysis 'hopeless' needs a case with diagnose = true.")
    exhibit, curves, averages = Exhibit(), [], {}
    for sample in diagnosed:
        fatal_tile = sample.rows["viable"][sample.rows["win"] == 0].to_numpy(np.int64) + 1
        if len(fatal_tile) < 2:
            exhibit.findings.append(f"{sample.label}: too few deals were lost to tell when.")
            continue
        averages[sample.label] = mean_estimate(Moments.of(fatal_tile))
        curves.append(_curve(sample, fatal_tile))
    if curves:
        tiles = [f"{rounded(each, rate=False)} with {label}" for label, each in averages.items()]
        tiles[0] = tiles[0].replace(" with ", " tiles with ", 1)
        exhibit.findings.insert(0, f"On average a lost deal is hopeless after {listed(tiles)}.")
        exact, title = pd.concat(curves, ignore_index=True), "Lost deals that are already hopeless"
        shown = exact.pivot_table("share", "tiles_laid", "case", sort=False)
        shown = shown.map("{:.1%}".format, na_action="ignore").reset_index(names="Tiles laid")
        caption = f"{MEANING} Bands are 95% intervals."
        exhibit.plots.append(Plot(title, caption, partial(_draw, curves), reflows=True))
        exhibit.tables.append(Table(title, shown, exact, "The figure and the CSV have intervals."))
        rows = [(label, in_words(each, rate=False)) for label, each in averages.items()]
        means = pd.DataFrame(rows, columns=["Case", "Tiles laid"])
        exhibit.tables.append(
            Table("Mean tiles until hopeless", means, note="95% intervals in brackets.")
        )
    return exhibit


def _curve(sample: Sample, fatal_tile: np.ndarray) -> pd.DataFrame:
    hopeless = np.bincount(fatal_tile, minlength=sample.rules["tiles"] + 1).cumsum()[1:]
    low, high = exact_interval(hopeless, len(fatal_tile))
    curve = pd.DataFrame({"case": sample.label, "tiles_laid": np.arange(len(hopeless)) + 1})
    return curve.assign(share=hopeless / len(fatal_tile), low=low, high=high, lost=len(fatal_tile))


def _draw(curves: Sequence[pd.DataFrame]) -> Figure:
    figure = new_figure(height=3.8)
    axes = figure.subplots()
    for place, curve in enumerate(curves, start=1):
        tiles, label = curve["tiles_laid"], curve["case"][0]
        (line,) = axes.plot(tiles, curve["share"], marker="o", markersize=4)
        height = 1 - place / (len(curves) + 1)  # all end at 100%, so each is named on its way up
        axes.text(
            np.interp(height, curve["share"], tiles),
            height,
            label,
            color=line.get_color(),
            ha="center",
            va="center",
            bbox={"facecolor": "white", "edgecolor": line.get_color(), "boxstyle": "round"},
        )
        axes.fill_between(
            tiles, curve["low"], curve["high"], color=line.get_color(), alpha=0.2, lw=0
        )
    axes.set(xlabel="Tiles laid", ylabel="Share of lost deals")
    axes.set_xticks(range(1, max(map(len, curves)) + 1))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return figure
