"""Example policies for line and loop patience.

simstats run line-patience --policy experiments/policies/patience.py:tidy --games 2000
"""

from simstats import best_move, compiled
from simstats.games.tantrix.patience.toolkit import PatienceView, pieces_after


def tidy(view: PatienceView) -> int:
    """Plain Python: keep the line in as few pieces as possible, then make it long."""

    def merit(move: int) -> tuple[int, int]:
        return -pieces_after(view, move), view.moves.longest[move]

    return max(range(view.moves.count), key=merit)


@compiled
def my_greedy(view: PatienceView) -> int:
    """The built-in `greedy`, move for move."""
    return best_move(view, view.moves.longest, view.moves.count)
