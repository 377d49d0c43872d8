"""The review of many games: when, and by what kind of mistake, a policy loses its chances."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from simstats.coaching import figures
from simstats.coaching.chances import Analyst, Chance
from simstats.coaching.turns import Turn
from simstats.coaching.wording import how_sampled, interval_data, percent, points, sampling_data
from simstats.exhibits import Exhibit, Plot, Table
from simstats.game.coach import Coach, ordinal
from simstats.stats.intervals import Estimate, Moments, mean_estimate, rate_estimate
from simstats.stats.wording import change_and_interval, counted


class Habits:
    """One policy's losses, summed for each deal, as the games of one deal are not independent.

    No loss is tested by itself. Each is measured without bias, so noise averages out.
    """

    def __init__(self, policy: str, coach: Coach, deals: int) -> None:
        self.policy, self.coach = policy, coach
        self.sampled: dict[bool, Chance] = {}  # one of each kind, by `Chance.perfect`
        zeros = partial(np.zeros, deals)
        self._seats, self._starts, self._wins, self._losses = zeros(), zeros(), zeros(), zeros()
        self._by_stage: dict[int, np.ndarray] = defaultdict(zeros)
        self._by_fault: dict[str, np.ndarray] = defaultdict(zeros)
        self._chances: dict[int, np.ndarray] = defaultdict(partial(np.zeros, 3))

    def add(self, deal: int, turns: Sequence[Turn], payoff: float) -> None:
        """Count the turns of one seat in one game."""
        self._seats[deal] += 1
        self._wins[deal] += payoff
        self._starts[deal] += turns[0].contest.rival.mean if turns else payoff
        for turn in turns:
            best, chosen = turn.contest.rival, turn.chosen
            stage, loss = self.coach.stage(turn.view, turn.number), best.mean - chosen.mean
            self.sampled |= {each.perfect: each for each in (best, chosen) if not each.exact}
            self._chances[stage] += (1, best.mean, chosen.mean)
            self._by_stage[stage][deal] += loss
            self._losses[deal] += loss
            if loss:
                self._by_fault[turn.fault(self.coach)][deal] += loss

    def exhibit(self) -> Exhibit:
        stages = {stage: self._mean(self._by_stage[stage]) for stage in sorted(self._by_stage)}
        faults = {fault: self._mean(losses) for fault, losses in self._by_fault.items()}
        faults = dict(sorted(faults.items(), key=lambda each: -each[1].mean))
        data, name = self._data(stages, faults), self.coach.stage_name
        tables = [
            _table(f"{self.policy}: losses by kind", "The move", faults, data["kinds"]),
            _table(f"{self.policy}: losses by {name}", name.title(), stages, data["moves"]),
        ]
        caption = "Points of winning chance lost in an average game, with 95% intervals."
        draw = partial(figures.habits, name, stages, faults)
        return Exhibit(
            self._findings(stages, faults),
            [Plot(f"Where {self.policy} loses its chances", caption, draw, reflows=True)],
            [table for table in tables if len(table.shown)],
            data,
        )

    def _mean(self, totals: np.ndarray) -> Estimate:
        return mean_estimate(Moments.of(totals / self._seats))

    def _rate(self, totals: np.ndarray) -> Estimate:
        return rate_estimate(Moments.of(totals / self._seats))

    def _findings(self, stages: dict[int, Estimate], faults: dict[str, Estimate]) -> list[str]:
        loss, name = self._mean(self._losses), self.coach.stage_name
        start, won = self._mean(self._starts).mean, self._rate(self._wins).mean
        record = f"Its chance began at {percent(start)} on average, and it won {percent(won)}."
        if not (faults or start or won):
            return [f"Each of these games began with no chance, so {self.policy} had none to lose."]
        if not faults:
            return [f"No move of {self.policy} lost anything in these games.", record]
        if loss.low <= 0:
            most = points(max(0, loss.high))
            return [
                f"No clear loss was found in {self.policy}'s moves: at most {most} a game.",
                record,
            ]
        stage, fault = max(stages, key=lambda each: stages[each].mean), next(iter(faults))
        return [
            f"{self.policy} gives away {points(loss.mean)} of winning chance a game, most at the "
            f"{ordinal(stage)} {name} ({points(stages[stage].mean)}).",
            f"Its costliest kind of move {fault} ({points(faults[fault].mean)} a game).",
            record,
        ]

    def _data(self, stages: dict[int, Estimate], faults: dict[str, Estimate]) -> dict[str, Any]:
        moves = []
        for stage, loss in stages.items():
            count, best, chosen = self._chances[stage]
            row = {"number": stage, "decisions": int(count), "best": best / count}
            moves.append(row | {"chosen": chosen / count} | interval_data(loss, "loss"))
        return {
            "policy": self.policy,
            "moves": moves,
            "kinds": [{"fault": key} | interval_data(each, "loss") for key, each in faults.items()],
            **interval_data(self._mean(self._starts), "start"),
            **interval_data(self._mean(self._losses), "loss"),
            **interval_data(self._rate(self._wins), "won"),
            "exact": not self.sampled,
        }


def habits_exhibit(analyst: Analyst, policies: Sequence[Habits], games: int, seed: int) -> Exhibit:
    """The first policy's losses, with a part for each of the others."""
    exhibit, *others = (each.exhibit() for each in policies)
    exhibit.question, exhibit.parts = f"Where does {policies[0].policy} lose its chances?", others
    sampled = [chance for each in policies for chance in each.sampled.values()]
    exhibit.notes.append(f"This rests on the first {counted(games, 'game')} of seed {seed}.")
    exhibit.notes.append(
        "Every chance is exact, for perfect play from then on."
        if not sampled
        else f"{how_sampled(analyst, sampled)} A sampled loss is what the most promising move "
        "gains on fresh deals. That move is not always the best, so true losses can be larger."
    )
    exhibit.data |= {"others": [each.data for each in others], "games": games, "seed": seed}
    exhibit.data["sampling"] = sampling_data(analyst) if sampled else None
    return exhibit


def _table(title: str, by: str, losses: dict[Any, Estimate], rows: list[dict[str, Any]]) -> Table:
    shown = [
        [key, "{} ({})".format(*change_and_interval(loss, rate=True)) if loss.se else "0"]
        for key, loss in losses.items()
    ]
    return Table(title, pd.DataFrame(shown, columns=[by, "Loss a game"]), pd.DataFrame(rows))
