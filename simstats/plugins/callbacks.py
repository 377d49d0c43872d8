"""A user's function, plain or compiled, as a `Callback` that kernels can call."""

import ctypes
import numbers
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any
from weakref import WeakKeyDictionary

import numba
import numpy as np

from simstats.errors import quote
from simstats.kernel.jit import is_compiled
from simstats.plugins.binding import Convention, bind, compiling
from simstats.plugins.calling import NO_ANSWER, Callback, failure
from simstats.plugins.functions import UsersFunction
from simstats.plugins.loading import describe

C_FUNCTION = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p)
# Copies of a view hold just a callback's address, so it must last as long as its function does.
_callbacks: WeakKeyDictionary[UsersFunction, Callback] = WeakKeyDictionary()


def callback_for(code: UsersFunction, convention: Convention) -> Callback:
    """The one callback for a function with its parameters."""
    with compiling:
        if code not in _callbacks:
            _callbacks[code] = _new_callback(code, convention)
        return _callbacks[code]


def _new_callback(code: UsersFunction, convention: Convention) -> Callback:
    code.check_call(convention.argument)
    callback, who = Callback(), f"The {code.kind} {code.call}"
    if is_compiled(code.function):
        bound, callback.workspace = bind(code, convention)
        asker = _Asker(who, bound, convention)
        function = _as_c_function(bound, convention.record._numba_type_)
        explain = C_FUNCTION(asker.explain)
    else:
        plain = partial(code.function, **code.parameters)
        asker = _Asker(who, lambda question: plain(convention.argument_from(question)), convention)
        function = C_FUNCTION(asker.answer)
        explain = C_FUNCTION(lambda address: 0)  # `answer` has said why already
    callback.function, callback.explain = _address(function), _address(explain)
    vars(callback)["_functions"] = function, explain  # which must outlive their addresses
    return callback


def _address(function: Any) -> int:
    return getattr(function, "address", None) or ctypes.cast(function, ctypes.c_void_p).value or 0


@lru_cache(maxsize=64)
def _as_c_function(bound: Any, question_type: Any) -> Any:
    def guarded(question: Any) -> Any:
        try:
            return np.int64(bound(question) | 0)  # the operator refuses None
        except Exception:
            return NO_ANSWER

    return numba.cfunc(numba.int64(question_type))(guarded)


class _Asker:
    """Asks a function from Python, where what goes wrong can be put into words."""

    def __init__(self, who: str, ask: Callable[[Any], Any], convention: Convention) -> None:
        self._who, self._ask, self._convention = who, ask, convention

    def answer(self, address: int) -> int:
        """The function's answer if it is a fit one, or else NO_ANSWER."""
        question = self._question_at(address)
        try:
            answer = self._ask(question)
        except BaseException as error:
            return self._fail(address, f"raised {describe(error)}", error)
        if not isinstance(answer, numbers.Integral) or isinstance(answer, bool):
            return self._fail(address, f"returned {quote(answer)}, which is not an integer,")
        if abs(int(answer)) > question.limit:
            return self._refuse(address, int(answer))
        return int(answer)

    def explain(self, address: int) -> int:
        """Say why compiled code gave no fit answer. It is asked again, to get its exception."""
        if (answer := self._question_at(address).answer) != NO_ANSWER:
            self._refuse(address, answer)
        elif self.answer(address) != NO_ANSWER:
            self._fail(address, "failed, though not when it was asked again,")
        return 0

    def _question_at(self, address: int) -> Any:
        """A copy, which the function may keep."""
        kind = self._convention.record
        return kind.from_buffer_copy(kind.from_address(address))

    def _refuse(self, address: int, answer: int) -> int:
        limit = self._question_at(address).limit
        shown = f"{answer:,}" if abs(answer) < 2**64 else "a vast number"
        return self._fail(address, f"returned {shown}, which is not from {-limit:,} to {limit:,},")

    def _fail(self, address: int, fault: str, cause: BaseException | None = None) -> int:
        argument = self._convention.argument_from(self._question_at(address))
        failure.message, failure.cause = f"{self._who} {fault} for {argument}.", cause
        return NO_ANSWER
