"""Distributions kept as exact counts of each value, so that they add up batch by batch."""

import math
from dataclasses import dataclass, field

import numpy as np

from simstats.stats.intervals import ALPHA, Estimate, exact_interval

WIDEST_DENSE_RANGE = 1 << 16


@dataclass(frozen=True)
class Histogram:
    values: np.ndarray = field(default_factory=lambda: np.zeros(0))  # ascending
    counts: np.ndarray = field(default_factory=lambda: np.zeros(0))  # or summed weights

    @classmethod
    def of(cls, whole_numbers: np.ndarray, weights: np.ndarray | None = None) -> "Histogram":
        low, high = int(whole_numbers.min()), int(whole_numbers.max())
        if high - low > WIDEST_DENSE_RANGE:
            return cls._gather(whole_numbers, weights)
        counts = np.bincount(np.subtract(whole_numbers, low, dtype=np.intp), weights)
        (present,) = counts.nonzero()
        return cls(present + low, counts[present])

    @classmethod
    def _gather(cls, values: np.ndarray, weights: np.ndarray | None) -> "Histogram":
        distinct, index = np.unique(values, return_inverse=True)
        return cls(distinct, np.bincount(index, weights))

    def __add__(self, other: "Histogram") -> "Histogram":
        values = np.concatenate([self.values, other.values])
        return self._gather(values, np.concatenate([self.counts, other.counts]))

    def divided(self, divisor: float) -> "Histogram":
        return Histogram(self.values / divisor, self.counts)

    def share_up_to(self, points: np.ndarray) -> np.ndarray:
        """The empirical cumulative distribution."""
        cumulative = np.concatenate([[0], np.cumsum(self.counts)]) / self.counts.sum()
        return cumulative[np.searchsorted(self.values, points, side="right")]

    def quantile(self, share: float) -> float:
        cumulative = np.cumsum(self.counts)
        index = np.searchsorted(cumulative, share * cumulative[-1])
        return float(self.values[min(index, len(self.values) - 1)])


def quantile_estimate(
    histogram: Histogram, share: float, observations: float, alpha: float = ALPHA
) -> Estimate:
    """A quantile, between the order statistics that enclose it whatever the distribution."""
    low, high = exact_interval(share * observations, observations, alpha)
    too_few_below = (1 - share) ** observations > alpha / 2
    too_few_above = share**observations > alpha / 2
    return Estimate(
        histogram.quantile(share),
        math.nan,
        -math.inf if too_few_below else histogram.quantile(low),
        math.inf if too_few_above else histogram.quantile(high),
    )


def cumulative_band(observations: float, alpha: float = ALPHA) -> float:
    """How far a whole cumulative curve may be off (Dvoretzky, Kiefer and Wolfowitz)."""
    return math.sqrt(math.log(2 / alpha) / (2 * observations))


def distance(
    first: Histogram, second: Histogram, observations: tuple[float, float], alpha: float = ALPHA
) -> Estimate:
    """Kolmogorov's distance: the widest gap between two cumulative curves, paired or not."""
    points = np.union1d(first.values, second.values)
    gap = float(np.abs(first.share_up_to(points) - second.share_up_to(points)).max())
    reach = sum(cumulative_band(count, alpha / 2) for count in observations)
    return Estimate(gap, math.nan, max(0.0, gap - reach), min(1.0, gap + reach))
