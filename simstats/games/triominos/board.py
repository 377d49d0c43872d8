"""The table: which tiles lie where, and what fits beside them."""

import numpy as np

from simstats.games.triominos.grid import CELLS, CENTRE, POINTS, across, corner_point, touching
from simstats.games.triominos.tiles import CLASH, FACE, FITTING, KEY_BITS, WAYS
from simstats.kernel.bits import either, lowest_bit, overlapping
from simstats.kernel.jit import inline, kernel
from simstats.kernel.records import Array, Record, clear_record, field, record

CORNERS, SIDES, ONE_SIDE = range(3)  # the values of the option `matching`
SLOTS = 64  # n tiles have at most n + 2 open cells; slot 0 takes writes meant for no cell
FULL = 4  # added to a cell's count of neighbours when it holds a tile


@record
class Board(Record):
    """Each open cell, empty and beside a tile, has a slot that keeps what fits there."""

    fits: Array = field(np.int64, SLOTS)  # by slot: the set of tiles
    open: int = field()  # the set of slots in use
    laid: int = field()  # the set of tiles on the table
    cell_in: Array = field(np.uint16, SLOTS)
    key_in: Array = field(np.uint16, SLOTS)  # what the cell demands, except under `one-side`
    slot_of: Array = field(np.uint8, CELLS)
    neighbours: Array = field(np.uint8, CELLS)  # how many tiles share a side, plus FULL
    face_at: Array = field(np.uint16, CELLS)  # the numbers of the tile in a cell, as a key
    number_at: Array = field(np.uint8, POINTS)  # as one corner of a key
    tiles_at: Array = field(np.uint8, POINTS)


@inline
def clear_board(board: Board, openers: int) -> None:
    """An empty table, on which the given set of tiles may be laid."""
    clear_record(board)
    board.slot_of[CENTRE], board.cell_in[1], board.fits[1] = 1, CENTRE, openers
    board.open = 1 << 1


@inline
def playable_slots(board: Board, tiles: int) -> int:
    """The set of slots where any of a set of tiles fits."""
    return overlapping(board.fits, tiles) & board.open


@inline
def corner_key(board: Board, cell: int) -> int:
    """What the points at a cell's corners demand."""
    key = 0
    for corner in range(3):
        key |= board.number_at[corner_point(cell, corner)] << KEY_BITS * corner
    return key


@kernel
def side_key(board: Board, cell: int, side: int) -> int:
    """What the tile beyond one side demands; 0 if there is none."""
    neighbour, key = across(cell, side), 0
    for corner in (side, (side + 1) % 3):
        for theirs in range(3):
            if corner_point(neighbour, theirs) == corner_point(cell, corner):
                key |= (board.face_at[neighbour] >> KEY_BITS * theirs & 7) << KEY_BITS * corner
    return key


@inline
def _both(demanded: int, number: int) -> int:
    """One corner's demand after another number has been added to it."""
    return either((demanded == 0) | (demanded == number), number, CLASH)


@kernel
def _all_sides_key(board: Board, cell: int) -> int:
    key = 0
    for side in range(3):
        demand = side_key(board, cell, side)
        for shift in range(0, 3 * KEY_BITS, KEY_BITS):
            if demand >> shift & 7:
                key = key & ~(7 << shift) | _both(key >> shift & 7, demand >> shift & 7) << shift
    return key


@kernel
def _ways_by_any_side(board: Board, cell: int, tile: int) -> int:
    ways = 0
    for side in range(3):
        key = side_key(board, cell, side)
        if key:
            ways |= WAYS[key, tile]
    return ways


@inline
def ways_to_lie(board: Board, matching: int, slot: int, tile: int) -> int:
    """The set of rotations in which a tile may be laid in an open slot."""
    if matching == ONE_SIDE and board.laid:
        return _ways_by_any_side(board, board.cell_in[slot], tile)
    return int(np.int64(WAYS[board.key_in[slot], tile]))


@inline
def _demand(board: Board, cell: int, key: int) -> None:
    slot = board.slot_of[cell]
    board.key_in[slot], board.fits[slot] = key, FITTING[key]


@kernel
def _update_by_sides(board: Board, matching: int, cell: int) -> None:
    if matching == SIDES:
        _demand(board, cell, _all_sides_key(board, cell))
        return
    fits = 0
    for side in range(3):
        key = side_key(board, cell, side)
        if key:
            fits |= FITTING[key]
    board.fits[board.slot_of[cell]] = fits


@inline
def _open_neighbours(board: Board, cell: int) -> None:
    open_slots = board.open & ~(1 << board.slot_of[cell])
    board.slot_of[cell] = 0
    board.neighbours[cell] += FULL
    for side in range(3):
        neighbour = across(cell, side)
        is_new = board.neighbours[neighbour] == 0
        slot = either(is_new, lowest_bit(~open_slots & ~1), board.slot_of[neighbour]) & (SLOTS - 1)
        board.neighbours[neighbour] += 1
        board.slot_of[neighbour], board.cell_in[slot] = slot, neighbour
        open_slots |= is_new << slot
    board.open = open_slots


@inline
def lay(board: Board, matching: int, cell: int, tile: int, rotation: int) -> None:
    """Put a tile on an open cell, and bring what fits around it up to date."""
    face, new_corner = FACE[tile, rotation], 0
    board.face_at[cell] = face
    board.laid |= 1 << tile
    for corner in range(3):
        point = corner_point(cell, corner)
        new_corner = either(board.tiles_at[point] == 0, corner, new_corner)
        board.tiles_at[point] += 1
        board.number_at[point] = _both(board.number_at[point], face >> KEY_BITS * corner & 7)
    _open_neighbours(board, cell)
    if matching != CORNERS:
        for side in range(3):
            _update_by_sides(board, matching, across(cell, side))
        return
    # Only a corner that no tile touched before can change what other cells demand. Cells that are
    # not open write to slot 0, which costs less than asking.
    for index in range(3):
        beside, beyond = across(cell, index), touching(cell, new_corner, index)
        _demand(board, beside, corner_key(board, beside))
        _demand(board, beyond, corner_key(board, beyond))
