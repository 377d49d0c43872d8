"""A rule set's fairness, length, skill and drama, measured in memory and sharpened on demand."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from simstats.game.contract import Game, Metric
from simstats.game.options import Rules
from simstats.game.yardsticks import Yardsticks
from simstats.inputs.formulas import read_formula
from simstats.simulation.players import Player, find_players
from simstats.stats.intervals import Estimate, Moments, mean_estimate, rate_estimate
from simstats.stats.skill import share_if_longer
from simstats.studies.evaluation import Evaluation, Evaluator
from simstats.studies.factors import Variant

# The games behind a measure: the case as given; one player against a field; the same, with the
# rules stretched to the standard length.
Lineup = Literal["own", "contest", "stretched"]
LINEUPS: dict[str, Lineup] = {
    "skill": "contest",
    "deal_luck": "contest",
    "skill_at_equal_length": "stretched",
}
IN_POINTS = ("opener_edge", "unfairness")  # differences of two rates
PILOT_SEED, PILOT_GAMES, MOST_PILOTS = 2**62, 120, 3
NEAR_ENOUGH = 1.12  # a ratio of lengths that is left to `share_if_longer`
FULL_SPEED, PLAIN_PYTHON_SPEED = 2**12, 2**8  # games a second


@dataclass(frozen=True)
class Reading:
    """An estimate, and the number of games behind it."""

    estimate: Estimate
    games: int

    def data(self) -> dict[str, Any]:
        return {**asdict(self.estimate), "games": self.games}


def yardsticks_of(game: Game, rules: Rules) -> Yardsticks:
    """A game's own yardsticks, or else those that its policies and metrics suggest."""
    if game.yardsticks:
        return game.yardsticks
    ladder, metrics = [policy.name for policy in game.policies], game.metrics(rules)

    def having(aspect: str) -> list[str]:
        return [metric.name for metric in metrics if metric.aspect == aspect]

    return Yardsticks(
        ladder,
        ladder[min(ladder.index(game.default_policy) + 1, len(ladder) - 1)],
        opener=[*having("fairness"), "win_0"][0],
        length=[*having("length"), ""][0],
        drama=having("drama"),
    )


def affordable_share(game: Game, players: Iterable[Player]) -> float:
    """The share of the usual games that slow players get, by the speed that they declare."""
    speeds = [FULL_SPEED]
    for player in players:
        speeds += [player.batch] if player.batch else []
        speeds += [PLAIN_PYTHON_SPEED] * (player.is_plain_python or game.is_plain_python)
    return min(speeds) / FULL_SPEED


def scorecard_metrics(game: Game, rules: Rules) -> dict[str, Metric]:
    """The measures that a scorecard adds to a game's own metrics, by name."""
    sticks, noun = yardsticks_of(game, rules), game.noun[0]
    names = {metric.name for metric in game.metrics(rules)}
    metrics: list[Metric] = []

    def add(name: str, label: str, says: str, rate: bool = True) -> None:
        metrics.append(Metric(name, label, rate=rate, says=says))

    if sticks.length:
        add("minutes", "Minutes", f"a {noun} takes {{}} minutes", rate=False)
    if sticks.close_finish:
        add("close_finish", "Close finishes", "the finish is close in {}")
    if "win_1" in names:
        add("opener_share", "Opener wins", "the opener wins {}")
        add("opener_edge", "Opener's edge", "the opener's edge is {}")
        add("unfairness", "Distance from an even share", "the opener is {} from an even share")
        add("skill", "Better player wins", "the better player wins {}")
        add("deal_luck", "Decided by the deal", "the deal decides {} of the result")
        if sticks.length:
            length = f"{sticks.equal_length} turns"
            says = f"over {length} the better player wins {{}}"
            add("skill_at_equal_length", f"Better player wins in {length}", says)
    return {metric.name: metric for metric in metrics if metric.name not in names}


class Gauge:
    """One case's measures: any of its metrics, and those of `scorecard_metrics`.

    Skill is that of `contest`, a player and its field. `pace` is in seconds a turn.
    """

    def __init__(
        self,
        evaluator: Evaluator,
        variant: Variant,
        seed: int,
        contest: Sequence[Player] = (),
        pace: float | None = None,
    ) -> None:
        self.evaluator, self.variant, self.seed = evaluator, variant, seed
        self.rules = variant.rules
        self.seats = variant.game.seats(self.rules)
        self.yardsticks: Yardsticks = yardsticks_of(variant.game, self.rules)
        self.pace = pace or self.yardsticks.seconds_per_turn
        self.evaluations: dict[Lineup, Evaluation] = {}
        self._contest = contest
        self._readings: dict[str, Reading] = {}  # a report asks for each some hundred times

    @cached_property
    def contest(self) -> Sequence[Player]:
        """Unless given: the case's two players, or its one or the strong one against the usual."""
        game, players = self.variant.game, self.variant.players
        if self._contest or len(players) > 1:
            return self._contest or players
        strong, usual = find_players(game, [self.yardsticks.strong, game.default_policy])
        is_weak = (
            players[0].entry.name
            in self.yardsticks.ladder[: self.yardsticks.ladder.index(usual.entry.name) + 1]
        )
        return [strong if is_weak else players[0], usual]

    @cached_property
    def added(self) -> dict[str, Metric]:
        return scorecard_metrics(self.variant.game, self.rules)

    @property
    def games(self) -> int:
        """How many have been played, in all lineups."""
        return sum(map(_games, self.evaluations.values()))

    def lineup_of(self, name: str) -> Lineup:
        return LINEUPS.get(name, "own") if name in self.added else "own"

    def evaluation(self, lineup: Lineup) -> Evaluation:
        """The games of a lineup so far, which may be none."""
        if lineup not in self.evaluations:
            case = self.variant if lineup == "own" else replace(self.variant, players=self.contest)
            case = self._stretched(case) if lineup == "stretched" else case
            self.evaluations[lineup] = self.evaluator.evaluate(case, 0, seed=self.seed)
        return self.evaluations[lineup]

    def play(self, lineup: Lineup, games: int) -> None:
        """Play on until a lineup has about so many games."""
        evaluation = self.evaluation(lineup)
        self.evaluator.extend(evaluation, max(2, games // evaluation.manifest.rotations))

    def read(self, name: str) -> Reading | None:
        """A measure, if its lineup has games."""
        evaluation = self.evaluations.get(self.lineup_of(name))
        if evaluation is None or evaluation.deals < 2:
            return None
        games, reading = _games(evaluation), self._readings.get(name)
        if reading is None or reading.games != games:
            estimate = (
                self._added(name, evaluation) if name in self.added else evaluation.estimate(name)
            )
            reading = self._readings[name] = Reading(estimate, games)
        return reading

    def cautions(self) -> list[str]:
        """What a reader must know of the case's own games, such as that some were cut short."""
        evaluation = self.evaluations.get("own")
        if evaluation is None or not evaluation.deals:
            return []
        alarms = {each.name: each.alarm for each in evaluation.manifest.metrics if each.alarm}
        columns = evaluation.read(list(alarms), 0, evaluation.deals)
        return evaluation.warnings + [
            f"{count:,} of {_games(evaluation):,} games {alarm}."
            for name, alarm in alarms.items()
            if (count := np.count_nonzero(columns[name]))
        ]

    def share(self, evaluation: Evaluation, wins: str) -> Estimate:
        """The rate of some wins, with each game that nobody wins shared among the seats."""
        won = sum(evaluation.observations(f"win_{seat}") for seat in range(self.seats))
        return rate_estimate(Moments.of(evaluation.observations(wins) + (1 - won) / self.seats))

    def _added(self, name: str, evaluation: Evaluation) -> Estimate:
        sticks = self.yardsticks
        if name == "close_finish":
            formula = read_formula(sticks.close_finish)
            values = formula.values(evaluation.read(formula.names, 0, evaluation.deals).__getitem__)
            return rate_estimate(Moments.of(values.reshape(evaluation.deals, -1).mean(1)))
        if name == "minutes":
            return _mapped(evaluation.estimate(sticks.length), scale=self.pace / 60)
        if name == "deal_luck":
            return self._deal_luck(evaluation)
        if name in LINEUPS:
            share = self.share(evaluation, "win_policy_0")
            if name == "skill":
                return share
            rest = sticks.equal_length / max(1, evaluation.estimate(sticks.length).mean)
            return share_if_longer(share, self.seats, rest)
        share = self.share(evaluation, sticks.opener)
        edge = _mapped(share, shift=-1 / self.seats)
        if name == "unfairness":
            nearest, furthest = max(0, edge.low, -edge.high), max(edge.high, -edge.low)
            return Estimate(abs(edge.mean), edge.se, nearest, furthest)
        return edge if name == "opener_edge" else share

    def _deal_luck(self, evaluation: Evaluation) -> Estimate:
        """The share of the variance in who wins that stays with a deal when the players move on."""
        names = [f"win_{seat}" for seat in range(self.seats)]
        columns, turns = evaluation.read(names, 0, evaluation.deals), evaluation.manifest.rotations
        if turns == 1:
            return Estimate(np.nan, np.inf, 0, 1)  # equal players would replay the same game
        wins = np.stack([columns[name].reshape(-1, turns) for name in names], 1)
        surprises = wins - wins.mean(0)  # [deal, seat, rotation]
        products = (surprises.sum(2) ** 2 - (surprises**2).sum(2)).sum(1) / (turns * (turns - 1))
        return mean_estimate(Moments.of(products / (1 - 1 / self.seats)))

    def _stretched(self, case: Variant) -> Variant:
        """A case whose games take about the standard number of turns, found on a few deals."""
        sticks = self.yardsticks
        for _ in range(MOST_PILOTS if sticks.stretched else 0):
            pilot = self.evaluator.evaluate(case, PILOT_GAMES // self.seats, seed=PILOT_SEED)
            factor = sticks.equal_length / max(1, pilot.estimate(sticks.length).mean)
            if not sticks.stretched or max(factor, 1 / factor) < NEAR_ENOUGH:
                break
            case = replace(case, settings={**case.settings, **sticks.stretched(case.rules, factor)})
        return case


def _games(evaluation: Evaluation) -> int:
    return evaluation.deals * evaluation.manifest.rotations


def _mapped(estimate: Estimate, scale: float = 1, shift: float = 0) -> Estimate:
    mean, low, high = (
        each * scale + shift for each in (estimate.mean, estimate.low, estimate.high)
    )
    return Estimate(mean, estimate.se * scale, low, high)
