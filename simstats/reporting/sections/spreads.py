"""The distributions of a section's cases: charts, quantiles, distances and shares of a whole."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import partial

import pandas as pd

from simstats.exhibits import Exhibit, Plot, Table
from simstats.logs.manifest import Column
from simstats.reporting.analysis.cases import Sampled, lower_first
from simstats.reporting.figures import distributions, estimates
from simstats.stats.distributions import distance, quantile_estimate
from simstats.stats.wording import in_words
from simstats.style import PALETTE

QUANTILES = {"5%": 0.05, "25%": 0.25, "Median": 0.5, "75%": 0.75, "95%": 0.95}
MOST_DISTRIBUTIONS = 2
MOST_OVERLAID = 5


def describe_spreads(
    cases: Sequence[Sampled],
    shown: Sequence[Column],
    log: bool = False,
    most: int = MOST_DISTRIBUTIONS,
) -> Exhibit:
    """A chart and a table of quantiles for the first `most` shown metrics that are not rates."""
    exhibit = Exhibit()
    for metric in [each for each in shown if not each.rate][:most]:
        spreads = {
            case.label: (case.summary.histograms[metric.name], case.summary.effective_deals)
            for case in cases
            if metric.name in case.metrics and case.summary.effective_deals
        }
        if spreads:
            exhibit.plots.append(_plot(metric, spreads, log))
            exhibit.tables.append(_quantiles(metric, spreads, cases[0].manifest.alpha))
    return exhibit


def _plot(metric: Column, spreads: dict[str, distributions.Spread], log: bool) -> Plot:
    title = f"Distribution of {lower_first(metric.label)}"
    log = log and all(histogram.values[0] > 0 for histogram, _ in spreads.values())
    if log or len(spreads) > MOST_OVERLAID:
        caption = (
            "Lines span the middle 90% of games and boxes the middle half. The dark mark is the "
            "median's 95% interval."
        )
        return Plot(title, caption, partial(distributions.boxes, metric.label, spreads, log))
    caption = "Histogram and cumulative curve, with 95% intervals (often thinner than the line)."
    return Plot(title, caption, partial(distributions.histograms, metric.label, spreads))


def _quantiles(metric: Column, spreads: dict[str, distributions.Spread], alpha: float) -> Table:
    shown, exact = [], []
    baseline, baseline_count = next(iter(spreads.values()))
    for label, (histogram, count) in spreads.items():
        found = {
            name: quantile_estimate(histogram, share, count, alpha)
            for name, share in QUANTILES.items()
        }
        row = {"Case": label} | {name: in_words(each, rate=False) for name, each in found.items()}
        if histogram is not baseline:
            found["Distance"] = distance(baseline, histogram, (baseline_count, count), alpha)
            row["Distance"] = in_words(found["Distance"], rate=False)
        shown.append(row)
        exact += [
            {"case": label, "statistic": name, **asdict(each)} for name, each in found.items()
        ]
    note = "95% intervals in brackets."
    if len(spreads) > 1:
        note += (
            " Distance is the widest gap between a case's cumulative curve and the first case's: "
            "0 if they are alike, 1 if they do not overlap."
        )
    numbers = pd.DataFrame(exact).drop(columns="se").rename(columns={"mean": "value"})
    return Table(
        f"Quantiles of {lower_first(metric.label)}", pd.DataFrame(shown).fillna(""), numbers, note
    )


def describe_groups(cases: Sequence[Sampled]) -> Exhibit:
    """A chart for each set of metrics that add up to a whole."""
    groups: dict[str, list[Column]] = {}
    for metric in cases[0].manifest.metrics:
        if metric.group:
            groups.setdefault(metric.group, []).append(metric)
    exhibit = Exhibit()
    for title, members in groups.items() if len(cases) <= len(PALETTE) else ():
        series = {
            case.label: [
                case.estimate(each.name) if each.name in case.metrics else None for each in members
            ]
            for case in cases
        }
        rows = [each.label for each in members]
        rate = members[0].rate
        axis = "Share of games" if rate else "Mean for a game, all seats together"
        draw = partial(estimates.grouped_bars, rows, series, axis, rate=rate)
        exhibit.plots.append(Plot(title, "Means with 95% intervals.", draw))
    return exhibit
