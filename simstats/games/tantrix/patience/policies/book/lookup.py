"""A policy's early moves, worked out once for every board that its own play can reach.

A board goes by its key. The tile in hand and the move go by their ranks among their rivals, when
those are sorted by key too, so nothing depends on how the board is turned, mirrored or coloured.
"""

import numpy as np

from simstats.games.tantrix.core.board import MOST_PLACEMENTS, Board, Placements
from simstats.games.tantrix.core.tiles import TILES
from simstats.games.tantrix.loops.rows import move_of
from simstats.games.tantrix.patience.exact.keys import (
    LANES,
    Codes,
    Lanes,
    add_tile,
    codes_at,
    codes_for,
    find_lanes,
    key_of,
    new_lanes,
)
from simstats.games.tantrix.patience.policies.book.storage import OpeningBook
from simstats.games.tantrix.patience.rules import PatienceRules, PatienceView
from simstats.kernel.intrinsics import array_at, copy_record, scratch
from simstats.kernel.jit import inline, kernel
from simstats.kernel.records import Array, Record, address_of, field, record

NOT_IN_BOOK = -1


@record
class BookIndex(Record):
    depth: int = field()
    shift: int = field()
    count: int = field()
    keys: int = field()  # addresses
    ranks: int = field()
    codes: int = field()


@record
class Keys(Record):
    key: Array = field(np.int64, MOST_PLACEMENTS)


new_keys = scratch(Keys)


def open_book(book: BookIndex, contents: OpeningBook, rules: PatienceRules) -> None:
    """The caller keeps the contents alive."""
    book.depth, book.shift, book.count = contents.depth, contents.shift, len(contents.keys)
    book.keys, book.ranks = address_of(contents.keys), address_of(contents.ranks)
    book.codes = address_of(codes_for(rules.tiles, rules.colour))


@kernel
def look_up(book: BookIndex, view: PatienceView) -> int:
    """The index of the move to make, or `NOT_IN_BOOK`."""
    if view.board.count > book.depth:
        return NOT_IN_BOOK
    codes, lanes, after = codes_at(book.codes), new_lanes(), new_keys()
    find_lanes(codes, view.board, lanes)
    entry = _find(array_at(book.keys, book.count, np.int64), key_of(lanes, 0) >> book.shift)
    if entry == NOT_IN_BOOK:
        return NOT_IN_BOOK
    ranks = array_at(book.ranks + entry * TILES, TILES, np.uint8)
    rank = ranks[tile_rank(codes, lanes, view.stacked, view.tile)]
    key_moves(codes, view.board, lanes, view.tile, view.moves, after)
    for index in range(view.moves.count):
        if move_rank(after, view.moves.count, index) == rank:
            return index
    return NOT_IN_BOOK


@inline
def _find(keys: Array, key: int) -> int:
    low, high = 0, len(keys)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if keys[middle] < key else (low, middle)
    return low if low < len(keys) and keys[low] == key else NOT_IN_BOOK


@inline
def _key_holding(codes: Codes, lanes: Lanes, tile: int) -> int:
    holding = new_lanes()
    for lane in range(LANES):
        holding.sum[lane] = lanes.sum[lane] + codes.tile[tile, lane]
    return key_of(holding, 0)


@kernel
def tile_rank(codes: Codes, lanes: Lanes, unlaid: int, tile: int) -> int:
    own, rank = _key_holding(codes, lanes, tile), 0
    for other in range(1, TILES + 1):
        rank += unlaid >> other & (_key_holding(codes, lanes, other) < own)
    return rank


@kernel
def key_moves(
    codes: Codes, board: Board, lanes: Lanes, tile: int, moves: Placements, after: Keys
) -> None:
    """The key of the board after each move."""
    next_lanes = new_lanes()
    for index in range(moves.count):
        copy_record(next_lanes, lanes)
        add_tile(codes, board, moves.cell[index], tile, moves.rotation[index], next_lanes)
        after.key[index] = key_of(next_lanes, 0)


@inline
def move_rank(after: Keys, count: int, index: int) -> int:
    """From 1, as 0 stands for no move."""
    rank = 1
    for other in range(count):
        rank += after.key[other] < after.key[index]
    return rank


@inline
def index_of(moves: Placements, move: int) -> int:
    """Where a move is in a list; 0 for `NO_MOVE`, when any will do."""
    for index in range(moves.count):
        if move_of(moves.cell[index], moves.rotation[index]) == move:
            return index
    return 0
