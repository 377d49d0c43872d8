"""What the crib sheet prints: maps of loops, an opening table, and the order of the rules."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from simstats.games.tantrix.core.board import STEP
from simstats.games.tantrix.core.tiles import BAND_ENDS, EDGES
from simstats.kernel.records import Array

METHODS = Path(__file__).with_name("methods.json")  # written by tools/fit_by_hand
HALF_TURN = EDGES // 2
KINDS = ("straight", "bend", "corner")  # of a band, by the sixths that it turns
# [colour, tile] -> the kind of its band
KIND = abs(np.diff(BAND_ENDS[:, :, 0].astype(np.int64))[..., 0] - HALF_TURN)
LETTERS_OF_KIND = ("NP", "GHJKLM", "ABCDEF")  # I and O would look like numbers
UNSEEN = len(KINDS)  # the opening table's column for a player who does not know the third tile
OPENINGS = (len(KINDS), len(KINDS), UNSEEN + 1)
MOST_MAPS = 3
MOST_RULES = 5  # after the two that every method has: choose a map, and stay on it


@dataclass(frozen=True)
class Map:
    """The shape of a loop to aim for. Its *places* are its cells, numbered along the loop."""

    turns: tuple[int, ...]  # by place: how the band turns there, in sixths clockwise
    letters: str  # by place; of two places for a tile, the earlier letter is the better

    def traced(self, rotation: int = 0) -> tuple[Array, Array, Array]:
        """By place: the step to its cell from place 0, and its band's entry and exit edges."""
        exits = (np.cumsum(self.turns) + rotation) % EDGES
        entries = (exits - self.turns + HALF_TURN) % EDGES
        return STEP[exits].cumsum() - STEP[exits], entries, exits


@dataclass(frozen=True)
class Method:
    """All that is fitted."""

    maps: tuple[Map, ...]
    # [first tile's kind, second's, third's or UNSEEN] -> a map, and the first tile's place on it
    opening: Array
    rules: tuple[str, ...]  # their names, in the order in which they break ties

    def without_opening(self) -> "Method":
        """The method of one who always starts at the first map's earliest letter."""
        places = [self.maps[0].letters.index(letters[0]) for letters in LETTERS_OF_KIND]
        opening = np.zeros_like(self.opening)
        opening[..., 1] = np.reshape(places, (-1, 1, 1))
        return Method(self.maps, opening, self.rules)


def section_for(holes: bool) -> str:
    """The name of a method in `METHODS`."""
    return "holes allowed" if holes else "holes banned"


@cache
def shipped_method(holes: bool) -> Method:
    stored = json.loads(METHODS.read_text("utf-8"))[section_for(holes)]
    maps = tuple(Map(tuple(each["turns"]), each["letters"]) for each in stored["maps"])
    return Method(maps, np.array(stored["opening"]), tuple(stored["rules"]))
