"""One metric for each value of another, such as the win rate by first tile."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial

import numpy as np
import pandas as pd

from simstats.errors import InputError
from simstats.exhibits import Exhibit, Plot, Table
from simstats.reporting.analysis.cases import Sampled, lower_first
from simstats.reporting.analysis.measures import Measure
from simstats.reporting.analysis.trends import exceeds
from simstats.reporting.figures import curves, estimates
from simstats.reporting.sections.phrases import value_phrases, with_noun
from simstats.stats.intervals import Estimate, Moments
from simstats.stats.prose import sentence
from simstats.stats.wording import in_words

MOST_VALUES = 60


def describe_breakdown(cases: Sequence[Sampled], metric: Measure, by: str) -> Exhibit:
    """The mean of `metric` for each value of the metric named `by`, in each case."""
    key = next(each.label for each in cases[0].manifest.metrics if each.name == by)
    title = f"{metric.label} by {lower_first(key)}"
    found = {case.label: _split(case, metric, by) for case in cases}
    findings = [_finding(metric, key, label, split) for label, split in found.items()]
    rows = [(label, value, each) for label, split in found.items() for value, each in split.items()]
    evens = [case.even for case in cases for _ in found[case.label]] * metric.is_share
    panel = estimates.Panel(metric.label, metric.rate, [each for _, _, each in rows], evens)
    draw = partial(curves.curves, key, [row[:2] for row in rows], [panel], joined=False)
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
        [Plot(title, "Means with 95% intervals.", draw, reflows=True)],
        [Table(title, shown, exact, "95% intervals in brackets.")],
    )


def _finding(metric: Measure, key: str, label: str, split: dict[float, Estimate]) -> str:
    lowest, highest = (pick(split, key=lambda value: split[value].mean) for pick in (min, max))
    is_clear = exceeds(split[highest], split[lowest], len(split))
    high, low = value_phrases(metric, [split[highest], split[lowest]], apart=is_clear)
    clause = f"{metric.clause(with_noun(high, metric))} at {highest:g}, and {low} at {lowest:g}"
    verdict = "matters" if is_clear else "makes no clear difference"
    return sentence(f"with {label}, {lower_first(key)} {verdict}: {clause}")


def _split(case: Sampled, metric: Measure, by: str) -> dict[float, Estimate]:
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
