"""Playing duels."""

import numpy as np

from simstats.games.tantrix.core.board import clear_board
from simstats.games.tantrix.core.tiles import TILES
from simstats.games.tantrix.duel.rules import (
    SEATS,
    DuelView,
    lead,
    longest_line,
    make_move,
    take_tile,
)
from simstats.kernel.batch import Batch, Policies, ask
from simstats.kernel.jit import inline, kernel
from simstats.kernel.records import Array, Record, field, record
from simstats.kernel.streams import Stream, shuffle, start_deal_stream, start_seat_stream

ALL_TILES = (2 << TILES) - 2
WIN, TIE, LONGEST, LAID, SET_ASIDE = 0, 2, 3, 5, 7  # rows of the table; seat 1 follows seat 0


@record
class Duel(Record):
    """The view, what is hidden from it, and what happened to each tile of the stack."""

    seen: DuelView = field(DuelView)
    stack: Array = field(np.int8, TILES)
    stream: Stream = field(Stream)
    seat_streams: Array = field(np.uint64, SEATS)  # each lent to the view in its seat's turn
    drawn_by: Array = field(np.int8, TILES)
    kept_turn: Array = field(np.int8, TILES)
    longest_after: Array = field(np.int8, TILES, SEATS)
    laid_by: Array = field(np.int64, SEATS)


@inline
def start_duel(duel: Duel, seed: int, game: int) -> None:
    view = duel.seen
    for seat in range(SEATS):
        start_seat_stream(duel.stream, seed, game, seat)
        duel.seat_streams[seat] = duel.stream.state
        duel.laid_by[seat] = 0
    start_deal_stream(duel.stream, seed, game, 0)
    for place in range(TILES):
        duel.stack[place] = place + 1
    shuffle(duel.stream, duel.stack, TILES)
    clear_board(view.board)
    view.stacked, view.seat = ALL_TILES, 0


@inline
def play_tile(batch: Batch, policies: Policies, duel: Duel, place: int) -> None:
    view, seat = duel.seen, duel.seen.seat
    take_tile(view, duel.stack[place])
    for ahead in range(view.rules.peek):
        view.coming[ahead] = duel.stack[place + 1 + ahead] if place + 1 + ahead < TILES else 0
    if view.moves.count > 0:
        view.stream.state = duel.seat_streams[seat]
        move = ask(batch, policies, seat, view, view.moves.count)
        duel.seat_streams[seat] = view.stream.state
        make_move(view, move)
        duel.laid_by[seat] += 1
    duel.drawn_by[place], duel.kept_turn[place] = seat, view.seat == seat
    for each in range(SEATS):
        duel.longest_after[place, each] = longest_line(view, each)


@kernel
def play_duels(batch: Batch, policies: Policies, duel: Duel, table: Array) -> None:
    view = duel.seen
    for index in range(batch.count):
        start_duel(duel, batch.seed, batch.first + index)
        for place in range(TILES):
            play_tile(batch, policies, duel, place)
        for seat in range(SEATS):
            table[WIN + seat, index] = lead(view, seat) > 0
            table[LONGEST + seat, index] = longest_line(view, seat)
            table[LAID + seat, index] = duel.laid_by[seat]
        table[TIE, index] = lead(view, 0) == 0
        table[SET_ASIDE, index] = TILES - view.board.count
        batch.done = index + 1
