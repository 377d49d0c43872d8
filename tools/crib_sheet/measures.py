"""What the method wins, what each rule adds and how much work it is, on fresh deals."""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass

import numpy as np

import simstats
from simstats.game.registry import find_game
from simstats.games.tantrix.patience.policies.by_hand.faults import RULES
from simstats.games.tantrix.patience.policies.by_hand.method import shipped_method
from simstats.games.tantrix.patience.policies.by_hand.policy import follow_sheet, new_player
from simstats.games.tantrix.patience.rules import PatienceView
from simstats.stats.intervals import Estimate, Moments, mean_estimate
from simstats.studies.evaluation import Evaluation, Evaluator
from simstats.studies.factors import Variant

SEED = 0
QUICK = "by-hand(dead_gaps=false, stranded=false)"
# By rule, the player who skips it. Every other rule needs the map.
WITHOUT = {"map": "random"} | {name: f"by-hand({name}=false)" for name in ("opening", *RULES)}


@dataclass(frozen=True)
class Measures:
    """Shares of the deals won, with the next tile in view unless it says otherwise."""

    deals: int
    wins: Estimate
    quick: Estimate  # without the two rules that go through the tiles to come
    unseen: Estimate  # with the stack hidden
    worth: dict[str, Estimate]  # by rule: the wins with it less those without, on the same deals


def measure(holes: bool, deals: int) -> Measures:
    def played(policy: str, peek: int = 1) -> Evaluation:
        case = Variant.of(find_game("loop-patience"), None, {"holes": holes, "peek": peek}, policy)
        return Evaluator().evaluate(case, deals, seed=SEED)

    full = played("by-hand")
    worth = {
        name: full.differences_from(played(policy), ["win"])["win"].estimate
        for name, policy in WITHOUT.items()
    }
    rates = (each.estimate("win") for each in (full, played(QUICK), played("by-hand", peek=0)))
    wins, quick, unseen = rates
    return Measures(deals, wins, quick, unseen, worth)


def workload(holes: bool, deals: int) -> dict[str, Estimate]:
    """By rule, the ways that a player has to check against it in a deal.

    A rule is needed only while the earlier ones leave a choice of placement.
    """
    rules = shipped_method(holes).rules
    player, checked = new_player(shipped_method(holes)), np.zeros((len(rules), deals))
    for deal in range(deals):
        for view in views_of_deal(holes, deal):
            follow_sheet(view, player)
            ways = np.arange(player.ways)
            for index in range(len(rules)):
                if len(set(player.move[ways])) > 1:
                    checked[index, deal] += len(ways)
                    faults = player.faults[ways, index]
                    ways = ways[faults == faults.min()]
    return {rule: mean_estimate(Moments.of(row)) for rule, row in zip(rules, checked, strict=True)}


def views_of_deal(holes: bool, index: int) -> Iterator[PatienceView]:
    """What `by-hand` sees from the second tile of a deal, with the next tile in view."""
    state = simstats.start("loop-patience", set={"holes": holes, "peek": 1}, seed=SEED, index=index)
    while not state.over:
        if state.view.board.count:
            yield copy(state.view)
        state.play(state.ask("by-hand"))
