"""What a game's own analyses are given, and what they give back for a report to show."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from simstats.exhibits import Exhibit
from simstats.game.options import Rules
from simstats.stats.distributions import Histogram
from simstats.stats.formatting import listed, number
from simstats.stats.intervals import ALPHA, Estimate

Batch = Mapping[str, pd.DataFrame]  # of some whole deals: "games", and finer tables by their names
Spread = tuple[Histogram, float]  # and the number of independent deals behind it
MOST_ROWS_AT_ONCE = 500_000


@dataclass(frozen=True)
class Sample:
    """The games of one case."""

    label: str
    rules: Rules
    policies: Sequence[str]
    seed: int
    # From the names of some finer tables, the games in order, a batch at a time.
    batches: Callable[..., Iterator[Batch]]
    rotations: int = 1
    alpha: float = ALPHA

    def opening(self, cases: int) -> str:
        """The start of a sentence about this case among so many."""
        return opening(self.label, self.policies, cases)

    def first_games(self, count: int = MOST_ROWS_AT_ONCE) -> pd.DataFrame:
        """A row for each of the first games."""
        pieces = []
        for batch in self.batches():
            pieces.append(batch["games"])
            if sum(map(len, pieces)) >= count:
                break
        return pd.concat(pieces, ignore_index=True).head(count)


@dataclass(frozen=True)
class Distributions:
    """A chart with a panel for each amount, in which distributions lie over each other."""

    title: str
    panels: Mapping[str, Mapping[str, Spread]]
    are_cases: bool = True  # if so, the report says which quantile moved most from the first


@dataclass(frozen=True)
class Curves:
    """A chart of rates along an axis, by panel, curve and place."""

    title: str
    caption: str
    axis: str
    panels: Mapping[str, Mapping[str, Mapping[float, Estimate]]]


@dataclass(frozen=True)
class Bars:
    """A chart of amounts from zero, with a bar in each row for each series."""

    title: str
    caption: str
    axis: str
    rows: Sequence[str]
    series: Mapping[str, Sequence[Estimate | None]]


@dataclass
class Answer(Exhibit):
    """An exhibit whose charts the report draws. Its `data` has each case's JSON, by label."""

    charts: list[Distributions | Curves | Bars] = field(default_factory=list)


def by_seat(table: pd.DataFrame, family: str, seats: int) -> np.ndarray:
    """[row, seat] -> the values of some columns, such as score_0 and score_1 for "score"."""
    return np.column_stack([table[f"{family}_{seat}"] for seat in range(seats)])


def opening(label: str, policies: Sequence[str], cases: int) -> str:
    """The start of a sentence about one of so many cases, which says for whom it holds."""
    return f"With {label}" if cases > 1 else f"With {listed(list(dict.fromkeys(policies)))} play"


@dataclass(frozen=True)
class Sides:
    """An amount that each seat has, for the winners and for the losers of one case."""

    label: str
    policies: Sequence[str]
    winners: Spread
    losers: Spread


def winners_beside_losers(amount: str, cases: Sequence[Sides]) -> Answer:
    answer, panels = Answer(question="How far apart do winner and loser end?"), {}
    for case in cases:
        where = f" with {case.label}" if len(cases) > 1 else ""
        panels[amount.capitalize() + where] = {"Winner": case.winners, "Loser": case.losers}
        won, lost = (number(each.quantile(0.5), 0) for each, _ in (case.winners, case.losers))
        start = opening(case.label, case.policies, len(cases))
        answer.findings.append(f"{start}, the winner's median {amount} is {won}, a loser's {lost}.")
    answer.charts.append(Distributions(f"Winner's and loser's {amount}", panels, are_cases=False))
    return answer
