"""Turning a player into the function pointer that a kernel calls."""

import ctypes
import numbers
import pkgutil
from typing import Any

from numba import types

from simstats.errors import quote
from simstats.game.options import Rules
from simstats.kernel.batch import policy_signature
from simstats.kernel.records import Record, address_of
from simstats.simulation.players import Player
from simstats.simulation.workers.binding import bind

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
        self.player = player
        self._memory: Any = None
        parameters = player.parameters
        if player.built_in:
            self.choose = pkgutil.resolve_name(player.built_in.function)
            if player.built_in.workspace:
                self._memory = pkgutil.resolve_name(player.built_in.workspace)(rules, **parameters)
        elif player.is_plain_python:
            self.choose = PythonBridge(player, view_type)
        else:
            self.choose, self._memory = bind(player, view_type)

    @property
    def workspace(self) -> int:
        return 0 if self._memory is None else address_of(self._memory)
