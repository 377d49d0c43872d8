"""The 14 tiles, and tables of how they can lie.

Tiles go by their printed numbers, so index 0 of each table is unused. Edges are numbered 0 to 5
clockwise from the east, and a rotation is the number of sixths that a tile is turned clockwise.
A *pattern* holds two bits for each edge of a cell: 0 for nothing, else a colour.
"""

import numpy as np

TILES = 14
EDGES = 6
RED, YELLOW, BLUE = 1, 2, 3
COLOURS = {"red": RED, "yellow": YELLOW, "blue": BLUE}
ALL_TILES = (2 << TILES) - 2  # a set of tiles has bit t for tile t
PATTERNS = 4**EDGES
SET_BITS = 4  # room for a set of colours
LOW_BITS = 0b010101010101  # the lower bit of each edge in a pattern

PRINTED_EDGES = (
    *("YYBRBR", "YYBRRB", "YYRRBB", "RYBYRB", "YYRBBR", "RBYBRY", "BBYRYR"),
    *("BBRYRY", "BYRYBR", "YYRBRB", "RRBYBY", "RRYBYB", "RRYBBY", "YYBBRR"),
)
NUMBER_COLOUR = np.array([" RYB".index(letter) for letter in " YYYRRBBBYRRYBB"], np.int8)


def _edge_colours() -> np.ndarray:
    colours = np.zeros((TILES + 1, EDGES, EDGES), np.int8)
    for tile, letters in enumerate(PRINTED_EDGES, start=1):
        for rotation in range(EDGES):
            colours[tile, rotation] = np.roll([" RYB".index(each) for each in letters], rotation)
    return colours


def _band_ends() -> np.ndarray:
    # Rotations are padded to 8 so that "no rotation" is a harmless index in branch-free code.
    ends = np.zeros((BLUE + 1, TILES + 1, 8, 2), np.uint8)
    for colour in COLOURS.values():
        edges = np.nonzero(EDGE_COLOUR[1:] == colour)[2]
        ends[colour, 1:, :EDGES] = edges.reshape(TILES, EDGES, 2)
    return ends


def _fitting_rotations() -> np.ndarray:
    facing = np.arange(PATTERNS)
    touching = ((facing | facing >> 1) & LOW_BITS) * 3
    matches = PATTERN[:, :, None] & touching == facing
    rotations = (matches << np.arange(EDGES)[:, None]).sum(axis=1).astype(np.uint8)
    rotations[1:, 0] = 1  # turning the first tile only turns the table
    return rotations


def _colours_faced_twice() -> np.ndarray:
    edges = np.arange(PATTERNS)[:, None] >> 2 * np.arange(EDGES) & 3
    twice = [((edges == colour).sum(axis=1) >= 2) << colour for colour in COLOURS.values()]
    return np.sum(twice, axis=0).astype(np.uint8)


EDGE_COLOUR = _edge_colours()  # [tile, rotation, edge]
PATTERN = (EDGE_COLOUR * 4 ** np.arange(EDGES)).sum(axis=2).astype(np.int16)  # [tile, rotation]
BAND_ENDS = _band_ends()  # [colour, tile, rotation] -> the two edges that the band joins
# [tile, pattern facing a cell] -> the set of rotations that match. A tile shows each colour twice,
# so there are at most two.
FITTING_ROTATIONS = _fitting_rotations()
FACED_TWICE = _colours_faced_twice()  # [pattern] -> a set of colours
# [tile, rotation] -> for each edge, the set that holds just its colour
COLOUR_SETS = (1 << EDGE_COLOUR + SET_BITS * np.arange(EDGES)).sum(axis=2).astype(np.int32)
