"""Importance sampling for random play of loop patience.

A fair coin gives each deal one of two jobs, so the weights carry a factor of 2.

- *Losses.* The deal is played as usual. A win gets weight 0, as the other job counts the wins.
- *Wins.* Some routes are drawn at random and every way for the stack to win along them is listed.
  The chances that random play would make those moves, scaled up to all the routes, estimate the
  deal's chance without bias. One of the wins, chosen by its chance, is logged with that weight.
  If there is none, the deal is played as usual and gets weight 0.

So the mean of weight times metric is unbiased for every metric.
"""

from simstats.game.contract import Sheet
from simstats.game.options import Rules
from simstats.games.tantrix.loops.catalogue import Catalogue
from simstats.games.tantrix.patience.engine import PatienceEngine
from simstats.games.tantrix.patience.play import Deal, play_on, start_deal, turn_up, write_result
from simstats.games.tantrix.patience.routes import StackSolution, routes_for, try_route
from simstats.games.tantrix.patience.rules import is_won, make_move
from simstats.kernel.batch import Batch, Policies, call_with_policies
from simstats.kernel.jit import inline, kernel
from simstats.kernel.records import Array
from simstats.kernel.streams import below, next_bits

JOBS = 2
ROUTES_A_DEAL = 128


class ImportanceEngine(PatienceEngine):
    def __init__(self, rules: Rules) -> None:
        super().__init__(rules, loop=True)
        self.plan = StackSolution()
        self.loops, self.routes = routes_for(rules)

    def play(self, batch: Batch, policies: Policies, sheet: Sheet) -> None:
        arguments = self.deal, self.plan, self.loops, self.routes, sheet.table, sheet.weights
        call_with_policies(_sample_deals, self.view_type, batch, policies, *arguments)


@kernel
def _sample_deals(
    batch: Batch,
    policies: Policies,
    deal: Deal,
    plan: StackSolution,
    loops: Catalogue,
    routes: int,
    table: Array,
    weights: Array,
) -> None:
    view = deal.seen
    for index in range(batch.count):
        start_deal(deal, batch.seed, batch.first + index)
        counts_wins = below(deal.stream, JOBS) == 0
        chance = _estimate_chance(deal, plan, loops, routes) if counts_wins else 0.0
        if chance > 0:
            _carry_out(deal, plan)
        else:
            play_on(batch, policies, deal, 0)
        weights[index] = JOBS * (chance if counts_wins else not is_won(view.rules, view.board))
        write_result(batch, deal, table, index)


@inline
def _estimate_chance(deal: Deal, plan: StackSolution, loops: Catalogue, routes: int) -> float:
    view, drawn = deal.seen, min(routes, ROUTES_A_DEAL)
    plan.chance, plan.stream.state = 0.0, next_bits(deal.stream)
    for turn in range(view.rules.tiles):
        plan.stack[turn] = deal.stack[turn]
    for _ in range(drawn):
        try_route(plan, loops, view.rules, view.board, below(deal.stream, routes))
    return plan.chance * routes / drawn if drawn else 0.0


@inline
def _carry_out(deal: Deal, plan: StackSolution) -> None:
    view = deal.seen
    for turn in range(view.rules.tiles):
        turn_up(deal, turn)
        cell, rotation = view.moves.cell[plan.move[turn]], view.moves.rotation[plan.move[turn]]
        make_move(view.rules, view.board, cell, view.tile, rotation)
