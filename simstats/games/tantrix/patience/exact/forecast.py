"""How much time and memory a search will take."""

from collections.abc import Sequence

from simstats.game.contract import Effort
from simstats.games.tantrix.core.tiles import TILES
from simstats.games.tantrix.loops.rows import ROW_BYTES
from simstats.games.tantrix.patience.rules import PatienceRules
from simstats.solving.budget import MEGABYTE, Budget, Demand, allot
from simstats.solving.transpositions import ENTRY_BYTES

SEARCH_BYTES = 3 * MEGABYTE  # for each worker, besides its list of layouts
# Fitted to solves of 11 to 14 tiles. A unit of work is one layout of one opening of 14 tiles.
WORK_SHRINKS_BY = 1.9  # for each tile fewer
SECONDS_PER_WORK = {False: 100e-6, True: 33e-6}  # by `holes`
BOARDS_PER_WORK = {False: 30, True: 7}
PEEK_COSTS = (1, 2)  # by `peek`
TILES_PER_POWER, UNSHARED_TIME = 2.8, 0.1  # the curve of `share_of_time`
# Fitted to lone positions with nine tiles left, which share no work with others: [holes, peek].
SECONDS_PER_LAYOUT = {(False, 0): 45e-6, (False, 1): 13e-6, (True, 0): 22e-6, (True, 1): 7e-6}
LONE_GROWTH = 3.2  # for each tile more
UNFORCED_COSTS = 2


def plan_solve(rules: PatienceRules, layouts: Sequence[int], effort: Effort) -> Budget:
    """`layouts` has the number of layouts of each opening."""
    hands = rules.tiles - 2 if rules.peek else 1
    work = sum(layouts) / hands * WORK_SHRINKS_BY ** (rules.tiles - TILES) * PEEK_COSTS[rules.peek]
    demand = Demand(
        work * SECONDS_PER_WORK[rules.holes],
        int(work * BOARDS_PER_WORK[rules.holes]) * ENTRY_BYTES,
        SEARCH_BYTES + max(layouts, default=0) * ROW_BYTES,
    )
    return allot(demand, min(effort.workers, len(layouts)), effort.memory)


def seconds_for(rules: PatienceRules, layouts: int, left: int) -> float:
    """Roughly what one core needs for positions with so many layouts in all, and tiles left."""
    each = SECONDS_PER_LAYOUT[rules.holes, min(rules.peek, 1)] * LONE_GROWTH ** (left - 9)
    return layouts * each * (1 if rules.forced else UNFORCED_COSTS)


def share_of_time(share_of_layouts: float, rules: PatienceRules) -> float:
    """How far a solve has come. Later openings are quick, as most of their boards are known."""
    known = 1 - (1 - share_of_layouts) ** (rules.tiles / TILES_PER_POWER)
    return known + UNSHARED_TIME * (share_of_layouts - known)
