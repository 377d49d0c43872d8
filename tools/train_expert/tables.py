"""The rules and the numbers of players at which `expert` trains."""

import random
from typing import Any

from simstats.commands.positions import rules_for
from simstats.game.options import Rules
from simstats.game.registry import find_game
from simstats.games.triominos.options import (
    BLOCKED_SCORES,
    EDITIONS,
    MATCH_ENDS,
    MATCHING,
    OPENERS,
)

MOST_ROUNDS = 12  # so that a match always fits the space for its decisions
USUAL_SHARE, EDITIONS_SHARE = 0.4, 0.4  # the rest are editions with options changed at random
CHANGES: dict[str, tuple[Any, ...]] = {
    "players": (2, 3, 4, 5, 6),
    "hand_size": (4, 6, 9),
    "matching": MATCHING,
    "opener": OPENERS,
    "max_draws": (1, 2, 5, 56),
    "voluntary_draw": (False, True),
    "tile_points": ("pips", "one", "none"),
    "bridge_bonus": (0, 20, 60),
    "two_sides_bonus": (0, 20, 60),
    "hexagon_bonus": ([0, 0, 0], [25, 30, 30], [100, 150, 200]),
    "triangle_bonus": (0, 10, 50),
    "draw_penalty": (0, 2, 10, 20),
    "draw_penalty_per": ("tile", "round"),
    "pass_penalty": (0, 25),
    "out_bonus": (0, 50, 100),
    "leftovers": ("pips", "tiles", "none"),
    "blocked_score": BLOCKED_SCORES,
    "target": (100, 200, 300, 600),
    "match_end": MATCH_ENDS,
    "max_rounds": (1, 2, 4),
}


def random_rules(chance: random.Random) -> Rules:
    """The usual two-player game, an edition for two to four, or a variant of one."""
    kind, edition, settings = chance.random(), "swedish", {"max_rounds": MOST_ROUNDS}
    if kind > USUAL_SHARE:
        edition, settings["players"] = chance.choice(list(EDITIONS)), chance.choice((2, 3, 4))
    if kind > USUAL_SHARE + EDITIONS_SHARE:
        settings |= {name: chance.choice(CHANGES[name]) for name in chance.sample(list(CHANGES), 5)}
    return rules_for(find_game("triominos"), edition, settings, {})
