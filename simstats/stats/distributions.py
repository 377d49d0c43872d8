"""Distributions kept as exact counts of each value, so that they add up batch by batch."""

import math
from bisect import bisect_left
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import scipy  # which loads scipy.special only when that is first used

from simstats.stats.intervals import ALPHA, Estimate

WIDEST_DENSE_RANGE = 1 << 16
DIGITS_KEPT = 5
QUANTILES = (0.05, 0.25, 0.5, 0.75, 0.95)  # those that reports give


@dataclass(frozen=True)
class Histogram:
    """How often each distinct value occurred."""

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
    def rounded(cls, values: np.ndarray, weights: np.ndarray | None = None) -> "Histogram":
        """Of any finite numbers, to five significant digits so that its size stays bounded."""
        sizes = np.floor(np.log10(np.maximum(abs(values), 1e-100)))
        scales = 10 ** (DIGITS_KEPT - 1 - sizes)
        near = np.rint(values * scales) / scales
        return cls._gather(np.where(scales < 1, np.rint(near), near), weights)

    @classmethod
    def _gather(cls, values: np.ndarray, weights: np.ndarray | None) -> "Histogram":
        distinct, index = np.unique(values, return_inverse=True)
        counts = np.bincount(index, weights)
        return cls(distinct[counts > 0], counts[counts > 0])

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
        """The least value with at least that share of the counts at or below it."""
        cumulative = np.cumsum(self.counts)
        index = np.searchsorted(cumulative, share * cumulative[-1])
        return float(self.values[min(index, len(self.values) - 1)])


def quantile_estimate(
    histogram: Histogram, share: float, observations: float, alpha: float = ALPHA
) -> Estimate:
    """A quantile, between the order statistics that enclose it whatever the distribution.

    The number of observations below the true quantile is binomial, which gives their ranks.
    An end is infinite if there are too few observations to bound that side.
    """
    count = max(1, round(observations))
    low = _binomial_quantile(alpha / 2, count, share)
    high = _binomial_quantile(1 - alpha / 2, count, share) + 1

    def order_statistic(rank: int) -> float:
        return histogram.quantile((rank - 0.5) / count)  # mid-step, where rounding cannot matter

    return Estimate(
        histogram.quantile(share),
        math.nan,
        order_statistic(low) if low >= 1 else -math.inf,
        order_statistic(high) if high <= count else math.inf,
    )


def distribution_data(histogram: Histogram, observations: float, alpha: float) -> dict[str, Any]:
    """A distribution's quantiles and counts, as JSON has them."""
    quantiles = {}
    for share in QUANTILES:
        found = quantile_estimate(histogram, share, observations, alpha)
        quantiles[str(share)] = {"value": found.mean, "low": found.low, "high": found.high}
    whole = np.int64 if (histogram.counts % 1 == 0).all() else float  # weights are not
    counts = zip(histogram.values.tolist(), histogram.counts.astype(whole).tolist(), strict=True)
    rows = [{"value": value, "count": count} for value, count in counts]
    return {"quantiles": quantiles, "histogram": rows}


def _binomial_quantile(level: float, trials: int, chance: float) -> int:
    """As `scipy.stats.binom.ppf`, whose module is too slow to import for every command."""
    return bisect_left(
        range(trials),
        level,
        key=lambda hits: scipy.special.betainc(trials - hits, hits + 1, 1 - chance),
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
