"""The puzzles that the box sets."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

from simstats.games.tantrix.core.tiles import COLOURS, NUMBER_COLOUR, TILES

FEWEST_TILES = 3
SET_IN_EVERY_COLOUR = (10, 14)


class Puzzle(NamedTuple):
    """A loop to be made of tiles 1 to `tiles`, and whether it may enclose empty cells."""

    tiles: int
    colour: str
    holes: bool

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> Self:
        return cls(settings["tiles"], settings["colour"], settings["holes"])

    def no_solution(self, solvable_colours: Sequence[str]) -> str:
        """What to tell someone who asks for this puzzle, if it has no solution."""
        return (
            f"This puzzle has no solution: tiles 1 to {self.tiles} make no {self.colour} loop. "
            f"They make one in {' and in '.join(solvable_colours)}."
        )

    def __str__(self) -> str:
        return f"{self.tiles} tiles, {self.colour}" + (", holes allowed" if self.holes else "")


def number_colour(tile: int) -> str:
    """The colour in which a tile's number is printed."""
    return next(name for name, colour in COLOURS.items() if colour == NUMBER_COLOUR[tile])


def box_puzzles(holes: bool) -> list[Puzzle]:
    return [
        Puzzle(tiles, colour, holes)
        for tiles in range(FEWEST_TILES, TILES + 1)
        for colour in (COLOURS if tiles in SET_IN_EVERY_COLOUR else [number_colour(tiles)])
    ]
