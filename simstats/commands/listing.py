"""What there is to play."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from simstats.exhibits import Exhibit, Table
from simstats.game.contract import Game
from simstats.game.options import Option
from simstats.game.outside.loading import GameSource, installed_games, load_game
from simstats.game.registry import all_games
from simstats.inputs.values import setting_text
from simstats.plugins.loading import installed_policies
from simstats.reporting.result import Result
from simstats.reporting.sections.section import Section
from simstats.simulation.players import find_players
from simstats.simulation.rulebook import find_rulebook


def list(game: GameSource | None = None) -> Result:
    """The games with their editions, options and policies. For one game, its metrics too."""
    games = [load_game(game)] if game else [*all_games().values()]
    data = {each.name: _describe(each) for each in games}
    sections = [
        Section(name, "", _exhibit(each, metrics=bool(game))) for name, each in data.items()
    ]
    if outside := installed_games():
        table = Table("Games", pd.DataFrame(outside.items(), columns=["Name", "Class"]))
        sections.append(Section("Installed games", "", Exhibit(tables=[table])))
    if installed := installed_policies():
        table = Table("Policies", pd.DataFrame(installed.items(), columns=["Name", "Function"]))
        sections.append(Section("Installed policies", "", Exhibit(tables=[table])))
    listed = {"games": data, "installed_games": outside, "installed_policies": installed}
    return Result("Games", sections, listed)


def _options(options: Sequence[Option], defaults: dict[str, Any]) -> dict[str, Any]:
    return {
        each.name: {
            "default": defaults.get(each.name, each.default),
            "values": each.allowed(),
            "meaning": each.meaning,
        }
        for each in options
    }


def _describe(game: Game) -> dict[str, Any]:
    """What `list --json` prints for one game."""
    usual = find_rulebook(game, None).resolve(game, {})
    return {
        "summary": game.summary,
        "editions": {name: dict(changes) for name, changes in game.editions.items()},
        "methods": game.methods,
        "options": _options([*game.options, *game.solve_options], usual),
        "policies": {
            each.name: {
                "summary": each.summary,
                "parameters": _options(find_players(game, each.name)[0].options, {}),
            }
            for each in game.policies
        },
        "metrics": {each.name: each.label for each in game.metrics(usual)},
    }


def _exhibit(game: dict[str, Any], *, metrics: bool) -> Exhibit:
    def default(option: dict[str, Any]) -> str:
        return "none" if option["default"] in (None, {}, []) else setting_text(option["default"])

    options = [
        (name, default(each), each["values"], each["meaning"])
        for name, each in game["options"].items()
    ]
    policies = [(name, each["summary"]) for name, each in game["policies"].items()]
    parameters = [
        (f"{name}.{key}", default(each), each["values"], each["meaning"])
        for name, policy in game["policies"].items()
        for key, each in policy["parameters"].items()
    ]
    exhibit = Exhibit([game["summary"]])
    if game["editions"]:
        exhibit.findings.append(
            f"Editions: {', '.join(game['editions'])}. The defaults are the first one's."
        )
    exhibit.tables = [
        Table("Options", pd.DataFrame(options, columns=["Option", "Default", "Values", "Meaning"])),
        Table("Policies", pd.DataFrame(policies, columns=["Policy", "Plays"])),
    ]
    if parameters:
        columns = ["Parameter", "Default", "Values", "Meaning"]
        exhibit.tables.append(Table("Parameters", pd.DataFrame(parameters, columns=columns)))
    if metrics:
        exhibit.tables.append(
            Table("Metrics", pd.DataFrame(game["metrics"].items(), columns=["Name", "Metric"]))
        )
    return exhibit
