"""Chances, and how they were found, in words."""

import math
from collections.abc import Iterable
from typing import Any

from simstats.coaching.chances import Analyst, Chance
from simstats.stats.intervals import Estimate
from simstats.stats.wording import in_words


def percent(share: float, places: int = 0) -> str:
    """A chance in a sentence. Only a certainty is rounded to 0% or 100%.

    >>> [percent(each) for each in (0, 0.00042, 0.034, 0.8412, 0.9996, 1)]
    ['0%', '0.04%', '3%', '84%', '99.96%', '100%']
    """
    places *= 0 < share < 1
    while round(100 * share, places) in (0, 100) and 0 < share < 1:
        places += 1
    return f"{100 * share:.{places}f}%"


def roughly(chance: Chance, places: int = 0) -> str:
    """A chance in a sentence, marked if it was sampled."""
    return "about " * (not chance.exact) + percent(chance.mean, places)


def places_for(difference: float) -> int:
    """The decimal places at which two chances so far apart are told fairly."""
    return max(0, 1 - math.floor(math.log10(difference * 200))) if difference > 0 else 0


def in_full(chance: Chance) -> str:
    """A chance in a table: exact, or with its interval."""
    if not chance.exact and chance.mean in (0, 1):
        low, high = percent(chance.estimate.low), percent(chance.estimate.high)
        return f"{percent(chance.mean)} ({low} to {high})"
    if not chance.exact:
        return in_words(chance.estimate, rate=True)
    return f"{100 * chance.mean:.2f}%" if 1e-4 <= chance.mean <= 1 - 1e-4 else percent(chance.mean)


def points(share: float) -> str:
    """The size of a difference of chances.

    >>> points(0.312), points(-0.01), points(0.0042)
    ('31 points', '1 point', '0.4 points')
    """
    size = percent(abs(share) % 1).rstrip("%") if abs(share) < 0.01 else f"{100 * abs(share):.0f}"
    return f"{size} point{'s' * (size != '1')}"


def capital(clause: str) -> str:
    return clause[:1].upper() + clause[1:]


def interval_data(estimate: Estimate, name: str = "") -> dict[str, float]:
    """An estimate for JSON, as NAME, NAME_low and NAME_high."""
    return {name: estimate.mean, f"{name}_low": estimate.low, f"{name}_high": estimate.high}


def how_sampled(analyst: Analyst, chances: Iterable[Chance]) -> str:
    """The sentences that say which players and deals the sampled ones of some chances rest on."""
    manifest = analyst.playout.manifest
    kinds = {chance.perfect for chance in chances if not chance.exact}
    who, deals = manifest.policy_label, analyst.deals
    if kinds == {True}:
        who, deals = "perfect play", analyst.perfect_deals
    told = (
        f"A sampled chance is how often {who} wins, playing on from the move, in {deals:,} random "
        f"deals of what the player could not see (seed {manifest.seed})."
    )
    if len(kinds) > 1:
        told += (
            f" That is less than perfect play would. Only after a move from its opening book does "
            f"perfect play take over, in {analyst.perfect_deals:,} deals."
        )
    return f"{told} Ranges are 95% intervals."


def sampling_data(analyst: Analyst) -> dict[str, Any]:
    """The same, for JSON."""
    manifest = analyst.playout.manifest
    data = {"policy": manifest.policy_label, "deals": analyst.deals, "seed": manifest.seed}
    return data | ({"perfect_deals": analyst.perfect_deals} if analyst.perfect_deals else {})
