"""A round that has been checked, as what happened in it. Any rules can score that."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from simstats.errors import InputError
from simstats.games.triominos.notation.recording import Entry
from simstats.games.triominos.referee.table import RecordedTable
from simstats.games.triominos.rules.tiles import tile_name


class Move(NamedTuple):
    """A placement, a draw or a pass."""

    entry: Entry
    kind: int  # of event
    seat: int
    shape: int


@dataclass
class PlayedRound:
    """The moves of a round, and how it ended."""

    moves: list[Move]
    ending: str  # "out", "blocked" or "unfinished"
    sizes: list[int]  # of the hands at the end
    hands: list[int] | None  # the set that each seat is left with, if all are known
    caveats: list[str]
    table: RecordedTable | None = None  # a score pad has none
    file: str = ""


def hands_left(
    names: Sequence[str], known: Sequence[int], sizes: Sequence[int], laid: int
) -> list[int] | None:
    """The sets of tiles that a record puts in the hands at its end, if it names them all."""
    taken = laid
    for name, hand, size in zip(names, known, sizes, strict=True):
        if twice := hand & taken:
            tile = tile_name(twice.bit_length() - 1)
            raise InputError(f"{tile} cannot be left in {name}'s hand: it is somewhere else too.")
        if hand.bit_count() > size:
            raise InputError(
                f"{name} is left with {size} tiles, but the file names {hand.bit_count()}."
            )
        taken |= hand
    return list(known) if [hand.bit_count() for hand in known] == list(sizes) else None
