"""The `lookahead` policy: a search order that keeps the empty cells easy to fill."""

from simstats.games.tantrix.core.backtracking import PuzzleView, fits_after, new_values
from simstats.games.tantrix.flower.limits import HAND
from simstats.games.tantrix.flower.rules import FLOWER_CELLS
from simstats.kernel.jit import kernel
from simstats.kernel.streams import pick_best


@kernel
def lookahead(view: PuzzleView) -> int:
    """The move with the largest product, over the empty cells, of the ways to fill each."""
    values = new_values()
    for move in range(view.moves.count):
        values.of[move] = 1
        for place in range(view.board.count + 1, HAND):
            values.of[move] *= fits_after(view, move, FLOWER_CELLS[place])
    return pick_best(view.stream, values.of, view.moves.count)
