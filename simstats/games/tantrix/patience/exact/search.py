"""Perfect play of loop patience with a hidden stack: expectimax over the boards that can still win.

Each board carries the layouts that extend it, at the front of one list. They name the moves worth
trying and bound each from above, and a board is left as soon as its bounds sum to no more than
the floor. Values and floors are as in `endgame`.
"""

from typing import Any, cast

import numpy as np
from numba import typeof, types

from simstats.game.options import Rules
from simstats.games.tantrix.core.board import Board, lay
from simstats.games.tantrix.core.tiles import TILES
from simstats.games.tantrix.loops.catalogue import catalogue, catalogue_at
from simstats.games.tantrix.loops.listing import list_all
from simstats.games.tantrix.loops.rows import (
    MOST_ROWS,
    NO_MOVE,
    empty_rows,
    follow,
    placement_of,
    take_back,
)
from simstats.games.tantrix.patience.exact.endgame import (
    FACTORIAL,
    MOST_LAYOUTS,
    Endgame,
    endgame_value,
    set_up,
)
from simstats.games.tantrix.patience.exact.keys import (
    Lanes,
    add_tile,
    codes_at,
    codes_for,
    find_lanes,
    key_of,
    new_lanes,
)
from simstats.games.tantrix.patience.exact.lattice import LAST_TILES
from simstats.games.tantrix.patience.exact.weights import (
    DROPPED_BITS,
    OPTIONS,
    Tally,
    connected_orders,
    move_in,
    weigh_moves,
    weight_of,
)
from simstats.games.tantrix.patience.rules import PatienceRules, set_rules
from simstats.kernel.batch import Halted
from simstats.kernel.intrinsics import copy_record, lowest_bit, scratch
from simstats.kernel.jit import inline, kernel
from simstats.kernel.records import Array, Record, address_of, field, record
from simstats.solving.pool import ThreadPool
from simstats.solving.transpositions import (
    UNKNOWN,
    TranspositionTable,
    attach,
    recall,
    remember,
)

NO_TILE = cast(int, np.int64(0))  # a literal would have numba compile the recursion twice


@record
class Expectimax(Record):
    """One thread's means of searching. The plain integers are addresses."""

    rules: PatienceRules = field(PatienceRules)
    stop: bool = field(np.bool_)  # set from another thread to end the search with Halted
    table: TranspositionTable = field(TranspositionTable)
    loops: int = field()
    codes: int = field()
    orders: int = field()
    rows: int = field()
    tally: Tally = field(Tally)
    endgame: Endgame = field(Endgame)
    options: Array = field(np.int64, TILES, TILES + 1, OPTIONS)  # [tiles laid, tile]


_new_board = scratch(Board)


def new_search(rules: Rules, table: Array) -> Expectimax:
    """`table` comes from `new_table`, and may be shared by searches under the same rules."""
    search = Expectimax()
    set_rules(search.rules, rules, loop=True)
    tiles, colour, holes = search.rules.tiles, search.rules.colour, search.rules.holes
    rows = empty_rows(MOST_ROWS)
    search.loops = address_of(catalogue(tiles, colour, holes))
    search.codes = address_of(codes_for(tiles, colour))
    search.orders = address_of(connected_orders(tiles, colour, holes))
    attach(search.table, table)
    search.rows, search.kept = address_of(rows), (table, rows)
    return search


def new_pool(rules: Rules, workers: int, table: Array) -> ThreadPool[Expectimax]:
    """Threads that share a table from `new_table`."""
    searches = [new_search(rules, table) for _ in range(workers)]
    # Compile on this thread, where Ctrl-C can cut it short.
    cast(Any, board_value).compile((typeof(searches[0]), typeof(Board()), types.int64))
    return ThreadPool(searches)


@kernel
def board_value(search: Expectimax, board: Board, floor: int) -> int:
    """For a board of two tiles or more, before the next tile is seen."""
    lanes = new_lanes()
    find_lanes(codes_at(search.codes), board, lanes)
    value = recall(search.table, key_of(lanes, 0), key_of(lanes, 1), floor)
    if value == UNKNOWN:
        value = _value(search, board, lanes, list_rows(search, board), floor, NO_TILE)[0]
        remember(
            search.table,
            key_of(lanes, 0),
            key_of(lanes, 1),
            search.rules.tiles - board.count,
            value,
            floor,
        )
    return value


@kernel
def list_rows(search: Expectimax, board: Board) -> int:
    return list_all(catalogue_at(search.loops), board, search.rows)


@kernel
def best_move(search: Expectimax, board: Board, count: int, tile: int) -> int:
    """A best move, or `NO_MOVE` if none can win, after `list_rows` gave `count`.

    Which of several it is does not depend on what the memory holds.
    """
    lanes = new_lanes()
    find_lanes(codes_at(search.codes), board, lanes)
    return _value(search, board, lanes, count, 0, tile)[1]


@inline
def _bound_of(option: int, left: int) -> int:
    return int(min(weight_of(option) << DROPPED_BITS[left], FACTORIAL[left]))


@inline
def _weigh_tiles(search: Expectimax, board: Board, count: int, tiles: int) -> int:
    """List the options of a set of tiles, and return the sum of each tile's highest bound."""
    total, left = 0, search.rules.tiles - board.count - 1
    while tiles:
        tile = lowest_bit(tiles)
        tiles &= tiles - 1
        options = search.options[board.count, tile]
        weigh_moves(
            search.tally, search.orders, search.rules, board, search.rows, count, tile, options
        )
        total += _bound_of(options[0], left)
    return total


@inline
def _take_weakest(search: Expectimax, board: Board, tiles: int) -> int:
    """The tile with the lightest best move: it is the quickest to search and likeliest to fail."""
    options, weakest = search.options[board.count], lowest_bit(tiles)
    while tiles:
        if options[lowest_bit(tiles), 0] < options[weakest, 0]:
            weakest = lowest_bit(tiles)
        tiles &= tiles - 1
    return weakest


@kernel
def _value(
    search: Expectimax, board: Board, lanes: Lanes, count: int, floor: int, hand: int
) -> tuple[int, int]:
    """A board's value. If `hand` is a tile, its value given that tile, and the move to make."""
    if search.stop:
        raise Halted
    rules, table = search.rules, search.table
    left = rules.tiles - board.count
    if hand == NO_TILE and (left == 0 or (left <= LAST_TILES and count <= MOST_LAYOUTS)):
        layouts = set_up(search.endgame, rules, board, search.rows, count)
        return endgame_value(search.endgame, layouts, floor), NO_MOVE
    tiles = 1 << hand if hand else (2 << rules.tiles) - 2 & ~board.laid
    bound, chosen = _weigh_tiles(search, board, count, tiles), NO_MOVE
    next_board, next_lanes = _new_board(), new_lanes()
    while tiles and bound > floor:
        tile, best = _take_weakest(search, board, tiles), 0
        tiles ^= 1 << tile
        bound -= _bound_of(search.options[board.count, tile, 0], left - 1)
        for option in search.options[board.count, tile]:
            value, bar = _bound_of(option, left - 1), max(best, floor - bound)
            if value <= bar:
                best = max(best, value)
                break
            cell, rotation = placement_of(option)
            copy_record(next_lanes, lanes)
            add_tile(codes_at(search.codes), board, cell, tile, rotation, next_lanes)
            value = recall(table, key_of(next_lanes, 0), key_of(next_lanes, 1), bar)
            if value == UNKNOWN:
                copy_record(next_board, board)
                lay(next_board, cell, tile, rotation)
                kept = follow(search.rows, count, tile, move_in(option))
                value = _value(search, next_board, next_lanes, kept, bar, NO_TILE)[0]
                take_back(search.rows, kept, tile)
                remember(table, key_of(next_lanes, 0), key_of(next_lanes, 1), left - 1, value, bar)
            if value > best:
                best, chosen = value, move_in(option)
        bound += best
    return bound, chosen
