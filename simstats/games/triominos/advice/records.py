"""The decisions in a recorded round: the one at its end, and those along the way."""

from collections.abc import Mapping, Sequence
from typing import Any

from simstats.errors import InputError
from simstats.exhibits import Exhibit
from simstats.game.coach import Retraced
from simstats.game.engine import Engine
from simstats.game.options import Rules
from simstats.games.triominos.notation.recording import Entry
from simstats.games.triominos.referee.following import Referee
from simstats.games.triominos.referee.position import (
    follow_position,
    read_record,
    read_scores,
    take_over,
)
from simstats.games.triominos.referee.transcript import seat_of
from simstats.games.triominos.rules.board import fitting_tiles
from simstats.games.triominos.rules.round import may_draw
from simstats.stats.wording import counted


def advise(rules: Rules, position: Mapping[str, Any]) -> Exhibit | None:
    """What to do if no tile fits, and otherwise None."""
    referee = follow_position(rules, position)
    view, seat = referee.view, referee.view.seat
    if referee.match.round_over:
        raise InputError("The recorded round is over, so there is no move to make.")
    name, hand = referee.names[seat], referee.known[seat]
    if hand.bit_count() < view.hand_sizes[seat]:
        raise InputError(
            f"{name} is to move. Give that player's {counted(view.hand_sizes[seat], 'tile')} with "
            "--hand, as in --hand '012 345'."
        )
    if hand & fitting_tiles(view.board):
        return None
    must = "draw" if may_draw(view) else "pass"
    return Exhibit([f"None of {name}'s tiles fits, so {name} must {must}."], data={"moves": []})


def retrace(engine: Engine, position: Mapping[str, Any]) -> Retraced:
    """Each choice after the opening for which the record shows the player's whole hand."""
    rules, transcript = engine.rules, read_record(position)
    turn = follow_position(rules, position).table.turn
    referee = Referee(rules, transcript, turn, read_scores(rules, position))
    game, unknown = Retraced(), 0
    for entry, held in zip(transcript.turns, _held_before(transcript.turns, referee), strict=True):
        seat, view = referee.view.seat, referee.view
        hand, match = referee.known[seat] | held, None
        if view.board.laid and hand.bit_count() != view.hand_sizes[seat]:
            unknown += entry.action == "place"
        elif view.board.laid and hand & fitting_tiles(view.board):
            match = _decision(engine, referee, hand)
        referee.follow(entry)
        if match and match.seen.moves.count > 1:
            game.decisions += [(match, move) for move in _moves_like(entry, referee, match.seen)]
    if unknown:
        game.notes.append(
            f"The record does not show the hand behind {unknown} of the round's placements, which "
            "the review leaves out. Name each drawn tile, and add deal or leftover rows."
        )
    return game


def _held_before(turns: Sequence[Entry], referee: Referee) -> list[int]:
    """For each turn, the tiles that later turns and the leftovers prove its player to hold."""
    hands, held = list(referee.leftovers), []
    for entry in reversed(turns):
        seat = seat_of(entry, referee.names)
        if entry.action == "draw":
            hands[seat] = 0 if entry.tile is None else hands[seat] & ~(1 << entry.tile)
        elif entry.tile is not None:
            hands[seat] |= 1 << entry.tile
        held.append(hands[seat])
    return held[::-1]


def _decision(engine: Engine, referee: Referee, hand: int) -> Any:
    match = engine.new_state()
    match.remembers = True
    engine.driver.deal(match, 0, 0)
    seats = range(len(referee.names))
    take_over(match, referee, [hand * (seat == referee.view.seat) for seat in seats])
    engine.steps.advance(match)
    return match


def _moves_like(entry: Entry, referee: Referee, view: Any) -> list[int]:
    """The index of the move that the referee has just followed, if the hand allows it."""
    moves, laid = view.moves, referee.table.laid[-1]
    if entry.action != "place":
        return list(range(moves.placements, moves.count))
    return [
        move
        for move in range(moves.placements)
        if (moves.tile[move], moves.rotation[move], moves.cell[move]) == laid[:3]
    ]
