"""The 56 tiles, and tables of where they fit.

A tile is an index from 0 (0-0-0) to 55 (5-5-5), and a set of tiles has one bit for each. With
rotation r, corner c of a cell gets NUMBERS[tile, (c + r) % 3]. A *key* says what a cell demands,
in three bits a corner: 0 for any number, the number plus 1, or CLASH if none will do.
"""

from itertools import combinations_with_replacement

import numpy as np

NUMBERS = np.array(list(combinations_with_replacement(range(6), 3)))  # [tile] -> clockwise
TILES = len(NUMBERS)
ALL_TILES = (1 << TILES) - 1
PIPS = NUMBERS.sum(axis=1)
IS_TRIPLE = NUMBERS[:, 0] == NUMBERS[:, 2]
ZEROS = 0  # the tile 0-0-0
# The higher rank opens: triples first, then most pips, then the larger numbers.
OPENING_RANK = np.argsort(np.lexsort((NUMBERS[:, 1], NUMBERS[:, 2], PIPS, IS_TRIPLE)))
# [tile] -> the set of tiles that would open before it
OUTRANKING = ((OPENING_RANK[:, None] < OPENING_RANK) << np.arange(TILES)).sum(axis=1)

KEY_BITS = 3
CLASH = 7
KEYS = 1 << 3 * KEY_BITS
# [tile, rotation] -> the key that it shows
FACE = np.stack(
    [
        ((np.roll(NUMBERS, -turn, axis=1) + 1) << KEY_BITS * np.arange(3)).sum(1)
        for turn in range(3)
    ],
    axis=1,
).astype(np.uint16)


def _ways() -> np.ndarray:
    keys = np.arange(KEYS)
    demanded = ((keys | keys >> 1 | keys >> 2) & 0o111) * CLASH
    matches = FACE & demanded[:, None, None] == keys[:, None, None]
    matches[:, IS_TRIPLE, 1:] = False  # a triple has one way to lie
    matches[0, :, 1:] = False  # and so has the opening tile
    return (matches << np.arange(3)).sum(axis=2).astype(np.uint8)


WAYS = _ways()  # [key, tile] -> the set of rotations that meet the key
FITTING = ((WAYS > 0) << np.arange(TILES)).sum(axis=1)  # [key] -> the set of tiles that meet it


def _partners() -> np.ndarray:
    sides = [set(zip(tile, np.roll(tile, -1), strict=True)) for tile in NUMBERS]
    meet = [[any(side[::-1] in theirs for side in own) for theirs in sides] for own in sides]
    return (np.array(meet) << np.arange(TILES)).sum(axis=1)


PARTNERS = _partners()  # [tile] -> the set of tiles with a side that matches one of its own


def tile_name(tile: int) -> str:
    return "-".join(map(str, NUMBERS[tile]))
