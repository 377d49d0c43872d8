"""What a player can see to be wrong with a move."""

from simstats.games.tantrix.core.board import Board, facing, is_forced_space
from simstats.games.tantrix.patience.endgame import try_move
from simstats.games.tantrix.patience.ends import (
    FITTING_TILES,
    Ends,
    cells_to_partner,
    closes_early,
    find_ends,
    has_unfillable_hole,
    is_plainly_lost,
)
from simstats.games.tantrix.patience.rules import PatienceView


def board_after(view: PatienceView, move: int) -> Board:
    after = Board()
    try_move(view.rules, view.board, view.tile, view.moves, move, after)
    return after


def why_hopeless(view: PatienceView, move: int) -> str:
    """The first plain reason why a move cannot win."""
    rules, (board, ends) = view.rules, _board_and_ends(view, move)
    goal = "loop" if rules.loop else "line"
    if not view.stacked:
        return f"leaves the {goal} unfinished, or with a banned hole"
    if board.loop[rules.colour]:
        return "closes a loop too early"
    if closes_early(ends, view.stacked.bit_count()):
        return "points both ends of a piece into one cell"
    if (ends.fitting[: ends.count] == 0).sum() > (0 if rules.loop else 2):
        return "leaves an end that no remaining tile fits"
    if not rules.holes and has_unfillable_hole(board, view.stacked):
        return "leaves a hole that no remaining tile fits"
    if is_plainly_lost(rules, board, ends):
        return "leaves ends that the remaining tiles cannot link"
    return f"leaves no way to finish the {goal} with the remaining tiles"


def fault(view: PatienceView, move: int, better: int) -> str:
    """The first thing that a player could count, and of which the better move leaves less."""
    worse, best = _drawbacks(view, move), _drawbacks(view, better)
    plain = (clause for clause in worse if worse[clause] > best[clause])
    return next(plain, "leaves a shape that is harder to finish")


def _drawbacks(view: PatienceView, move: int) -> dict[str, int]:
    board, ends = _board_and_ends(view, move)
    cells = {
        int(board.cell_in[slot]) for slot in range(board.slots_used + 1) if board.open >> slot & 1
    }
    patterns = [facing(board, cell) for cell in cells - set(ends.cell[: ends.count].tolist())]
    traps = [
        each for each in patterns if is_forced_space(each) and FITTING_TILES[each] & view.stacked
    ]
    return {
        "leaves the line in more pieces": ends.count,
        "leaves a forced space away from the line's ends": len(traps) * view.rules.forced,
        "leaves an end that fewer tiles fit": -min(
            (tiles.bit_count() for tiles in ends.fitting[: ends.count].tolist()), default=0
        ),
        "leaves the ends further apart": view.rules.loop
        * sum(cells_to_partner(ends, end, False) for end in range(ends.count)),
        "spreads the tiles out more": len(cells),
    }


def _board_and_ends(view: PatienceView, move: int) -> tuple[Board, Ends]:
    board, ends = board_after(view, move), Ends()
    find_ends(view.rules, board, ends)
    return board, ends
