"""The search for values that meet some aims: hill climbing by races, and an evolution strategy.

A candidate is a point, with one value for each varied key. Its neighbours differ from it in one
value. Every figure is noisy, so the candidates of one comparison all play the same deals, and the
best so far gives way only to one that is clearly better. docs/judge.md tells the method.
"""

import hashlib
import itertools
import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from cmaes import CMA

from simstats.analysis.tuning.aims import AS_MEASURED, AT_BEST, AT_WORST, SAFELY, Loss, Trial
from simstats.analysis.tuning.problem import Problem
from simstats.analysis.tuning.space import Point
from simstats.errors import InputError, PolicyError
from simstats.game.contract import GameError

# The share of the budget that may be spent by the end of each step. The rest confirms the answer.
AFTER_FIRST_CLIMB = 0.1
AFTER_EVOLUTION = 0.55
AFTER_SELECTION = 0.6
AFTER_SIMPLIFYING = 0.66
AFTER_LAST_CLIMB = 0.82

FEWEST_GAMES = 4  # of any trial
SMALL_SPACE = 64  # candidates, which are few enough to race all at once
ROUNDS = (64, 256, 1024, 4096, 16_384)  # a candidate's games in each round of a race
LATE_ROUNDS = (65_536, 262_144)  # for a budget that is large enough
ROUND_SHARE = 1 / 3  # of what a step has left, within which a round drops only the clearly worse
FAIR_HEARING = 1024  # games, with fewer of which a challenger's rank is too much a matter of luck
OVERRUN = 0.04  # of the budget, which a step may take beyond its share to look for alarms
GAMES_FOR_ALARMS = 4096  # in which an alarm that is not negligible would show

GROWTH = 30  # of a candidate's games, from the first generation to the last
LARGEST_POPULATION = 48
UNPLAYABLE = Loss(math.inf, math.inf, math.inf)


class Search:
    """One search of a problem. It never plays the deals of `seed`, which stay fresh.

    `best` is its answer so far. That `is_settled` once no single change clearly improves it.
    """

    def __init__(self, problem: Problem, seed: int) -> None:
        self.problem, self.best, self.is_settled = problem, problem.start, False
        self.tried: dict[Point, Trial] = {}  # the largest trial of each
        self.refused: dict[Point, InputError] = {}
        self._seed, self._dimensions, self._budget = seed, problem.dimensions, problem.budget
        self._sizes = [len(each.values) for each in problem.dimensions]
        self._is_small = math.prod(self._sizes) <= SMALL_SPACE
        self._rounds, self._games_for_alarms = list(ROUNDS), GAMES_FOR_ALARMS

    @property
    def is_done(self) -> bool:
        """Whether the best safely meets every aim, so that nothing could be better."""
        return self._meets_every_aim(self.best)

    def run(self) -> None:
        """Search until the answer is settled or the budget is spent."""
        self.calibrate()
        self._climb(until=AFTER_FIRST_CLIMB)  # one or two changes are often enough
        self.is_settled = False
        has_raced_all = self._is_small or len(self._sizes) == 1
        if not (self.is_done or has_raced_all):
            generations = 10 + 2 * len(self._sizes)
            finalists = [self.best, *self.evolve(AFTER_EVOLUTION, generations, LARGEST_POPULATION)]
            self._select(finalists, until=AFTER_SELECTION)
        if not self.is_done:
            self._simplify(until=AFTER_SIMPLIFYING)
        self._climb(until=AFTER_LAST_CLIMB)
        if self.is_done:  # so simplifying cannot unsettle it
            self._simplify(until=AFTER_LAST_CLIMB)

    def calibrate(self) -> None:
        """Find a start that can be played, learn what a game costs, and scale the aims alike."""
        lowest, highest = (0,) * len(self._sizes), tuple(size - 1 for size in self._sizes)
        for start in (self.best, lowest, highest):
            if self.trial(start, "scale", FEWEST_GAMES):
                break
        else:
            raise self.refused[self.best]
        self.best = start
        self._budget.seconds_used = 0.0  # that time went on compiling
        for games in (8, 64, 256):
            self.trial(start, "scale", games)
            if self._budget.spent > 1 / 500:
                break
        self.problem.scale_by(self.tried.pop(start))
        self._rounds += [games for games in LATE_ROUNDS if games <= self._budget.affords(1 / 50)]
        self._games_for_alarms = min(GAMES_FOR_ALARMS, self._budget.affords(1 / 200))

    # Hill climbing

    def _climb(self, until: float) -> None:
        """Move to a neighbour for as long as one wins a race against the best."""
        moves = set[tuple[Point, Point]]()  # none is made twice, or luck could lead in a circle
        while True:
            challengers = [each for each in self._neighbours() if (self.best, each) not in moves]
            winner = self._race(challengers, until)
            if winner is None:
                return
            moves.add((self.best, winner))
            self.best = winner

    def _neighbours(self) -> list[Point]:
        """The single changes to the best; or in a small space, all other candidates."""
        if self._is_small:
            everything = itertools.product(*map(range, self._sizes))
            return [point for point in everything if point != self.best]
        return [
            _with_value(self.best, axis, index)
            for axis, dimension in enumerate(self._dimensions)
            for index in dimension.alternatives(self.best[axis])
        ]

    def _race(self, challengers: list[Point], until: float) -> Point | None:
        """A challenger who beats the best, found by giving more and more games to fewer and fewer.

        The best is settled if all drop out within the budget, each after a fair hearing.
        """
        self.is_settled, were_all_heard = False, True
        for planned in self._rounds:
            games = min(planned, self._games_each(len(challengers) + 1, until))
            if self.is_done or games < max(FEWEST_GAMES, planned // 16):
                break
            deals = f"round {planned}"
            best = self.trial(self.best, deals, games)
            trials = [trial for each in challengers if (trial := self.trial(each, deals, games))]
            trials.sort(key=self._loss)
            is_last = games < planned or games == self._rounds[-1]
            for trial in trials:
                if not self._beats(trial, best, is_last):
                    continue
                if self._budget.spent >= until + OVERRUN:
                    return None
                self._look_for_alarms(trial)
                if self._beats(trial, best, is_last):
                    return trial.point
            hopeful = [] if games == self._rounds[-1] else self._hopeful(trials, best)
            affordable = self._budget.affords(ROUND_SHARE * (until - self._budget.spent))
            room = max(affordable // (4 * planned), math.ceil(len(challengers) / 4))
            challengers = hopeful[:room]
            if challengers != hopeful and games < FAIR_HEARING:
                were_all_heard = False
        self.is_settled = were_all_heard and not challengers
        return None

    def _beats(self, challenger: Trial, best: Trial | None, is_last_round: bool) -> bool:
        """Whether a challenger is clearly better; or in the last round, alone within the ranges."""
        if self.is_done:
            return False
        if self._meets_every_aim(challenger.point):
            return True
        is_alone_feasible = self._loss(challenger).is_feasible and not self._loss(best).is_feasible
        if is_last_round and is_alone_feasible:
            return True
        if self.problem.has_only_ranges and self._loss(best, AT_BEST).is_feasible:
            return False  # to lie further inside is no reason for a change
        return self._loss(challenger, AT_WORST) < self._loss(best, AT_BEST)

    def _look_for_alarms(self, trial: Trial) -> None:
        """Give a candidate the games in which a rare alarm would show, if the game has any."""
        if trial.alarms and trial.games < self._games_for_alarms:
            self.trial(trial.point, "alarms", self._games_for_alarms)

    def _hopeful(self, challengers: Sequence[Trial], best: Trial | None) -> list[Point]:
        """The challengers that are not clearly worse than the best."""
        bar = self._loss(best, AT_WORST)
        return [each.point for each in challengers if self._loss(each, AT_BEST) < bar]

    # Evolution

    def evolve(self, until: float, generations: int, largest_population: int) -> list[Point]:
        """Run CMA-ES from the best. Returns its final mean and its last generations' leaders.

        Each generation meets new deals, since many values could be fitted to the luck of old ones.
        """
        strategy = self._strategy(self._games_each(generations, until), largest_population)
        weights = [GROWTH ** (number / generations) for number in range(generations)]
        means, leaders = [strategy.mean.copy()], list[Point]()
        for number, weight in enumerate(weights):
            if self._budget.spent >= until:
                break
            population = [strategy.ask() for _ in range(strategy.population_size)]
            games = int(self._games_each(len(population), until) * weight / sum(weights[number:]))
            points = [self._at(position) for position in population]
            losses = self._losses(points, f"generation {number}", games)
            order = sorted(range(len(points)), key=losses.__getitem__)
            leaders.append(points[order[0]])
            if self._meets_every_aim(leaders[-1]):
                return [leaders[-1]]
            strategy.tell([(population[index], rank) for rank, index in enumerate(order)])
            means.append(strategy.mean.copy())
        last_means = means[-math.ceil(generations / 8) :]  # averaged, as each is noisy
        return [self._at(np.mean(last_means, axis=0)), *leaders[-2:]]

    def _losses(self, points: Sequence[Point], deals: str, games: int) -> list[Loss]:
        return [self._loss(self.trial(point, deals, games)) for point in points]

    def _strategy(self, games_a_generation: int, largest_population: int) -> CMA:
        """CMA-ES in the unit cube, centred on the best."""
        count = len(self._sizes)
        population = min(largest_population, games_a_generation // ROUNDS[0])
        return CMA(
            mean=(np.array(self.best) + 0.5) / self._sizes,
            sigma=min(0.3, 0.6 / math.sqrt(count)),
            bounds=np.array([[0.0, 1.0]] * count),
            seed=self._seed_for("evolution"),
            population_size=max(6 + count, population),
            # Equal variances would leave the axes to rounding, which differs between processors.
            cov=np.diag(np.linspace(0.9, 1.1, count)),
        )

    def _at(self, position: np.ndarray) -> Point:
        """The candidate at a position in the unit cube."""
        sizes = np.array(self._sizes)
        return tuple(np.clip(position * sizes, 0, sizes - 1).astype(int).tolist())

    def _select(self, finalists: Sequence[Point], until: float) -> None:
        """Take the best of some candidates, by one trial of each."""
        games = min(self._rounds[-1], self._games_each(len(finalists), until))
        self.best = min(finalists, key=lambda each: self._loss(self.trial(each, "final", games)))

    # Simplifying

    def _simplify(self, until: float) -> None:
        """Take back each change, and then make it rounder or milder, while it stays as good."""
        original = self.best
        for only_the_simplest in (True, False):
            for axis, dimension in enumerate(self._dimensions):
                simpler = dimension.simpler_than(self.best[axis])
                for index in simpler[:1] if only_the_simplest else simpler:
                    point = _with_value(self.best, axis, index)
                    if self._is_as_good(point, original, until):
                        self.best = point
                        break

    def _is_as_good(self, point: Point, original: Point, until: float) -> bool:
        """Whether a candidate meets every aim; or if the best does not, is no worse than it was."""
        for games in self._rounds:
            if games > self._games_each(2, until):
                return False
            deals = f"round {games}"
            trial = self.trial(point, deals, games)
            if self._meets_every_aim(point):
                return True
            # In the end it has the benefit of one standard error only, not of two.
            loss = self._loss(trial, AT_BEST / 2 if games == self._rounds[-1] else AT_BEST)
            if self.is_done:
                is_worse = not loss.is_feasible
            else:
                is_worse = loss > self._loss(self.trial(original, deals, games))
            if is_worse:
                return False
        return not self.is_done

    # Trials

    def trial(self, point: Point, deals: str, games: int) -> Trial | None:
        """A candidate on the deals of that name. None stands for rules that the game refuses."""
        try:
            trial = self.problem.trial(point, self._seed_for(deals), max(FEWEST_GAMES, games))
        except (PolicyError, GameError):
            raise
        except InputError as error:
            self.refused[point] = error
            return None
        if point not in self.tried or trial.games > self.tried[point].games:
            self.tried[point] = trial
        return trial

    def _loss(self, trial: Trial | None, optimism: float = AS_MEASURED) -> Loss:
        """It keeps inside each range by the last round's error, so that fresh deals can confirm."""
        if trial is None:
            return UNPLAYABLE
        # Those of its largest trial, as rare alarms need many games.
        alarms = self.tried[trial.point].alarms
        return replace(trial, alarms=alarms).loss(optimism, margin=2 / math.sqrt(self._rounds[-1]))

    def _meets_every_aim(self, point: Point) -> bool:
        """Whether a candidate is safely within every range, and no aim asks for more."""
        trial = self.tried.get(point)
        if not (trial and self.problem.has_only_ranges and self._loss(trial).is_feasible):
            return False
        is_safely_within = not any(each.shortfall(SAFELY) for each in trial.outcomes)
        return is_safely_within and trial.games >= self._games_for_alarms

    def _games_each(self, candidates: int, until: float) -> int:
        """The games that each of some candidates can have, before a share of the budget is gone."""
        return self._budget.affords(until - self._budget.spent) // candidates

    def _seed_for(self, purpose: str) -> int:
        return int.from_bytes(hashlib.sha256(f"{self._seed} {purpose}".encode()).digest()[:4])


def _with_value(point: Point, axis: int, index: int) -> Point:
    return (*point[:axis], index, *point[axis + 1 :])
