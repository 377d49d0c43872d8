"""Arguments that several commands share."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from simstats.game.contract import Game
from simstats.game.options import parse_settings
from simstats.inputs.files import user_path
from simstats.inputs.values import whole_number
from simstats.progress import Reporter
from simstats.simulation.players import Seating, find_players, has_parameters
from simstats.simulation.rulebook import RulesSource, find_rulebook
from simstats.simulation.runner import Resources
from simstats.simulation.setup import Setup, make_setup
from simstats.simulation.threads import core_count

Place = str | PathLike[str]
Settings = Mapping[str, object] | None
Count = int | float | str | None
MOST_WORKERS = 512
# Passed as the folder, this stands for one below it that is named after the work.
AUTOMATIC = Path("simstats-out")


def resources(workers: Count, scheduler: str | None, progress: bool) -> Resources:
    count = core_count() if workers is None else whole_number("workers", workers, 1, MOST_WORKERS)
    return Resources(count, scheduler, Reporter(progress))


def setup_from(
    game: Game, rules: RulesSource, settings: Settings, policy: Seating, **how: Any
) -> Setup:
    """One set-up from a command's arguments. `how` holds the further ones of `make_setup`."""
    rulebook = find_rulebook(game, rules)
    resolved = rulebook.resolve(game, parse_settings(game.options, settings or {}))
    return make_setup(game, rulebook.edition, resolved, find_players(game, policy), **how)


def optional_path(place: Place | None) -> Path | None:
    if place is None:
        return None
    return AUTOMATIC if place is AUTOMATIC else user_path(place)


def several(value: Any) -> list[Any]:
    """One value or a list of them, as a list that is never empty."""
    is_list = isinstance(value, Sequence) and not isinstance(value, str)
    return (list(value) or [None]) if is_list and not has_parameters(value) else [value]
