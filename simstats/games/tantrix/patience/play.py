"""Playing deals of patience."""

import numpy as np

from simstats.games.tantrix.core.board import clear_board
from simstats.games.tantrix.core.tiles import TILES
from simstats.games.tantrix.patience.rules import PatienceView, is_won, list_moves, make_move
from simstats.kernel.batch import Batch, Policies, ask
from simstats.kernel.jit import inline, kernel
from simstats.kernel.records import Array, Record, field, record
from simstats.kernel.streams import Stream, shuffle, start_deal_stream, start_seat_stream

WIN, LONGEST, FIRST_TILE, UNDECIDED = range(4)  # rows of the table of results


@record
class Deal(Record):
    """The view, and what is hidden from it."""

    seen: PatienceView = field(PatienceView)
    stack: Array = field(np.int8, TILES)
    stream: Stream = field(Stream)


@inline
def start_deal(deal: Deal, seed: int, game: int) -> None:
    view, tiles = deal.seen, deal.seen.rules.tiles
    start_deal_stream(deal.stream, seed, game, 0)
    start_seat_stream(view.stream, seed, game, 0)
    for place in range(tiles):
        deal.stack[place] = place + 1
    shuffle(deal.stream, deal.stack, tiles)
    clear_board(view.board)
    view.stacked, view.undecided = (2 << tiles) - 2, False


@inline
def turn_up(deal: Deal, turn: int) -> None:
    """Take the next tile in hand and list its moves."""
    view = deal.seen
    view.tile = deal.stack[turn]
    view.stacked &= ~(1 << view.tile)
    for ahead in range(view.rules.peek):
        place = turn + 1 + ahead
        view.coming[ahead] = deal.stack[place] if place < view.rules.tiles else 0
    list_moves(view.rules, view.board, view.tile, view.moves)


@inline
def play_on(batch: Batch, policies: Policies, deal: Deal, first_turn: int) -> None:
    """Let the policy lay the rest of the stack."""
    view = deal.seen
    rules, board, moves = view.rules, view.board, view.moves
    for turn in range(first_turn, rules.tiles):
        turn_up(deal, turn)
        move = ask(batch, policies, 0, view, moves.count)
        make_move(rules, board, moves.cell[move], view.tile, moves.rotation[move])


@inline
def write_result(batch: Batch, deal: Deal, table: Array, index: int) -> None:
    rules, board = deal.seen.rules, deal.seen.board
    table[WIN, index] = is_won(rules, board)
    table[LONGEST, index] = board.longest[rules.colour]
    table[FIRST_TILE, index] = deal.stack[0]
    if rules.peek >= rules.tiles - 1:
        table[UNDECIDED, index] = deal.seen.undecided and not table[WIN, index]
    batch.done = index + 1


@kernel
def play_deals(batch: Batch, policies: Policies, deal: Deal, table: Array) -> None:
    for index in range(batch.count):
        start_deal(deal, batch.seed, batch.first + index)
        play_on(batch, policies, deal, 0)
        write_result(batch, deal, table, index)
