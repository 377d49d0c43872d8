"""What a summary keeps about how games ended, which the metrics one by one do not tell."""

from dataclasses import dataclass, field

import numpy as np

from simstats.logs.manifest import Manifest
from simstats.logs.parts import Columns
from simstats.stats.distributions import Histogram


def win_columns(manifest: Manifest) -> list[str]:
    """The columns that say whether each seat won, if the game has them."""
    names = [f"win_{seat}" for seat in range(len(manifest.policies))]
    return names if set(names) <= {metric.name for metric in manifest.metrics} else []


def score_columns(manifest: Manifest) -> list[str]:
    """The first whole amount that every seat has, such as score_0 and score_1, if any."""
    amounts = [each.name for each in manifest.metrics if not each.rate and each.divisor == 1]
    for first in amounts:
        family = [f"{first[:-2]}_{seat}" for seat in range(len(manifest.policies))]
        if first == family[0] and "_policy_" not in first and set(family) <= set(amounts):
            return family
    return []


@dataclass(frozen=True)
class Outcomes:
    """The first game that went each way, and the scores of winners and of losers."""

    first_game: dict[bool, int] = field(default_factory=dict)  # by the first metric, if a rate
    winners: Histogram = field(default_factory=Histogram)
    losers: Histogram = field(default_factory=Histogram)

    @classmethod
    def of(cls, columns: Columns, manifest: Manifest) -> "Outcomes":
        lead, first_game = manifest.metrics[0], {}
        for is_won in (True, False) if lead.rate else ():
            matches = columns[lead.name] == is_won
            if matches.any():
                first_game[is_won] = int(columns["game"][matches.argmax()])
        wins, scores = win_columns(manifest), score_columns(manifest)
        if not (wins and scores) or manifest.weighted:
            return cls(first_game)
        won = np.stack([columns[name] for name in wins]) > 0
        lost, points = ~won & won.any(axis=0), np.stack([columns[name] for name in scores])
        if not lost.any():
            return cls(first_game)
        return cls(first_game, Histogram.of(points[won]), Histogram.of(points[lost]))

    def __add__(self, later: "Outcomes") -> "Outcomes":
        return Outcomes(
            later.first_game | self.first_game,
            self.winners + later.winners,
            self.losers + later.losers,
        )
