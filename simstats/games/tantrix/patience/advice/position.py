"""Reading what the user knows, and deciding which question it asks."""

from collections.abc import Mapping

from simstats.errors import InputError
from simstats.exhibits import Exhibit
from simstats.game.options import Rules
from simstats.games.tantrix.core.typed import read_tiles
from simstats.games.tantrix.patience.advice.stack import advise_on_stack
from simstats.games.tantrix.patience.notation import read_table
from simstats.games.tantrix.patience.rules import PatienceView, set_rules


def advise(rules: Rules, position: Mapping[str, object], *, loop: bool) -> Exhibit | None:
    """Whether a stack can be won, or None if the position asks for each move's chance."""
    view = PatienceView()
    set_rules(view.rules, rules, loop=loop)
    read_table(position.get("table", ""), view.rules, view.board)
    hand = read_tiles("hand", position.get("hand", ""), view.rules.tiles, view.board.laid)
    stack = read_tiles("stack", position.get("stack", ""), view.rules.tiles, view.board.laid)
    unlaid = [tile for tile in range(1, rules["tiles"] + 1) if not view.board.laid >> tile & 1]
    if not unlaid:
        raise InputError("Every tile is on the table, so there is nothing left to advise on.")
    if len(hand) > 1:
        raise InputError(f"The hand holds one tile, not {len(hand)}. Give the others as the stack.")
    if stack:
        return advise_on_stack(rules, view, _whole_stack(hand, stack, unlaid))
    if not hand:
        raise InputError(
            "Give the tile in hand (--hand 7) with the tiles on the table (--table), "
            "or the whole stack from the top (--stack 3,1,4,...)."
        )
    if rules["peek"]:
        raise InputError("The chances of moves are for a hidden stack. Leave peek at 0.")
    return None


def _whole_stack(hand: list[int], stack: list[int], unlaid: list[int]) -> list[int]:
    if hand and hand[0] in stack:
        raise InputError(f"Tile {hand[0]} is both in the hand and in the stack.")
    missing = [str(tile) for tile in unlaid if tile not in hand + stack]
    if missing:
        raise InputError(
            f"The stack must hold every tile that is not laid. Missing: {', '.join(missing)}."
        )
    return hand + stack
