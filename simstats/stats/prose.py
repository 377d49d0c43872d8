"""Numbers inside sentences: few digits and no brackets, as the interval is in the figure."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from simstats.stats.intervals import Estimate
from simstats.stats.wording import RARE, number, value_and_interval

MOST_DIGITS = 3
COMMONEST_AS_ODDS = 0.15
ODDS_APART = 1.25  # closer rates would look alike as odds, or further apart than they are
ROUGH = 0.1  # odds that may be off by more than this share are "about" so much


def rounded(estimate: Estimate, *, rate: bool, finer: int = 0) -> str:
    """A value with the digits that its interval supports, up to three, and `finer` more.

    >>> rounded(Estimate(0.5612, 0.004, 0.553, 0.569), rate=True)
    '56%'
    >>> rounded(Estimate(2981.4, 40, 2900, 3060), rate=False)
    '3,000'
    """
    if rate and (estimate.mean == 1 or estimate.mean < RARE):
        return value_and_interval(estimate, rate=True)[0]
    scale, unit = (100, "%") if rate else (1, "")
    value, reach = estimate.mean * scale, estimate.reach * scale
    if not value or (not 0 < reach < math.inf and value == round(value)):
        return number(value, int(value == 1 and not rate)) + unit  # "1.0", so a plural can follow
    first_digit = -math.floor(math.log10(abs(value)))
    supported = -math.floor(math.log10(2 * reach)) if 0 < reach < math.inf else math.inf
    fewest = first_digit if first_digit > 0 else min(0, first_digit + 1)
    places = int(max(fewest, min(supported, first_digit + MOST_DIGITS - 1))) + finer
    while rate and round(value, places) == 100:
        places += 1
    if not rate and round(value, places) == 1:
        places = max(places, 1)
    return number(round(value, places), max(0, places)) + unit


def odds(estimate: Estimate, noun: str = "") -> str:
    """A rate above 0 as one in so many.

    >>> odds(Estimate(0.0371, 0.0005, 0.036, 0.038), "deal")
    '1 deal in 27'
    """
    is_rough = estimate.reach > ROUGH * estimate.mean
    digits = 1 if estimate.reach > 3 * ROUGH * estimate.mean else 2
    count = number(float(f"{1 / estimate.mean:.{digits}g}"), 0)
    return " ".join(filter(None, ["about" * is_rough, "1", noun, "in", count]))


def suit_odds(rates: Sequence[Estimate]) -> list[bool]:
    """Which of some rates, told together, read well as odds."""
    means = sorted(each.mean for each in rates if each.mean)
    is_apart = all(more >= ODDS_APART * less for less, more in pairwise(means))
    return [is_apart and 0 < each.mean <= COMMONEST_AS_ODDS for each in rates]


def side_by_side(estimates: Sequence[Estimate], *, rate: bool, apart: bool = False) -> list[str]:
    """Values with like digits. If they are known to be `apart`, with enough to show it."""
    reach = max(each.reach for each in estimates)
    widened = [
        replace(each, low=each.mean - reach, high=each.mean + reach)
        if each.mean > 3 * reach and each.reach
        else each
        for each in estimates
    ]
    for finer in range(MOST_DIGITS + 1):
        texts = [rounded(each, rate=rate, finer=finer) for each in widened]
        if not apart or texts[0] not in texts[1:]:
            break
    return texts


def rounded_up(bound: float) -> str:
    """An upper limit above 0, to two digits.

    >>> rounded_up(1.2301), rounded_up(314)
    ('1.3', '320')
    """
    places = 1 - math.floor(math.log10(bound))
    return number(math.ceil(bound * 10**places) / 10**places, max(0, places))


def listed(texts: Sequence[str], last: str = "and") -> str:
    """Texts as in "a, b and c"."""
    return f" {last} ".join(filter(None, [", ".join(texts[:-1]), texts[-1]]))


def sentence(clause: str) -> str:
    """A clause with a full stop, and with a capital unless it starts with a name such as a.py:f."""
    is_word = clause.partition(" ")[0].rstrip(",:").isalpha()
    return f"{clause[0].upper() if is_word else clause[0]}{clause[1:]}."
