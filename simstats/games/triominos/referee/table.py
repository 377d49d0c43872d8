"""The table as the recorder saw it: which placement an entry means, or why it means none."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from simstats.errors import InputError
from simstats.games.triominos.notation.positions import DIRECTIONS, HEADING, Laid, in_words
from simstats.games.triominos.notation.recording import Entry
from simstats.games.triominos.rules.grid import across, corner_point, facing_side
from simstats.games.triominos.rules.tiles import NUMBERS, tile_name

CORNER_NAMES = ("top", "top right", "bottom right", "bottom", "bottom left", "top left")
FAR_FETCHED = 9  # worse than any number of clashing corners


class IllegalMove(InputError):
    """An entry that breaks a rule. `distance` says how far it is from a legal one."""

    def __init__(self, entry: Entry, reason: str, distance: int = FAR_FETCHED) -> None:
        super().__init__(f"Line {entry.line}: {reason}")
        self.rank = (entry.line, -distance)  # the highest is in the likeliest way up for the table


def round_is_over(entry: Entry) -> IllegalMove:
    return IllegalMove(entry, "the round is already over. Start another with a row 'Round 2'.")


def out_of_turn(entry: Entry, names: Sequence[str], seat: int) -> IllegalMove:
    return IllegalMove(
        entry,
        f"it is {names[seat]}'s turn. Play goes round {', '.join(names)}, and a turn ends with a "
        "placement or a pass.",
    )


class Mirrored(Laid):
    """A tile whose numbers run the other way round, as in some real boxes."""

    def number(self, corner: int) -> int:
        return int(NUMBERS[self.tile, -(corner + self.rotation) % 3])


@dataclass
class RecordedTable:
    """The tiles laid so far, seen with the table turned clockwise by `turn` sixths."""

    matching: str
    turn: int
    laid: list[Laid] = field(default_factory=list)

    def meant(self, entry: Entry, tile: int, legal: list[Laid]) -> Laid:
        """The one legal placement that an entry describes."""
        if entry.beside is None:
            spots = [(other, side) for other in self.laid for side in self._free_sides(other)]
        else:
            beside, sides = self._named_sides(entry, entry.beside)
            spots = [(beside, side) for side in sides]
            side_of = {across(beside.cell, side): side for side in sides}
            legal = [laid for laid in legal if laid.cell in side_of]
            legal = [laid for laid in legal if beside.matches(laid, side_of[laid.cell])] or legal
        if len(legal) > 1:
            raise IllegalMove(
                entry,
                f"{tile_name(tile)} fits in {len(legal)} ways. Fill in side and beside, naming "
                "a tile that it matches.",
            )
        if legal:
            return legal[0]
        if entry.beside is None:
            reason, distance = f"{tile_name(tile)} fits nowhere on the table.", FAR_FETCHED
        else:
            reason, distance = min(
                (self._misfit(tile, *spot) for spot in spots), key=lambda each: each[1]
            )
        if any(not self._best_way(Mirrored, tile, *spot)[1] for spot in spots):
            reason += (
                " Only its mirror image would fit. Some boxes have tiles whose numbers rise "
                "counter-clockwise, but here they rise clockwise on every tile."
            )
        raise IllegalMove(entry, reason, distance)

    def _direction(self, cell: int, side: int) -> str:
        return DIRECTIONS[(HEADING[cell & 1, side] + self.turn) % 6]

    def _free_sides(self, laid: Laid) -> list[int]:
        full = {other.cell for other in self.laid}
        return [side for side in range(3) if across(laid.cell, side) not in full]

    def _named_sides(self, entry: Entry, tile: int) -> tuple[Laid, list[int]]:
        """The tile that an entry lies beside, and those of its free sides that may be meant."""
        beside = next((laid for laid in self.laid if laid.tile == tile), None)
        if beside is None:
            raise IllegalMove(entry, f"{tile_name(tile)} is not on the table.")
        free = self._free_sides(beside)
        sides = [side for side in free if entry.side in ("", self._direction(beside.cell, side))]
        if not sides:
            where = in_words(entry.side or "beside", tile_name(tile))
            room = " and ".join(self._direction(beside.cell, side) for side in free) or "none"
            raise IllegalMove(entry, f"there is no room {where}. Its free sides: {room}.")
        return beside, sides

    def _best_way(
        self, kind: type[Laid], tile: int, beside: Laid, side: int
    ) -> tuple[Laid, dict[int, Laid]]:
        """A tile turned to fit beyond a side as well as it can, and what its corners clash with."""
        cell, tip = across(beside.cell, side), facing_side(beside.cell, side)
        sharing = {across(cell, each) for each in range(3) if self.matching == "sides"}
        by_corners = self.matching == "corners"
        others = [beside, *(laid for laid in self.laid if by_corners or laid.cell in sharing)]

        def clashes(laid: Laid) -> dict[int, Laid]:
            return {
                corner: other
                for other in reversed(others)
                for corner in range(3)
                if other.number_at(corner_point(cell, corner)) not in (None, laid.number(corner))
            }

        laid = min(
            (kind(tile, rotation, cell, 0, 0) for rotation in range(3)),
            key=lambda laid: (len(clashes(laid).keys() - {tip}), len(clashes(laid))),
        )
        return laid, clashes(laid)

    def _misfit(self, tile: int, beside: Laid, side: int) -> tuple[str, int]:
        """Why a tile does not fit beyond a side, and at how many corners."""
        laid, clashes = self._best_way(Laid, tile, beside, side)
        tip = facing_side(beside.cell, side)
        corner, other = min(clashes.items(), key=lambda clash: clash[0] == tip)
        facing = CORNER_NAMES[(HEADING[laid.cell & 1, corner] + 3 + self.turn) % 6]
        where = in_words(self._direction(beside.cell, side), tile_name(beside.tile))
        return (
            f"{tile_name(tile)} does not fit {where}: the {laid.number(corner)} at its {facing} "
            f"corner meets the {other.number_at(corner_point(laid.cell, corner))} of "
            f"{tile_name(other.tile)}."
        ), len(clashes)
