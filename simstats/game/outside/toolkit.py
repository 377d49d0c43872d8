"""What the steps and policies of a `SimpleGame` call, the same in plain Python and compiled."""

from typing import Any

from simstats.kernel import streams
from simstats.kernel.jit import also_plain
from simstats.kernel.records import Array


@also_plain
def offer(state: Any, action: int) -> None:
    """In `advance`: add a legal action to the moves of the seat that decides."""
    moves = state.seen.moves
    actions, count = moves.action, moves.count
    if not 0 <= action < len(actions):
        raise ValueError("offer needs the number of one of the game's actions, from 0")
    if count == len(actions):
        raise ValueError("an action is offered twice")
    actions[count], moves.count = action, count + 1


@also_plain
def move_of(view: Any, action: int) -> int:
    """In a policy: the index of the move that takes an action, which must be on offer."""
    actions = view.moves.action
    for move in range(view.moves.count):
        if actions[move] == action:
            return move
    raise ValueError("that action is not on offer")


@also_plain
def shuffle(state: Any, things: Array) -> None:
    """In a step: put an array of one dimension, or a slice of one, in a random order."""
    if things.ndim != 1:
        raise ValueError("shuffle needs an array of one dimension")
    streams.shuffle(state.stream, things, len(things))
