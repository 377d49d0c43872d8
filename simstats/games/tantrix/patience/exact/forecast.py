"""How much time and memory a search will take."""

from collections.abc import Sequence

from simstats.game.contract import Effort
from simstats.games.tantrix.core.tiles import TILES
from simstats.games.tantrix.loops.rows import ROW_BYTES
from simstats.games.tantrix.patience.rules import PatienceRules
from simstats.solving.budget import MEGABYTE, Budget, Demand, allot
from simstats.solving.transpositions import ENTRY_BYTES

SEARCH_BYTES = 4 * MEGABYTE  # for each worker, besides its list of layouts
# Fitted to solves of 11 to 14 tiles. A unit of work is one layout of one opening of 14 tiles.
WORK_SHRINKS_BY = 1.9  # for each tile fewer
SECONDS_PER_WORK = {False: 100e-6, True: 33e-6}  # by `holes`
BOARDS_PER_WORK = {False: 30, True: 7}
PEEK_COSTS = (1, 2)  # by `peek`
UNSHARED = 5  # a lone board costs this much more than in a solve, where openings share their work
TILES_PER_POWER, UNSHARED_TIME = 2.8, 0.1  # the curve of `share_of_time`
MOST_ADVICE_SECONDS = 20  # on one core: whether advice is exact must not depend on the machine


def plan_solve(rules: PatienceRules, layouts: Sequence[int], effort: Effort) -> Budget:
    """`layouts` has the number of layouts of each opening."""
    hands = rules.tiles - 2 if rules.peek else 1
    work = _work(layouts, rules.tiles - 2) / hands * PEEK_COSTS[rules.peek]
    return _plan(rules, layouts, work, effort)


def plan_advice(
    rules: PatienceRules, layouts: Sequence[int], left: int, effort: Effort
) -> Budget | None:
    """For boards with so many layouts and tiles left. None if nobody would want to wait."""
    work = UNSHARED * _work(layouts, left)
    if work * SECONDS_PER_WORK[rules.holes] > MOST_ADVICE_SECONDS:
        return None
    return _plan(rules, layouts, work, effort)


def share_of_time(share_of_layouts: float, rules: PatienceRules) -> float:
    """How far a solve has come. Later openings are quick, as most of their boards are known."""
    known = 1 - (1 - share_of_layouts) ** (rules.tiles / TILES_PER_POWER)
    return known + UNSHARED_TIME * (share_of_layouts - known)


def _work(layouts: Sequence[int], left: int) -> float:
    return sum(layouts) * WORK_SHRINKS_BY ** (left + 2 - TILES)


def _plan(rules: PatienceRules, layouts: Sequence[int], work: float, effort: Effort) -> Budget:
    demand = Demand(
        work * SECONDS_PER_WORK[rules.holes],
        int(work * BOARDS_PER_WORK[rules.holes]) * ENTRY_BYTES,
        SEARCH_BYTES + max(layouts, default=0) * ROW_BYTES,
    )
    return allot(demand, min(effort.workers, len(layouts)), effort.memory)
