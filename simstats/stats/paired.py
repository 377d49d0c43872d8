"""Differences between two cases that met the same deals."""

import math
from dataclasses import dataclass, field

import numpy as np

from simstats.stats.intervals import ALPHA, Estimate, Moments, critical_value


@dataclass(frozen=True)
class Pairs:
    """Two cases' observations on the deals that both played."""

    baseline: Moments = field(default_factory=Moments)
    variant: Moments = field(default_factory=Moments)
    difference: Moments = field(default_factory=Moments)

    @classmethod
    def of(cls, baseline: np.ndarray, variant: np.ndarray) -> "Pairs":
        return cls(Moments.of(baseline), Moments.of(variant), Moments.of(variant - baseline))

    def __add__(self, other: "Pairs") -> "Pairs":
        return Pairs(
            self.baseline + other.baseline,
            self.variant + other.variant,
            self.difference + other.difference,
        )


@dataclass(frozen=True)
class Difference:
    estimate: Estimate  # variant less baseline
    effect: float  # in standard deviations of one deal's result
    pairing_gain: float  # how many times the games separate deals would need for the same error

    @property
    def is_clear(self) -> bool:
        return self.estimate.low > 0 or self.estimate.high < 0


def paired_difference(
    baseline: Moments, variant: Moments, shared: Pairs, *, rate: bool, alpha: float = ALPHA
) -> Difference:
    """The difference of two means, of whose observations the `shared` ones are paired."""
    count = shared.difference.count
    change = variant.mean - baseline.mean
    if count < 2:
        return Difference(Estimate(change, math.inf, -math.inf, math.inf), math.nan, math.nan)
    separate = baseline.se**2 + variant.se**2
    if baseline.count == variant.count == count:
        change, variance = shared.difference.mean, shared.difference.se**2
    else:
        both = shared.baseline.variance + shared.variant.variance
        overlap = count / (baseline.count * variant.count)
        variance = max(0.0, separate - (both - shared.difference.variance) * overlap)
    critical = critical_value(count, alpha)
    # Rates that seldom differ would get too narrow an interval, or none. As Bonett and Price do,
    # allow for a few unseen disagreements each way.
    unseen = critical**2 / 2 / count**2 if rate else 0.0
    reach = critical * math.sqrt(variance + unseen)
    spread = math.sqrt((baseline.variance + variant.variance) / 2)
    return Difference(
        Estimate(change, math.sqrt(variance), change - reach, change + reach),
        change / spread if spread else math.copysign(math.inf, change) if change else 0.0,
        separate / variance if variance else math.nan,
    )
