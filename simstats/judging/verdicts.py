"""From the readings on a ladder to each aspect's verdict, and whether it survives better play."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from simstats.game.yardsticks import Yardsticks
from simstats.judging.rungs import Rung
from simstats.stats.intervals import Estimate

# Robust: it holds on every upper rung. Moves: it clearly fails on one. Undecided: too few games
# or rungs to tell. Exploited: the skill is that of an exploit. Unmeasured: the game has no such
# metric, or nothing has been played yet.
Status = Literal["robust", "moves", "undecided", "exploited", "unmeasured"]
FAIR_WITHIN, FAIRNESS_SLACK = 0.015, 0.01
# Shares of the way from an even share to winning every game. For two, 55% and 85%.
SKILL_LIMITS, SKILL_SLACK = (0.1, 0.7), 0.06
COMEBACK_LIMITS, COMEBACK_SLACK = (0.2, 0.4), 0.05
LENGTH_WITHIN, LENGTH_SLACK = 0.12, 0.03  # as shares of the length


@dataclass(frozen=True)
class Band:
    """The values of a measure that earn one verdict. It still holds within `slack` of them."""

    name: str
    low: float
    high: float
    slack: float

    def holds_for(self, estimate: Estimate) -> bool:
        return self.low - self.slack <= estimate.low and estimate.high <= self.high + self.slack

    def fails_for(self, estimate: Estimate) -> bool:
        is_outside = estimate.high < self.low or estimate.low > self.high
        return is_outside and not self.low - self.slack <= estimate.mean <= self.high + self.slack


@dataclass(frozen=True)
class Verdict:
    """What one measure says of an aspect."""

    measure: str
    status: Status = "unmeasured"
    band: Band | None = None
    rung: str = ""  # the one that gives the verdict
    estimates: Mapping[str, Estimate] = field(default_factory=dict)  # by rung
    upper: Sequence[str] = ()  # the rungs that count
    dissent: Sequence[str] = ()  # those of them on which it fails

    @property
    def is_robust(self) -> bool:
        return self.status == "robust"

    @property
    def estimate(self) -> Estimate:
        return self.estimates[self.rung]

    def data(self) -> dict[str, Any]:
        return {
            "verdict": self.band.name if self.band else None,
            "robust": self.is_robust,
            "status": self.status,
            "measure": self.measure or None,
            "rung": self.rung or None,
            "by_rung": {name: estimate.mean for name, estimate in self.estimates.items()},
            "fails_on": list(self.dissent),
        }


def band_among(names: Sequence[str], limits: Sequence[float], slack: float, value: float) -> Band:
    """The band of a value, where `limits` part each of the names from the next."""
    edges, place = [-math.inf, *limits, math.inf], sum(value > limit for limit in limits)
    return Band(names[place], edges[place], edges[place + 1], slack)


def verdicts_on(
    rungs: Sequence[Rung], strong: Rung, sticks: Yardsticks, seats: int
) -> dict[str, Verdict]:
    """The verdict on each aspect."""
    even = 1 / seats

    def fairness(value: float) -> Band:
        names = "opening is a handicap", "fair", "the opener has an edge"
        return band_among(names, (even - FAIR_WITHIN, even + FAIR_WITHIN), FAIRNESS_SLACK, value)

    def length(value: float) -> Band:
        low, high = value * (1 - LENGTH_WITHIN), value * (1 + LENGTH_WITHIN)
        return Band(f"about {float(f'{value:.2g}'):,g} turns", low, high, value * LENGTH_SLACK)

    def skill(value: float) -> Band:
        names = "luck decides", "skill and luck count", "skill decides"
        limits = [even + part * (1 - even) for part in SKILL_LIMITS]
        return band_among(names, limits, SKILL_SLACK * (1 - even), value)

    def drama(value: float) -> Band:
        names = "decided early", "leads mostly hold", "open to the end"
        return band_among(names, COMEBACK_LIMITS, COMEBACK_SLACK, value)

    upper = [each for each in rungs if each.is_upper]
    alike = [each for each in upper if each.field.entry == strong.field.entry]
    return {
        "fairness": verdict_on("opener_share", fairness, rungs, upper, strong),
        "length": verdict_on(sticks.length, length, rungs, upper, strong),
        "skill": verdict_on("skill", skill, rungs, alike, strong),  # only against the same field
        "drama": verdict_on(sticks.comeback, drama, rungs, upper, strong),
    }


def verdict_on(
    measure: str,
    band_of: Callable[[float], Band],
    rungs: Sequence[Rung],
    upper: Sequence[Rung],
    strong: Rung,
) -> Verdict:
    """The strong rung's verdict, or until it has played that of the highest that has.

    A rung that is too slow for as many games can overturn it, but need not confirm it.
    """
    readings = {rung.name: rung.read(measure) for rung in rungs if measure}
    estimates = {name: each.estimate for name, each in readings.items() if each}
    if not estimates:
        return Verdict(measure)
    leading = strong.name if strong.name in estimates else list(estimates)[-1]
    band = band_of(estimates[leading].mean)
    played = {each.name: estimates[each.name] for each in upper if each.name in estimates}
    dissent = [name for name, estimate in played.items() if band.fails_for(estimate)]
    needed = [each.name for each in upper if each.share >= strong.share]
    holds = len(played) > 1 and all(
        name in played and band.holds_for(played[name]) for name in needed
    )
    status: Status = "moves" if dissent else "robust" if holds else "undecided"
    return Verdict(measure, status, band, leading, estimates, list(played), dissent)
