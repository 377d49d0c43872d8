"""Means within groups of rows, with the deal as the unit, and round bins to make groups of."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from simstats.stats.formatting import number
from simstats.stats.intervals import ALPHA, Estimate, Moments, mean_estimate, rate_estimate

Key = TypeVar("Key")
FEWEST_GAMES = 30  # a smaller group is listed, but no finding rests on it


@dataclass(frozen=True)
class GroupEstimate(Estimate):
    """An estimate, with the number of games behind it."""

    games: int


class GroupMeans:
    """Running sums for the means of some columns in each group, whose size stays the same.

    A deal may give a group any number of rows, which need not be independent. So a mean is a ratio
    of two sums over deals, and its variance is that of a cluster sample.
    """

    def __init__(self, by: str | Sequence[str], names: Sequence[str], rotations: int = 1) -> None:
        self._by = [by] if isinstance(by, str) else list(by)
        self._names, self._rotations = list(names), rotations
        self._sums = pd.DataFrame()

    def add(self, rows: pd.DataFrame) -> None:
        """Take in the rows of some whole deals. They have `game`, may have `weight`, and no NaN."""
        if rows.empty:
            return
        grouped = rows.groupby(self._by, observed=True)
        keys, group, game = grouped.size().index, grouped.ngroup().values, rows["game"].values
        # A cluster is the rows that one deal gives one group. Its number tells both.
        cluster, clusters = pd.factorize(game // self._rotations * len(keys) + group)
        by_group = partial(np.bincount, clusters % len(keys))
        weights = rows["weight"].to_numpy() if "weight" in rows else np.ones(len(rows))
        sizes = np.bincount(cluster, weights)
        terms = {
            "games": np.bincount(pd.unique(game * len(keys) + group) % len(keys)),
            "size": by_group(sizes),
            "squared size": by_group(sizes**2),
        }
        for name in self._names:
            totals = np.bincount(cluster, rows[name].to_numpy(float) * weights)
            terms[f"total of {name}"] = by_group(totals)
            terms[f"square of {name}"] = by_group(totals**2)
            terms[f"product of {name}"] = by_group(totals * sizes)
        sums = pd.DataFrame(terms, keys)
        if not self._sums.empty:
            sums = self._sums.add(sums, fill_value=0).sort_index()
        self._sums = sums

    def groups(self, name: str) -> dict[Any, tuple[Moments, int]]:
        """For each group, independent observations with its mean and error, and its games."""
        if self._sums.empty:
            return {}
        columns = [f"{term} of {name}" for term in ("total", "square", "product")]
        columns += ["size", "squared size", "games"]
        rows = zip(self._sums.index, *(self._sums[each].tolist() for each in columns), strict=True)
        found = {}
        for key, total, square, product, size, squared_sizes, games in rows:
            if size > 0:  # weights may be 0
                mean, count = total / size, size**2 / squared_sizes  # Kish's effective size
                residual = max(0.0, square - 2 * mean * product + mean**2 * squared_sizes)
                squares = count * mean**2 + residual * (count / size) ** 2
                found[key] = Moments(count, count * mean, squares), int(games)
        return found

    def estimates(self, name: str, *, rate: bool, alpha: float = ALPHA) -> dict[Any, GroupEstimate]:
        """A column's mean in each group, in the order of the groups."""
        method = rate_estimate if rate else mean_estimate
        return {
            key: GroupEstimate(**vars(method(moments, alpha)), games=games)
            for key, (moments, games) in self.groups(name).items()
        }


def large_enough(estimates: Mapping[Key, GroupEstimate]) -> dict[Key, GroupEstimate]:
    """The groups that a finding may rest on."""
    return {key: each for key, each in estimates.items() if each.games >= FEWEST_GAMES}


def clearly_highest(estimates: Mapping[Key, Estimate]) -> Key | None:
    """The one that is above all the others, by intervals that hold all together."""
    for key, estimate in estimates.items():
        if all(estimate.low > each.high for other, each in estimates.items() if other != key):
            return key
    return None


def round_step(least: float) -> float:
    """The first of 1, 2 and 5 times a power of ten that is at least so large.

    >>> round_step(15), round_step(20), round_step(0.3)
    (20, 20, 0.5)
    """
    power = 10 ** math.floor(math.log10(least))
    return next(each * power for each in (1, 2, 5, 10) if each * power >= least)


@dataclass(frozen=True)
class Bins:
    """Ranges of values, numbered from 0. The first and the last are open.

    >>> bins = Bins((20, 40), 20, is_whole=True)
    >>> [bins.words(index) for index in bins.index([19, 20, 39, 40])]
    ['under 20', '20 to 39', '20 to 39', '40 or more']
    """

    edges: tuple[float, ...]  # where each but the first starts
    step: float
    is_whole: bool  # whether the values are whole numbers

    def index(self, values: Any) -> np.ndarray:
        """The bin of each value."""
        return np.searchsorted(self.edges, values, side="right")

    def ends(self, index: int) -> tuple[float | None, float | None]:
        """A bin's least value, and its last whole number or else the value where it stops."""
        low = self.edges[index - 1] if index else None
        if index == len(self.edges):
            return low, None
        return low, self.edges[index] - 1 if self.is_whole else self.edges[index]

    def middle(self, index: int) -> float:
        """Where a chart puts a bin."""
        low = self.edges[index - 1] if index else self.edges[0] - self.step
        high = self.edges[index] if index < len(self.edges) else low + self.step
        return (low + high - 1) / 2 if self.is_whole else (low + high) / 2

    def words(self, index: int) -> str:
        places = max(0, -math.floor(math.log10(self.step)))
        low, high = self.ends(index)
        if low is None:
            return f"under {number(self.edges[0], places)}"
        start = number(low, places)
        if high is None:
            return f"{start} or more"
        if low == high:
            return start
        return f"{start} {'to' if self.is_whole else 'to under'} {number(high, places)}"
