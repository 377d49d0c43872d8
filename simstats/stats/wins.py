"""Statistics of who wins: shares at a table, skill at equal length, and ratings.

In Thurstone's model each player's result is normal, and the better one's mean is some standard
deviations ahead. A lead grows with the turns played and its noise with their square root.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import cache

import numpy as np
import scipy  # which loads scipy.special only when that is first used

from simstats.stats.intervals import ALPHA, Estimate, Moments, mean_estimate

FAIR_WITHIN = 0.015  # of an even share, by convention
RACES, RACE_STEPS = 2**15, 8
LEADS = np.linspace(-7, 7, 1401)
ELO_PER_LOGIT = 400 / math.log(10)
RESAMPLES = 2000
PRIOR_WINS = 0.5  # for each side of a pairing, so that a clean sweep has a finite rating
NEWTON_STEPS = 60


def distance_from(even: float, share: Estimate) -> Estimate:
    """How far a share is from an even one, either way."""
    nearest = max(0.0, share.low - even, even - share.high)
    furthest = max(share.high - even, even - share.low)
    return Estimate(abs(share.mean - even), share.se, nearest, furthest)


def largest_distance(
    even: float, shares_at: Callable[[float], Sequence[Estimate]], alpha: float
) -> Estimate:
    """The largest distance of some shares from an even one. They are given for any alpha.

    Any share may stray by chance, so the lower end allows for them all (Bonferroni). The upper end
    need hold only for the share that is truly furthest.
    """
    distances = [distance_from(even, share) for share in shares_at(alpha)]
    furthest = max(distances, key=lambda each: each.mean)
    low = max(distance_from(even, share).low for share in shares_at(alpha / len(distances)))
    return Estimate(furthest.mean, furthest.se, low, max(each.high for each in distances))


def correlation(
    batches: Callable[[], Iterable[tuple[np.ndarray, np.ndarray]]], alpha: float
) -> Estimate:
    """The share of their variance that two plays of the same deals have in common.

    Each batch has both plays' results, by deal and by anything else, such as the seat.
    """
    count, total, squares = 0, 0.0, 0.0
    for pair in batches():
        results = np.concatenate(pair)
        count += len(results)
        total, squares = total + results.sum(axis=0), squares + (results**2).sum(axis=0)
    means = total / count
    variance = float(np.sum(squares / count - means**2))
    if variance < 1e-12:  # the same seat always wins
        return Estimate(0.0, np.inf, 0.0, 1.0)
    products = Moments()
    for first, second in batches():
        products += Moments.of(((first - means) * (second - means)).sum(axis=1) / variance)
    found = mean_estimate(products, alpha)
    low, mean, high = np.clip([found.low, found.mean, found.high], 0, 1).tolist()
    return Estimate(mean, found.se, low, high)


@cache
def coin_race_comebacks(players: int) -> float:
    """How often the winner of a long race of coin tosses is behind at some time in its second half.

    The totals are Brownian motions, which are simulated to about a third of a point. For two
    players the arcsine law gives exactly a half.

    >>> coin_race_comebacks(2)
    0.5
    """
    step = 1 / RACE_STEPS  # of a half
    gains = np.random.default_rng(0).normal(size=(RACES, RACE_STEPS + 1, players))
    gains[:, 1:] *= np.sqrt(step)
    totals = gains.cumsum(axis=1)
    ranked = np.take_along_axis(totals, totals[:, -1:].argsort(axis=2), axis=2)
    leads = np.maximum(0, ranked[:, :, -1:] - ranked[:, :, :-1])
    # A lead that is there at both ends of a step may still have been lost in between.
    holds = 1 - np.exp(-leads[:, :-1] * leads[:, 1:] / step)
    return round(1 - float(holds.prod(axis=(1, 2)).mean()), 2)


@cache
def _shares(seats: int) -> np.ndarray:
    """The share of wins against a field, for each of LEADS."""
    nodes, weights = np.polynomial.hermite_e.hermegauss(48)
    return scipy.special.ndtr(LEADS[:, None] + nodes) ** (seats - 1) @ weights / weights.sum()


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


def ratings(
    pairings: Sequence[tuple[int, int]], points: np.ndarray, seed: int, alpha: float = ALPHA
) -> list[Estimate]:
    """Each player's rating, with player 0 at 0.

    `points[block, pairing, side]` is what each side won in a block of deals. All pairings play the
    same deals, so the bootstrap resamples whole blocks.
    """
    random = np.random.default_rng(seed)
    blocks = len(points)
    times_drawn = random.multinomial(blocks, np.full(blocks, 1 / blocks), RESAMPLES)
    resampled = np.einsum("rb,bps->rps", times_drawn, points)
    spread = _fit(pairings, resampled + random.gamma(PRIOR_WINS, size=resampled.shape) + 1e-6)
    (centre,) = _fit(pairings, points.sum(axis=0, keepdims=True) + PRIOR_WINS)
    low, high = np.quantile(spread, [alpha / 2, 1 - alpha / 2], axis=0)
    return [
        Estimate(*map(float, row)) for row in zip(centre, spread.std(0), low, high, strict=True)
    ]


def _fit(pairings: Sequence[tuple[int, int]], points: np.ndarray) -> np.ndarray:
    """Maximum likelihood for each [pairing, side] table in a stack of them."""
    design = np.zeros((len(pairings), max(map(max, pairings)) + 1))
    for row, (first, second) in enumerate(pairings):
        design[row, [first, second]] = 1, -1
    design = design[:, 1:]
    games = points.sum(axis=2)
    strength = np.zeros((len(points), design.shape[1]))
    for _ in range(NEWTON_STEPS):
        chance = scipy.special.expit(strength @ design.T)
        slope = (points[:, :, 0] - games * chance) @ design
        curvature = (design.T * (games * chance * (1 - chance))[:, None, :]) @ design
        curvature += 1e-12 * np.eye(design.shape[1])
        step = np.linalg.solve(curvature, slope[:, :, None])[:, :, 0]
        strength += step / np.maximum(1, np.abs(step).max(axis=1, keepdims=True))
        if np.abs(step).max() < 1e-8:
            break
    return np.pad(strength, ((0, 0), (1, 0))) * ELO_PER_LOGIT
