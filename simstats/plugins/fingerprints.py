"""A hash of a user's policy that changes when anything of theirs that it uses is edited."""

import codecs
import functools
import hashlib
import inspect
import pickle
import sysconfig
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

LIBRARY_FOLDERS = (
    Path(sysconfig.get_path("stdlib")).resolve(),
    Path(__file__).resolve().parents[1],
)


DATA = (int, float, tuple, list, dict, set, frozenset, np.ndarray)
_hash_when_compiled: WeakKeyDictionary[Any, str] = WeakKeyDictionary()


def source_hash(function: Any, modules: Sequence[ModuleType]) -> str:
    """For a policy that was found by name, the text of its `modules` stands for the function.

    For one passed as an object, as in a notebook, it is the function's code and the values of
    the names that it reads. Compiled code froze those values, so it is renewed if they changed.
    """
    walk = _Walk()
    digest = _digest(walk.modules(modules) if modules else walk.pieces(function))
    if not modules and walk.compiled and _hash_when_compiled.get(walk.compiled[-1]) != digest:
        for dispatcher in walk.compiled:
            dispatcher.recompile()
        _hash_when_compiled[walk.compiled[-1]] = digest
    return digest


def _digest(pieces: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(each).digest() for each in pieces)).hexdigest()


def is_users(module: ModuleType | None) -> bool:
    """Whether a module is the user's own source, rather than part of an installed library."""
    file = str(getattr(module, "__file__", None) or "")
    if not file.endswith(".py") or "-packages" in file:
        return False
    return not any(map(Path(file).resolve().is_relative_to, LIBRARY_FOLDERS))


def with_modules_used(modules: Sequence[ModuleType]) -> list[ModuleType]:
    """The modules, and the user's others from which they have imported something."""
    found = list(dict.fromkeys(modules))
    for module in found:
        for value in list(vars(module).values()):
            other = inspect.getmodule(_unwrapped(value))
            if other and other not in found and is_users(other):
                found.append(other)
    return found


def _unwrapped(value: Any) -> Any:
    return (
        value.py_func
        if type(value).__module__.startswith("numba.") and hasattr(value, "py_func")
        else value
    )


class _Walk:
    """Turns a value, and all that it leads to, into bytes."""

    def __init__(self) -> None:
        self.seen: dict[int, Any] = {}
        self.compiled: list[Any] = []  # the user's compiled functions, each before its callers

    def modules(self, modules: Sequence[ModuleType]) -> Iterator[bytes]:
        files = {Path(getattr(module, "__file__", None) or ""): module for module in modules[::-1]}
        texts = {
            file.read_bytes().replace(b"\r\n", b"\n").removeprefix(codecs.BOM_UTF8): module
            for file, module in files.items()
            if file.is_file()
        }
        for text, module in sorted(texts.items()):
            yield text
            for name, value in list(vars(module).items()):
                if not name.startswith("__") and isinstance(
                    value, DATA
                ):  # perhaps from a data file
                    yield from self.pieces(value)

    def pieces(self, wrapped: Any) -> Iterator[bytes]:
        value = _unwrapped(wrapped)
        if isinstance(value, str | bytes | int | float | np.generic | None):
            yield repr(value).encode()
        elif isinstance(value, ModuleType) and not is_users(value):
            yield value.__name__.encode()
        elif id(value) not in self.seen:
            self.seen[id(value)] = value
            if isinstance(value, ModuleType):
                yield from self.modules(with_modules_used([value]))
                return
            for member in _members(value):
                yield from self.pieces(member)
            if value is not wrapped and not _is_from_library(value):
                self.compiled.append(wrapped)


def _is_from_library(value: Any) -> bool:
    module = inspect.getmodule(value)
    return module is not None and module.__name__ != "__main__" and not is_users(module)


def _members(value: Any) -> list[Any]:
    """What makes up a value that is not a plain constant."""
    if isinstance(value, np.ndarray):
        return [
            str(value.dtype),
            value.shape,
            value.tolist() if value.dtype.hasobject else value.tobytes(),
        ]
    if isinstance(value, dict):
        return [len(value), *value.items()]
    if isinstance(value, list | tuple):
        return [len(value), *value]
    if isinstance(value, set | frozenset):
        return sorted(value, key=repr)
    if isinstance(value, functools.partial):
        return [value.func, value.args, value.keywords]
    if inspect.ismethod(value):
        return [value.__func__, value.__self__]
    if isinstance(value, FunctionType | type):
        if _is_from_library(value):
            return [value.__module__, value.__qualname__]
        if isinstance(value, FunctionType):
            return _function_members(value)
        return [
            each for name, each in vars(value).items() if name == "__call__" or name[:2] != "__"
        ]
    if hasattr(value, "__dict__"):
        return [type(value), vars(value)]
    try:
        return [pickle.dumps(value)]
    except (pickle.PicklingError, TypeError):
        return [type(value)]


def _function_members(function: FunctionType) -> list[Any]:
    names = sorted(_names_read(function.__code__) & function.__globals__.keys())
    return [
        _code_text(function.__code__),
        function.__defaults__,
        function.__kwdefaults__,
        [cell.cell_contents for cell in function.__closure__ or ()],
        {name: function.__globals__[name] for name in names},
    ]


def _names_read(code: CodeType) -> set[str]:
    inner = (_names_read(each) for each in code.co_consts if isinstance(each, CodeType))
    return set(code.co_names).union(*inner)


def _code_text(code: CodeType) -> list[Any]:
    """Bytecode rather than source, which a prompt does not keep and an edited file misreports."""
    constants = [
        _code_text(each) if isinstance(each, CodeType) else each for each in code.co_consts
    ]
    return [code.co_code, code.co_names, constants]
