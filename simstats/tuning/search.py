"""The search: propose candidates, give few games to poor ones, hold a final, and simplify."""

import hashlib
import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import fmean

from simstats.errors import InputError, PolicyError
from simstats.game.contract import GameError
from simstats.tuning.aims import Standing
from simstats.tuning.problem import FEWEST_GAMES, Problem
from simstats.tuning.sampling import Climb, Survey
from simstats.tuning.space import Point

# The shares of the budget by which exploring and simplifying end, and that the final takes.
EXPLORED, SIMPLIFIED, FINAL = 0.6, 0.85, 0.15
FIRST_GAMES, GROWTH, MOST_GAMES = 256, 4, 2**18
DOUBT = 2.0  # standard errors in a candidate's favour, before it is dropped
SAFE = 3.0  # standard errors inside every range, at which the search looks no further
FINALISTS = 4
MOST_LISTED = 64  # points of a space that is simply tried in full
MOST_SURVEYED = 8  # dimensions; with more, only climbing gets anywhere
FEWEST_TO_CLIMB = 8  # values of a dimension
SURVEY_STEPS, CLIMB_STEPS, REPAIR_STEPS = 25, 50, 12  # a dimension
UNPLAYABLE = 1e30


@dataclass(frozen=True)
class Candidate:
    """A point, and how it stood after so many games of each lineup."""

    point: Point
    standing: Standing
    games: int


def derived_seed(seed: int, purpose: str) -> int:
    """A seed for other deals than those of `seed`."""
    return int.from_bytes(hashlib.sha256(f"{seed} {purpose}".encode()).digest()[:4])


class Search:
    """One search of a problem. It never plays the deals of `seed`, which stay fresh."""

    def __init__(self, problem: Problem, seed: int) -> None:
        self.problem, self.dimensions, self._seed = problem, problem.dimensions, seed
        self.tried: dict[Point, Candidate] = {}
        self.refused: dict[Point, InputError] = {}
        self._has_merit = any(aim.sense for aim in problem.aims)
        self._losses: dict[int, list[float]] = {}  # of all who played so many games
        self._trail: list[Point] = []  # of the last climb
        self._rounds = itertools.count()
        self._prepare()

    def best(self) -> Candidate:
        """Search until the budget is spent or every aim is safely met, and then simplify."""
        return self._simplify(self._champion())

    def improvement(self) -> Candidate:
        """Search, but keep the start unless the champion beats it on yet other deals."""
        champion = self._champion()
        if champion.point == self.problem.start:
            return champion
        games = self.problem.affordable(FINAL / 2, MOST_GAMES)
        old, new = (
            self._measure(each, "check", games) for each in (self.problem.start, champion.point)
        )
        return old if old and new and new.standing.loss(-1) > old.standing.loss() else champion

    def _champion(self) -> Candidate:
        return self._explore(range(len(self.dimensions)), self.problem.start) or self._final()

    def _prepare(self) -> None:
        """Compile, learn the speed, and put the aims on one scale."""
        problem, seed = self.problem, derived_seed(self._seed, "scale")
        self._targets = problem.targets(seed, FEWEST_GAMES)
        corners = (
            tuple(end * (len(each.values) - 1) for each in self.dimensions) for end in (0, 1)
        )
        points = [problem.start, *corners]
        first = next((each for each in points if self._measure(each, "scale", 2)), None)
        if first is None:
            raise self.refused[problem.start]
        problem.budget.restart()
        problem.measure(first, self._targets, seed, FEWEST_GAMES)
        games = problem.affordable(1 / 200, FIRST_GAMES)
        readings = problem.measure(first, self._targets, seed, games).readings
        is_wide = len(self.dimensions) > MOST_SURVEYED
        self._first_games = max(games, problem.affordable(1 / 2000, 2**13) * is_wide)
        targets = problem.targets(seed, problem.affordable(1 / 30, 2**16))
        self._targets = [each.scaled_by(read) for each, read in zip(targets, readings, strict=True)]

    def _measure(self, point: Point, deals: str, games: int) -> Candidate | None:
        """None stands for rules that the game refuses."""
        try:
            seed = derived_seed(self._seed, deals)
            return Candidate(point, self.problem.measure(point, self._targets, seed, games), games)
        except (PolicyError, GameError):
            raise
        except InputError as error:
            self.refused[point] = error
            return None

    def _is_enough(self, candidate: Candidate | None) -> bool:
        """Whether nothing could be better."""
        return bool(candidate and not self._has_merit and candidate.standing.is_safe(SAFE))

    def _ranked(self) -> list[Candidate]:
        """Those who were tried, by what they can be trusted to achieve."""
        return sorted(self.tried.values(), key=lambda each: each.standing.loss(-1))

    def _explore(self, free: Sequence[int], origin: Point, steps: int = 0) -> Candidate | None:
        """Vary some dimensions, for so many `steps` or the budget. Returns one who is enough."""
        until = SIMPLIFIED if steps else EXPLORED
        for point in itertools.islice(self._proposals(free, origin), steps or None):
            if self._is_enough(self.tried.get(point)):
                return self.tried[point]
            if self.problem.budget.spent >= until and self.tried:
                break
        return None

    def _proposals(self, free: Sequence[int], origin: Point) -> Iterator[Point]:
        """Points that have just been raced, until a whole round brings no new one."""
        sizes = [len(each.values) for each in self.dimensions]
        if math.prod(sizes[place] for place in free) <= MOST_LISTED:
            ranges = (range(sizes[at]) if at in free else [own] for at, own in enumerate(origin))
            for point in sorted(itertools.product(*ranges), key=self._changes):
                self._race(point)
                yield point
            return
        smooth = [at for at in free if self.dimensions[at].is_ordered]
        smooth = [at for at in smooth if sizes[at] >= FEWEST_TO_CLIMB]
        is_wide, known = len(smooth) > MOST_SURVEYED, -1
        survey = Survey(self.dimensions, free, origin, self._next_seed())
        while known < (known := len(self.tried)):
            surveyed = len(free) - len(smooth) * is_wide
            points = [origin]
            for _ in range(SURVEY_STEPS * surveyed):
                points.append(survey.step(self._race))
                yield points[-1]
            for start in self._starts(points, smooth) if len(smooth) > 1 else ():
                climb = Climb(self.dimensions, smooth, start, self._next_seed())
                self._trail = []
                for step in range(CLIMB_STEPS * len(smooth) * (4 if is_wide else 1)):
                    glance = partial(self._glance, deals=f"generation {climb.generation_of(step)}")
                    self._trail.append(climb.step(glance if is_wide else self._race))
                    yield self._trail[-1]
                origin = self._centre() if is_wide else origin

    def _starts(self, surveyed: Sequence[Point], smooth: Sequence[int]) -> Iterator[Point]:
        """Where to climb from: the best point, and then the best that meets each aim still missed.

        One of a list of choices may need other numbers, and look poor until it has them.
        """

        def choices(point: Point) -> Point:
            return tuple(each for at, each in enumerate(point) if at not in smooth)

        yield (first := min(surveyed, key=self._race))
        climbed = {choices(first)}
        for place in range(len(self._targets)):
            meeting = [each.point for each in self._ranked() if each.standing.meets(place)]
            others = [point for point in meeting if choices(point) not in climbed]
            if others and meeting[0] != self._ranked()[0].point:
                climbed.add(choices(others[0]))
                yield others[0]

    def _next_seed(self) -> int:
        return derived_seed(self._seed, f"sampler {next(self._rounds)}")

    def _glance(self, point: Point, deals: str) -> float:
        """A point's loss on a few games. Many numbers would fit the luck of deals that stayed."""
        if candidate := self._measure(point, deals, self._first_games):
            self.tried.setdefault(point, candidate)
        return candidate.standing.loss() if candidate else UNPLAYABLE

    def _race(self, point: Point) -> float:
        """A point's loss, after as many games as it deserves."""
        if point not in self.tried and point not in self.refused:
            candidate = self._measure(point, "search", self._first_games)
            while candidate:
                self.tried[point] = candidate
                if not self._is_promising(candidate):
                    break
                candidate = self._measure(point, "search", candidate.games * GROWTH)
        return self.tried[point].standing.loss() if point in self.tried else UNPLAYABLE

    def _is_promising(self, candidate: Candidate) -> bool:
        """Whether it is among the best at its number of games, and could yet beat the leader."""
        standing, losses = candidate.standing, self._losses.setdefault(candidate.games, [])
        losses.append(loss := standing.loss())
        if self._is_enough(candidate) or candidate.games > self.problem.affordable(
            0.015, MOST_GAMES
        ):
            return False
        if not (self._has_merit or standing.shortfall()):
            return True
        if standing.shortfall(SAFE) and candidate.games > self._first_games:
            return False  # it surely misses, and only the final need say by how much
        leader = min(each.standing.loss(-1) for each in self.tried.values())
        is_among_best = sum(each <= loss for each in losses) <= len(losses) / GROWTH
        return is_among_best and standing.loss(DOUBT) <= leader

    def _centre(self) -> Point:
        """The middle of the last climb's end, in which the luck of single points cancels out."""
        last = self._trail[-max(len(self._trail) // 5, 6 + len(self.dimensions)) :]
        return tuple(round(fmean(indices)) for indices in zip(*last, strict=True))

    def _final(self) -> Candidate:
        """The best of the leaders on other deals, as the worse half drops out again and again."""
        leaders = [each.point for each in self._ranked()[:FINALISTS]]
        points = [self.problem.start, *([self._centre()] if self._trail else []), *leaders]
        points = list(dict.fromkeys(points))
        rounds = max(1, math.ceil(math.log2(len(points))))
        while True:
            games = self.problem.affordable(FINAL / rounds / len(points), MOST_GAMES)
            played = filter(None, (self._measure(point, "final", games) for point in points))
            ranked = sorted(played, key=lambda each: each.standing.loss())
            points = [each.point for each in ranked[: math.ceil(len(ranked) / 2)]]
            if len(points) == 1:
                return ranked[0]

    def _changes(self, point: Point) -> int:
        return sum(index != each.usual for index, each in zip(point, self.dimensions, strict=True))

    def _simplify(self, champion: Candidate) -> Candidate:
        """One as good as the champion, with changes as few, round and small as can be found."""
        best, places = champion, range(len(self.dimensions))
        if self._changes(self.problem.start) < self._changes(best.point):
            best = self._as_good(self.problem.start, champion) or best
        for place in places:
            usual = self.dimensions[place].usual
            if usual is not None and usual != best.point[place]:
                point = _with(best.point, place, usual)
                best = self._as_good(point, champion) or self._repaired(point, champion) or best
        for place, dimension in enumerate(self.dimensions):
            if best.point[place] != dimension.usual:
                best = self._moved(best, place, dimension.rounder_than(best.point[place]), champion)
        for place, dimension in enumerate(self.dimensions if self._is_enough(champion) else ()):
            best = self._moved(best, place, dimension.milder_than(best.point[place]), champion)
        return best

    def _moved(
        self, best: Candidate, place: int, indices: Iterable[int], champion: Candidate
    ) -> Candidate:
        """With the first of some values that is as good as the champion, if any is."""
        rivals = (self._as_good(_with(best.point, place, at), champion) for at in indices)
        return next(filter(None, rivals), best)

    def _repaired(self, point: Point, champion: Candidate) -> Candidate | None:
        """A point that makes up for one change less with the others, if some steps find one."""
        free = [at for at, each in enumerate(self.dimensions) if point[at] != each.usual]
        if not (free and self._is_enough(champion)) or self.problem.budget.spent >= EXPLORED:
            return None
        return self._explore(free, point, REPAIR_STEPS * (len(free) + 1))

    def _as_good(self, point: Point, champion: Candidate) -> Candidate | None:
        """The point as a candidate, unless games show it to be worse or the budget is spent."""
        goal, games, is_enough = champion.standing, self._first_games, self._is_enough(champion)
        most = max(champion.games, self.problem.affordable(0.03, 2**14) * is_enough)
        while self.problem.budget.spent < SIMPLIFIED:
            rival = self._measure(point, "final", games := min(games, most))
            if not rival or self._is_enough(rival):
                return rival
            if rival.standing.loss(DOUBT) > goal.loss():
                break
            if games == most:
                is_as_near = rival.standing.shortfall() <= 1.02 * goal.shortfall()
                is_as_high = goal.shortfall() or rival.standing.merit(1) >= goal.merit()
                return rival if is_as_near and is_as_high and not is_enough else None
            games *= GROWTH
        return None


def _with(point: Point, place: int, index: int) -> Point:
    return (*point[:place], index, *point[place + 1 :])
