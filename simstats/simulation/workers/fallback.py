"""A built-in policy that a user's policy calls."""

import inspect
import pkgutil
import threading
from typing import Any
from weakref import WeakKeyDictionary

from simstats.errors import InputError
from simstats.game.engine import Engine
from simstats.inputs.values import match_name
from simstats.kernel.records import Record, address_of
from simstats.simulation.players import Player, find_players

_this_thread = threading.local()


class BuiltIn(str):
    """A built-in policy, named as for `--policy`, that a policy can call with its view.

    A compiled policy must get it as the default of a parameter, which `--policy` can then change.

    >>> import simstats
    >>> def mine(view, fallback=simstats.BuiltIn("greedy")):
    ...     return 0 if view.board.count < 3 else fallback(view)
    >>> simstats.check_policy(mine, "line-patience", games=2)
    """

    def __call__(self, view: Any) -> int:
        """The move that the policy would make. It takes its random numbers from the view."""
        if "_engine" not in vars(view):
            raise InputError("A built-in policy needs a view that a policy or a state was given.")
        by_engine = vars(_this_thread).setdefault("fallbacks", WeakKeyDictionary())
        ready = by_engine.setdefault(view._engine, {})
        if self not in ready:
            ready[self] = Fallback(self, view._engine)
        return ready[self](view)


class Fallback:
    """One thread's built-in policy, with its workspace."""

    def __init__(self, text: str, engine: Engine) -> None:
        game = engine.game
        names = [each.name for each in game.policies if isinstance(each.function, str)]
        # The text may come from a log, so it is checked before it could name a user's file.
        name = match_name("built-in policy", text.partition("(")[0], names)
        (player,) = find_players(game, [name + "".join(text.partition("(")[1:])])
        game.check(engine.rules, [name], "plain")
        self.function, self._memory = prepared(player, engine)
        self.workspace = 0 if self._memory is None else address_of(self._memory)

    def __call__(self, view: Any) -> int:
        own = type(view).from_buffer_copy(view)
        own.workspace = self.workspace
        move = self.function(own)
        type(view).from_address(address_of(view)).stream = own.stream  # past the view's guard
        return move


def prepared(player: Player, engine: Engine) -> tuple[Any, Record | None]:
    """A built-in policy's kernel, and a new workspace if it needs one."""
    assert player.built_in
    function, workspace = player.built_in.function, player.built_in.workspace
    memory = (
        pkgutil.resolve_name(workspace)(engine.rules, **player.parameters) if workspace else None
    )
    return pkgutil.resolve_name(function), memory


def fallbacks_of(player: Player, engine: Engine) -> dict[str, Fallback]:
    """The built-in policies that are the values of a user's policy's parameters."""
    declared = inspect.signature(getattr(player.function, "py_func", player.function)).parameters
    return {
        name: Fallback(str(player.parameters.get(name, each.default)), engine)
        for name, each in declared.items()
        if isinstance(each.default, BuiltIn)
    }
