"""Features from a second move: this seat's own follow-up, and the next seat's likely reply."""

import numpy as np

from simstats.games.triominos.policies.afterstates import (
    ROUND_THE_TIP,
    begin_looking,
    find_tip,
    look_after,
    near_the_tip,
)
from simstats.games.triominos.policies.lookahead import (
    imagine_move,
    new_board,
    new_moves,
    next_seat,
    unseen_tiles,
)
from simstats.games.triominos.policies.prices import SURE, Tactics
from simstats.games.triominos.policies.tactics import chances_of_none, new_afterstate, table_value
from simstats.games.triominos.rules.board import CORNERS, FULL, Board
from simstats.games.triominos.rules.round import list_placements
from simstats.games.triominos.rules.shapes import SHAPE_OF_RING
from simstats.games.triominos.rules.state import Moves, TriominosView
from simstats.games.triominos.rules.tiles import PIPS, TILES
from simstats.kernel.intrinsics import count_bits, natural, select
from simstats.kernel.jit import inline, kernel
from simstats.kernel.records import Array

REPLY_FEATURES = 10
BEST, RUNNER_UP_GAP = range(2)  # of the follow-ups, by their value to `tactical`
# Each is a mean over the replies.
MY_SHAPE, STUCK, ONE_MOVE, CHOICE, THEIR_POINTS, NEW_SHAPES, DRAWN_SHAPES, OPENNESS = range(2, 10)
NO_VALUE = np.int64(-(1 << 40))
# By tile: a set of tiles.
_MORE_PIPS = ((PIPS[:, None] < PIPS) << np.arange(TILES)).sum(axis=1)
_SAME_PIPS = ((PIPS[:, None] == PIPS) << np.arange(TILES)).sum(axis=1)


@kernel
def describe_second_moves(
    view: TriominosView, tactics: Tactics, move: int, unit: float, row: Array
) -> None:
    """Fill in a placement's row. It stays 0 where tiles fit so easily that this would be slow."""
    hand = view.hand & ~(1 << view.moves.tile[move])
    if view.rules.matching != CORNERS or not hand:
        for index in range(REPLY_FEATURES):
            row[index] = 0
        return
    board, moves = new_board(), new_moves()
    imagine_move(view, move, board)
    list_placements(view.rules, board, hand | unseen_tiles(view), moves)
    _describe_follow_ups(view, tactics, board, moves, hand, 1 / (SURE * unit), row)
    _describe_replies(view, tactics, board, moves, hand, 1 / (SURE * unit), row)


@inline
def _describe_follow_ups(
    view: TriominosView,
    tactics: Tactics,
    board: Board,
    moves: Moves,
    hand: int,
    scale: float,
    row: Array,
) -> None:
    afterstate, best, second = new_afterstate(), NO_VALUE, NO_VALUE
    begin_looking(board, afterstate)
    for move in range(moves.placements):
        tile = natural(moves.tile[move])
        if hand >> tile & 1:
            look_after(board, CORNERS, moves, move, afterstate)
            value = SURE * tactics.own.shape_bonus[moves.shape[move]] + tactics.laying[tile]
            value += table_value(view, tactics, afterstate, hand & ~(1 << tile))
            best, second = max(best, value), max(second, min(best, value))
    row[BEST] = (best != NO_VALUE) * max(-4.0, min(best * scale, 4.0))
    row[RUNNER_UP_GAP] = (second != NO_VALUE) * min((best - second) * scale, 4.0)


@inline
def _after_reply(
    board: Board, moves: Moves, reply: int, bonuses: Array, hand: int, unseen: int
) -> tuple[int, int, int, int]:
    """Round a reply's tip: the tiles that fitted, those that fit, my best bonus, and all others."""
    own_slot, cell, tip, demand = find_tip(board, moves, reply)
    lost, gained, mine, others = board.fits[own_slot], 0, 0, 0
    for place in range(ROUND_THE_TIP):
        slot, ring, fits = near_the_tip(board, cell, tip, demand, place)
        fits, bonus = select(slot == FULL, 0, fits), bonuses[SHAPE_OF_RING[ring]]
        lost, gained = lost | board.fits[slot], gained | fits
        mine = max(mine, select(fits & hand != 0, bonus, 0))
        others += bonus * count_bits(fits & unseen)
    return lost, gained, mine, others


@inline
def _describe_replies(
    view: TriominosView,
    tactics: Tactics,
    board: Board,
    moves: Moves,
    hand: int,
    scale: float,
    row: Array,
) -> None:
    """The next seat is taken to lay a shape if it can, and else its highest tile, or to draw."""
    unseen, bonuses = unseen_tiles(view), tactics.own.shape_bonus
    theirs, none_of = chances_of_none(view, next_seat(view))
    fitting = twice = shaping = 0
    for move in range(moves.placements):
        tile = 1 << moves.tile[move]
        fitting, twice = fitting | tile, twice | fitting & tile
        shaping |= tile * (tactics.rival.shape_bonus[moves.shape[move]] > 0)
    drawn = none_of[count_bits(fitting & theirs)] // max(2 * count_bits(fitting & unseen), 1)
    my_shape = stuck = one_move = choice = points = new_shapes = drawn_shapes = openness = 0
    for reply in range(moves.placements):
        tile, pays = natural(moves.tile[reply]), tactics.rival.shape_bonus[moves.shape[reply]] > 0
        peers = select(pays, shaping, fitting & ~shaping) & theirs
        better = select(pays, 0, shaping & theirs) | peers & _MORE_PIPS[tile]
        equal = peers & _SAME_PIPS[tile]
        held = none_of[count_bits(better)] - none_of[count_bits(better | equal)]
        ways = count_bits(equal) + count_bits(equal & twice) * (not pays)
        chance = (equal >> tile & 1) * int(held / max(ways, 1))
        chance += drawn * (unseen >> tile & 1) * (view.pool > 0)
        left = unseen & ~(1 << tile)
        lost, gained, mine, others = _after_reply(board, moves, reply, bonuses, hand, left)
        fits = fitting & ~lost | twice | gained
        playable = count_bits(fits & hand)
        my_shape, choice = my_shape + chance * mine, choice + chance * min(playable, 4)
        stuck, one_move = stuck + chance * (playable == 0), one_move + chance * (playable == 1)
        points, new_shapes = points + chance * moves.points[reply], new_shapes + chance * others
        drawn_shapes += chance * others * (playable == 0)
        openness += chance * count_bits(fits & left)
    row[MY_SHAPE], row[THEIR_POINTS] = 4 * my_shape * scale, 2 * points * scale
    row[STUCK], row[ONE_MOVE], row[CHOICE] = (
        2 * stuck / SURE,
        2 * one_move / SURE,
        choice / SURE / 2,
    )
    row[NEW_SHAPES], row[DRAWN_SHAPES] = new_shapes * scale, 2 * drawn_shapes * scale
    row[OPENNESS] = 4 * openness / (SURE * max(count_bits(unseen), 1))
