"""What a player can see to be wrong with a move."""

from collections.abc import Callable
from functools import partial

import numpy as np

from simstats.games.tantrix.core.board import Board, Placements, facing, is_forced_space
from simstats.games.tantrix.core.notation import layout_of
from simstats.games.tantrix.core.tiles import BAND_ENDS, EDGES
from simstats.games.tantrix.loops.catalogue import BAND, TURNED_CELL, catalogue
from simstats.games.tantrix.loops.listing import can_close
from simstats.games.tantrix.loops.shapes import loop_shapes
from simstats.games.tantrix.patience.endgame import can_finish, try_move
from simstats.games.tantrix.patience.ends import (
    FITTING_TILES,
    Ends,
    cells_to_partner,
    closes_early,
    find_ends,
    has_unfillable_hole,
    is_plainly_lost,
)
from simstats.games.tantrix.patience.rules import PatienceRules, PatienceView, list_moves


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
    if rules.loop:
        return _why_no_loop(view, board)
    if not can_finish(rules, board):
        return "leaves no way to finish the line with the remaining tiles"
    return _why_out_of_order(view, board, partial(can_finish, rules))


def _why_no_loop(view: PatienceView, board: Board) -> str:
    rules = view.rules
    possible = partial(can_close, catalogue(rules.tile_set, rules.colour, rules.holes))
    if possible(board):
        return _why_out_of_order(view, board, possible)
    if not rules.holes and can_close(catalogue(rules.tile_set, rules.colour, True), board):
        return "leaves only loops with a hole"
    if not _has_shape(rules, board):
        return "leaves ends that the remaining corners, bends and straights cannot join up"
    return "leaves room for a loop, but not with matching colours"


def _why_out_of_order(view: PatienceView, board: Board, possible: Callable[[Board], bool]) -> str:
    """A winning layout still contains the board, but the tiles cannot be laid as they will come."""
    if tile := int(view.coming[0]):
        moves = Placements()
        list_moves(view.rules, board, tile, moves)
        boards = [Board() for _ in range(moves.count)]
        for move, after in enumerate(boards):
            try_move(view.rules, board, tile, moves, move, after)
        if not any(map(possible, boards)):
            if view.rules.forced and is_forced_space(facing(board, int(moves.cell[0]))):
                return "forces the next tile into a space where it loses"
            return "leaves the next tile no place from which to win"
    if view.rules.forced:
        return "leaves only layouts that forced spaces or the order of the tiles will spoil"
    return "leaves only layouts that the order of the tiles will spoil"


def _has_shape(rules: PatienceRules, board: Board) -> bool:
    """Whether the bands on the table are part of a closed shape, whatever the other colours."""
    walks = loop_shapes(rules.tile_set, rules.colour, True)
    layout = layout_of(board)
    _, first, rotation = layout[0]
    for back in -BAND_ENDS[rules.colour, first, rotation].astype(int) % EDGES:
        matching = np.arange(len(walks.cells))
        for cell, tile, rotation in layout:
            band = BAND[tuple(BAND_ENDS[rules.colour, tile, (rotation + back) % EDGES])]
            rows, places = np.nonzero(walks.cells[matching] == TURNED_CELL[back, cell])
            rows = matching[rows]
            matching = rows[BAND[walks.entries[rows, places], walks.exits[rows, places]] == band]
        if len(matching):
            return True
    return False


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
