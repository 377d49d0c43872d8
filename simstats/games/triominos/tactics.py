"""The policy `tactical`: it looks at the table that each placement would leave.

Values are in points times SURE, and a chance of 1 is SURE, so that all arithmetic is exact.
"""

from math import comb

import numpy as np

from simstats.games.options import Rules
from simstats.games.triominos.board import CORNERS, Board, fitting_tiles, playable_slots
from simstats.games.triominos.configure import new_match
from simstats.games.triominos.lookahead import imagine_move, new_board, next_seat, unseen_tiles
from simstats.games.triominos.scoring import draw_cost
from simstats.games.triominos.shapes import shape_at
from simstats.games.triominos.state import MOST_MOVES, TriominosRules, TriominosView
from simstats.games.triominos.tiles import FITTING, NUMBERS, PARTNERS, TILES
from simstats.kernel.bits import count_bits, lowest_bit
from simstats.kernel.jit import inline, kernel
from simstats.kernel.records import Array, Record, field, pointer_to, record
from simstats.kernel.streams import pick_best

SURE = 1024
LARGEST_HAND = 15  # a larger one is judged as if it had this size

WEIGHTS = {
    "tile": 0.5,
    "threat": 1.0,
    "drawn_threat": 1.0,
    "prospect": 0.8,
    "more_prospects": 0.4,
    "they_are_stuck": 1.0,
    "their_race": 0.5,
    "i_am_stuck": 0.8,
    "one_way_on": 0.3,
    "my_race": 0.5,
    "playable": 0.2,
    "linked": 0.1,
    "triple": 0.4,
    "double": 0.1,
    "burden": 0.3,
}


def _chances_of_none() -> Array:
    """[tiles it may hold, hand size, tiles wanted] -> the chance that a hand has none of them."""
    sizes = range(TILES + 1)
    hands = np.array([[comb(n, held) for n in sizes] for held in range(LARGEST_HAND + 1)])
    table = np.zeros((TILES + 1, LARGEST_HAND + 1, TILES + 1), np.int16)
    for n in sizes:
        table[n, :, : n + 1] = SURE * hands[:, n::-1] // np.maximum(hands[:, [n]], 1)
    return table


_NONE_OF = _chances_of_none()


@record
class Tactics(Record):
    """What each thing is worth under the rules in force."""

    laying: Array = field(np.int64, TILES)  # a tile, for its points and for being rid of it
    threat: int = field()
    drawn_threat: int = field()
    prospect: int = field()
    more_prospects: int = field()
    they_are_stuck: Array = field(np.int64, LARGEST_HAND + 1)  # by hand size
    i_am_stuck: int = field()
    one_way_on: int = field()
    playable: Array = field(np.int64, LARGEST_HAND + 1)
    linked: Array = field(np.int64, LARGEST_HAND + 1)
    burden: int = field()
    values: Array = field(np.int64, MOST_MOVES)


tactics_at = pointer_to(Tactics)


def plan(rules: Rules) -> Tactics:
    tactics = Tactics()
    fill_in(tactics, rules)
    return tactics


def fill_in(tactics: Tactics, rules: Rules) -> None:
    scoring = new_match(rules).seen.rules.scoring
    weight = {name: SURE * value for name, value in WEIGHTS.items()}
    for name in ("threat", "drawn_threat", "prospect", "more_prospects"):
        setattr(tactics, name, weight[name])
    # Rough prices: of a turn with nothing to lay, and of being the one who goes out.
    draws = 0.5 if scoring.first_draw_only else min(2, rules["max_draws"])
    stuck = (
        1 + draws * scoring.draw_penalty + (scoring.pass_penalty + scoring.tile_points.mean()) / 4
    )
    race = scoring.out_bonus + 5 * scoring.leftover_points.mean()
    size = np.arange(LARGEST_HAND + 1).clip(1)
    tactics.they_are_stuck = weight["they_are_stuck"] * stuck + weight["their_race"] * race / size
    tactics.i_am_stuck, tactics.one_way_on = (
        weight[n] * stuck for n in ("i_am_stuck", "one_way_on")
    )
    tactics.playable = weight["playable"] * stuck + weight["my_race"] * race / size**2
    tactics.linked = weight["linked"] * (stuck + race / size)
    awkward = np.array([weight["triple"], weight["double"], 0])[[len(set(n)) - 1 for n in NUMBERS]]
    points = (scoring.tile_points + scoring.leftover_points) / 2
    tactics.laying = weight["tile"] * points + awkward * (stuck + race / 8)
    tactics.burden = weight["burden"] * race / 4


@inline
def _earners(rules: TriominosRules, board: Board, slot: int) -> int:
    """The set of tiles that would be paid for the shape in a slot."""
    if rules.matching != CORNERS and rules.shapes_must_match:
        return FITTING[board.key_at[board.cell_in[slot]]]
    return board.fits[slot]


@inline
def _bonus(rules: TriominosRules, board: Board, slot: int) -> int:
    return rules.scoring.shape_bonus[shape_at(board, board.cell_in[slot])]


@inline
def _hand_value(tactics: Tactics, hand: int, fitting: int) -> int:
    """For tiles that fit now, and for tiles that would fit beside those."""
    size, playable = min(count_bits(hand), LARGEST_HAND), hand & fitting
    count, linked = count_bits(playable), 0
    while playable:
        linked |= PARTNERS[lowest_bit(playable)]
        playable &= playable - 1
    return (
        count * tactics.playable[size]
        + count_bits(linked & hand & ~fitting) * tactics.linked[size]
        - (count == 0) * tactics.i_am_stuck
        - (count == 1) * tactics.one_way_on
    )


@inline
def _table_value(view: TriominosView, tactics: Tactics, board: Board, hand: int) -> int:
    rules, rival, unseen = view.rules, next_seat(view), unseen_tiles(view)
    theirs, their_size = unseen & ~view.lacks[rival], min(view.hand_sizes[rival], LARGEST_HAND)
    none_of, fitting = _NONE_OF[count_bits(theirs), their_size], fitting_tiles(board)
    stuck = none_of[count_bits(fitting & theirs)]
    threat = drawn_threat = best = prospects = 0
    slots = playable_slots(board, hand | unseen)
    while slots:
        slot = lowest_bit(slots)
        slots &= slots - 1
        bonus, earners = _bonus(rules, board, slot), _earners(rules, board, slot)
        safe = none_of[count_bits(earners & theirs)]
        prospect = bonus * safe * (earners & hand != 0)
        best, prospects = max(best, prospect), prospects + prospect
        threat += bonus * (SURE - safe)
        drawn_threat += bonus * count_bits(earners & unseen)
    drawn_threat = drawn_threat * stuck * (view.pool > 0) // (count_bits(fitting & unseen) + 1)
    return (
        _hand_value(tactics, hand, fitting)
        + (
            stuck * tactics.they_are_stuck[their_size]
            + best * tactics.prospect
            + (prospects - best) * tactics.more_prospects
            - threat * tactics.threat
            - drawn_threat * tactics.drawn_threat
        )
        // SURE
    )


@kernel
def weigh_placements(view: TriominosView, tactics: Tactics) -> None:
    """Fill in `tactics.values`."""
    moves, board = view.moves, new_board()
    for index in range(moves.placements):
        tile = moves.tile[index]
        bonus = moves.points[index] - view.rules.scoring.tile_points[tile]
        value, hand = SURE * bonus + tactics.laying[tile], view.hand & ~(1 << tile)
        if hand:
            imagine_move(view, index, board)
            value += _table_value(view, tactics, board, hand)
        tactics.values[index] = value


@kernel
def _drawing_pays(view: TriominosView, tactics: Tactics, chosen: int) -> bool:
    """Whether the chance of a better shape is worth the penalty and one more tile to get rid of."""
    rules, board, unseen = view.rules, view.board, unseen_tiles(view)
    in_hand, gain = rules.scoring.shape_bonus[view.moves.shape[chosen]], 0
    slots = playable_slots(board, unseen)
    while slots:
        slot = lowest_bit(slots)
        slots &= slots - 1
        better = max(_bonus(rules, board, slot) - in_hand, 0)
        gain += better * count_bits(_earners(rules, board, slot) & unseen)
    cost = SURE * draw_cost(rules.scoring, view) + tactics.burden
    return SURE * gain > cost * count_bits(unseen)


@kernel
def tactical(view: TriominosView) -> int:
    tactics, moves = tactics_at(view.workspace), view.moves
    weigh_placements(view, tactics)
    chosen = pick_best(view.stream, tactics.values, moves.placements)
    if moves.count > moves.placements and _drawing_pays(view, tactics, chosen):
        return moves.placements
    return chosen
