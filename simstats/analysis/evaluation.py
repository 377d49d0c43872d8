"""Cases played, measured and paired in memory, with no log and little overhead, for trying many.

    with Evaluator(Resources(workers=2), seconds=60) as evaluator:
        usual = evaluator.evaluate(variant, 500, seed=1)
        other = evaluator.evaluate(varied(variant, [(factor, 2.5)]), 500, seed=1)
        evaluator.extend(other, 2000)
    other.estimate("turns"), other.differences_from(usual, ["turns"])

The games are those that `compare` would log for the same case and seed.
"""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import cached_property, partial
from typing import Any, Self

import pandas as pd

from simstats.analysis.cases import Sampled
from simstats.analysis.changes import differences_from
from simstats.analysis.planning import setup_of
from simstats.analysis.variants import Variant
from simstats.game.contract import Game
from simstats.plugins.metrics import MOVES
from simstats.simulation.defining import with_definitions
from simstats.simulation.dispatch import (
    Crew,
    Loop,
    OutOfTime,
    batches,
    most_deals_in_detail,
)
from simstats.simulation.logs.definitions import Definitions
from simstats.simulation.logs.formulas import with_formulas
from simstats.simulation.logs.measures import (
    EQUAL_LENGTH,
    Lineup,
    Measure,
    measures_of,
    with_aspect,
)
from simstats.simulation.logs.parts import Columns, Part
from simstats.simulation.logs.reading import GameRows
from simstats.simulation.logs.summary import Summary, observations
from simstats.simulation.players import Player, field_for, judging_guide_of
from simstats.simulation.resources import Clock, Resources
from simstats.simulation.setup import Setup
from simstats.simulation.workers.checks import MOST_TRIAL_DEALS, TryOut
from simstats.simulation.workers.worker import Played, Worker
from simstats.stats.intervals import ALPHA, Estimate, Moments
from simstats.stats.paired import Difference

PILOT_SEED, PILOT_GAMES, MOST_PILOTS = 2**62, 120, 3
NEAR_ENOUGH = 1.12  # a ratio of lengths that is left to `share_if_longer`
FULL_SPEED, PLAIN_PYTHON_SPEED = 2**12, 2**8  # games a second


class Evaluation(GameRows):
    """The games of one case from deal 0 on, which take about 4 bytes a metric each."""

    def __init__(self, variant: Variant, setup: Setup) -> None:
        super().__init__(setup.manifest)
        self.variant, self.setup = variant, setup
        self._rows: dict[Part, Columns] = {}

    def case(self) -> Sampled:
        """The games so far, as a report would meet them."""
        summary = Summary(self.manifest, self.deals, _LazyMoments(self))
        return Sampled(self.variant.label, summary, self)

    def estimate(self, name: str) -> Estimate:
        """A measure of these games, with its 95% interval."""
        return self.case().estimate(name)

    def differences_from(
        self, baseline: "Evaluation", names: Sequence[str]
    ) -> dict[str, Difference]:
        """This case less another, paired by deal, with intervals that hold all together."""
        return differences_from(baseline.case(), [self.case()], names)[self.variant.label]

    def add(self, part: Part, rows: Columns) -> None:
        """Take in the deals that come straight after these."""
        self._rows[part] = rows
        self.parts.append(part)
        self.deals = self.wanted = part.stop

    def _stored(self, part: Part, names: Sequence[str]) -> Columns:
        return {name: self._rows[part][name] for name in ("game", *names)}


class _LazyMoments(dict[str, Moments]):
    """The moments of just those metrics that are asked for, which is far less work than all."""

    def __init__(self, games: GameRows) -> None:
        self._games, self._deals = games, games.deals

    def __missing__(self, name: str) -> Moments:
        columns = self._games.read([name], 0, self._deals)
        self[name] = Moments.of(observations(columns, name, self._games.manifest))
        return self[name]


class Evaluator:
    """Plays evaluations. Use it in a `with`, which ends its processes or leaves its cluster.

    `definitions` are the user's metrics, which every case must suit. The `seconds` are for all its
    evaluations, from the first game on. It asks `is_stopped` ten times a second.
    """

    def __init__(
        self,
        resources: Resources | None = None,
        definitions: Definitions | None = None,
        seconds: float = math.inf,
        is_stopped: Callable[[], bool] = lambda: False,
    ) -> None:
        self.resources, self.definitions = resources or Resources(), definitions
        self._crew, self._clock = Crew(self.resources, is_stopped), Clock(seconds)
        # By the origins of each mix of users' code. The set-up keeps that code alive.
        self._trials: dict[Hashable, tuple[TryOut, Setup]] = {}

    def __enter__(self) -> Self:
        self._crew.__enter__()
        return self

    def __exit__(self, *error: object) -> None:
        self._crew.__exit__(*error)

    @property
    def seconds(self) -> float:
        return self._clock.seconds

    @property
    def is_out_of_time(self) -> bool:
        return self._clock.is_up

    def evaluate(
        self, variant: Variant, deals: int, *, baseline: Variant | None = None, **how: object
    ) -> Evaluation:
        """Play a case's first deals. `how` holds arguments of `make_setup`, such as the seed.

        `baseline` is the case that it will be compared with, for a game that relates the two.
        """
        setup = setup_of(variant, baseline, **how)
        if self.definitions:
            (setup,) = with_definitions([setup], self.definitions)
        evaluation = Evaluation(variant, setup)
        self.extend(evaluation, deals)
        return evaluation

    def extend(self, evaluation: Evaluation, deals: int) -> None:
        """Play on until an evaluation has so many deals. `Stopped` leaves it whole deals."""
        setup, span = evaluation.setup, Part(evaluation.deals, deals)
        if span.start >= span.stop:
            return
        # Slices cost a little, and matter only if the time can end within a batch.
        play = Worker.play if self.seconds == math.inf else Worker.play_in_slices
        with self._loop(evaluation) as loop:
            trial = self._trial(evaluation, loop)
            most = math.ceil((span.stop - span.start) / self._crew.size)
            if setup.functions:
                most = min(most, loop.do(most_deals_in_detail))
            loop.spread(trial, span.stop - span.start)
            jobs = ((part, partial(play, part=part)) for part in batches(setup, span, most))
            loop.play(jobs, lambda played: evaluation.add(played.part, played.rows))

    def means_with(
        self,
        variant: Variant,
        candidates: Sequence[Mapping[str, Any]],
        name: str,
        deals: int,
        seed: int,
    ) -> list[float]:
        """A measure's mean on a case's first deals, for each set of its first player's parameters.

        They share one set-up, since making one takes as long as hundreds of games.
        """
        evaluation, part, means = self.evaluate(variant, 0, seed=seed), Part(0, deals), []

        def take(played: Played) -> None:
            means.append(with_formulas(played.rows, evaluation.manifest, [name])[name].mean())

        with self._loop(evaluation) as loop:
            loop.spread(self._trial(evaluation, loop), deals * len(candidates))
            jobs = (partial(Worker.play_with, part=part, parameters=each) for each in candidates)
            loop.play(((part, job) for job in jobs), take)
        return means

    def moves(self, evaluation: Evaluation, deals: int) -> pd.DataFrame:
        """The table of moves of an evaluation's first deals, which are played again for it."""
        with Loop(self._crew, evaluation.setup, self._clock) as loop:
            played = loop.do(partial(Worker.play, part=Part(0, deals), details=[MOVES]))
        if played.failure:
            raise played.failure
        return played.details[MOVES].to_pandas()

    @contextmanager
    def _loop(self, evaluation: Evaluation) -> Iterator[Loop]:
        """A loop for an evaluation's games, which warns of one that outlasts the time."""
        if self.is_out_of_time:
            raise OutOfTime
        try:
            with Loop(self._crew, evaluation.setup, self._clock) as loop:
                yield loop
        except OutOfTime as end:
            if end.delay:
                evaluation.warnings.append(str(end))
                self.resources.reporter.warn(str(end))
            raise

    def _trial(self, evaluation: Evaluation, loop: Loop) -> TryOut:
        """Try users' code out as a run does, but only once for all the values of its parameters."""
        setup = evaluation.setup
        if setup.origins in self._trials:
            trial, _ = self._trials[setup.origins]
        else:
            trial = loop.try_out(MOST_TRIAL_DEALS)
            self._trials[setup.origins] = replace(trial, rows={}), setup
        setup.manifest.unrepeatable = trial.unrepeatable
        evaluation.warnings = setup.manifest.warnings
        return trial


@dataclass(frozen=True)
class Measurement:
    """An estimate, and the number of games behind it."""

    estimate: Estimate
    games: int

    def data(self) -> dict[str, Any]:
        return {**asdict(self.estimate), "games": self.games}


class Sampler:
    """Any measure of one case, from as many games as are asked for. `pace` is in seconds a turn."""

    def __init__(
        self, evaluator: Evaluator, variant: Variant, seed: int, pace: float | None = None
    ) -> None:
        self.evaluator, self.variant, self.seed, self._pace = evaluator, variant, seed, pace
        self.evaluations: dict[Lineup, Evaluation] = {}
        self._case: Sampled | None = None

    @cached_property
    def measures(self) -> dict[str, Measure]:
        return measures_of(self.evaluation("own").manifest)

    @property
    def pace(self) -> float:
        return self.evaluation("own").manifest.pace

    @property
    def games(self) -> int:
        """How many have been played, in all lineups."""
        return sum(each.deals * each.manifest.rotations for each in self.evaluations.values())

    def evaluation(self, lineup: Lineup) -> Evaluation:
        """The games of a lineup so far, which may be none."""
        if lineup not in self.evaluations:
            variant = variant_for(lineup, self.variant, self.evaluator)
            evaluation = self.evaluator.evaluate(variant, 0, seed=self.seed)
            evaluation.manifest.pace = self._pace or evaluation.manifest.pace
            self.evaluations[lineup] = evaluation
        return self.evaluations[lineup]

    def games_per_deal(self, names: Iterable[str]) -> int:
        """What a further deal costs for some measures."""
        lineups = lineups_for(self.measures[name] for name in names)
        return sum(self.evaluation(lineup).manifest.rotations for lineup in lineups)

    def play(self, names: Iterable[str], deals: int) -> None:
        """Play on until some measures have so many deals."""
        for lineup in lineups_for(self.measures[name] for name in names):
            self._case = None
            self.evaluator.extend(self.evaluation(lineup), max(2, deals))

    def case(self) -> Sampled:
        """The games so far, as a report would meet them."""
        if self._case is None:
            self._case = self.evaluation("own").case()
            for lineup, evaluation in self.evaluations.items():
                if lineup != "own":
                    self._case.others[lineup] = evaluation.case()
        return self._case

    def deals(self, name: str) -> int:
        """How many a measure has so far."""
        played = (self.evaluations.get(lineup) for lineup in self.measures[name].lineups)
        return min(each.deals if each else 0 for each in played)

    def read(self, name: str, alpha: float = ALPHA) -> Measurement | None:
        """A measure, if it has games."""
        if self.deals(name) < 2:
            return None
        return Measurement(self.case().estimate(name, alpha), self.case().games_behind(name))

    def alarms(self) -> dict[str, Measurement]:
        """The rates of what should never happen, such as an endless match, at their highest."""
        found: dict[str, Measurement] = {}
        for case in self._played():
            for name in (name for name, each in case.metrics.items() if each.alarm):
                reading = Measurement(case.estimate(name), case.summary.games)
                if name not in found or reading.estimate.mean > found[name].estimate.mean:
                    found[name] = reading
        return found

    def cautions(self) -> list[str]:
        """What a reader must know of the games, such as that some were cut short."""
        return [text for case in self._played()[:1] for text in case.warnings([])]

    def _played(self) -> list[Sampled]:
        """The lineups with games under the case's own rules."""
        case = self.case()
        return [each for each in (case, case.others.get("contest")) if each and each.summary.deals]


def lineups_for(measures: Iterable[Measure]) -> list[Lineup]:
    return list(dict.fromkeys(lineup for measure in measures for lineup in measure.lineups))


def variant_for(lineup: Lineup, variant: Variant, evaluator: Evaluator) -> Variant:
    """The rules and the players of one of a case's lineups."""
    guide = judging_guide_of(variant.game)
    if lineup == "own":
        return variant
    if lineup == "reshuffled":
        assert guide.reshuffled
        return replace(variant, settings={**variant.settings, **guide.reshuffled(variant.rules)})
    first, *others = variant.players
    if all(each.entry == first.entry for each in others):
        variant = contest_of(variant, first, field_for(variant.game, first))
    return _stretched(variant, evaluator) if lineup == "stretched" else variant


def contest_of(variant: Variant, player: Player, field: Player) -> Variant:
    """One player against a field, without any handicap, which would go with that player."""
    level: dict[str, Any] = {name: [] for name in variant.game.handicaps_in(variant.rules)}
    return replace(variant, players=[player, field], settings={**variant.settings, **level})


def _stretched(variant: Variant, evaluator: Evaluator) -> Variant:
    """A case whose games take about the equal length, found on a few deals."""
    stretch = judging_guide_of(variant.game).stretched
    for _ in range(MOST_PILOTS if stretch else 0):
        deals = PILOT_GAMES // variant.game.seats(variant.rules)
        pilot = evaluator.evaluate(variant, deals, seed=PILOT_SEED)
        turns = pilot.estimate(with_aspect(pilot.manifest, "length")).mean
        factor = EQUAL_LENGTH / max(1, turns)
        if not stretch or max(factor, 1 / factor) < NEAR_ENOUGH:
            break
        variant = replace(variant, settings={**variant.settings, **stretch(variant.rules, factor)})
    return variant


def affordable_share(game: Game, players: Sequence[Player]) -> float:
    """The share of the usual games that slow players get, by the speed that they declare."""
    speeds = [FULL_SPEED, *(player.batch for player in players if player.batch)]
    if game.is_plain_python or any(player.is_plain_python for player in players):
        speeds.append(PLAIN_PYTHON_SPEED)
    return min(speeds) / FULL_SPEED
