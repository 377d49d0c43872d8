"""Who sits in a seat: a built-in policy or a user's function, with its parameters."""

import ast
import inspect
import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from simstats.errors import InputError, quote, unknown
from simstats.game.contract import Game, Policy
from simstats.game.options import parse_settings
from simstats.inputs.values import FLAGS, match_name, plain
from simstats.logs.manifest import PolicyEntry
from simstats.plugins.fingerprints import source_hash
from simstats.plugins.loading import installed_policies, load_function, names_a_file
from simstats.simulation.later_options import default_parameters, stated_parameters

OnePolicy = str | Callable[..., int] | tuple[str | Callable[..., int], Mapping[str, Any]]
Seating = OnePolicy | Sequence[OnePolicy] | None

COMMA_OUTSIDE_BRACKETS = re.compile(r"[,;](?![^()]*\))")
WITH_PARAMETERS = re.compile(r"(.*?)\s*\(([^()]*)\)")


@dataclass(frozen=True)
class Player:
    """A policy that was found and checked: its entry in the manifest, and its code."""

    entry: PolicyEntry
    built_in: Policy | None = None
    function: Any = None  # a user's
    modules: Sequence[ModuleType] = ()  # those that make it up, if it was found by name

    @property
    def parameters(self) -> dict[str, Any]:
        """The values to play with, which include the defaults that the entry leaves out."""
        return (default_parameters(self.built_in) if self.built_in else {}) | self.entry.parameters

    @property
    def is_plain_python(self) -> bool:
        return self.built_in is None and not hasattr(self.function, "py_func")


def find_players(game: Game, seating: Seating, base: Path = Path()) -> list[Player]:
    """The players as listed. `base` is the folder that a relative path starts from."""
    listed: Sequence[Any]
    if isinstance(seating, str):
        listed = COMMA_OUTSIDE_BRACKETS.split(seating)
    elif isinstance(seating, Sequence) and not has_parameters(seating):
        listed = seating
    else:
        listed = [game.default_policy if seating is None else seating]
    players = [_find_player(game, policy, base) for policy in listed]
    tell_apart(players)
    return players


def tell_apart(players: Sequence[Player]) -> None:
    """Give each user's policy that shares its name with a different policy an alias."""
    entries = [player.entry for player in players]
    for entry in entries:
        namesakes = {each.source_hash: each.source for each in entries if each.call == entry.call}
        if entry.source_hash and len(namesakes) > 1:
            number = list(namesakes).index(entry.source_hash) + 1
            by_source = entry.source and list(namesakes.values()).count(entry.source) == 1
            entry.alias = entry.as_typed if by_source else f"{entry.call} {number}"


def fill_seats(players: Sequence[Player], seats: int, game: Game) -> tuple[Player, ...]:
    """A player for each seat. One that is given alone takes them all."""
    if len(players) not in (1, seats):
        wanted = "one policy" if seats == 1 else f"one policy, or one for each of its {seats} seats"
        raise InputError(f"{game.name} takes {wanted}, but {len(players)} are given.")
    return tuple(players) * (seats // len(players))


def has_parameters(policy: object) -> bool:
    """Whether this is one policy paired with its parameters, rather than two policies."""
    return isinstance(policy, tuple | list) and len(policy) == 2 and isinstance(policy[1], Mapping)


def _find_player(game: Game, policy: Any, base: Path) -> Player:
    parameters: dict[str, Any] = {}
    if has_parameters(policy):
        policy, parameters = policy[0], dict(policy[1])
    if callable(policy):
        return _users_player(policy, (), None, parameters)
    if not isinstance(policy, str):
        raise InputError(f"A policy is a name or a function, not {quote(policy)}.")
    name = policy.strip()
    if found := WITH_PARAMETERS.fullmatch(name):
        name, parameters = found[1], {**_parse_parameters(found[2]), **parameters}
    if names_a_file(name.rpartition(":")[2]):  # any colon is then a drive's, as in C:\me\mine.py
        raise InputError(f"Name the function too, as in {name}:my_policy.")
    if ":" in name:
        place, _, function = (part.strip() for part in name.rpartition(":"))
        source = f"{base / place}:{function}" if names_a_file(place) and place[0] != "~" else name
        return _users_player(*load_function(name, base), source, parameters)
    built_in = {each.name: each for each in game.policies}
    if plain(name) in map(plain, built_in):
        chosen = built_in[match_name("policy", name, built_in)]
        usual = default_parameters(chosen)
        values = usual | parse_settings(
            chosen.parameters, parameters, f"parameter of {chosen.name}"
        )
        stated = stated_parameters(game, chosen, values)
        alias = chosen.name if stated and values == usual else None
        entry = PolicyEntry(
            name=chosen.name, version=chosen.version, parameters=stated, alias=alias
        )
        return Player(entry, built_in=chosen)
    installed = installed_policies()
    name = match_name("policy", name, [*built_in, *installed])
    return _users_player(*load_function(installed[name], base), name, parameters)


def _parse_parameters(text: str) -> dict[str, Any]:
    parameters = {}
    for setting in filter(str.strip, re.split("[,;]", text)):
        key, equals, value = (part.strip() for part in setting.partition("="))
        if not equals:
            raise InputError(f"Write a policy's parameter as name=value, not {quote(setting)}.")
        if key in parameters:
            raise InputError(f"The parameter {key} is given twice.")
        try:
            parameters[key] = ast.literal_eval(value)
        except (ValueError, SyntaxError):
            parameters[key] = FLAGS.get(value.lower(), value)
    return parameters


def _users_player(
    function: Any, modules: Sequence[ModuleType], source: str | None, parameters: Mapping[str, Any]
) -> Player:
    name = getattr(function, "__name__", type(function).__name__)
    if source:
        name = source.rpartition(":")[2].strip()
    signature = inspect.signature(getattr(function, "py_func", function))
    takes_any = any(each.kind is each.VAR_KEYWORD for each in signature.parameters.values())
    values = {}
    for key, value in parameters.items():
        if key not in list(signature.parameters)[1:] and not takes_any:
            raise unknown(f"parameter of {name}", key, list(signature.parameters)[1:])
        values[key] = value.item() if hasattr(value, "dtype") and not value.shape else value
        is_finite = isinstance(values[key], float) and math.isfinite(values[key])
        if not (is_finite or isinstance(values[key], int | str)):
            raise InputError(f"The parameter {key} must be a finite number, a flag or text.")
    try:
        signature.bind(None, **values)
    except TypeError as error:
        raise InputError(
            f"The policy {name} must take the view and its parameters: {error}."
        ) from None
    entry = PolicyEntry(
        name=name,
        parameters=dict(sorted(values.items())),
        source=source,
        source_hash=source_hash(function, modules),
    )
    return Player(entry, function=function, modules=modules)
