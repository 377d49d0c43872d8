"""What a game tells `judge` and `tune` about the way to judge its rules."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from simstats.game.options import Rules


@dataclass(frozen=True)
class Habit:
    """Something that a seat does, as the table of moves shows it."""

    does: str  # "draws"
    doing: str  # "drawing"
    column: str
    values: Sequence[Any]  # those of the column that count


@dataclass(frozen=True)
class Yardsticks:
    """The players and the metrics that a scorecard is made of."""

    # Policies, the weakest first, which serves only as an opponent. The upper rungs start at the
    # game's default policy.
    ladder: Sequence[str]
    strong: str  # the rung whose figures lead; its real parameters are tuned to the rules
    opener: str = "win_0"  # the rate at which whoever starts wins
    length: str = ""  # the metric that counts turns
    seconds_per_turn: float = 20
    equal_length: int = 100  # the turns at which skill is compared
    # The settings that would make a game under some rules about so many times as long.
    stretched: Callable[[Rules, float], Mapping[str, Any]] | None = None
    comeback: str = ""  # a rate that does not depend on the length, for the verdict on drama
    drama: Sequence[str] = ()  # further metrics
    close_finish: str = ""  # a formula of the metrics that says whether a game ended close
    superseded: Sequence[str] = ()  # main metrics that can mislead, so no report leads with them
    habits: Sequence[Habit] = ()
