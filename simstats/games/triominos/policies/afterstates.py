"""The open cells as a placement would leave them, worked out without touching the board."""

import numpy as np

from simstats.games.triominos.rules.board import (
    CORNERS,
    FULL,
    OUT_OF_REACH,
    SLOTS,
    Board,
    at_corner,
    lay,
    slots_for,
    tiles_for,
)
from simstats.games.triominos.rules.grid import CELLS, RING, RING_BIT, RING_STEP
from simstats.games.triominos.rules.shapes import NO_SHAPE, SHAPE_OF_RING
from simstats.games.triominos.rules.state import Moves, TriominosRules
from simstats.games.triominos.rules.tiles import FACE, FITTING, KEY_BITS
from simstats.kernel.intrinsics import copy_record, lowest_bit, natural, scratch, select
from simstats.kernel.jit import inline, kernel
from simstats.kernel.records import Array, Record, field, record

ROUND_THE_TIP = 5  # cells of the ring; the first and the last share a side with the tile
_FROM_TIP = (4 * np.arange(3)[:, None] + np.arange(RING)) % RING
# All by [cell % 2, tip, place in the ring from the tip on].
_STEP, _BIT = RING_STEP[:, _FROM_TIP].copy(), RING_BIT[:, _FROM_TIP].copy()
_POSITION = np.arange(2)[:, None, None] + 2 * np.arange(3)[:, None] + np.arange(1, RING + 1)
_KEY_SHIFT = _POSITION % 6 // 2 * KEY_BITS


@record
class OpenCells(Record):
    """The cells where a tile can go next, each in a slot. Other slots fit no tile."""

    fits: Array = field(np.int64, SLOTS)  # by slot: the set of tiles
    ring: Array = field(np.uint16, SLOTS)
    used: int = field()  # the set of slots that may be in use
    shaped: int = field()  # and of those that may have a shape
    changed: int = field()  # and of those that the placement touched


@record
class Afterstate(Record):
    """The open cells before and after one placement."""

    before: OpenCells = field(OpenCells)
    after: OpenCells = field(OpenCells)
    # By slot afterwards, unless corners must match anyway: the tiles that match them.
    matching_corners: Array = field(np.int64, SLOTS)


_new_board = scratch(Board)


@inline
def _list_open_cells(board: Board, cells: OpenCells) -> None:
    slots, shaped = board.open, 0
    for slot in range(SLOTS):
        cells.fits[slot] = board.fits[slot]
    while slots:
        slot = lowest_bit(slots)
        slots &= slots - 1
        ring = cells.ring[slot] = board.ring_at[board.cell_in[slot]]
        shaped |= (SHAPE_OF_RING[ring] != NO_SHAPE) << slot
    cells.used, cells.shaped, cells.changed = board.open, shaped, 0


@inline
def begin_looking(board: Board, afterstate: Afterstate) -> None:
    """Take in the table, once before any number of calls to `look_after`."""
    _list_open_cells(board, afterstate.before)


@inline
def find_tip(board: Board, moves: Moves, index: int) -> tuple[int, int, int, int]:
    """A placement's slot and cell, its *tip* (the corner away from the table) and the key there."""
    cell, tile = natural(moves.cell[index]), natural(moves.tile[index])
    slot = board.slot_of[cell]
    tip = board.tip_in[slot]
    return slot, cell, tip, at_corner(FACE[tile, natural(moves.rotation[index])], tip)


@inline
def near_the_tip(board: Board, cell: int, tip: int, place: int) -> tuple[int, int, int, int]:
    """A cell of a placement's ring, counted from the tip, if corners must match.

    That is its slot, or FULL if it stays closed; its ring afterwards; its key before; and the shift
    at which the tip's demand joins that key.
    """
    side, tip, place = cell & 1, natural(tip), natural(place)
    near = cell + _STEP[side, tip, place] & CELLS - 1
    slot = board.slot_of[near]
    stays_closed = (slot == OUT_OF_REACH) & (place != 0) & (place != ROUND_THE_TIP - 1)
    ring = natural(board.ring_at[near] | _BIT[side, tip, place])
    slot = natural(select(stays_closed, FULL, slot))
    return slot, ring, board.key_at[near], _KEY_SHIFT[side, tip, place]


@inline
def look_after(
    board: Board, matching: int, moves: Moves, index: int, afterstate: Afterstate
) -> None:
    """Fill in `afterstate.after` for one of the placements on a board."""
    if matching != CORNERS or not board.laid:
        _look_by_laying(board, matching, moves, index, afterstate)
        return
    after, (own_slot, cell, tip, demand) = afterstate.after, find_tip(board, moves, index)
    copy_record(after, afterstate.before)
    after.fits[own_slot] = changed = shaped = 0
    for place in range(RING):
        slot, ring, key, shift = near_the_tip(board, cell, tip, place)
        # The two cells that may open get the laid tile's slot and the one that is never used.
        slot = natural(select((slot == OUT_OF_REACH) & (place == 0), own_slot, slot))
        after.ring[slot] = ring
        changed |= 1 << slot
        shaped |= (SHAPE_OF_RING[ring] != NO_SHAPE) << slot
        if place < ROUND_THE_TIP:
            after.fits[slot] = FITTING[natural(key | demand << shift)]
    after.fits[FULL] = 0
    after.shaped |= shaped
    after.changed = changed


@kernel
def _look_by_laying(
    before: Board, matching: int, moves: Moves, index: int, afterstate: Afterstate
) -> None:
    board, after = _new_board(), afterstate.after
    copy_record(board, before)
    lay(board, matching, moves.cell[index], moves.tile[index], moves.rotation[index])
    _list_open_cells(board, after)
    slots = board.open
    while slots:
        slot = lowest_bit(slots)
        slots &= slots - 1
        cell = board.cell_in[slot]
        afterstate.matching_corners[slot] = FITTING[board.key_at[cell]]
        after.changed |= (board.ring_at[cell] != before.ring_at[cell]) << slot


@inline
def fitting_in(cells: OpenCells) -> int:
    """The set of tiles that fit somewhere, laid ones among them."""
    return tiles_for(cells.fits, cells.used)


@inline
def slots_in(cells: OpenCells, tiles: int) -> int:
    """The set of slots where any of a set of tiles fits."""
    return slots_for(cells.fits, cells.used, tiles)


@inline
def shape_in(cells: OpenCells, slot: int) -> int:
    """The shape that a tile would make in a slot."""
    return int(np.int64(SHAPE_OF_RING[cells.ring[slot]]))


@inline
def earners_in(rules: TriominosRules, afterstate: Afterstate, slot: int) -> int:
    """The set of tiles that would be paid for the shape in a slot afterwards."""
    if rules.matching != CORNERS and rules.shapes_must_match:
        return afterstate.matching_corners[slot]
    return afterstate.after.fits[slot]
