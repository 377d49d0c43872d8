"""Turning a player into the function pointer that a kernel calls."""

import ctypes
import inspect
import numbers
import pkgutil
import re
from functools import lru_cache
from typing import Any

import numba
from numba import types

from simstats.errors import PolicyError, quote
from simstats.game.options import Rules
from simstats.kernel.batch import policy_signature
from simstats.kernel.records import Record, address_of
from simstats.simulation.players import Player

NO_MOVE = -1


class NotAnIndex(Exception):
    """A plain-Python policy returned something other than a whole number."""


class PythonBridge(types.WrapperAddressProtocol):
    """Lets compiled code call plain Python. An exception is kept, and the move is made illegal."""

    def __init__(self, player: Player, view_type: type[Record]) -> None:
        self.player, self.view_type = player, view_type
        self.error: BaseException | None = None
        self._pointer = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p)(self._call)

    def _call(self, address: int) -> int:
        view = self.view_type.from_address(address)
        view._guarded, self.error = True, None
        try:
            answer = self.player.function(view, **self.player.entry.parameters)
            if not isinstance(answer, numbers.Integral) or abs(int(answer)) >= 2**63:
                raise NotAnIndex(quote(answer))
        except BaseException as error:
            self.error = error
            return NO_MOVE
        return int(answer)

    def __wrapper_address__(self) -> int | None:
        return ctypes.cast(self._pointer, ctypes.c_void_p).value

    def signature(self) -> Any:
        return policy_signature(self.view_type)


class Seat:
    """One worker's copy of a player, with any memory that the policy keeps."""

    def __init__(self, player: Player, rules: Rules, view_type: type[Record]) -> None:
        self.player, self._memory = player, None
        parameters = player.parameters
        if player.built_in:
            self.choose = pkgutil.resolve_name(player.built_in.function)
            if player.built_in.workspace:
                self._memory = pkgutil.resolve_name(player.built_in.workspace)(rules, **parameters)
        elif player.is_plain_python:
            self.choose = PythonBridge(player, view_type)
        else:
            self.choose = _with_parameters(
                player.function, player.entry.source_hash, view_type, **parameters
            )

    @property
    def workspace(self) -> int:
        return 0 if self._memory is None else address_of(self._memory)


@lru_cache(maxsize=64, typed=True)
def _with_parameters(
    function: Any, version: str, view_type: type[Record], /, **parameters: Any
) -> Any:
    """A user's compiled policy as a function of the view alone. `version` keys the cache."""
    arguments = inspect.signature(function.py_func).bind(None, **parameters)
    arguments.apply_defaults()
    values = tuple(arguments.arguments.values())[1:]

    def policy(view: Any) -> Any:
        return function(view, *values)

    bound = numba.njit(nogil=True)(policy)
    try:
        kinds = (view_type._numba_type_, *map(numba.typeof, values))
        returned = function.typingctx.resolve_function_type(numba.typeof(function), kinds, {})
        kind = getattr(returned.return_type, "type", returned.return_type)  # sees through Optional
        if isinstance(kind, types.Integer):
            bound.compile(policy_signature(view_type))
    except Exception as error:  # numba raises many kinds
        raise PolicyError(
            f"The policy {function.__name__} cannot be compiled: {_gist(error)} "
            "Without @compiled it runs as plain Python."
        ) from error
    if not isinstance(kind, types.Integer):
        raise PolicyError(f"The policy {function.__name__} returns {kind}, not a move's index.")
    return bound


def _gist(error: Exception) -> str:
    """The cause and the place from one of numba's long messages."""
    if isinstance(error, KeyError):
        return f"the view has no field {error}."
    text = re.sub(r"\x1b\[[\d;]*m", "", str(error))
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    cause = next((line for line in lines if not line.startswith("Failed in")), text)
    cause = re.sub(r"(of type |in record with fields )?(Record\(|\[').*", "the view", cause)[:200]
    place = re.search(r'File "(.+?)", line (\d+)', text)
    return cause.rstrip(".:") + (f" ({place[1]}, line {place[2]})." if place else ".")
