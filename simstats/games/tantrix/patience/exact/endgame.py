"""The exact search of the last six tiles, on sets of layouts alone, with no board.

A *value* is the number of orders of the unseen tiles that perfect play wins. A search given a
`floor` returns the value if it is above the floor, and otherwise an upper bound that is not.
"""

import math

import numpy as np

from simstats.games.tantrix.core.board import Board
from simstats.games.tantrix.core.tiles import TILES
from simstats.games.tantrix.loops.rows import MOVES, Row, row_of
from simstats.games.tantrix.patience.exact.lattice import LAST_TILES, STAGES, Lattice, find_playable
from simstats.games.tantrix.patience.rules import PatienceRules
from simstats.kernel.intrinsics import count_bits, lowest_bit, select
from simstats.kernel.jit import inline, kernel
from simstats.kernel.records import Array, Record, field, record

MOST_LAYOUTS = 62  # a set of them is one positive integer
FACTORIAL = np.array([math.factorial(count) for count in range(TILES + 1)])
MEMO_BITS = 10
SCATTER = np.uint64(0x9E3779B97F4A7C15)
GROUP_BITS = 6
QUEUE_BITS = 4


@record
class Endgame(Record):
    lattice: Lattice = field(Lattice)
    count: int = field()  # layouts that can still be reached
    serial: int = field()  # of this endgame, so that the memo needs no clearing
    alone: Array = field(np.uint16, STAGES, MOST_LAYOUTS)  # the value of following one layout
    playable: Array = field(np.int64, STAGES, LAST_TILES)  # the layouts in which a tile can go next
    move: Array = field(np.uint16, LAST_TILES, MOST_LAYOUTS)
    with_move: Array = field(np.int64, LAST_TILES, MOVES)  # the layouts that agree on a move
    memo: Array = field(np.int64, 1 << MEMO_BITS, 4)  # layouts, serial and stage, value, is exact
    # [tiles waiting, tile] -> each move's bound, with a layout that has the move in the low bits
    options: Array = field(np.int32, LAST_TILES + 1, LAST_TILES, MOST_LAYOUTS + 1)


@kernel
def set_up(game: Endgame, rules: PatienceRules, board: Board, rows: int, count: int) -> int:
    """Take in the first `MOST_LAYOUTS` reachable layouts, and return the set of them."""
    lattice, waiting = game.lattice, (2 << rules.tiles) - 2 & ~board.laid
    lattice.size, lattice.bound = count_bits(waiting), waiting * rules.forced
    for tile in range(LAST_TILES):
        for layout in range(game.count):
            game.with_move[tile, game.move[tile, layout]] = 0
        lattice.number[tile] = select(waiting != 0, lowest_bit(waiting), 0)
        waiting &= waiting - 1
    for stage in range(STAGES):
        for tile in range(LAST_TILES):
            game.playable[stage, tile] = 0
    game.count, game.serial = 0, game.serial + 1
    for index in range(count):
        stages = find_playable(lattice, board, row_of(rows, index))
        if stages:
            _add_layout(game, row_of(rows, index), stages)
            if game.count == MOST_LAYOUTS:
                break
    return (1 << game.count) - 1


@inline
def first_stage(game: Endgame) -> int:
    return (1 << game.lattice.size) - 1


@inline
def _add_layout(game: Endgame, row: Row, stages: int) -> None:
    layout = game.count & STAGES - 1
    game.count += 1
    for tile in range(LAST_TILES):
        move = game.move[tile, layout] = row.column[game.lattice.number[tile]] & MOVES - 1
        game.with_move[tile, move] |= 1 << layout
    game.alone[0, layout] = 1
    stages ^= 1
    while stages:
        stage, value = lowest_bit(stages), 0
        stages ^= 1 << stage
        for tile in range(LAST_TILES):
            playable = game.lattice.playable[tile] >> stage & 1
            value += game.alone[stage ^ 1 << tile, layout] & -playable
            game.playable[stage, tile] |= playable << layout
        game.alone[stage, layout] = value


@inline
def _agreeing(game: Endgame, tile: int, layout: int, layouts: int) -> int:
    return int(game.with_move[tile, game.move[tile, layout]] & layouts)


@inline
def _sum_alone(game: Endgame, stage: int, layouts: int) -> int:
    """An upper bound, as each won order ends in some layout. It is exact for a single layout."""
    total = 0
    while layouts:
        total += game.alone[stage, lowest_bit(layouts)]
        layouts &= layouts - 1
    return total


@kernel
def endgame_value(game: Endgame, layouts: int, floor: int) -> int:
    """The value of the board that was set up, with the stack hidden."""
    bound = _sum_alone(game, first_stage(game), layouts)
    if bound <= floor or game.count <= 1:
        return bound
    if game.lattice.size <= 3:
        return value_knowing(game, first_stage(game), layouts, 0)
    return _value(game, first_stage(game), layouts, floor)


@inline
def _value_of_three(game: Endgame, stage: int, layouts: int) -> int:
    """After one of three tiles, an order is won if any layout lets its first tile be laid."""
    value, tiles = 0, stage
    for _ in range(3):
        tile = lowest_bit(tiles)
        tiles &= tiles - 1
        rest = stage ^ 1 << tile
        first = game.playable[rest, lowest_bit(rest)]
        second = game.playable[rest, lowest_bit(rest & rest - 1)]
        movers = game.playable[stage, tile] & layouts
        best, others = int(movers != 0), movers & first
        while others:
            group = _agreeing(game, tile, lowest_bit(others), movers)
            best |= (group & second != 0) << 1
            others &= ~group
        value += min(best, 2)
    return value


@inline
def _list_options(game: Endgame, stage: int, layouts: int, tile: int, options: Array) -> int:
    """Sort a tile's moves by falling bound, end them with a 0, and return the highest bound."""
    movers, count = game.playable[stage, tile] & layouts, 0
    most = FACTORIAL[count_bits(stage) - 1]
    while movers:
        layout = lowest_bit(movers)
        group = _agreeing(game, tile, layout, movers)
        movers ^= group
        option = _sum_alone(game, stage ^ 1 << tile, group) << GROUP_BITS | layout
        for place in range(count):
            options[place], option = max(options[place], option), min(options[place], option)
        options[count] = option
        count += 1
    options[count] = 0
    return min(most, options[0] >> GROUP_BITS)


@kernel
def _value(game: Endgame, stage: int, layouts: int, floor: int) -> int:
    """For a stage of four tiles or more."""
    scattered = np.uint64(layouts + stage * 0x1234567) * SCATTER
    memo, label = game.memo[scattered >> np.uint64(64 - MEMO_BITS)], game.serial * STAGES + stage
    if memo[0] == layouts and memo[1] == label and (memo[3] or memo[2] <= floor):
        return int(memo[2])
    size, bound = count_bits(stage), 0
    most = FACTORIAL[size - 1]
    for tile in range(LAST_TILES):
        bound += _list_options(game, stage, layouts, tile, game.options[size, tile])
    for tile in range(LAST_TILES):
        if bound <= floor:
            break
        options, rest, best = game.options[size, tile], stage ^ 1 << tile, 0
        bound -= min(most, options[0] >> GROUP_BITS)
        for option in options:
            value, bar = min(most, option >> GROUP_BITS), max(best, floor - bound)
            if value <= bar:
                best = max(best, value)
                break
            group = _agreeing(game, tile, option & STAGES - 1, game.playable[stage, tile] & layouts)
            if group & group - 1 and size == 4:
                value = _value_of_three(game, rest, group)
            elif group & group - 1:
                value = _value(game, rest, group, bar)
            best = max(best, value)
        bound += best
    memo[0], memo[1], memo[2], memo[3] = layouts, label, bound, bound > floor
    return bound


@kernel
def value_knowing(game: Endgame, stage: int, layouts: int, queue: int) -> int:
    """The value when the next tiles are known, and one more comes into sight with each move.

    `queue` holds each known tile plus one in `QUEUE_BITS` bits, the next tile lowest.
    """
    if stage == 0 or layouts == 0:
        return int(layouts != 0)
    unseen, length = stage, 0
    while queue >> length:
        unseen ^= 1 << (queue >> length & (1 << QUEUE_BITS) - 1) - 1
        length += QUEUE_BITS
    value, turns = 0, max(count_bits(unseen), 1)
    for _ in range(turns):
        longer = queue | select(unseen != 0, lowest_bit(unseen) + 1, 0) << length
        unseen &= unseen - 1
        tile, best = (longer & (1 << QUEUE_BITS) - 1) - 1, 0
        movers = game.playable[stage, tile] & layouts
        while movers and best < FACTORIAL[turns - 1]:
            group = _agreeing(game, tile, lowest_bit(movers), movers)
            movers ^= group
            best = max(best, value_knowing(game, stage ^ 1 << tile, group, longer >> QUEUE_BITS))
        value += best
    return value
