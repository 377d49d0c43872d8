"""A user's compiled policy and its parameters, as a function of the view alone.

Numbers and flags are read from the seat's workspace, so one compile serves all their values.
"""

import inspect
import threading
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numba
import numpy as np
from numba import types

from simstats.errors import PolicyError
from simstats.kernel.batch import policy_signature
from simstats.kernel.hooks import Kernel
from simstats.kernel.intrinsics import array_at
from simstats.kernel.records import Array, Record
from simstats.plugins.compile_cache import frozen_digest, keep_on_disk
from simstats.plugins.loading import compile_failure
from simstats.simulation.players import Player

# How compiled code reads the argument at a place, for each type that fits in a word.
READERS = {
    float: "array_at(view.workspace, {place} + 1, np.float64)[{place}]",
    int: "array_at(view.workspace, {place} + 1, np.int64)[{place}]",
    bool: "array_at(view.workspace, {place} + 1, np.int64)[{place}] != 0",
}
_compiling = threading.Lock()  # or each worker would miss the cache at once


def bind(player: Player, view_type: type[Record]) -> tuple[Any, Array]:
    """The function that a kernel calls, and the workspace in which it finds its parameters."""
    arguments = _arguments(player.function, player.parameters)
    workspace = np.zeros(len(arguments), np.int64)
    stand_ins = dict(player.parameters)
    for place, (name, value) in enumerate(arguments.items()):
        if _is_word(value):
            workspace.view(np.float64 if type(value) is float else np.int64)[place] = value
            stand_ins[name] = type(value)()
    version = frozen_digest(player.function) or player.entry.source_hash
    in_order = dict(sorted(stand_ins.items()))
    with _compiling:
        return _compiled(player.function, version, view_type, **in_order), workspace


def _is_word(value: object) -> bool:
    return type(value) in (float, bool) or (type(value) is int and abs(value) < 2**63)


def _arguments(function: Any, parameters: Mapping[str, Any]) -> dict[str, Any]:
    """Every argument after the view, in order. Where the default is a float, 2 is passed as 2.0."""
    arguments = {}
    for name, declared in list(inspect.signature(function.py_func).parameters.items())[1:]:
        if declared.kind is declared.VAR_POSITIONAL:
            break
        value = parameters.get(name, declared.default)
        is_real = type(declared.default) is float and type(value) is int and _is_word(value)
        arguments[name] = float(value) if is_real else value
    return arguments


@lru_cache(maxsize=64, typed=True)
def _compiled(function: Any, version: str, view_type: type[Record], /, **stand_ins: Any) -> Any:
    """The policy for any numbers of the stand-ins' types. `version` keys the cache."""
    values = list(_arguments(function, stand_ins).values())
    constants = {f"constant_{place}": value for place, value in enumerate(values)}
    readers = [
        (READERS[type(value)] if _is_word(value) else "constant_{place}").format(place=place)
        for place, value in enumerate(values)
    ]
    # numba cannot build a call in a loop, so it is written out. It holds none of the user's text.
    names = {"__name__": __name__, "function": function, "array_at": array_at, "np": np}
    policy = eval(f"lambda view: function(view, {', '.join(readers)})", names | constants)
    bound = Kernel(policy, {}, {"nopython": True, "nogil": True})
    try:
        if keep_on_disk(bound, str(view_type.dtype)):  # so it has passed the check below before
            bound.compile(policy_signature(view_type))
            return bound
        kinds = (view_type._numba_type_, *map(numba.typeof, values))
        returned = function.typingctx.resolve_function_type(numba.typeof(function), kinds, {})
        kind = getattr(returned.return_type, "type", returned.return_type)  # sees through Optional
        if isinstance(kind, types.Integer):
            bound.compile(policy_signature(view_type))
    except Exception as error:  # numba raises many kinds
        raise PolicyError(
            f"The policy {function.__name__} cannot be compiled: "
            f"{compile_failure(error, 'the view')} Without @compiled it runs as plain Python."
        ) from error
    if not isinstance(kind, types.Integer):
        raise PolicyError(f"The policy {function.__name__} returns {kind}, not a move's index.")
    return bound
