"""A best response: the parameters with which a player does best against a field of others."""

import time
from collections.abc import Sequence

from simstats.analysis.evaluation import Evaluator
from simstats.analysis.findings import exceeds
from simstats.analysis.tuning.aims import Aim, Loss
from simstats.analysis.tuning.problem import Budget, Problem, shared_measures, with_field_apart
from simstats.analysis.tuning.search import FEWEST_GAMES, Search
from simstats.analysis.tuning.space import Point, dimensions_of
from simstats.analysis.variants import Variant
from simstats.game.options import Real
from simstats.simulation.players import Player
from simstats.stats.intervals import Estimate

GENERATIONS, POPULATION = 12, 24  # fewer generations miss weights that are far from the usual ones
EVOLVED, COMPARED = 0.7, 0.98  # the shares of the budget by which the two steps end


def best_response(
    case: Variant, evaluator: Evaluator, *, games: int, seconds: float, seed: int
) -> tuple[Player, int]:
    """The first of a case's two players, tuned against the second; and the games that it took.

    It is the very same player, unless the tuned one is clearly better on fresh deals. The deals of
    `seed` are never played.
    """
    player, field = case.players
    free = [each for each in player.options if each.name not in player.given]
    keys = [f"{player.entry.name}.{each.name}" for each in free if isinstance(each, Real)]
    if not keys:
        return player, 0
    dimensions, budget = dimensions_of([case], keys), Budget(games, seconds)
    case = with_field_apart(case, dimensions)
    aim = Aim(shared_measures([case], dimensions, evaluator)["skill"], sense=1)
    problem = Problem([case], dimensions, [aim], evaluator, budget)
    search = _ResponseSearch(problem, seed)
    search.calibrate()
    tuned = search.evolve(EVOLVED, GENERATIONS, POPULATION)[0]
    each = budget.affords(COMPARED - budget.spent) // 2
    even = Estimate.exact(1 / case.game.seats(case.rules))
    usual = even if player.entry == field.entry else search.share_of(problem.start, each)
    if exceeds(search.share_of(tuned, each), usual):
        player = problem.variants(tuned)[0].players[0]
    return player, budget.games_used


class _ResponseSearch(Search):
    """A search for the first player's share of the wins, in which a generation shares a set-up."""

    def share_of(self, point: Point, games: int) -> Estimate:
        """A candidate's share, on deals that no generation has met."""
        trial = self.problem.trial(point, self._seed_for("duel"), max(FEWEST_GAMES, games))
        return trial.outcomes[0].reading.estimate

    def _losses(self, points: Sequence[Point], deals: str, games: int) -> list[Loss]:
        began, budget, (case,) = time.perf_counter(), self._budget, self.problem.cases
        games, seats = max(FEWEST_GAMES, games), case.game.seats(case.rules)
        candidates = [self._parameters(point) for point in points]
        count = max(1, games // seats)
        shares = self.problem.evaluator.means_with(
            case, candidates, "skill", count, self._seed_for(deals)
        )
        budget.trial_games += len(points) * games
        budget.games_used += len(points) * count * seats
        budget.seconds_used += time.perf_counter() - began
        return [Loss(0, 0, -share) for share in shares]

    def _parameters(self, point: Point) -> dict[str, float]:
        pairs = zip(self._dimensions, point, strict=True)
        return {each.factor.option.name: each.values[index] for each, index in pairs}
