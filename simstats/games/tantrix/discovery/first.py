"""One solution of a puzzle, far sooner than they can all be counted."""

from simstats.games.tantrix.core.backtracking import Search, leave_dead_end, start_search, try_move
from simstats.games.tantrix.core.notation import layout_of
from simstats.games.tantrix.core.tiles import COLOURS
from simstats.games.tantrix.discovery.lookahead import lookahead
from simstats.games.tantrix.discovery.puzzles import Puzzle
from simstats.games.tantrix.discovery.rules import is_solved, list_moves, search_for
from simstats.kernel.jit import kernel


@kernel
def _find(search: Search) -> bool:
    view = search.seen
    start_search(search, (2 << view.rules.tiles) - 2)
    list_moves(view)
    view.moves.count = 1  # every solution has the first tile, so no other start is needed
    while view.moves.count > 0:
        try_move(search, lookahead(view))
        if is_solved(view):
            return True
        list_moves(view)
        leave_dead_end(search)
    return False


def first_solution(puzzle: Puzzle) -> list[tuple[int, int, int]] | None:
    """A solution as (cell, tile, rotation) along the loop, or None if there is none."""
    search = search_for(puzzle)
    return layout_of(search.seen.board) if _find(search) else None


def solvable_colours(puzzle: Puzzle) -> list[str]:
    """The colours in which the puzzle's tiles make a loop."""
    return [colour for colour in COLOURS if first_solution(puzzle._replace(colour=colour))]
