"""Play with the whole stack known: win if the deal can be won at all.

The searches are exact, but give up after a number of tables; the deal is then undecided.
"""

from simstats.game.options import Rules
from simstats.games.tantrix.core.baselines import greedy
from simstats.games.tantrix.core.board import Board
from simstats.games.tantrix.loops.catalogue import catalogue_at
from simstats.games.tantrix.patience.endgame import new_board, new_moves, try_move
from simstats.games.tantrix.patience.policies.line.network import trained_network
from simstats.games.tantrix.patience.policies.line.planner import (
    estimate_moves,
    network_at,
    new_estimates,
    take_best,
)
from simstats.games.tantrix.patience.routes import StackSolution, routes_for, try_route
from simstats.games.tantrix.patience.rules import PatienceRules, PatienceView, is_won, list_moves
from simstats.kernel.intrinsics import pointer_to
from simstats.kernel.jit import inline, kernel
from simstats.kernel.records import Record, address_of, field, record

ROUTE_STRIDE = 1_000_003  # a prime above any number of routes: neighbours tend to fail together


@record
class Seer(Record):
    plan: StackSolution = field(StackSolution)
    budget: int = field()
    guide: int = field()  # the address of the catalogue of walks, or of the line network
    routes: int = field()


_seer_at = pointer_to(Seer)


def line_workspace(rules: Rules, nodes: int) -> Seer:
    seer = Seer()
    seer.budget, seer.guide = nodes, address_of(trained_network())
    return seer


def loop_workspace(rules: Rules, nodes: int) -> Seer:
    seer = Seer()
    loops, seer.routes = routes_for(rules)
    seer.budget, seer.guide = nodes, address_of(loops)
    return seer


@kernel
def line_clairvoyant(view: PatienceView) -> int:
    seer = _seer_at(view.workspace)
    if view.board.count == 0:
        _read_stack(view, seer.plan)
        view.undecided = not decide_line(seer, view.rules, view.board)
    return _follow(view, seer.plan)


@kernel
def loop_clairvoyant(view: PatienceView) -> int:
    seer = _seer_at(view.workspace)
    if view.board.count == 0:
        _read_stack(view, seer.plan)
        view.undecided = not decide_loop(seer, view.rules, view.board)
    return _follow(view, seer.plan)


@inline
def _read_stack(view: PatienceView, plan: StackSolution) -> None:
    plan.stack[0], plan.stream.state = view.tile, view.stream.state
    for turn in range(1, view.rules.tiles):
        plan.stack[turn] = view.coming[turn - 1]


@inline
def _follow(view: PatienceView, plan: StackSolution) -> int:
    return plan.move[view.board.count] if plan.chance > 0 else greedy(view)


@kernel
def decide_loop(seer: Seer, rules: PatienceRules, board: Board) -> bool:
    """Whether the search found a win for the plan's stack, or proved that there is none."""
    plan = seer.plan
    plan.chance, plan.nodes = 0.0, seer.budget
    for tried in range(seer.routes):
        if plan.nodes <= 0:
            return False
        try_route(plan, catalogue_at(seer.guide), rules, board, tried * ROUTE_STRIDE % seer.routes)
        if plan.chance > 0:
            break
    return True


@kernel
def decide_line(seer: Seer, rules: PatienceRules, board: Board) -> bool:
    """As `decide_loop`. Each pass strays from the network's first choices once more often."""
    plan = seer.plan
    plan.chance, plan.nodes, strays = 0.0, seer.budget, 0
    while not _search_line(seer, rules, board, 1.0, strays):
        if plan.nodes <= 0:
            return False
        strays += 1 + strays // 2
    return True


@kernel
def _search_line(
    seer: Seer, rules: PatienceRules, board: Board, chance: float, strays: int
) -> bool:
    """Limited discrepancy search. True once there is a win, or if no move was left out."""
    plan = seer.plan
    if board.count == rules.tiles:
        plan.chance = chance * is_won(rules, board)
        return True
    tile, moves, after = plan.stack[board.count], new_moves(), new_board()
    estimates, complete = new_estimates(), True
    list_moves(rules, board, tile, moves)
    estimate_moves(network_at(seer.guide), rules, board, tile, moves, estimates)
    plan.nodes -= moves.count
    for rank in range(moves.count):
        move, estimate = take_best(estimates, moves)
        if estimate == 0:
            break
        if rank > strays or plan.nodes <= 0:
            return False
        plan.move[board.count] = move
        try_move(rules, board, tile, moves, move, after)
        complete &= _search_line(seer, rules, after, chance / moves.count, strays - rank)
        if plan.chance > 0:
            return True
    return complete
