"""Who sits in a seat: a built-in policy or a user's function, with its parameters."""

import ast
import inspect
import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from types import ModuleType
from typing import Any

from simstats.errors import InputError, quote, unknown
from simstats.game.contract import Game, Policy
from simstats.game.options import Option, parse_settings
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
class Keyword(Option):
    """A keyword argument of a user's policy, which states no range."""

    def parse(self, value: object) -> Any:
        return _checked(self.name, _literal(value) if isinstance(value, str) else value)

    def allowed(self) -> str:
        return "a finite number, a flag or text"


@dataclass(frozen=True)
class Player:
    """A policy that was found and checked: its entry in the manifest, and its code."""

    entry: PolicyEntry
    built_in: Policy | None = None
    function: Any = None  # a user's
    modules: Sequence[ModuleType] = ()  # those that make it up, if it was found by name
    given: frozenset[str] = frozenset()  # the parameters that were not left to their defaults

    @property
    def options(self) -> Sequence[Option]:
        """The parameters that the policy declares."""
        if self.built_in:
            return self.built_in.parameters
        return [
            Keyword(each.name, None if each.default is each.empty else each.default, "")
            for each in list(_signature(self.function).parameters.values())[1:]
            if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)
        ]

    @property
    def parameters(self) -> dict[str, Any]:
        """The values to play with, which include the defaults that the entry leaves out."""
        return (default_parameters(self.built_in) if self.built_in else {}) | self.entry.parameters

    @property
    def is_plain_python(self) -> bool:
        return self.built_in is None and not hasattr(self.function, "py_func")

    def with_parameters(self, game: Game, parameters: Mapping[str, Any]) -> "Player":
        """The same code with other values for some parameters. Nothing is loaded again."""
        if policy := self.built_in:
            given = parse_settings(policy.parameters, parameters, f"parameter of {policy.name}")
            values = self.parameters | given
            stated = stated_parameters(game, policy, values)
            alias = policy.name if stated and values == default_parameters(policy) else None
        else:
            given = self._keywords(parameters)
            stated, alias = dict(sorted((self.parameters | given).items())), None
        entry = self.entry.model_copy(update={"parameters": stated, "alias": alias})
        return replace(self, entry=entry, given=self.given.union(given))

    def _keywords(self, parameters: Mapping[str, Any]) -> dict[str, Any]:
        names, declared = [each.name for each in self.options], _signature(self.function).parameters
        takes_any = any(each.kind is each.VAR_KEYWORD for each in declared.values())
        for key in parameters:
            if key not in names and not takes_any:
                raise unknown(f"parameter of {self.entry.name}", key, names)
        return {key: _checked(key, value) for key, value in parameters.items()}

    def check_call(self) -> None:
        """Refuse a user's function that cannot be called with the view and these parameters."""
        try:
            if not self.built_in:
                _signature(self.function).bind(None, **self.parameters)
        except TypeError as error:
            raise InputError(
                f"The policy {self.entry.name} must take the view and its parameters: {error}."
            ) from None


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
    """A player for each seat. One takes them all, and of two the second takes all but the first."""
    if len(players) not in (1, min(2, seats), seats):
        wanted = [
            "one policy",
            "two (a player and its field)",
            f"one for each of its {seats} seats",
        ]
        ways = " or ".join([*wanted[: min(2, seats - 1)], wanted[2]] if seats > 1 else wanted[:1])
        raise InputError(f"{game.name} takes {ways}, but {len(players)} are given.")
    for player in players:
        player.check_call()
    return (*players, *[players[-1]] * (seats - len(players)))


def has_parameters(policy: object) -> bool:
    """Whether this is one policy paired with its parameters, rather than two policies."""
    return isinstance(policy, tuple | list) and len(policy) == 2 and isinstance(policy[1], Mapping)


def _find_player(game: Game, policy: Any, base: Path) -> Player:
    parameters: dict[str, Any] = {}
    if has_parameters(policy):
        policy, parameters = policy[0], dict(policy[1])
    if callable(policy):
        return _users_player(policy, (), None).with_parameters(game, parameters)
    if not isinstance(policy, str):
        raise InputError(f"A policy is a name or a function, not {quote(policy)}.")
    name = policy.strip()
    if found := WITH_PARAMETERS.fullmatch(name):
        name, parameters = found[1], {**_parse_parameters(found[2]), **parameters}
    return _named_player(game, name, base).with_parameters(game, parameters)


def _named_player(game: Game, name: str, base: Path) -> Player:
    if names_a_file(name.rpartition(":")[2]):  # any colon is then a drive's, as in C:\me\mine.py
        raise InputError(f"Name the function too, as in {name}:my_policy.")
    if ":" in name:
        place, _, function = (part.strip() for part in name.rpartition(":"))
        source = f"{base / place}:{function}" if names_a_file(place) and place[0] != "~" else name
        return _users_player(*load_function(name, base), source)
    built_in = {each.name: each for each in game.policies}
    if plain(name) in map(plain, built_in):
        chosen = built_in[match_name("policy", name, built_in)]
        entry = PolicyEntry(name=chosen.name, version=chosen.version)
        if callable(chosen.function):  # an outside game's, whose hash covers it
            return Player(entry, function=chosen.function)
        return Player(entry, built_in=chosen)
    installed = installed_policies()
    name = match_name("policy", name, [*built_in, *installed])
    return _users_player(*load_function(installed[name], base), name)


def _users_player(function: Any, modules: Sequence[ModuleType], source: str | None) -> Player:
    name = getattr(function, "__name__", type(function).__name__)
    if source:
        name = source.rpartition(":")[2].strip()
    entry = PolicyEntry(name=name, source=source, source_hash=source_hash(function, modules))
    return Player(entry, function=function, modules=modules)


def _signature(function: Any) -> inspect.Signature:
    return inspect.signature(getattr(function, "py_func", function))


def _parse_parameters(text: str) -> dict[str, Any]:
    parameters = {}
    for setting in filter(str.strip, re.split("[,;]", text)):
        key, equals, value = (part.strip() for part in setting.partition("="))
        if not equals:
            raise InputError(f"Write a policy's parameter as name=value, not {quote(setting)}.")
        if key in parameters:
            raise InputError(f"The parameter {key} is given twice.")
        parameters[key] = _literal(value)
    return parameters


def _literal(text: str) -> Any:
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError):
        return FLAGS.get(text.lower(), text)


def _checked(name: str, value: Any) -> Any:
    value = value.item() if hasattr(value, "dtype") and not value.shape else value
    if not (isinstance(value, int | str) or (isinstance(value, float) and math.isfinite(value))):
        raise InputError(f"The parameter {name} must be a finite number, a flag or text.")
    return value
