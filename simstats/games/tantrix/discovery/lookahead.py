"""The `lookahead` policy: a search order that thinks one tile ahead."""

from simstats.games.tantrix.core.backtracking import PuzzleView, fits_after, new_values
from simstats.games.tantrix.discovery.rules import closing_cell, next_cell, steps_between
from simstats.kernel.jit import inline, kernel
from simstats.kernel.streams import pick_best
from simstats.policies import any_move

DEAD_END = -1000
COST_OF_A_STEP = 2  # away from the closing cell, in ways of filling that cell


@inline
def _promise(view: PuzzleView, move: int) -> int:
    """High if the line stays near home, takes a tight spot early, and leaves the end easy."""
    ahead, closing = next_cell(view, move), closing_cell(view)
    ways_on, ways_to_close = fits_after(view, move, ahead), fits_after(view, move, closing)
    if ways_on == 0 or ways_to_close == 0:
        return DEAD_END
    return ways_to_close - ways_on - COST_OF_A_STEP * steps_between(ahead, closing)


@kernel
def lookahead(view: PuzzleView) -> int:
    if view.board.count == 0 or view.moves.count == 1:
        return any_move(view)
    values = new_values()
    for move in range(view.moves.count):
        values.of[move] = _promise(view, move)
    return pick_best(view.stream, values.of, view.moves.count)
