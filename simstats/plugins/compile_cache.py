"""Keeping users' compiled code on disk, under a hash of all that numba froze into it.

A log's fingerprint passes over what it does not understand, and leaves that to the replay check.
This hash must be complete, so code that reads anything unknown is compiled anew in each run.
"""

import builtins
import dis
import hashlib
import inspect
import os
import pkgutil
from collections.abc import Iterator
from types import CodeType, ModuleType
from typing import Any
from weakref import WeakKeyDictionary

import numba
import numpy as np
from numba import literal_unroll, prange, types
from numba.core.typing.templates import builtin_registry
from numba.extending import is_jitted

from simstats.kernel.cache import PACKAGE_PARENT, kernel_folder
from simstats.kernel.hooks import Kernel
from simstats.kernel.jit import TOOLCHAIN

# The libraries whose functions numba itself implements, so that its version stands for them.
BUILT_INTO_NUMBA = {"builtins", "numpy", "math", "cmath", "operator", "_operator", "random"}
OWN_FOLDERS = numba.__path__[0] + os.sep, f"{PACKAGE_PARENT / 'simstats'}{os.sep}"
LARGEST_FROZEN_BYTES = 10**6  # numba refers to a larger array by its address
_compiled_under: WeakKeyDictionary[Any, str | None] = WeakKeyDictionary()


class _Unknown(Exception):
    """Compiled code reads something whose changes would not show in a hash."""


def frozen_digest(function: Any) -> str | None:
    """A hash of a compiled function and all that it reads, or None if none would be complete."""
    try:
        return _Frozen().digest(function)
    except _Unknown:
        return None


def keep_on_disk(function: Kernel, arguments: str) -> bool:
    """Have a new function's code stored and loaded, if that is safe.

    `arguments` names the types that it is for. Gives whether code for those is stored already.
    """
    frozen = _Frozen()
    try:
        digest = frozen.digest(function)
    except _Unknown:
        return False
    for callee in frozen.functions[:-1]:
        # It may have been compiled, here or by numba's own cache, with values that are gone.
        if _compiled_under.get(callee) != (now := frozen_digest(callee)):
            callee.recompile()
            _compiled_under[callee] = now
    modules = ("simstats.policies", *sorted(frozen.modules))
    folder = kernel_folder(modules, f"{TOOLCHAIN} {np.__version__} {arguments} {digest}")
    if folder is None or _numba_is_extended():
        return False
    function.cache_in(folder)
    return any(folder.glob("*.nbc"))


def _numba_is_extended() -> bool:
    """Whether anyone else has told numba how to compile a function or a method."""
    templates = [*builtin_registry.functions, *builtin_registry.attributes]
    overloads = (getattr(each, "_overload_func", None) for each in templates)
    files = {inspect.getfile(each) for each in overloads if inspect.isfunction(each)}
    return any(not file.startswith(OWN_FOLDERS) for file in files)


class _Frozen:
    """Describes a compiled function by everything that decides its machine code."""

    def __init__(self) -> None:
        self.functions: list[Any] = []  # the user's, each before its callers
        self.modules: set[str] = set()  # ours, whose sources the cache's folder stands for
        self._seen: list[Any] = []

    def digest(self, function: Any) -> str:
        return hashlib.sha256(repr(self._value(function)).encode()).hexdigest()

    def _value(self, value: Any) -> Any:
        if type(value) in (type(None), bool, int, float, complex, str, bytes, type(...)):
            return value
        if isinstance(value, np.generic) or type(value) is np.ndarray:
            return _array(np.asarray(value), type(value))
        if isinstance(value, tuple):
            kind = type(value).__name__, getattr(value, "_fields", ())
            return kind, [self._value(each) for each in value]
        if isinstance(value, frozenset):
            return sorted(repr(self._value(each)) for each in value)
        if isinstance(value, CodeType):
            names = value.co_names, value.co_varnames, value.co_freevars, value.co_cellvars
            layout = value.co_argcount, value.co_kwonlyargcount, value.co_flags
            constants = self._value(value.co_consts)
            return value.co_code, value.co_exceptiontable, names, layout, constants
        if isinstance(value, np.dtype | types.Number | types.Boolean):
            return type(value), repr(value)
        if name := self._library_name(value):
            return [name]
        if is_jitted(value):
            return self._function(value)
        raise _Unknown

    def _library_name(self, value: Any) -> str | None:
        """The full name of a function or class of ours, or of one that numba knows."""
        owner = getattr(value, "__self__", None)  # np.random.random is a method of a hidden object
        is_method = owner is not None and not isinstance(owner, ModuleType)
        home = type(owner if is_method else value).__module__
        if not is_method and not isinstance(value, np.ufunc):
            home = str(getattr(value, "__module__", ""))
        name = f"{home}:{getattr(value, '__qualname__', getattr(value, '__name__', ''))}"
        package = home.partition(".")[0]
        if not callable(value) or name.endswith(":") or "<" in name:
            return None
        if package in BUILT_INTO_NUMBA or value is prange or value is literal_unroll:
            return None if is_jitted(value) else name
        if package == "simstats" and pkgutil.resolve_name(name) is value:
            self.modules.add(home)
            return name
        return None

    def _function(self, dispatcher: Any) -> Any:
        if dispatcher in self._seen:
            return ["function", self._seen.index(dispatcher)]
        self._seen.append(dispatcher)
        function, how = dispatcher.py_func, dispatcher._reduce_states()
        try:
            cells = [cell.cell_contents for cell in function.__closure__ or ()]
        except ValueError:  # a name that is not yet bound
            raise _Unknown from None
        closure = dict(zip(function.__code__.co_freevars, cells, strict=True))
        reads = tuple(_reads(function.__code__, vars(builtins) | function.__globals__, closure))
        keywords = tuple((function.__kwdefaults__ or {}).items())
        described = self._value((function.__code__, function.__defaults__, keywords, reads))
        self.functions.append(dispatcher)
        return described, sorted(how["targetoptions"].items()), how["locals"], how["sigs"]


def _array(array: np.ndarray, kind: type) -> Any:
    is_packed = array.flags.c_contiguous or array.flags.f_contiguous
    if array.dtype.hasobject or array.nbytes > LARGEST_FROZEN_BYTES or not is_packed:
        raise _Unknown
    content = hashlib.sha256(array.tobytes()).hexdigest()
    return kind, array.dtype.descr, array.shape, array.strides, content


def _reads(code: CodeType, names: dict[str, Any], closure: dict[str, Any]) -> Iterator[Any]:
    """The values that code takes from outside. Of a module, that is the attribute which follows."""
    steps = [each for each in dis.get_instructions(code) if each.opname != "EXTENDED_ARG"]
    for place, step in enumerate(steps):
        if step.opname == "LOAD_GLOBAL" or (step.opname == "LOAD_DEREF" and step.argval in closure):
            value = (names if step.opname == "LOAD_GLOBAL" else closure).get(step.argval, _Unknown)
            for later in steps[place + 1 :]:
                is_attribute = later.opname in ("LOAD_ATTR", "LOAD_METHOD")
                if not (isinstance(value, ModuleType) and is_attribute):
                    break
                value = getattr(value, later.argval, _Unknown)
            if value is _Unknown:
                raise _Unknown
            yield value
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _reads(inner, names, closure)
