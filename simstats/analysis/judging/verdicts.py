"""What may be claimed of each aspect, and which claim the rungs' intervals bear out.

A claim is that some measures lie within a range. An interval settles it for one rung by lying
inside the range, outside it, or so closely around a limit that no side need be chosen.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from simstats.simulation.logs.measures import place_in_words
from simstats.stats.intervals import Estimate
from simstats.stats.wins import FAIR_WITHIN, coin_race_comebacks

# Robust: one claim holds on every rung that counts. Moves: each claim fails on some rung.
# Borderline: a value lies on a limit. Undecided: too few games or rungs to tell. Exploited: the
# skill is that of an exploit. Unmeasured: the game has no such metric, or nothing was played.
Status = Literal["robust", "moves", "borderline", "undecided", "exploited", "unmeasured"]
Support = Literal["holds", "fails", "on a limit", "open"]
Estimates = Mapping[str, Mapping[str, Estimate]]  # by rung and measure; absent if not played yet

FAIRNESS_SLACK = 0.01
LENGTH_WITHIN, LENGTH_SLACK = 0.12, 0.03  # as shares of the length
# Shares of the way from an even share to winning every game. For two, 55% and 85%.
SKILL_LIMITS, SKILL_SLACK = (0.1, 0.7), 0.06
LIKE_A_COIN_WITHIN, DRAMA_SLACK = 0.05, 0.02


@dataclass(frozen=True)
class Claim:
    """That some measures lie from `low` to `high`. Within `slack` of a limit is on that limit."""

    name: str
    measures: Sequence[str]
    low: float
    high: float
    slack: float
    subject: str = ""  # what makes a clause of its name, if that is none

    @property
    def clause(self) -> str:
        return f"{self.subject} {self.name}".strip()

    def support(self, estimate: Estimate | None) -> Support:
        if estimate is None:
            return "open"
        if self.low <= estimate.low and estimate.high <= self.high:
            return "holds"
        if estimate.high < self.low or estimate.low > self.high:
            return "fails"
        for limit in (self.low, self.high):
            if limit - self.slack <= estimate.low and estimate.high <= limit + self.slack:
                return "on a limit"
        return "open"

    def having(self, support: Support, estimates: Estimates) -> list[tuple[str, str]]:
        """The rungs and measures that give it some support."""
        return [
            (rung, measure)
            for rung, found in estimates.items()
            for measure in self.measures
            if self.support(found.get(measure)) == support
        ]

    def is_borderline(self, estimates: Estimates) -> bool:
        """Whether some rung is on a limit, and none can be further out than the slack."""
        wider = replace(self, low=self.low - self.slack, high=self.high + self.slack)
        holding = len(wider.having("holds", estimates)) == len(estimates) * len(self.measures)
        return holding and bool(self.having("on a limit", estimates))

    def fits(self, estimates: Mapping[str, Estimate]) -> bool:
        """Whether one rung's figures lie in the range, whatever their intervals."""
        return all(self.low <= estimates[name].mean <= self.high for name in self.measures)


@dataclass(frozen=True)
class Verdict:
    """What the rungs that count say of an aspect."""

    status: Status = "unmeasured"
    claim: Claim | None = None  # the one that holds, or else that which fits the leading rung
    measure: str = ""  # the claim's measure that it turns on
    rung: str = ""  # the one whose figures lead
    counted: Sequence[str] = ()
    dissent: Sequence[str] = ()  # those on which the claim fails
    open_rungs: Sequence[str] = ()  # more of their games would help

    @property
    def is_robust(self) -> bool:
        return self.status == "robust"


def verdict_on(claims: Sequence[Claim], estimates: Estimates, leading: str) -> Verdict:
    """The verdict among claims that cover all cases. Of two that hold, the earlier is preferred."""
    support = [claim for claim in claims if not claim.having("fails", estimates)]
    clear = [claim for claim in support if not claim.having("on a limit", estimates)]
    holding = [claim for claim in clear if not claim.having("open", estimates)]
    borderline = [claim for claim in support if claim.is_borderline(estimates)]
    pursued = clear if borderline else support  # only a robust verdict would be worth more games
    open_rungs = [rung for claim in pursued for rung, _ in claim.having("open", estimates)]
    fitting = [claim for claim in claims if claim.fits(estimates[leading])]
    status: Status
    if holding:
        claim, open_rungs = holding[0], []
        status = "robust" if len(estimates) > 1 else "undecided"  # one witness cannot agree
    elif not support:
        claim, status = fitting[0], "moves"
    elif open_rungs:
        claim, status = fitting[0], "undecided"
    else:
        claim = next((each for each in fitting if each in borderline), borderline[0])
        status = "borderline"
    failures = claim.having("fails", estimates)
    turning = [measure for _, measure in failures or claim.having("on a limit", estimates)]
    return Verdict(
        status,
        claim,
        turning[0] if turning else claim.measures[0],
        leading,
        list(estimates),
        list(dict.fromkeys(rung for rung, _ in failures)),
        list(dict.fromkeys(open_rungs)),
    )


def fairness_claims(shares: Mapping[str, Sequence[str]], means: Mapping[str, float]) -> list[Claim]:
    """That every share is about even, or that one is not: the furthest by its mean first.

    `shares` names the measures by "seat" and by "place".
    """
    seats, places = shares["seat"], ["opener_share", *shares["place"][1:]]
    even = 1 / len(seats)
    low, high = even - FAIR_WITHIN, even + FAIR_WITHIN
    who = {name: place_in_words(place) for place, name in enumerate(places)}
    who |= {name: f"seat {seat}" for seat, name in enumerate(seats)}
    claims = []
    for name, words in who.items():
        handicap = "opening is a handicap" if name == places[0] else f"{words} has a handicap"
        claims.append(Claim(f"{words} has an edge", [name], high, math.inf, FAIRNESS_SLACK))
        claims.append(Claim(handicap, [name], -math.inf, low, FAIRNESS_SLACK))

    def prominence(claim: Claim) -> float:
        """Among shares that are about as far off, the opener's is named, and then an edge."""
        (name,) = claim.measures
        bonus = 1 if name == places[0] else 0.1 if claim.high == math.inf else 0
        return abs(means[name] - even) + bonus * FAIRNESS_SLACK

    fair = Claim("fair", list(who), low, high, FAIRNESS_SLACK, "it is")
    return [fair, *sorted(claims, key=prominence, reverse=True)]


def length_claims(measure: str, turns: float) -> list[Claim]:
    """That games take about as many turns as the leading rung's."""
    low, high = turns * (1 - LENGTH_WITHIN), turns * (1 + LENGTH_WITHIN)
    name = f"about {float(f'{turns:.2g}'):,g} turns"
    return [Claim(name, [measure], low, high, turns * LENGTH_SLACK)]


def skill_claims(seats: int) -> list[Claim]:
    even = 1 / seats
    names = "luck decides", "skill and luck count", "skill decides"
    limits = [even + part * (1 - even) for part in SKILL_LIMITS]
    return _bands("skill", names, limits, SKILL_SLACK * (1 - even))


def drama_claims(measure: str, seats: int) -> list[Claim]:
    """How late comebacks compare with those of a race of coin tosses with as many players."""
    coin = coin_race_comebacks(seats)
    names = (
        "decided early",
        "less open than a coin race",
        "as open as a coin race",
        "more open than a coin race",
    )
    limits = coin / 2, coin - LIKE_A_COIN_WITHIN, coin + LIKE_A_COIN_WITHIN
    return [replace(each, subject="it is") for each in _bands(measure, names, limits, DRAMA_SLACK)]


def _bands(
    measure: str, names: Sequence[str], limits: Sequence[float], slack: float
) -> list[Claim]:
    """A claim for each of the ranges that some limits part."""
    ranges = pairwise([-math.inf, *limits, math.inf])
    return [Claim(name, [measure], *ends, slack) for name, ends in zip(names, ranges, strict=True)]
