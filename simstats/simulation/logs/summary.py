"""A running summary of a log's rows, whose size does not grow with their number."""

import dataclasses
from dataclasses import dataclass, field

import numpy as np

from simstats.simulation.logs.formulas import with_formulas
from simstats.simulation.logs.manifest import Column, Manifest
from simstats.simulation.logs.measures import columns_of
from simstats.simulation.logs.parts import Columns
from simstats.stats.distributions import Histogram
from simstats.stats.intervals import (
    FEWEST_EFFECTIVE,
    Estimate,
    Moments,
    mean_estimate,
    rate_estimate,
    weighted_rate_estimate,
)

# The numbers of deals at which the first metric's running estimate is kept.
MILESTONES = np.unique(np.round(np.logspace(1, 10, 9 * 12 + 1)).astype(np.int64))


def win_columns(manifest: Manifest) -> list[str]:
    """The columns that say whether each seat won, if the game has them."""
    names = [f"win_{seat}" for seat in range(len(manifest.policies))]
    return names if set(names) <= {metric.name for metric in manifest.metrics} else []


def score_columns(manifest: Manifest) -> list[str]:
    """The first whole amount that every seat has, such as score_0 and score_1, if any."""
    amounts = [each.name for each in manifest.metrics if not each.rate and each.divisor == 1]
    for first in amounts:
        family = [f"{first[:-2]}_{seat}" for seat in range(len(manifest.policies))]
        if first == family[0] and "_policy_" not in first and set(family) <= set(amounts):
            return family
    return []


@dataclass(frozen=True)
class Outcomes:
    """The first game that went each way, and the scores of winners and of losers."""

    first_game: dict[bool, int] = field(default_factory=dict)  # by the first metric, if a rate
    winners: Histogram = field(default_factory=Histogram)
    losers: Histogram = field(default_factory=Histogram)

    @classmethod
    def of(cls, columns: Columns, manifest: Manifest) -> "Outcomes":
        lead, first_game = manifest.metrics[0], {}
        for is_won in (True, False) if lead.rate else ():
            matches = columns[lead.name] == is_won
            if matches.any():
                first_game[is_won] = int(columns["game"][matches.argmax()])
        wins, scores = win_columns(manifest), score_columns(manifest)
        if not (wins and scores) or manifest.weighted:
            return cls(first_game)
        won = np.stack([columns[name] for name in wins]) > 0
        lost, points = ~won & won.any(axis=0), np.concatenate([columns[name] for name in scores])
        if not lost.any():
            return cls(first_game)
        return cls(
            first_game, Histogram.of(points, won.ravel()), Histogram.of(points, lost.ravel())
        )

    def __add__(self, later: "Outcomes") -> "Outcomes":
        return Outcomes(
            later.first_game | self.first_game,
            self.winners + later.winners,
            self.losers + later.losers,
        )


def observations(columns: Columns, name: str, manifest: Manifest) -> np.ndarray:
    """One independent value for each deal: weighted, and averaged over its rotations."""
    values = columns[name].astype(np.float64)
    if manifest.weighted:
        values *= columns["weight"]
    return values if manifest.rotations == 1 else values.reshape(-1, manifest.rotations).mean(1)


def _histogram(columns: Columns, metric: Column) -> Histogram:
    values = columns[metric.name]
    if metric.divisor > 1:
        values = np.rint(values * metric.divisor).astype(np.int64)
    count = Histogram.rounded if values.dtype.kind == "f" else Histogram.of
    return count(values, columns.get("weight")).divided(metric.divisor)


def _moments(
    columns: Columns, metric: Column, manifest: Manifest, histogram: Histogram | None
) -> Moments:
    values = columns[metric.name]
    if values.dtype.kind == "f" or manifest.weighted or manifest.rotations > 1:
        return Moments.of(observations(columns, metric.name, manifest))
    # Most columns have one whole number for each deal, and counts give the same sums far sooner.
    if histogram is None:
        hits = float(np.count_nonzero(values))
        return Moments(len(values), hits, hits)
    totals = histogram.values * histogram.counts
    return Moments(len(values), float(totals.sum()), float((totals * histogram.values).sum()))


def summarised_columns(manifest: Manifest) -> list[str]:
    """The columns that `Summary.of` reads."""
    stored = [metric.name for metric in manifest.metrics if not metric.formula]
    return [*stored, "weight"] if manifest.weighted else stored


@dataclass
class Summary:
    """The moments and histograms of each metric over an unbroken run of deals."""

    manifest: Manifest
    deals: int = 0
    moments: dict[str, Moments] = field(default_factory=dict)
    histograms: dict[str, Histogram] = field(default_factory=dict)  # of all but the rates
    milestones: dict[int, Moments] = field(default_factory=dict)
    weights: Moments = field(default_factory=Moments)
    outcomes: Outcomes = field(default_factory=Outcomes)

    @classmethod
    def of(cls, columns: Columns, manifest: Manifest) -> "Summary":
        columns = with_formulas(columns, manifest)
        first = int(columns["game"][0]) // manifest.rotations
        summary = cls(manifest, len(columns["game"]) // manifest.rotations)
        for metric in columns_of(manifest):
            histogram = None if metric.rate else _histogram(columns, metric)
            summary.moments[metric.name] = _moments(columns, metric, manifest, histogram)
            if histogram:
                summary.histograms[metric.name] = histogram
        lead = observations(columns, manifest.metrics[0].name, manifest)
        for deals in MILESTONES[(first < MILESTONES) & (first + summary.deals >= MILESTONES)]:
            summary.milestones[int(deals)] = Moments.of(lead[: deals - first])
        if manifest.weighted:
            summary.weights = Moments.of(columns["weight"])
        summary.outcomes = Outcomes.of(columns, manifest)
        return summary

    def extend(self, following: "Summary") -> None:
        """Take in the summary of the deals that come straight after these."""
        lead = self.moments.get(self.manifest.metrics[0].name, Moments())
        self.milestones |= {deals: lead + part for deals, part in following.milestones.items()}
        for name, moments in following.moments.items():
            self.moments[name] = self.moments.get(name, Moments()) + moments
        for name, histogram in following.histograms.items():
            self.histograms[name] = self.histograms.get(name, Histogram()) + histogram
        self.weights += following.weights
        self.outcomes += following.outcomes
        self.deals += following.deals

    @property
    def games(self) -> int:
        return self.deals * self.manifest.rotations

    @property
    def effective_deals(self) -> float:
        """How many plain deals would tell as much about a distribution."""
        return self.weights.effective_size if self.manifest.weighted else self.deals

    def is_trusted(self, metric: Column) -> bool:
        """Whether a weighted estimate rests on enough games for its interval to hold."""
        size = self.moments[metric.name].effective_size
        return not self.manifest.weighted or size >= FEWEST_EFFECTIVE

    def estimate(self, metric: Column, alpha: float | None = None) -> Estimate:
        """A metric's mean, with an interval that allows for any undecided deals."""
        moments = self.moments[metric.name]
        if metric.formula and metric.divisor > 1 and not metric.policy:
            # So that the last digit does not depend on how the games were cut into batches.
            moments = moments.snapped(metric.divisor * self.manifest.rotations)
        estimate = self.estimate_from(metric, moments, alpha)
        if not metric.widened_by:
            return estimate
        # No game is both won and undecided, so the squares add up as the totals do.
        undecided = dataclasses.replace(self.moments[metric.widened_by], count=0)
        high = self.estimate_from(metric, moments + undecided, alpha).high
        return dataclasses.replace(estimate, high=high)

    def estimate_from(
        self, metric: Column, moments: Moments, alpha: float | None = None
    ) -> Estimate:
        """A metric's mean over some of the deals, by the method that suits it."""
        alpha = alpha or self.manifest.alpha
        if not metric.rate:
            return mean_estimate(moments, alpha)
        method = weighted_rate_estimate if self.manifest.weighted else rate_estimate
        return method(moments, alpha)
