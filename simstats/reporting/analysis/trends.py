"""The shape of a sweep: its curves, their peaks, and its grid if two things were swept."""

import math
import statistics
from collections.abc import Sequence
from itertools import pairwise

from simstats.reporting.analysis.cases import Case
from simstats.reporting.analysis.changes import Change
from simstats.stats.intervals import ALPHA, Estimate, critical_value

FEWEST_POINTS = 3


def curves_of(cases: Sequence[Case]) -> list[list[Case]]:
    """The cases of each series in the order of the swept value; none unless all make curves."""
    curves: dict[str, list[Case]] = {}
    for case in sorted(cases, key=lambda case: case.position or 0):
        curves.setdefault(case.series, []).append(case)
    is_sweep = all(case.position is not None for case in cases)
    is_long = all(len(curve) >= FEWEST_POINTS for curve in curves.values())
    return list(curves.values()) if is_sweep and is_long else []


def grid_of(cases: Sequence[Case]) -> list[str]:
    """The names of two swept things, if they alone tell like cases apart."""
    names = [
        name
        for name in cases[0].swept
        if any(case.swept.get(name) != cases[0].swept[name] for case in cases)
    ]
    cells = {str([case.swept.get(name) for name in names]) for case in cases}
    is_grid = len(names) == 2 and len(cells) == len(cases)
    return names if is_grid and len({case.seats for case in cases}) == 1 else []


def exceeds(first: Estimate, second: Estimate, among: int = 2) -> bool:
    """Whether one estimate is clearly above another, though they were picked `among` so many.

    They are taken as independent, which is cautious for cases that met the same deals.
    """
    pairs = math.comb(max(2, among), 2)
    widening = critical_value(math.inf, ALPHA / pairs) / critical_value(math.inf, ALPHA)
    reach = math.hypot(first.mean - first.low, second.high - second.mean)
    return first.mean - second.mean > widening * reach


def is_above(first: Case, second: Case, name: str, changes: Sequence[Change]) -> bool:
    """Whether a case's metric is clearly above another's, by their change if they are paired."""
    for change in changes:
        if (change.case, change.baseline) == (first, second):
            return change.difference.estimate.low > 0
        if (change.case, change.baseline) == (second, first):
            return change.difference.estimate.high < 0
    return exceeds(first.estimate(name), second.estimate(name), len(changes) + 1)


def turning_point(curve: Sequence[Case], name: str, changes: Sequence[Change]) -> Case | None:
    """The highest case if it is clearly above both ends, or else the lowest if clearly below."""
    ends = curve[0], curve[-1]
    lowest, *_, highest = sorted(curve, key=lambda case: case.estimate(name).mean)
    if all(is_above(highest, end, name, changes) for end in ends):
        return highest
    return lowest if all(is_above(end, lowest, name, changes) for end in ends) else None


def stronger_factor(cases: Sequence[Case], names: Sequence[str], metric: str) -> str:
    """Of two swept things, the one that moves a metric over twice as far as the other, if any."""

    def reach_of(name: str) -> float:
        averages = _averages(cases, name, metric)
        return max(averages) - min(averages)

    weaker, stronger = sorted(names, key=reach_of)
    return stronger if reach_of(stronger) > 2 * reach_of(weaker) else ""


def direction(cases: Sequence[Case], name: str, metric: str) -> str:
    """Whether a metric is "rising" or "falling" with every step up of a swept number, if either."""
    if not all(type(case.swept[name]) in (int, float) for case in cases):
        return ""
    averages = _averages(sorted(cases, key=lambda case: case.swept[name]), name, metric)
    steps = {after > before for before, after in pairwise(averages)}
    return "" if len(steps) > 1 else "rising" if steps.pop() else "falling"


def _averages(cases: Sequence[Case], name: str, metric: str) -> list[float]:
    """A metric at each value of one swept thing, averaged over the values of the other."""
    means: dict[str, list[float]] = {}
    for case in cases:
        means.setdefault(str(case.swept[name]), []).append(case.estimate(metric).mean)
    return list(map(statistics.fmean, means.values()))
