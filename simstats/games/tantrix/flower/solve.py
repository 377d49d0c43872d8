"""The exact answers about the Flower, as a document."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

from simstats.games.tantrix.core.notation import spell_out
from simstats.games.tantrix.core.tiles import TILES
from simstats.games.tantrix.flower.counting import count_flowers
from simstats.games.tantrix.flower.limits import HAND
from simstats.games.tantrix.flower.rules import FLOWER_CELLS


def solve(only_hand: Sequence[int] | None) -> dict[str, Any]:
    """The number of flowers of one hand, or of every hand, with examples."""
    tiles = only_hand or range(1, TILES + 1)
    counts, examples = count_flowers(_as_set(tiles))
    hands = list(combinations(tiles, HAND))
    solutions = [int(counts[_as_set(hand)]) for hand in hands]

    def shown(count: int) -> dict[str, Any]:
        hand = hands[solutions.index(count)]
        flower = zip(FLOWER_CELLS, examples[_as_set(hand)], strict=True)
        layout = [spell_out((cell, *placed)) for cell, placed in flower]
        return {"hand": list(hand), "solutions": count, "layout": layout}

    totals = {
        "hands": len(hands),
        "solvable": sum(count > 0 for count in solutions),
        "solutions": sum(solutions),
    }
    if only_hand:
        return totals | shown(solutions[0])
    by_hand = zip(hands, solutions, strict=True)
    return totals | {
        "easiest": shown(max(solutions)),
        "hardest": shown(min(solutions)),
        "by_hand": {",".join(map(str, hand)): count for hand, count in by_hand},
    }


def _as_set(tiles: Sequence[int]) -> int:
    return sum(1 << tile for tile in tiles)
