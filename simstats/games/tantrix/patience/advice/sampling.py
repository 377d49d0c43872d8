"""The chance of a move, by letting a policy play on from it with shuffled stacks."""

from pkgutil import resolve_name

import numpy as np

from simstats.game.contract import Effort, Policy, Sheet
from simstats.game.engine import Engine
from simstats.game.options import Rules
from simstats.game.registry import find_game
from simstats.games.tantrix.patience.rules import PatienceView
from simstats.kernel.batch import MOST_SEATS, Batch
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
    engine = Engine(find_game("loop-patience" if view.rules.loop else "line-patience"), rules)
    origin, batch, wins = engine.new_state(), Batch(), []
    origin.seen = view
    batch.seed, batch.count, batch.workspaces[0] = SEED, DEALS, address_of(memory)
    sheet = Sheet(np.zeros((len(engine.metrics), DEALS), np.int32), np.ones(DEALS))
    for batch.first_move in moves:
        batch.done = 0
        engine.play_on(batch, policies, sheet, origin)
        wins.append(int(sheet.table[0].sum()))
        effort.advance(len(wins), len(moves))
    return wins
