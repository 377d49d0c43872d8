"""The policies of loop patience that play by the winning layouts."""

from simstats.game.contract import Policy

HERE = "simstats.games.tantrix.loops"

PLANNER = Policy(
    "planner",
    "Follows the likeliest winning layouts, and searches the endgame exactly.",
    f"{HERE}.planner:planner",
    workspace=f"{HERE}.planner:workspace",
    batch=2**13,
)
PERFECT = Policy(
    "perfect",
    "The best play there is with a hidden stack.",
    f"{HERE}.perfect:perfect",
    workspace=f"{HERE}.perfect:workspace",
    batch=2**14,
)
