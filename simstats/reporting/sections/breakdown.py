"""One metric for each value of another, such as the win rate by first tile."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial

import numpy as np
import pandas as pd

from simstats.errors import InputError
from simstats.exhibits import Exhibit, Plot, Table
from simstats.logs.manifest import Column
from simstats.reporting.analysis.cases import Sampled, lower_first
from simstats.reporting.figures import estimates
from simstats.stats.intervals import Estimate, Moments
from simstats.stats.wording import in_words

MOST_VALUES = 60


def describe_breakdown(cases: Sequence[Sampled], metric: Column, by: str) -> Exhibit:
    """The mean of `metric` for each value of the metric named `by`, in each case."""
    key = next(each.label for each in cases[0].manifest.metrics if each.name == by)
    title = f"{metric.label} by {lower_first(key)}"
    found = {case.label: _split(case, metric, by) for case in cases}
    findings = []
    for label, split in found.items():
        lowest, highest = (pick(split, key=lambda value: split[value].mean) for pick in (min, max))
        findings.append(
            f"{title}, for {label}: from {in_words(split[lowest], rate=metric.rate)} at {lowest:g} "
            f"to {in_words(split[highest], rate=metric.rate)} at {highest:g}."
        )
    rows = [(label, value, each) for label, split in found.items() for value, each in split.items()]
    panel = estimates.Panel(metric.label, metric.rate, [each for _, _, each in rows])
    draw = partial(estimates.curves, key, [row[:2] for row in rows], [panel], joined=False)
    words = {
        label: {f"{value:g}": in_words(each, rate=metric.rate) for value, each in split.items()}
        for label, split in found.items()
    }
    shown = pd.DataFrame(words).fillna("").reset_index(names=key, allow_duplicates=True)
    exact = pd.DataFrame(
        [{"case": label, by: value, **asdict(each)} for label, value, each in rows]
    )
    return Exhibit(
        findings,
        [Plot(title, "Means with 95% intervals.", draw)],
        [Table(title, shown, exact, "95% intervals in brackets.")],
    )


def _split(case: Sampled, metric: Column, by: str) -> dict[float, Estimate]:
    assert case.log is not None
    moments: dict[float, Moments] = defaultdict(Moments)
    for columns in case.log.chunks([metric.name, by]):
        for value in np.unique(columns[by]):
            moments[float(value)] += Moments.of(columns[metric.name][columns[by] == value])
            if len(moments) > MOST_VALUES:
                raise InputError(
                    f"'by' takes a metric with at most {MOST_VALUES} values; {by} has more."
                )
    return {value: case.summary.estimate_from(metric, moments[value]) for value in sorted(moments)}
