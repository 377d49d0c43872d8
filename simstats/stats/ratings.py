"""Bradley–Terry ratings, on the Elo scale, from the results of pairings."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from simstats.stats.intervals import ALPHA, Estimate

ELO_PER_LOGIT = 400 / math.log(10)
RESAMPLES = 2000
PRIOR_WINS = 0.5  # for each side of a pairing, so that a clean sweep has a finite rating
NEWTON_STEPS = 60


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
        chance = expit(strength @ design.T)
        slope = (points[:, :, 0] - games * chance) @ design
        curvature = (design.T * (games * chance * (1 - chance))[:, None, :]) @ design
        curvature += 1e-12 * np.eye(design.shape[1])
        step = np.linalg.solve(curvature, slope[:, :, None])[:, :, 0]
        strength += step / np.maximum(1, np.abs(step).max(axis=1, keepdims=True))
        if np.abs(step).max() < 1e-8:
            break
    return np.pad(strength, ((0, 0), (1, 0))) * ELO_PER_LOGIT
