"""The policy `planner` for loop patience: follow the likeliest layouts, and finish exactly.

A move is judged by looking past the known tiles and one unknown one, under the real rules, and
adding up the prospects of the layouts that are left. Early on only layouts without a hole count:
they are few and compact. The first moves are worked out once, as a book.
"""

import numpy as np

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
    QUEUE_BITS,
    Endgame,
    endgame_value,
    first_stage,
    set_up,
    value_knowing,
)
from simstats.games.tantrix.patience.exact.lattice import LAST_TILES
from simstats.games.tantrix.patience.exact.weights import (
    OPTIONS,
    Tally,
    move_in,
    weigh_moves,
    weight_of,
)
from simstats.games.tantrix.patience.policies.book.lookup import (
    NOT_IN_BOOK,
    BookIndex,
    index_of,
    look_up,
    open_book,
)
from simstats.games.tantrix.patience.policies.book.storage import OpeningBook
from simstats.games.tantrix.patience.policies.book.writing import (
    lay_path,
    new_board,
    no_moves,
    write_book,
)
from simstats.games.tantrix.patience.policies.loop.prospects import CERTAIN, prospects
from simstats.games.tantrix.patience.rules import PatienceRules, PatienceView, set_rules
from simstats.kernel.intrinsics import copy_record, count_bits, lowest_bit, pointer_to
from simstats.kernel.jit import inline, kernel
from simstats.kernel.once import built_once
from simstats.kernel.records import Array, Record, address_of, field, record

BOOK_DEPTH = 3
HOLES_COUNT_FROM = 9  # tiles still to lay
MOST_KNOWN = 4  # coming tiles that the look-ahead follows
WIDTH = 4  # moves tried for each tile,
NARROWING = 4  # of those that weigh at least this fraction of the heaviest
EVEN_CHANCE = CERTAIN // 5  # the sum of prospects that is taken for a chance of one half
NEXT_TILE = (1 << QUEUE_BITS) - 1
WITHOUT_HOLES, ALL_WINNING = 0, 1


@record
class Planner(Record):
    rules: PatienceRules = field(PatienceRules)
    book: BookIndex = field(BookIndex)
    loops: Array = field(np.int64, 2)  # addresses, by WITHOUT_HOLES or ALL_WINNING
    prospects: Array = field(np.int64, 2)
    weights: int = field()  # the prospects that go with the rows
    rows: int = field()
    tally: Tally = field(Tally)
    endgame: Endgame = field(Endgame)
    options: Array = field(np.int64, TILES, OPTIONS)  # by tiles laid


_planner_at = pointer_to(Planner)


@kernel
def planner(view: PatienceView) -> int:
    if view.moves.count == 1:
        return 0
    own = _planner_at(view.workspace)
    index = look_up(own.book, view)
    if index != NOT_IN_BOOK:
        return index
    left = view.rules.tiles - view.board.count
    if left <= LAST_TILES + 1:
        return index_of(view.moves, _finish(own, view))
    queue = 0
    for ahead in range(MOST_KNOWN):
        queue |= view.coming[ahead] << ahead * QUEUE_BITS
    for kind in range(int(left <= HOLES_COUNT_FROM), 2):
        move = _judge(own, view.board, _list(own, view.board, kind), view.tile, queue, 1)[1]
        if move != NO_MOVE:
            return index_of(view.moves, move)
    return 0


def workspace(rules: Rules) -> Planner:
    settings = rules["tiles"], rules["colour"], rules["forced"], rules["holes"]
    own, contents = _new_planner(*settings), _book(*settings)
    open_book(own.book, contents, own.rules)
    return own


def _new_planner(tiles: int, colour: str, forced: bool, holes: bool) -> Planner:
    own = Planner()
    rules = {"tiles": tiles, "colour": colour, "forced": forced, "holes": holes, "peek": 0}
    set_rules(own.rules, rules, loop=True)
    for kind, with_holes in ((WITHOUT_HOLES, False), (ALL_WINNING, holes)):
        own.loops[kind] = address_of(catalogue(tiles, own.rules.colour, with_holes))
        own.prospects[kind] = address_of(prospects(tiles, own.rules.colour, with_holes, forced))
    own.kept = empty_rows(MOST_ROWS)
    own.rows = address_of(own.kept)
    return own


@built_once
def _book(tiles: int, colour: str, forced: bool, holes: bool) -> OpeningBook:
    own = _new_planner(tiles, colour, forced, holes)

    def choose(paths: Array) -> Array:
        moves = no_moves(paths)
        for path, chosen in zip(paths, moves, strict=True):
            _choose_moves(own, path, chosen)
        return moves

    depth = min(BOOK_DEPTH, tiles - HOLES_COUNT_FROM - 1)
    return write_book(own.rules, depth, choose)


@kernel
def _choose_moves(own: Planner, path: Array, moves: Array) -> None:
    board = new_board()
    lay_path(board, path)
    count = _list(own, board, WITHOUT_HOLES)
    for tile in range(1, own.rules.tiles + 1):
        if not board.laid >> tile & 1:
            moves[tile] = _judge(own, board, count, tile, 0, 1)[1]


@kernel
def _list(own: Planner, board: Board, kind: int) -> int:
    own.weights = own.prospects[kind]
    return list_all(catalogue_at(own.loops[kind]), board, own.rows)


@inline
def _weigh(own: Planner, board: Board, count: int, tile: int) -> Array:
    options = own.options[board.count]
    weigh_moves(own.tally, own.weights, own.rules, board, own.rows, count, tile, options)
    return options


@inline
def _make(own: Planner, board: Board, count: int, tile: int, option: int, after: Board) -> int:
    """Play an option on a copy of the board, and return how many layouts are left."""
    cell, rotation = placement_of(option)
    copy_record(after, board)
    lay(after, cell, tile, rotation)
    return follow(own.rows, count, tile, move_in(option))


@kernel
def _judge(
    own: Planner, board: Board, count: int, tile: int, queue: int, draws: int
) -> tuple[int, int]:
    """The best move's rough chance and the move, looking past the queue and `draws` more tiles."""
    options = _weigh(own, board, count, tile)
    heaviest = weight_of(options[0])
    if heaviest == 0 or (queue == 0 and draws == 0):
        return CERTAIN * heaviest // (heaviest + EVEN_CHANCE), move_in(options[0])
    after, best, chosen = new_board(), -1, NO_MOVE
    for option in options[:WIDTH]:
        if weight_of(option) * NARROWING < heaviest:
            break
        kept, total = _make(own, board, count, tile, option, after), 0
        coming = 1 << (queue & NEXT_TILE) if queue else (2 << own.rules.tiles) - 2 & ~after.laid
        choices, later = count_bits(coming), draws - (queue == 0)
        while coming:
            total += _judge(own, after, kept, lowest_bit(coming), queue >> QUEUE_BITS, later)[0]
            coming &= coming - 1
        take_back(own.rows, kept, tile)
        if total // choices > best:
            best, chosen = total // choices, move_in(option)
    return best, chosen


@inline
def _finish(own: Planner, view: PatienceView) -> int:
    """The best move when at most `LAST_TILES` follow the one in hand."""
    queue = known = 0
    while view.coming[known]:
        earlier = view.stacked & (1 << view.coming[known]) - 1
        queue |= count_bits(earlier) + 1 << known * QUEUE_BITS
        known += 1
    count, after, best, chosen = _list(own, view.board, ALL_WINNING), new_board(), 0, NO_MOVE
    for option in _weigh(own, view.board, count, view.tile):
        if option == 0 or best == FACTORIAL[count_bits(view.stacked) - known]:
            break
        kept = _make(own, view.board, count, view.tile, option, after)
        layouts = set_up(own.endgame, own.rules, after, own.rows, kept)
        take_back(own.rows, kept, view.tile)
        if queue:
            value = value_knowing(own.endgame, first_stage(own.endgame), layouts, queue)
        else:
            value = endgame_value(own.endgame, layouts, best)
        if value > best:
            best, chosen = value, move_in(option)
    return chosen
