"""Monte Carlo tree search for any game, in plain Python.

    simstats run duel --policy experiments/policies/mcts.py:mcts,greedy --games 100

Each playout deals the hidden tiles afresh. The tree tells moves apart by who makes them, how many
there were and which was chosen, so below the root it pools tables that are merely alike.
"""

import math
import random
from collections import defaultdict
from typing import Any

import simstats


class Node:
    """A move in the tree, and what it has paid the seat that made it."""

    def __init__(self) -> None:
        self.visits, self.total = 0, 0.0
        self.children: dict[tuple[Any, int, int], Node] = defaultdict(Node)


def mcts(view: Any, playouts: int = 200, exploration: float = 1.0, rollout: str = "") -> int:
    """The most visited move under UCT. `rollout` names a policy to finish games; else at random."""
    if view.moves.count == 1:
        return 0
    luck, root = random.Random(simstats.random_below(view, 2**32)), Node()
    table, lowest, highest = simstats.start(view), math.inf, -math.inf
    for _ in range(playouts):
        state, node, path = table.resampled(luck.getrandbits(60)), root, []
        while not state.over and (node is root or node.visits):
            seat, count = state.seat, state.choices
            options = [node.children[seat, count, move] for move in range(count)]
            reach = exploration * (highest - lowest) * math.sqrt(math.log(node.visits + 1))
            move = max(range(count), key=lambda each: (bound(options[each], reach), luck.random()))
            node = options[move]
            path.append((seat, node))
            state.play(move)
        while not state.over:
            state.play(state.ask(rollout) if rollout else luck.randrange(state.choices))
        payoffs: Any = state.payoffs
        lowest, highest = min(lowest, *payoffs), max(highest, *payoffs)
        root.visits += 1
        for seat, node in path:
            node.visits, node.total = node.visits + 1, node.total + payoffs[seat]
    return max(root.children, key=lambda key: root.children[key].visits)[-1]


def bound(node: Node, reach: float) -> float:
    """The upper confidence bound on a move's mean payoff."""
    return node.total / node.visits + reach / math.sqrt(node.visits) if node.visits else math.inf
