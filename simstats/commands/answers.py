"""The commands that a game answers by itself: solve and score."""

from pathlib import Path

from simstats.commands.arguments import (
    Count,
    Place,
    Settings,
    command,
    optional_path,
    resources,
    with_shortcuts,
)
from simstats.commands.pictures import answer_with, picture_or_folder
from simstats.errors import InputError
from simstats.game.contract import Effort, Game
from simstats.game.options import parse_settings
from simstats.game.outside.loading import GameSource, load_game
from simstats.game.registry import all_games
from simstats.inputs.files import read_text, user_path
from simstats.inputs.values import quantity
from simstats.reporting.result import Result
from simstats.simulation.rulebook import RulesSource, find_rulebook
from simstats.studies.solutions import solution_of

BYTES: dict[str, float] = {"": 1, "b": 1}
BYTES |= {
    f"{prefix}{end}": base**power
    for power, prefix in enumerate("kmgt", 1)
    for end, base in (("", 1000), ("b", 1000), ("ib", 1024))
}


@command
def solve(
    game: GameSource,
    *,
    rules: RulesSource = None,
    set: Settings = None,
    colour: str | None = None,
    workers: Count = None,
    memory: Count = None,
    checkpoint: Place | None = None,
    keep_checkpoint: bool = False,
    out: Place | None = None,
    progress: bool = False,
) -> Result:
    """Exact answers, computed afresh. `out` is a picture file, or a folder for a report."""
    found, out = load_game(game), picture_or_folder(out)
    settings = parse_settings(
        [*found.options, *found.solve_options], with_shortcuts(set, colour=colour)
    )
    limit = None if memory is None else int(quantity("memory", memory, BYTES, "500MB or 8GB"))
    means = resources(workers, None, progress)
    effort = Effort(
        memory=limit, checkpoint=optional_path(checkpoint), keep_checkpoint=keep_checkpoint
    )
    solution = solution_of(found, find_rulebook(found, rules), settings, means, effort)
    exhibit = found.present(solution)
    exhibit.data = solution
    return answer_with(f"{found.name}, solved", exhibit, out, solution["command"])


@command
def score(
    file: Place,
    *,
    rules: RulesSource = None,
    set: Settings = None,
    players: Count = None,
    out: Place | None = None,
) -> Result:
    """Referee a recorded round: each move's points. The first illegal move is an InputError."""
    out = picture_or_folder(out)
    game = next(each for each in all_games().values() if type(each).referee is not Game.referee)
    rulebook = find_rulebook(game, rules)
    settings = parse_settings(game.options, with_shortcuts(set, players=players))
    resolved, text = rulebook.resolve(game, settings), read_text(user_path(file), "recorded round")
    try:
        exhibit = game.referee(resolved, {**rulebook.changes, **settings}, text)
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    return answer_with(f"{Path(file).name} under {rulebook.label} rules", exhibit, out)
