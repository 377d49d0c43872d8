"""One round: the deal, the turns and the two ways to end.

After `deal`, a round is played by `while next_choice(match): make_move(match, index)`.
"""

from simstats.games.triominos.board import Board, clear_board, lay, playable_slots, ways_to_lie
from simstats.games.triominos.scoring import (
    BLOCKED,
    DEAL,
    DRAW,
    EMPTY_POOL,
    LEFTOVERS,
    OPEN,
    OUT,
    PASS,
    PLACE,
    placement_points,
    score_event,
    total,
)
from simstats.games.triominos.shapes import (
    NO_SHAPE,
    TRIANGLE,
    basic_shape,
    completes_triangle,
    matches_at_corners,
)
from simstats.games.triominos.state import (
    AT_ONCE,
    NO_TILE,
    NOBODY,
    Match,
    Moves,
    TriominosRules,
    TriominosView,
)
from simstats.games.triominos.tiles import OPENING_RANK, PIPS, TILES, ZEROS
from simstats.kernel.bits import either, lowest_bit
from simstats.kernel.jit import inline, kernel
from simstats.kernel.streams import below

MORE_THAN_ANY_HAND = 512  # in tiles or in pips


@inline
def _take_from_pool(match: Match, seat: int) -> int:
    """Shuffling as tiles are needed gives the same order however far the round goes."""
    view = match.seen
    place = below(match.deal_stream, view.pool)
    tile = match.pool[place]
    view.pool -= 1
    match.pool[place] = match.pool[view.pool]
    match.hands[seat] |= 1 << tile
    view.hand_sizes[seat] += 1
    return tile


@kernel
def deal(match: Match) -> None:
    view, rules = match.seen, match.seen.rules
    lot = below(match.deal_stream, rules.players)  # even if unused, so editions share their deals
    for tile in range(TILES):
        match.pool[tile] = tile
    match.hands[:] = view.hand_sizes[:] = 0
    view.pool, view.drawn, view.has_drawn, view.passes = TILES, 0, 0, 0
    match.round_over, match.round_winner = False, NOBODY
    best = 0  # the rank, tile and holder of the highest tile so far, a byte each
    for _ in range(rules.hand_size):
        for seat in range(rules.players):
            tile = _take_from_pool(match, seat)
            best = max(best, OPENING_RANK[tile] << 16 | tile << 8 | seat)
            if match.trace:
                score_event(match, DEAL, seat, tile, 0, 0, NO_SHAPE)
    view.seat = lot if rules.open_by_lot else best & 255
    openers = -1 if rules.open_by_lot else 1 << (best >> 8 & 255) | 1 << ZEROS
    clear_board(view.board, openers)


@inline
def shape_made(
    rules: TriominosRules, board: Board, cell: int, tile: int, rotation: int, triangles: bool
) -> int:
    if rules.check_shapes and not matches_at_corners(board, cell, tile, rotation):
        return NO_SHAPE
    shape = basic_shape(board, cell)
    return shape + TRIANGLE * completes_triangle(board, cell) if triangles else shape


@inline
def list_placements(
    rules: TriominosRules, board: Board, slots: int, hand: int, moves: Moves
) -> None:
    """Every placement from a hand, given its `playable_slots`."""
    triangles_pay, opening = rules.scoring.shape_bonus[TRIANGLE] != 0, board.laid == 0
    count, untried = 0, hand
    # One loop over slots and tiles together mispredicts one jump where two loops would several.
    while slots:
        slot = lowest_bit(slots)
        cell, tiles = board.cell_in[slot], board.fits[slot] & untried
        tile, rest = lowest_bit(tiles), tiles & (tiles - 1)
        untried = either(rest != 0, rest, hand)
        slots &= slots - (rest == 0)
        ways = ways_to_lie(board, rules.matching, slot, tile)
        while ways:
            rotation = lowest_bit(ways)
            ways &= ways - 1
            shape = shape_made(rules, board, cell, tile, rotation, triangles_pay)
            moves.tile[count], moves.cell[count], moves.rotation[count] = tile, cell, rotation
            moves.points[count] = placement_points(rules.scoring, tile, shape, opening)
            count += 1
    moves.count = moves.placements = count


@inline
def may_draw(view: TriominosView) -> bool:
    return (view.drawn < view.rules.max_draws) & (view.pool > 0)


@inline
def next_choice(match: Match) -> bool:
    """Draw and pass until a seat can place, and list its moves. False once the round is over."""
    view, moves = match.seen, match.seen.moves
    while not match.round_over:
        hand = match.hands[view.seat]
        slots = playable_slots(view.board, hand)
        if slots:
            view.hand = hand
            list_placements(view.rules, view.board, slots, hand, moves)
            if view.rules.voluntary_draw and view.board.laid and may_draw(view):
                last = moves.count
                moves.tile[last] = NO_TILE
                moves.cell[last] = moves.rotation[last] = moves.points[last] = 0
                moves.count += 1
            return True
        if may_draw(view):
            _draw(match)
        else:
            _pass(match)
    return False


@inline
def make_move(match: Match, index: int) -> None:
    moves = match.seen.moves
    if index == moves.placements:
        _draw(match)
    else:
        match.tally.choices += moves.placements
        place(match, moves.cell[index], moves.tile[index], moves.rotation[index])


@inline
def place(match: Match, cell: int, tile: int, rotation: int) -> None:
    view, board, seat = match.seen, match.seen.board, match.seen.seat
    shape = shape_made(view.rules, board, cell, tile, rotation, True)
    if board.laid:
        score_event(match, PLACE, seat, tile, cell, rotation, shape)
    else:
        score_event(match, OPEN, seat, tile, cell, rotation, shape)
        match.tally.opening_bonuses += view.rules.scoring.opening_bonus[tile]
    match.tally.shapes[shape] += 1
    lay(board, view.rules.matching, cell, tile, rotation)
    match.hands[seat] &= ~(1 << tile)
    view.hand_sizes[seat] -= 1
    view.passes = 0
    if view.hand_sizes[seat] == 0:
        _end_round(match, OUT, seat)
    _end_turn(match, seat)


@inline
def _draw(match: Match) -> None:
    view = match.seen
    score_event(match, DRAW, view.seat, _take_from_pool(match, view.seat), 0, 0, NO_SHAPE)
    view.drawn += 1
    view.has_drawn |= 1 << view.seat


@kernel
def _pass(match: Match) -> None:
    view = match.seen
    kind = PASS if view.drawn == view.rules.max_draws else EMPTY_POOL
    score_event(match, kind, view.seat, NO_TILE, 0, 0, NO_SHAPE)
    view.passes += 1
    if view.pool == 0 and view.passes >= view.rules.players:
        _end_round(match, BLOCKED, blocked_winner(match))
    _end_turn(match, view.seat if match.round_winner == NOBODY else match.round_winner)


@kernel
def blocked_winner(match: Match) -> int:
    view = match.seen
    winner, lowest = NOBODY, MORE_THAN_ANY_HAND**2
    for seat in range(view.rules.players):
        tiles, pips = view.hand_sizes[seat], total(PIPS, match.hands[seat])
        first, second = (tiles, pips) if view.rules.fewest_tiles_wins else (pips, tiles)
        measure = first * MORE_THAN_ANY_HAND + second
        if measure <= lowest:
            winner, lowest = seat if measure < lowest else NOBODY, measure
    return winner


@kernel
def _end_round(match: Match, ending: int, winner: int) -> None:
    match.round_over, match.round_winner = True, winner
    if winner == NOBODY:
        match.tally.events[ending] += 1
        return
    for kind in (ending, LEFTOVERS):
        score_event(match, kind, winner, NO_TILE, 0, 0, NO_SHAPE)


@inline
def _end_turn(match: Match, scorer: int) -> None:
    """`scorer` is the one seat whose score can have risen in this turn."""
    view, rules, tally = match.seen, match.seen.rules, match.tally
    if view.scores[scorer] >= rules.target:
        view.target_reached = True
        match.round_over |= rules.match_end == AT_ONCE
    first_halfway = (tally.first_halfway == NOBODY) & (2 * view.scores[scorer] >= rules.target)
    tally.first_halfway = either(first_halfway, scorer, tally.first_halfway)
    leader, highest = tally.leader, view.scores[tally.leader]
    for seat in range(rules.players):
        leader = either(view.scores[seat] > highest, seat, leader)
        highest = max(highest, view.scores[seat])
    tally.lead_changes += leader != tally.leader
    tally.leader = leader
    view.seat = either(view.seat + 1 == rules.players, 0, view.seat + 1)
    view.drawn = 0
