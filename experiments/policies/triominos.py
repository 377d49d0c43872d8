"""Example policies for Triominos.

simstats compare triominos --policy "experiments/policies/triominos.py:wary(caution=0.5),greedy"
"""

from simstats import best_move, compiled
from simstats.games.triominos.toolkit import TriominosView, count_tiles, playable_after


@compiled
def my_greedy(view: TriominosView) -> int:
    """The built-in `greedy`, move for move."""
    return best_move(view, view.moves.points, view.moves.placements)


@compiled
def wary(view: TriominosView, caution: float = 3.0) -> int:
    """Value each tile in hand that could follow a move at `caution` points."""
    best, best_value = 0, -1.0
    for move in range(view.moves.placements):
        followers = count_tiles(playable_after(view, move) & view.hand)
        value = view.moves.points[move] + caution * followers
        if value > best_value:
            best, best_value = move, value
    return best
