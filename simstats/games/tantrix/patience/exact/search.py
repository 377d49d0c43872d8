"""Perfect play of loop patience: expectimax over the positions that can still win.

A *position* is a board and, with a peek, the tile in hand. It carries the layouts that extend the
board, at the front of one list. They name the moves worth trying and bound each from above, and a
position is left as soon as its bounds sum to no more than the floor. Values and floors are as in
`endgame`, and draws as in `branches`.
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
    MOVES,
    NO_MOVE,
    empty_rows,
    follow,
    placement_of,
    take_back,
)
from simstats.games.tantrix.patience.exact.branches import (
    Branches,
    Scales,
    weigh_hidden,
    weigh_peeking,
)
from simstats.games.tantrix.patience.exact.endgame import (
    FACTORIAL,
    MOST_LAYOUTS,
    NO_HAND,
    Endgame,
    Shortlists,
    endgame_value,
    set_up,
)
from simstats.games.tantrix.patience.exact.keys import (
    Lanes,
    add_tile,
    codes_at,
    codes_for,
    find_lanes,
    key_holding,
    new_lanes,
)
from simstats.games.tantrix.patience.exact.lattice import LAST_TILES, Lattice
from simstats.games.tantrix.patience.exact.weights import DROPPED_BITS, shape_weights
from simstats.games.tantrix.patience.rules import set_rules
from simstats.kernel.batch import Halted
from simstats.kernel.intrinsics import copy_record, count_bits, lowest_bit, scratch, select
from simstats.kernel.jit import inline, kernel
from simstats.kernel.records import Array, Record, field, pointer, record
from simstats.solving.pool import ThreadPool
from simstats.solving.transpositions import TranspositionTable, attach, expect, recall, remember

NO_TILE = cast(int, np.int64(0))  # a literal would have numba compile the recursion twice
ENDGAME_BITS = 6
NEIGHBOURS = 4  # the buckets over which one board's hands are spread
KNOWN_FIRST, BY_PROSPECT, BY_ORDERS = range(3)  # the orders in which branches are tried
SURE = 1 << 50  # above any prospect


@record
class Expectimax(Record):
    """One thread's working memory for the search."""

    stop: bool = field(np.bool_)  # set from another thread to end the search with Halted
    any_best: bool = field(np.bool_)  # lets the table decide between equally good moves
    table: TranspositionTable = field(TranspositionTable)
    loops: Any = pointer()
    codes: Any = pointer()
    scales: Scales = field(Scales)
    branches: Array = field(Branches, TILES)  # by tiles laid
    lattice: Lattice = field(Lattice)
    shortlists: Shortlists = field(Shortlists)
    endgames: Array = field(Endgame, 1 << ENDGAME_BITS)  # the latest, as one serves every hand


_new_board = scratch(Board)


def new_search(rules: Rules, table: Array) -> Expectimax:
    """`table` comes from `new_table`, and may be shared by searches under the same rules."""
    search = Expectimax()
    scales, game = search.scales, search.scales.rules
    set_rules(game, rules, loop=True)
    search.loops = catalogue(game.tiles, game.colour, game.holes)
    search.codes = codes_for(game.tiles, game.colour)
    scales.weights = shape_weights(game.tiles, game.colour, game.holes, game.forced)
    scales.rows = empty_rows(MOST_ROWS)
    attach(search.table, table)
    return search


def new_pool(rules: Rules, workers: int, table: Array) -> ThreadPool[Expectimax]:
    """Threads that share a table from `new_table`."""
    searches = [new_search(rules, table) for _ in range(workers)]
    # Compile on this thread, where Ctrl-C can cut it short.
    arguments = typeof(searches[0]), typeof(Board()), types.int64, types.int64
    cast(Any, position_value).compile(arguments)
    return ThreadPool(searches)


@kernel
def position_value(search: Expectimax, board: Board, hand: int, floor: int) -> int:
    """The value of a board of two tiles or more. `hand` is `NO_TILE` for a hidden stack."""
    codes, lanes = codes_at(search.codes), new_lanes()
    find_lanes(codes, board, lanes)
    check = key_holding(codes, lanes, hand)[1]
    place = _near(key_holding(codes, lanes, NO_TILE)[0], check, hand)
    value, exact = recall(search.table, place, check)
    if not exact and value > floor:
        count = list_rows(search, board)
        value = expectimax(search, board, lanes, count, hand, floor, NO_TILE)[0]
        remember(search.table, place, check, search.scales.rules.tiles - board.count, value, floor)
    return value


@kernel
def list_rows(search: Expectimax, board: Board) -> int:
    """List the layouts that extend a board, and return how many there are."""
    return list_all(catalogue_at(search.loops), board, search.scales.rows)


@kernel
def expectimax(
    search: Expectimax, board: Board, lanes: Lanes, count: int, hand: int, floor: int, drawn: int
) -> tuple[int, int]:
    """A position's value, from its first `count` layouts.

    If `drawn` is a tile: the value after that draw, and a best move or else `NO_MOVE`. Which of
    several it is does not depend on what the table holds, unless `any_best` is set.
    """
    if search.stop:
        raise Halted
    scales, left = search.scales, search.scales.rules.tiles - board.count
    unlaid = (2 << scales.rules.tiles) - 2 & ~board.laid
    draws = 1 << drawn if drawn else unlaid & ~(1 << hand)
    if not drawn and left <= LAST_TILES and count <= MOST_LAYOUTS:
        game = _endgame_for(search, lanes)
        if game.tag != lanes.sum[0]:
            set_up(game, search.lattice, scales.rules, board, scales.rows, count)
            game.tag = lanes.sum[0]
        return _finish(search, game, unlaid, hand, floor), NO_MOVE

    found, chosen = search.branches[board.count], NO_MOVE
    if hand:
        weigh_peeking(scales, board, count, hand, draws, found)
    for draw in range(1, TILES + 1):
        if not hand and draws >> draw & 1:
            weigh_hidden(scales, board, count, draw, found)
    bound = _bound_branches(found, draws, left - 1 - (hand != NO_TILE))
    if bound > floor:
        _key_branches(search, board, lanes, hand, draws)
        bound = _recall_branches(search.table, found, draws)

    next_board, next_lanes, order = _new_board(), new_lanes(), KNOWN_FIRST
    if drawn and not search.any_best:
        order = BY_PROSPECT if hand else BY_ORDERS
    while draws and bound > floor:
        draw, best = _weakest_draw(found, draws), 0
        draws ^= 1 << draw
        bound -= found.highest[draw]
        tile, next_hand = select(hand != 0, hand, draw), select(hand != 0, draw, 0)
        while True:
            bar = max(best, floor - bound)
            index = _next_branch(found, draw, bar, order)
            if index < 0:
                break
            branch = found.branch[index, draw]
            if not branch.exact:
                cell, rotation = placement_of(branch.move)
                copy_record(next_lanes, lanes)
                add_tile(codes_at(search.codes), board, cell, tile, rotation, next_lanes)
                game = _endgame_for(search, next_lanes)
                if game.tag == next_lanes.sum[0]:
                    value = _finish(search, game, unlaid ^ 1 << tile, next_hand, bar)
                else:
                    copy_record(next_board, board)
                    lay(next_board, cell, tile, rotation)
                    kept = follow(scales.rows, count, tile, branch.move)
                    value = expectimax(
                        search, next_board, next_lanes, kept, next_hand, bar, NO_TILE
                    )[0]
                    take_back(scales.rows, kept, tile)
                remember(search.table, branch.place, branch.check, left - 1, value, bar)
                branch.bound = value
            if branch.bound > best:
                best, chosen = branch.bound, branch.move
        for index in range(found.count[draw]):
            best = max(best, found.branch[index, draw].bound)
        bound += best
    return bound, chosen


@inline
def _endgame_for(search: Expectimax, lanes: Lanes) -> Endgame:
    """Where a board's endgame is kept. It is that board's if its tag is the first lane."""
    game: Endgame = search.endgames[lanes.sum[0] >> np.uint64(64 - ENDGAME_BITS)]
    return game


@inline
def _finish(search: Expectimax, game: Endgame, unlaid: int, hand: int, floor: int) -> int:
    unseen, layouts, held = game.stage, game.layouts, NO_HAND
    if hand:
        held = count_bits(unlaid & (1 << hand) - 1)
        unseen, layouts = unseen ^ 1 << held, game.playable[unseen, held]
    return endgame_value(game, search.shortlists, unseen, layouts, held, floor)


@inline
def _bound_branches(found: Branches, draws: int, unseen: int) -> int:
    """Bound each branch by its orders, and return the sum of each draw's highest bound."""
    total = 0
    while draws:
        draw, highest, prospect = lowest_bit(draws), 0, 0
        draws &= draws - 1
        for index in range(found.count[draw]):
            branch = found.branch[index, draw]
            branch.bound = min(branch.orders << DROPPED_BITS[unseen], FACTORIAL[unseen])
            highest, prospect = max(highest, branch.bound), prospect + branch.prospect
        found.prospect[draw] = prospect
        total += highest
    return total


@inline
def _key_branches(search: Expectimax, board: Board, lanes: Lanes, hand: int, draws: int) -> None:
    codes, found, first = codes_at(search.codes), search.branches[board.count], lowest_bit(draws)
    while draws:
        draw = lowest_bit(draws)
        draws &= draws - 1
        tile, next_hand = select(hand != 0, hand, draw), select(hand != 0, draw, 0)
        for index in range(found.count[draw]):
            branch, after = found.branch[index, draw], found.lanes[index]
            if draw == first or not hand:  # with a peek, all draws have the same moves
                cell, rotation = placement_of(branch.move)
                copy_record(after, lanes)
                add_tile(codes, board, cell, tile, rotation, after)
                found.place[index] = key_holding(codes, after, NO_TILE)[0]
            branch.check = key_holding(codes, after, next_hand)[1]
            branch.place = _near(found.place[index], branch.check, next_hand) * (branch.bound != 0)
            expect(search.table, branch.place)


@inline
def _near(place: int, check: int, hand: int) -> int:
    """A board's hands lie side by side in the table, since they are asked for together."""
    return place ^ (check >> 8) % NEIGHBOURS * (hand != NO_TILE)


@inline
def _recall_branches(table: TranspositionTable, found: Branches, draws: int) -> int:
    """Lower the bounds to what the table knows, and return the sum of each draw's highest."""
    total = 0
    while draws:
        draw, highest = lowest_bit(draws), 0
        draws &= draws - 1
        for index in range(found.count[draw]):
            branch = found.branch[index, draw]
            value, branch.exact = recall(table, branch.place, branch.check)
            branch.bound = min(branch.bound, value)
            highest = max(highest, branch.bound)
        found.highest[draw] = highest
        total += highest
    return total


@inline
def _weakest_draw(found: Branches, draws: int) -> int:
    """The draw with the worst prospects: it is the quickest to search and the likeliest to fail."""
    lowest = 1 << 62
    while draws:
        draw = lowest_bit(draws)
        draws &= draws - 1
        lowest = min(lowest, found.prospect[draw] << 4 | draw)
    return lowest & 15


@inline
def _next_branch(found: Branches, draw: int, bar: int, order: int) -> int:
    """The index of the most promising branch that could beat the bar, or -1."""
    chosen, highest = -1, 0
    for index in range(found.count[draw]):
        branch = found.branch[index, draw]
        promise = select(order == BY_ORDERS, branch.orders * MOVES + branch.move, branch.prospect)
        promise = select(branch.exact & (order == KNOWN_FIRST), SURE + branch.bound, promise)
        better = (branch.bound > bar) & (promise > highest)
        chosen, highest = select(better, index, chosen), select(better, promise, highest)
    return chosen
