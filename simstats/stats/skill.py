"""How the better player's share of wins grows with the length of a game.

In Thurstone's model each player's result is normal, and the better one's mean is some standard
deviations ahead. A lead grows with the turns played and its noise with their square root.
"""

import math
from functools import cache

import numpy as np
from scipy.special import ndtr

from simstats.stats.intervals import Estimate

LEADS = np.linspace(-7, 7, 1401)


@cache
def _shares(seats: int) -> np.ndarray:
    """The share of wins against a field, for each of LEADS."""
    nodes, weights = np.polynomial.hermite_e.hermegauss(48)
    return ndtr(LEADS[:, None] + nodes) ** (seats - 1) @ weights / weights.sum()


def share_if_longer(share: Estimate, seats: int, factor: float) -> Estimate:
    """One player's share of wins against a field, if games were `factor` times as long.

    >>> round(share_if_longer(Estimate.exact(0.6915), 2, 4).mean, 3)  # half a deviation becomes one
    0.841
    """
    shares = _shares(seats)
    leads = np.interp([share.mean, share.low, share.high], shares, LEADS) * math.sqrt(factor)
    mean, low, high = np.interp(leads, LEADS, shares).tolist()
    widening = (high - low) / (share.high - share.low) if share.high > share.low else 1
    return Estimate(mean, share.se * widening, low, high)
