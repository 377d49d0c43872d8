"""A hash of a user's function that changes when anything of theirs that it uses is edited."""

import codecs
import functools
import hashlib
import inspect
import pickle
import sysconfig
from collections.abc import Iterable, Iterator, Sequence
from importlib.metadata import distributions
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, Protocol
from weakref import WeakKeyDictionary

import numpy as np
from numba.extending import is_jitted

LIBRARY_FOLDERS = (
    Path(sysconfig.get_path("stdlib")).resolve(),
    Path(__file__).resolve().parents[1],
)
DEEPEST = 400  # levels of values within values, safely short of Python's limit on recursion
DATA = (int, float, tuple, list, dict, set, frozenset, np.ndarray)
_hash_when_compiled: WeakKeyDictionary[Any, str] = WeakKeyDictionary()


class UsersCode(Protocol):
    """A dataclass that holds a function which the user wrote, such as a policy."""

    @property
    def function(self) -> Any: ...

    @property
    def modules(self) -> Sequence[ModuleType]:
        """Those that make it up, if it was found by name."""


def source_hash(function: Any, modules: Sequence[ModuleType]) -> str:
    """For a function that was found by name, the text of its `modules` stands for the function.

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


def state_hash(code: Sequence[UsersCode]) -> str:
    """A hash that changes if some code alters its own data, as by adding to a list."""
    walk = _Walk()
    return _digest(piece for each in code for piece in walk.pieces(each.function))


def _digest(pieces: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(each).digest() for each in pieces)).hexdigest()


def is_users(module: ModuleType | None) -> bool:
    """Whether a module is the user's own source, rather than part of an installed library."""
    file = str(getattr(module, "__file__", None) or "")
    if not file.endswith(".py") or "-packages" in file:
        return False
    path = Path(file).resolve()
    if any(map(path.is_relative_to, LIBRARY_FOLDERS)):
        return False
    # `pip install --target` puts a library anywhere, but leaves its record beside it.
    depth = str(getattr(module, "__name__", "")).count(".") + (path.name == "__init__.py")
    top = [path, *path.parents][min(depth, len(path.parents))]
    return top.name not in _installed_in(top.parent)


@functools.cache
def _installed_in(folder: Path) -> set[str]:
    """The names of the files and folders that an installer has put in a folder."""
    records = (each.read_text("RECORD") or "" for each in distributions(path=[str(folder)]))
    return {line.split(",")[0].split("/")[0] for text in records for line in text.splitlines()}


def with_modules_used(modules: Sequence[ModuleType]) -> list[ModuleType]:
    """The modules, and the user's others from which they have imported something."""
    found = list(dict.fromkeys(modules))
    for module in found:
        for value in list(vars(module).values()):
            other = _home(_unwrapped(value))
            if other and other not in found and is_users(other):
                found.append(other)
    return found


def _home(value: Any) -> ModuleType | None:
    try:
        return inspect.getmodule(value)
    except Exception:  # a proxy or an extension's type may give anything as its __module__
        return None


def _unwrapped(value: Any) -> Any:
    return value.py_func if is_jitted(value) else value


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

    def pieces(self, wrapped: Any, depth: int = 0) -> Iterator[bytes]:
        value = _unwrapped(wrapped)
        if isinstance(value, str | bytes | int | float | np.generic | None):
            yield repr(value).encode()
        elif isinstance(value, ModuleType) and not is_users(value):
            yield value.__name__.encode()
        elif id(value) not in self.seen and depth < DEEPEST:
            self.seen[id(value)] = value
            if isinstance(value, ModuleType):
                yield from self.modules(with_modules_used([value]))
                return
            try:
                members = _members(value)
            except Exception:  # any object may turn up, and what this misses the replay check finds
                members = [type(value)]
            for member in members:
                yield from self.pieces(member, depth + 1)
            if value is not wrapped and not is_from_library(value):
                self.compiled.append(wrapped)


def is_from_library(value: Any) -> bool:
    """Whether a function or class is defined by an installed library."""
    module = _home(value)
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
    if isinstance(value, staticmethod | classmethod):
        return [value.__func__]
    if isinstance(value, property):
        return [value.fget]
    if isinstance(value, FunctionType | type):
        if is_from_library(value):
            return [value.__module__, value.__qualname__]
        if isinstance(value, FunctionType):
            return _function_members(value)
        own = [each for name, each in vars(value).items() if name == "__call__" or name[:2] != "__"]
        return own + [base for base in value.__bases__ if not is_from_library(base)]
    if hasattr(value, "__dict__"):
        return [type(value), vars(value)]
    return [pickle.dumps(value)]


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
