"""From an edition or a rule file, and the user's settings, to the rules in force."""

import copy
from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from simstats.errors import InputError, quote, unknown
from simstats.game.contract import Game
from simstats.game.options import parse_settings
from simstats.inputs.files import user_path
from simstats.inputs.toml import read_toml
from simstats.inputs.values import match_name, plain

RulesSource = str | PathLike[str] | None
FILE_KEYS = ("extends", "name", "game")


@dataclass(frozen=True)
class Rulebook:
    label: str
    edition: str | None
    changes: dict[str, Any]  # to the edition

    def resolve(self, game: Game, settings: Mapping[str, Any]) -> dict[str, Any]:
        rules = {option.name: option.default for option in game.options}
        rules |= {**game.editions.get(self.edition or "", {}), **self.changes, **settings}
        rules = copy.deepcopy(rules)
        game.settle(rules)
        return rules


def find_rulebook(game: Game, source: RulesSource, base: Path = Path()) -> Rulebook:
    """`base` is the folder that a relative path starts from."""
    usual = next(iter(game.editions), None)
    if source is None:
        return Rulebook(usual or "", usual, {})
    if isinstance(source, str) and plain(source) in map(plain, game.editions):
        edition = match_name("edition", source, game.editions)
        return Rulebook(edition, edition, {})
    path = base / user_path(source)
    if (
        not isinstance(source, str)
        or set("./\\") & set(source)
        or (len(source) < 200 and path.is_file())
    ):
        return _read_rule_file(game, path, usual)
    if not game.editions:
        raise InputError(
            f"{game.name} has no edition {quote(source)}, nor any other. Give a rule file or --set."
        )
    raise unknown("edition", source, game.editions)


def _read_rule_file(game: Game, path: Path, usual: str | None) -> Rulebook:
    keys = [*FILE_KEYS, *(option.name for option in game.options)]
    content = read_toml(path, "rule file", keys)
    try:
        if not content:
            raise InputError("It has no settings. Write each as key = value.")
        named = {match_name("key", key, keys): value for key, value in content.items()}
        if len(named) < len(content):
            names = [plain(key) for key in content]
            raise InputError(f"The key {max(names, key=names.count)} is given twice.")
        if plain(named.pop("game", game.name)) != plain(game.name):
            raise InputError(f"These rules are for another game than {game.name}.")
        edition = named.pop("extends", None)
        return Rulebook(
            str(named.pop("name", path.stem)),
            usual if edition is None else match_name("edition", edition, game.editions),
            parse_settings(game.options, named),
        )
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
