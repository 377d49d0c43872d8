"""The ladder of players on which a rule set is measured."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from simstats.errors import InputError
from simstats.simulation.players import Player, find_players, tell_apart
from simstats.studies.evaluation import Evaluator
from simstats.studies.factors import Variant
from simstats.studies.gauges import Gauge, Reading, affordable_share

TUNED, BEST_RESPONSE = "tuned", "a best response"


@dataclass(eq=False)
class Rung:
    """One kind of player: at a table of its own kind, and for skill against a weaker `field`."""

    name: str
    player: Player
    field: Player
    gauge: Gauge
    is_upper: bool  # whether a verdict must hold here to be robust
    share: float  # of the usual number of games, which a slow player cannot afford

    @property
    def contest(self) -> str:
        return f"{self.name} against {self.field.entry.label}"

    def read(self, name: str) -> Reading | None:
        return self.gauge.read(name)

    def data(self, names: Iterable[str]) -> dict[str, Any]:
        readings = {name: self.read(name) for name in names}
        return {
            "name": self.name,
            "policy": self.player.entry.as_typed,
            "against": self.field.entry.label,
            "upper": self.is_upper,
            "measures": {name: each.data() for name, each in readings.items() if each},
        }


def rung_for(model: Gauge, name: str, player: Player, field: Player, *, is_upper: bool) -> Rung:
    """A rung with the rules, the deals and the pace of another gauge."""
    variant = replace(model.variant, players=[player])
    gauge = Gauge(model.evaluator, variant, model.seed, [player, field], model.pace)
    return Rung(name, player, field, gauge, is_upper, affordable_share(variant.game, [player]))


def ladder_for(
    evaluator: Evaluator, variant: Variant, seed: int, pace: float, guests: Sequence[Player]
) -> list[Rung]:
    """The game's rungs, and then the user's.

    Those above the game's default policy play against it, and the others against the one below.
    """
    model = Gauge(evaluator, variant, seed, pace=pace)
    names, usual = list(model.yardsticks.ladder), variant.game.default_policy
    if len(names) < 2:
        raise InputError(f"{variant.game.name} needs two policies, so that one can be the better.")
    players, lowest_upper = find_players(variant.game, names), names.index(usual)
    entries = [each.entry for each in players[1:]]
    for guest in guests:
        if guest.entry not in entries:
            players.append(guest)
            entries.append(guest.entry)
    tell_apart(players)
    return [
        rung_for(
            model,
            player.entry.label,
            player,
            players[min(place - 1, lowest_upper)],
            is_upper=place >= lowest_upper,
        )
        for place, player in enumerate(players)
        if place
    ]
