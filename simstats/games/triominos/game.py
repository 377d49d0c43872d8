"""Triominos: its options, metrics and policies."""

from collections.abc import Sequence
from typing import Any

from simstats.errors import InputError
from simstats.exhibits import Exhibit
from simstats.game.contract import Engine, Game, Metric, Policy
from simstats.game.options import Rules, Whole
from simstats.games.triominos.metrics import match_metrics
from simstats.games.triominos.options import EDITIONS, OPTIONS, scoring_of

HERE = "simstats.games.triominos"
TILES_IN_THE_SET = 56
USUAL_HAND_SIZE = {2: 9, 3: 7, 4: 7, 5: 6, 6: 6}


class Triominos(Game):
    name = "triominos"
    summary = "Matches of triangular dominoes, scored by tiles and shapes."
    rules_version = 1
    options = OPTIONS
    editions = EDITIONS
    policies = (
        Policy("random", "Any legal placement.", f"{HERE}.baselines:random", batch=2**15),
        Policy(
            "greedy", "The placement that scores most.", f"{HERE}.baselines:greedy", batch=2**15
        ),
        Policy(
            "tactical",
            "Looks one move ahead: keeps a playable hand, sets up shapes and denies them.",
            f"{HERE}.tactics:tactical",
            workspace=f"{HERE}.tactics:plan",
            batch=2**14,
        ),
        Policy(
            "search",
            "Tries its best moves against random deals of the tiles it cannot see.",
            f"{HERE}.search:search",
            parameters=(Whole("rollouts", 400, "Playouts for each choice.", 1, 1_000_000),),
            workspace=f"{HERE}.search:prepare",
            batch=2**6,
        ),
    )
    details = ("rounds", "moves")

    def seats(self, rules: Rules) -> int:
        return rules["players"]

    def settle(self, rules: dict[str, Any]) -> None:
        players = rules["players"]
        hand_size = rules["hand_size"] = rules["hand_size"] or USUAL_HAND_SIZE[players]
        if players * hand_size > TILES_IN_THE_SET:
            raise InputError(
                f"hand_size {hand_size} for {players} players needs {players * hand_size} tiles, "
                f"but the set has {TILES_IN_THE_SET}. Use 1 to {TILES_IN_THE_SET // players}."
            )
        # Only what differs is kept, so that equal rules look equal.
        other = rules["rescore"]
        rules["rescore"] = {name: other[name] for name in other if other[name] != rules[name]}

    def relate(self, rules: dict[str, Any], baseline: Rules) -> None:
        rules["rescore"] = rules["rescore"] or scoring_of(baseline)
        self.settle(rules)

    def metrics(self, rules: Rules) -> Sequence[Metric]:
        return match_metrics(rules)

    def engine(self, rules: Rules, method: str) -> Engine:
        from simstats.games.triominos.engine import TriominosEngine

        return TriominosEngine(rules)

    def referee(self, rules: Rules, given: Rules, text: str) -> Exhibit:
        from simstats.games.triominos.referee import referee

        return referee(self, rules, given, text)


GAMES = (Triominos(),)
