"""The commands that a game answers by itself: solve, advise and score."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from simstats.commands.arguments import Count, Place, Settings, optional_path, resources
from simstats.commands.pictures import deliver, picture_or_folder
from simstats.errors import InputError
from simstats.exhibits import Exhibit
from simstats.game.contract import Effort, Game
from simstats.game.options import parse_settings
from simstats.game.registry import all_games, find_game
from simstats.inputs.files import read_text, user_path
from simstats.inputs.values import quantity
from simstats.reporting.result import Result
from simstats.reporting.sections.section import Section
from simstats.simulation.rulebook import Rulebook, RulesSource, find_rulebook
from simstats.simulation.runner import Interrupted, Resources
from simstats.simulation.setup import setting_text

BYTES: dict[str, float] = {"": 1, "b": 1}
BYTES |= {
    f"{prefix}{end}": base**power
    for power, prefix in enumerate("kmgt", 1)
    for end, base in (("", 1000), ("b", 1000), ("ib", 1024))
}


def solve(
    game: str,
    *,
    rules: RulesSource = None,
    set: Settings = None,
    workers: Count = None,
    memory: Count = None,
    checkpoint: Place | None = None,
    out: Place | None = None,
    progress: bool = False,
) -> Result:
    """Exact answers, computed afresh. `out` is a picture file, or a folder for a report."""
    found, out = find_game(game), picture_or_folder(out)
    settings = parse_settings([*found.options, *found.solve_options], set or {})
    limit = None if memory is None else int(quantity("memory", memory, BYTES, "500MB or 8GB"))
    means = resources(workers, None, progress)
    solution = solution_of(
        found, find_rulebook(found, rules), settings, means, limit, optional_path(checkpoint)
    )
    exhibit = found.present(solution)
    exhibit.data = solution
    return _result(f"{found.name}, solved", exhibit, out, solution["command"])


def solution_of(
    game: Game,
    rulebook: Rulebook,
    settings: Mapping[str, Any],
    means: Resources,
    memory: int | None = None,
    checkpoint: Path | None = None,
) -> dict[str, Any]:
    given = {**rulebook.changes, **settings}
    rules = {option.name: option.default for option in game.solve_options} | rulebook.resolve(
        game, settings
    )
    try:
        with _effort(game, means, memory, checkpoint) as effort:
            solution = game.solve(rules, given, effort)
    except KeyboardInterrupt:
        raise Interrupted("Interrupted. The same command resumes from any checkpoint.") from None
    words = [
        word for name, value in given.items() for word in ("--set", f"{name}={setting_text(value)}")
    ]
    return {
        "game": game.name,
        **solution,
        "command": shlex.join(["simstats", "solve", game.name, *words]),
    }


def advise(
    game: str,
    *,
    stack: str | Sequence[int] | None = None,
    table: str | Path | None = None,
    hand: int | str | None = None,
    rules: RulesSource = None,
    set: Settings = None,
    workers: Count = None,
    out: Place | None = None,
    progress: bool = False,
) -> Result:
    """Whether a stack can be won, or each move's chance. `table` is text, or a file's Path."""
    found, out = find_game(game), picture_or_folder(out)
    resolved = find_rulebook(found, rules).resolve(found, parse_settings(found.options, set or {}))
    given = {
        "stack": stack,
        "table": read_text(table, "table file") if isinstance(table, Path) else table,
        "hand": hand,
    }
    position = {name: value for name, value in given.items() if value is not None}
    with _effort(found, resources(workers, None, progress)) as effort:
        exhibit = found.advise(resolved, position, effort)
    return _result(f"Advice for {found.name}", exhibit, out)


def score(
    file: Place, *, rules: RulesSource = None, set: Settings = None, out: Place | None = None
) -> Result:
    """Referee a recorded round: each move's points. The first illegal move is an InputError."""
    out = picture_or_folder(out)
    game = next(each for each in all_games().values() if type(each).referee is not Game.referee)
    rulebook, settings = find_rulebook(game, rules), parse_settings(game.options, set or {})
    resolved, text = rulebook.resolve(game, settings), read_text(user_path(file), "recorded round")
    try:
        exhibit = game.referee(resolved, {**rulebook.changes, **settings}, text)
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    return _result(f"{Path(file).name} under {rulebook.label} rules", exhibit, out)


@contextmanager
def _effort(
    game: Game, means: Resources, memory: int | None = None, checkpoint: Path | None = None
) -> Iterator[Effort]:
    with means.reporter.job(game.name, "steps", "Compiling or working") as job:
        yield Effort(means.workers, memory, checkpoint, means.reporter.say, job.advance)


def _result(title: str, exhibit: Exhibit, out: Path | None, command: str = "") -> Result:
    result = Result(title, [Section("", "", exhibit)], exhibit.data, command=command)
    return deliver(result, out)
