"""The two patiences: their options, metrics and policies."""

from collections.abc import Sequence

from simstats.games.contract import Engine, Game, Metric, Policy
from simstats.games.options import Choice, Flag, Rules, Whole

HERE = "simstats.games.tantrix.patience"

BASELINES = (
    Policy("random", "Any legal placement.", f"{HERE}.baselines:random"),
    Policy("greedy", "The placement that gives the longest line.", f"{HERE}.baselines:greedy"),
)


class Patience(Game):
    loop: bool
    rules_version = 1
    options = (
        Choice("colour", "red", "The colour of the line.", ("red", "yellow", "blue")),
        Whole("tiles", 14, "Play with tiles 1 to this number.", 3, 14),
        Flag("forced", True, "A tile that fits a forced space must go into one."),
        Flag("holes", True, "A winning layout may have a hole."),
        Whole("peek", 0, "How many coming tiles the player knows.", 0, 13),
    )
    policies = BASELINES

    def metrics(self, rules: Rules) -> Sequence[Metric]:
        return (
            Metric("win", "Deals won", rate=True, headline=True),
            Metric("longest", "Longest line", headline=True),
        )

    def engine(self, rules: Rules, method: str) -> Engine:
        from simstats.games.tantrix.patience.engine import PatienceEngine

        return PatienceEngine(rules, loop=self.loop)


class LinePatience(Patience):
    name = "line-patience"
    summary = "Lay a shuffled stack of Tantrix tiles so that one line runs through them all."
    loop = False


class LoopPatience(Patience):
    name = "loop-patience"
    summary = "Lay a shuffled stack of Tantrix tiles so that one loop runs through them all."
    loop = True


GAMES = (LinePatience(), LoopPatience())
