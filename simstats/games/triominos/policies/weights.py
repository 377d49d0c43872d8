"""The weights of `tactical`, which a sweep or a search can vary without compiling anything.

Those that come in pairs weigh two prices that the rules set: that of being stuck for a turn, and
(with `_race`) that of losing the race to go out. Each range is where a search looks.
"""

from simstats.game.options import Real

# Fitted against `greedy` under swedish, master and pressman. tools/fit_tactical.py fits them anew.
WEIGHTS = (
    Real("threat", 1.65, "Per point of a shape that the next player may hold a tile for.", -2, 6),
    Real("drawn_threat", 2.6, "Per point of a shape that they may draw a tile for.", -3, 9),
    Real("prospect", 0.8, "Per point of the best shape that is left for this hand.", -1, 3),
    Real("more_prospects", 0.3, "Per point of the other shapes left for this hand.", -1, 2),
    Real("tile_worth", 0.1, "Per point of the tile laid. Most get laid sooner or later.", -1, 2),
    Real("blocking", 2.7, "For leaving the next player with no tile that fits.", -4, 12),
    Real("blocking_race", 1.8, "The same, per tile in their hand.", -3, 9),
    Real("stuck", 0.55, "Against being left with no tile that fits.", -2, 4),
    Real("stuck_race", 0.0, "The same, for the race.", -0.5, 1),
    Real("playable", 0.1, "For each tile in hand that fits.", -0.5, 1),
    Real("playable_race", 1.05, "The same, for a small hand.", -2, 5),
    Real("linked", 0.07, "For each tile in hand that would fit beside one that fits.", -0.3, 0.6),
    Real("linked_race", 0.07, "The same, for a small hand.", -0.3, 0.6),
    Real("triple", 0.5, "For being rid of a triple.", -1.5, 3),
    Real("triple_race", 0.06, "The same, for the race.", -0.3, 0.6),
    Real("double", -0.15, "For being rid of a tile with two equal numbers.", -1, 1),
    Real("double_race", -0.02, "The same, for the race.", -0.2, 0.2),
    Real("hoard_points", 0.8, "A tile drawn by choice, per point of an average tile.", -1, 3),
    Real("hoard_shapes", 0.15, "The same, per point of a shape's bonus.", -0.3, 0.6),
    Real("hoard_race", 0.05, "The same, for the race.", -0.1, 0.3),
    Real("leftover_risk", 0.33, "Against it, per point that a leftover costs beyond pips.", 0, 1),
)
USUAL_WEIGHTS: dict[str, float] = {weight.name: weight.default for weight in WEIGHTS}
