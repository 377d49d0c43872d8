"""One game, move by move."""

import dataclasses
import math
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from simstats.commands.arguments import (
    Count,
    Place,
    Settings,
    command,
    optional_path,
    setup_from,
    with_shortcuts,
)
from simstats.commands.pictures import PICTURES, deliver, write_file
from simstats.errors import InputError
from simstats.exhibits import Exhibit, Plot, Table
from simstats.game.contract import Playthrough
from simstats.game.registry import all_games, find_game
from simstats.inputs.files import user_path
from simstats.inputs.values import plain, whole_number
from simstats.logs.collection import INDEX
from simstats.logs.manifest import MANIFEST, Manifest
from simstats.logs.parts import deals_stored, list_parts, read_part
from simstats.logs.reading import read_manifest
from simstats.reporting.figures.playthroughs import MOST_ROUNDS_DRAWN, animation, stills
from simstats.reporting.render.exports import csv_bytes
from simstats.reporting.result import Result
from simstats.reporting.sections.provenance import title_of
from simstats.reporting.sections.section import Section
from simstats.simulation.logged import logged_setup
from simstats.simulation.players import Seating
from simstats.simulation.rulebook import RulesSource
from simstats.simulation.setup import Setup
from simstats.simulation.stopping import MOST_DEALS
from simstats.simulation.workers.threads import interruptibly
from simstats.simulation.workers.worker import Worker

OUTPUTS = (*PICTURES, ".gif", ".csv", ".txt", "")


@command
def replay(
    source: Place,
    index: int | str,
    *,
    policy: Seating = None,
    round: int | str | None = None,
    out: Place | None = None,
    rules: RulesSource = None,
    set: Settings = None,
    players: Count = None,
    colour: str | None = None,
    seed: int | str | None = None,
    method: str | None = None,
    rotate: bool = False,
) -> Result:
    """Play one game of a log again. A user's policy must be given again, unchanged.

    `source` may also name a game, whose set-up `rules` and the later arguments give as for `run`.
    `out` is a picture, an animation (.gif), a table (.csv, .txt) or a folder for a report.
    """
    folder, path = user_path(source), optional_path(out)
    if path and path.suffix.lower() not in OUTPUTS:
        raise InputError(f"Cannot write {path}: use one of {', '.join(OUTPUTS[:-1])}, or a folder.")
    settings = with_shortcuts(set, players=players, colour=colour)
    is_logged = (folder / MANIFEST).exists() or plain(source) not in map(plain, all_games())
    if is_logged:
        if rules or settings or method or rotate or seed is not None:
            raise InputError("A logged game is replayed under its log's rules, seed and method.")
        setup, last = _logged_setup(folder, policy)
    else:
        game, last = find_game(str(source)), MOST_DEALS
        setup = setup_from(
            game, rules, settings, policy, seed=seed or 0, method=method or "plain", rotate=rotate
        )
    number = whole_number("The game's index", index, 0, last)
    playthrough, row = interruptibly(lambda: Worker(setup).replay(number))
    if is_logged:
        _check_against_log(folder, number, row)
    if setup.manifest.weighted:
        caveat = (
            "Importance sampling steers games towards wins; this one has the weight "
            f"{row['weight']:.3g}."
        )
        playthrough = dataclasses.replace(playthrough, outcome=f"{playthrough.outcome} {caveat}")
    count = len(playthrough.round_ends)
    rounds = range(count) if round is None else [whole_number("round", round, 1, count) - 1]
    title = f"Game {number} of {title_of(setup.manifest)}, seed {setup.manifest.seed}"
    return _deliver(title, playthrough, rounds, {"index": number, "metrics": row}, path)


def _logged_setup(folder: Path, policy: Seating) -> tuple[Setup, int]:
    """The log's set-up, checked like any other input, and the index of its last game."""
    if (folder / INDEX).exists():
        cases = ", ".join(sorted(path.parent.name for path in folder.glob(f"*/{MANIFEST}"))[:8])
        raise InputError(f"{folder} holds several logs. Name the folder of one of them: {cases}.")
    stored = read_manifest(folder)
    setup = logged_setup(stored, policy)
    # A game that a policy failed in is wanted but not stored, and is the one most worth replaying.
    logged = deals_stored(stored, list_parts(folder)) * stored.rotations
    return setup, max(logged, stored.games_wanted or logged + stored.rotations) - 1


def _check_against_log(folder: Path, number: int, row: dict[str, float]) -> None:
    stored: Manifest = read_manifest(folder)
    names = [metric.name for metric in stored.metrics if metric.name in row]
    for part in list_parts(folder):
        if part.start <= number // stored.rotations < part.stop:
            columns = read_part(folder, part, stored, names)
            for name in names:
                logged = columns[name][number - part.start * stored.rotations]
                if not math.isclose(logged, row[name]):
                    raise InputError(
                        f"Game {number} does not replay as it was logged: {name} is {row[name]}, "
                        f"not {logged}. A policy must take its random numbers from the view and "
                        "keep no state."
                    )


def _deliver(
    title: str,
    playthrough: Playthrough,
    rounds: Sequence[int],
    data: dict[str, object],
    path: Path | None,
) -> Result:
    ends = [-1, *playthrough.round_ends]
    rows = range(ends[rounds[0]] + 1, ends[rounds[-1] + 1] + 1)
    steps = playthrough.steps.iloc[rows.start : rows.stop]
    caption = "The table at the end" + (" of each round." if len(rounds) > 1 else ".")
    caption += f" Only the first {MOST_ROUNDS_DRAWN} rounds are drawn." * (
        len(rounds) > MOST_ROUNDS_DRAWN
    )
    exhibit = Exhibit(
        [playthrough.outcome],
        [Plot("Table", caption, partial(stills, playthrough, rounds))],
        [Table("Moves", steps)],
    )
    data |= {"outcome": playthrough.outcome, "moves": steps.to_dict("records")}
    result = Result(title, [Section("", "", exhibit)], data)
    if path is None or path.suffix.lower() in (*PICTURES, ""):
        return deliver(result, path)
    if path.suffix.lower() == ".gif":
        write_file(path, animation(playthrough, rows))
    elif path.suffix.lower() == ".csv":
        if playthrough.record and len(rounds) > 1:
            exhibit.findings.append(
                f"{path} has round 1 of {len(rounds)}. --round chooses another."
            )
        write_file(path, csv_bytes(playthrough.record(rounds[0]) if playthrough.record else steps))
    else:
        write_file(
            path, f"{title}\n{steps.to_string(index=False)}\n{playthrough.outcome}\n".encode()
        )
    return result
