"""Features from a second move: this seat's own follow-up, and the next seat's likely reply."""

import numpy as np

from simstats.games.triominos.policies.afterstates import (
    ROUND_THE_TIP,
    begin_looking,
    look_after,
    near_the_tip,
)
from simstats.games.triominos.policies.expert.takebacks import lay_for_now, new_takeback, take_back
from simstats.games.triominos.policies.lookahead import new_moves, next_seat, unseen_tiles
from simstats.games.triominos.policies.prices import SURE, Tactics
from simstats.games.triominos.policies.tactics import chances_of_none, new_afterstate, table_value
from simstats.games.triominos.rules.board import CORNERS, FULL, Board, at_corner
from simstats.games.triominos.rules.round import list_placements
from simstats.games.triominos.rules.shapes import SHAPE_OF_RING
from simstats.games.triominos.rules.state import Moves, TriominosView
from simstats.games.triominos.rules.tiles import FACE, FITTING, PIPS, TILES
from simstats.kernel.intrinsics import count_bits, natural, scratch, select
from simstats.kernel.jit import inline, kernel
from simstats.kernel.records import Array, Record, field, record

REPLY_FEATURES = 10
BEST, RUNNER_UP_GAP = range(2)  # of the follow-ups, by their value to `tactical`
# Each is a mean over the replies.
MY_SHAPE, STUCK, ONE_MOVE, CHOICE, THEIR_POINTS, NEW_SHAPES, DRAWN_SHAPES, OPENNESS = range(2, 10)
NO_VALUE = np.int64(-(1 << 40))
# By tile: a set of tiles.
_MORE_PIPS = ((PIPS[:, None] < PIPS) << np.arange(TILES)).sum(axis=1)
_SAME_PIPS = ((PIPS[:, None] == PIPS) << np.arange(TILES)).sum(axis=1)


@record
class _RoundTheTip(Record):
    """What all replies in one cell have in common. The arrays are by place in the cell's ring."""

    cell: int = field()
    tip: int = field()
    lost: int = field()  # the set of tiles that fitted in these places
    key: Array = field(np.int64, ROUND_THE_TIP)
    shift: Array = field(np.int64, ROUND_THE_TIP)
    allowed: Array = field(np.int64, ROUND_THE_TIP)  # every tile, or none if it stays closed
    bonus: Array = field(np.int64, ROUND_THE_TIP)


_new_round_the_tip = scratch(_RoundTheTip)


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
    board, moves, before, scale = view.board, new_moves(), new_takeback(), 1 / (SURE * unit)
    mine = view.moves
    lay_for_now(board, mine.cell[move], mine.tile[move], mine.rotation[move], before)
    list_placements(view.rules, board, hand, moves)
    _describe_follow_ups(view, tactics, board, moves, hand, scale, row)
    fitting, twice = _tiles_in(moves, 0, 0)
    list_placements(view.rules, board, unseen_tiles(view), moves)
    placeable = _tiles_in(moves, fitting, twice)
    _describe_replies(view, tactics, board, moves, hand, placeable, scale, row)
    take_back(board, before)


@inline
def _tiles_in(moves: Moves, once: int, twice: int) -> tuple[int, int]:
    """Add to the sets of the tiles that have a placement, and that have several."""
    for move in range(moves.placements):
        tile = 1 << moves.tile[move]
        once, twice = once | tile, twice | once & tile
    return once, twice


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
        look_after(board, CORNERS, moves, move, afterstate)
        value = SURE * tactics.own.shape_bonus[moves.shape[move]] + tactics.laying[tile]
        value += table_value(view, tactics, afterstate, hand & ~(1 << tile))
        best, second = max(best, value), max(second, min(best, value))
    row[BEST] = (best != NO_VALUE) * max(-4.0, min(best * scale, 4.0))
    row[RUNNER_UP_GAP] = (second != NO_VALUE) * min((best - second) * scale, 4.0)


@inline
def _survey(board: Board, cell: int, bonuses: Array, around: _RoundTheTip) -> None:
    own_slot = board.slot_of[cell]
    tip, lost = board.tip_in[own_slot], board.fits[own_slot]
    for place in range(ROUND_THE_TIP):
        slot, ring, key, shift = near_the_tip(board, cell, tip, place)
        around.key[place], around.shift[place] = key, shift
        around.allowed[place] = select(slot == FULL, 0, -1)
        around.bonus[place], lost = bonuses[SHAPE_OF_RING[ring]], lost | board.fits[slot]
    around.cell, around.tip, around.lost = cell, tip, lost


@inline
def _after_reply(around: _RoundTheTip, face: int, hand: int, unseen: int) -> tuple[int, int, int]:
    """Round a reply's tip: the tiles that then fit, my best bonus, and the sum of all others."""
    demand, gained, mine, others = at_corner(face, around.tip), 0, 0, 0
    for place in range(ROUND_THE_TIP):
        fits = FITTING[natural(around.key[place] | demand << around.shift[place])]
        fits, bonus = fits & around.allowed[place], around.bonus[place]
        gained, mine = gained | fits, max(mine, select(fits & hand != 0, bonus, 0))
        others += bonus * count_bits(fits & unseen)
    return gained, mine, others


@inline
def _describe_replies(
    view: TriominosView,
    tactics: Tactics,
    board: Board,
    moves: Moves,
    hand: int,
    placeable: tuple[int, int],
    scale: float,
    row: Array,
) -> None:
    """The next seat is taken to lay a shape if it can, and else its highest tile, or to draw."""
    unseen, bonuses = unseen_tiles(view), tactics.own.shape_bonus
    theirs, none_of = chances_of_none(view, next_seat(view))
    (fitting, twice), shaping = placeable, 0
    for move in range(moves.placements):
        shaping |= (1 << moves.tile[move]) * (tactics.rival.shape_bonus[moves.shape[move]] > 0)
    drawn = none_of[count_bits(fitting & theirs)] // max(2 * count_bits(fitting & unseen), 1)
    my_shape = stuck = one_move = choice = points = new_shapes = drawn_shapes = openness = 0
    around = _new_round_the_tip()
    around.cell = -1
    for reply in range(moves.placements):
        tile, pays = natural(moves.tile[reply]), tactics.rival.shape_bonus[moves.shape[reply]] > 0
        peers = select(pays, shaping, fitting & ~shaping) & theirs
        better = select(pays, 0, shaping & theirs) | peers & _MORE_PIPS[tile]
        equal = peers & _SAME_PIPS[tile]
        held = none_of[count_bits(better)] - none_of[count_bits(better | equal)]
        ways = count_bits(equal) + count_bits(equal & twice) * (not pays)
        chance = (equal >> tile & 1) * int(held / max(ways, 1))
        chance += drawn * (view.pool > 0)
        left = unseen & ~(1 << tile)
        if moves.cell[reply] != around.cell:  # a cell's placements are listed together
            _survey(board, natural(moves.cell[reply]), bonuses, around)
        face = FACE[tile, natural(moves.rotation[reply])]
        gained, mine, others = _after_reply(around, face, hand, left)
        fits = fitting & ~around.lost | twice | gained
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
