"""A game from outside the package: one round of Liar's dice for two.

    simstats run experiments/games/liars_dice.py:LiarsDice --policy honest,random --rotate

Each player rolls some dice under a cup. In turn they bid that all the dice together show a face at
least so many times, each bid higher than the last, until one calls. The caller wins if the bid was
false. For speed, put `@compiled` on the class and on the three functions before it.
"""

from typing import Any

import numpy as np

from simstats.game import Flag, SimpleGame, Whole, move_of, offer, random_below

FACES, MOST_DICE = 6, 5
CALL = 0  # every other action is a bid
BIDS = [f"{count} × {face}" for count in range(1, 2 * MOST_DICE + 1) for face in range(1, 7)]


def roll(state: Any, seat: int) -> None:
    for _ in range(state.seen.rules.dice):
        state.hidden.cups[seat, random_below(state, FACES)] += 1


def shortfall(view: Any, bid: int, faces: Any) -> int:
    """How many more dice a bid needs than these, which are counted by face."""
    count, face = (bid - 1) // FACES + 1, (bid - 1) % FACES
    return count - faces[face] - (faces[0] if view.rules.wild and face != 0 else 0)


def honest(view: Any, nerve: float = 1.5) -> int:
    """Makes the lowest bid that needs at most `nerve` of the other's dice, or else calls."""
    for move in range(view.moves.count):
        action = view.moves.action[move]
        if action != CALL and shortfall(view, action, view.mine) <= nerve:
            return move
    return move_of(view, CALL) if view.bid else 0


class LiarsDice(SimpleGame):
    """Two players bid on each other's hidden dice, until one calls."""

    players = 2
    actions = ("call", *BIDS)
    options = (
        Whole("dice", 5, "The dice under each cup.", 1, MOST_DICE),
        Flag("wild", True, "A one counts as every face."),
    )
    policies = (honest,)

    class Seen:
        mine = np.zeros(FACES, int)  # the deciding seat's dice, counted by face
        bid = 0  # the last one, as its action
        bids = 0
        called = False

    class Hidden:
        cups = np.zeros((2, FACES), int)

    class Logged:
        win = (False, False)
        bids = 0

    @staticmethod
    def reset(state: Any) -> None:
        roll(state, 0)
        roll(state, 1)

    @staticmethod
    def advance(state: Any) -> None:
        view = state.seen
        if not view.called:
            view.mine[:] = state.hidden.cups[view.seat]
            if view.bid:
                offer(state, CALL)
            for bid in range(view.bid + 1, 2 * view.rules.dice * FACES + 1):
                offer(state, bid)

    @staticmethod
    def apply(state: Any, action: int) -> None:
        view = state.seen
        if action == CALL:
            view.called = True
        else:
            view.bid, view.bids, view.seat = action, view.bids + 1, 1 - view.seat

    @staticmethod
    def resample(state: Any) -> None:
        state.hidden.cups[state.seen.seat] = state.seen.mine
        roll(state, 1 - state.seen.seat)

    @staticmethod
    def outcome(state: Any, row: Any) -> None:
        view, cups = state.seen, state.hidden.cups
        was_false = shortfall(view, view.bid, cups[0] + cups[1]) > 0
        row.win[view.seat if was_false else 1 - view.seat], row.bids = True, view.bids
