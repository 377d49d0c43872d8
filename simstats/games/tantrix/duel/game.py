"""The duel: its options, metrics and policies."""

from collections.abc import Sequence
from typing import Any

from simstats.errors import InputError
from simstats.game.contract import Engine, Game, Metric, Policy
from simstats.game.options import Choice, Rules, Several, Whole

HERE = "simstats.games.tantrix.duel"
OUTCOME = "Who wins"


class Duel(Game):
    name = "duel"
    summary = "Two players lay one stack of Tantrix tiles, and the longer line wins."
    rules_version = 1
    options = (
        Several(
            "colours",
            ["red", "blue"],
            "The first and the second player's colours.",
            Choice("colour", None, "", ("red", "yellow", "blue")),
            2,
        ),
        Whole("loop_factor", 1, "Multiplies the length of a loop.", 1, 9),
        Whole("peek", 0, "How many coming tiles the players know.", 0, 13),
    )
    policies = (
        Policy("random", "Any permitted placement.", f"{HERE}.baselines:random"),
        Policy("greedy", "The placement that gives the longest line.", f"{HERE}.baselines:greedy"),
        Policy(
            "search",
            "Plays each move out on guessed stacks, so it blocks as well as builds.",
            f"{HERE}.search:search",
            (Whole("playouts", 64, "Playouts for each halving of the moves.", 1, 100_000),),
            f"{HERE}.search:workspace",
            batch=2**9,
        ),
    )

    def seats(self, rules: Rules) -> int:
        return 2

    def settle(self, rules: dict[str, Any]) -> None:
        first, second = rules["colours"]
        if first == second:
            raise InputError(f"The players need different colours, but both have {first}.")

    def metrics(self, rules: Rules) -> Sequence[Metric]:
        return (
            Metric("win_0", "Seat 0 wins", rate=True, headline=True, seat=0, group=OUTCOME),
            Metric("win_1", "Seat 1 wins", rate=True, headline=True, seat=1, group=OUTCOME),
            Metric("tie", "Ties", rate=True, headline=True, group=OUTCOME),
            Metric("longest_0", "Seat 0's longest line", seat=0),
            Metric("longest_1", "Seat 1's longest line", seat=1),
            Metric("laid_0", "Seat 0's tiles laid", seat=0),
            Metric("laid_1", "Seat 1's tiles laid", seat=1),
            Metric("set_aside", "Tiles set aside", meaning="those with no permitted placement"),
        )

    def engine(self, rules: Rules, method: str) -> Engine:
        from simstats.games.tantrix.duel.engine import DuelEngine

        return DuelEngine(rules)


GAMES = (Duel(),)
