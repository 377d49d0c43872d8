"""The chance of a move, by letting a policy play on from it with shuffled stacks."""

from pkgutil import resolve_name

from simstats.game.contract import Effort, Policy
from simstats.game.options import Rules
from simstats.games.tantrix.patience.endgame import try_move
from simstats.games.tantrix.patience.engine import set_rules
from simstats.games.tantrix.patience.play import Deal, play_on, start_deal
from simstats.games.tantrix.patience.rules import PatienceView, is_won
from simstats.kernel.batch import MOST_SEATS, Batch, Policies, call_with_policies
from simstats.kernel.jit import kernel
from simstats.kernel.records import address_of

DEALS = 1000
SEED = 0


def sample_wins(
    rules: Rules, view: PatienceView, moves: list[int], policy: Policy, effort: Effort
) -> list[int]:
    """For each of some moves, how many of the same `DEALS` stacks the policy goes on to win."""
    defaults = {option.name: option.default for option in policy.parameters}
    memory = resolve_name(policy.workspace)(rules, **defaults)
    policies = (resolve_name(policy.function),) * MOST_SEATS
    batch, deal, wins = Batch(), Deal(), []
    batch.seed, batch.count, batch.workspaces[0] = SEED, DEALS, address_of(memory)
    set_rules(deal.seen.rules, rules, loop=view.rules.loop)
    for move in moves:
        wins.append(call_with_policies(_play_out, PatienceView, batch, policies, deal, view, move))
        effort.advance(len(wins), len(moves))
    return wins


@kernel
def _play_out(batch: Batch, policies: Policies, deal: Deal, start: PatienceView, move: int) -> int:
    view, wins = deal.seen, 0
    for game in range(batch.count):
        start_deal(deal, batch.seed, game)
        try_move(view.rules, start.board, start.tile, start.moves, move, view.board)
        view.stacked = start.stacked
        place = view.rules.tiles - 1
        for drawn in range(view.rules.tiles - 1, -1, -1):  # the unlaid tiles sink, still shuffled
            if view.stacked >> deal.stack[drawn] & 1:
                deal.stack[place] = deal.stack[drawn]
                place -= 1
        play_on(batch, policies, deal, view.board.count)
        wins += is_won(view.rules, view.board)
    return wins
