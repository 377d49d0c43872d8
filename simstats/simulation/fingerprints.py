"""A hash of a user's policy that changes when anything of theirs that it uses is edited."""

import codecs
import functools
import hashlib
import inspect
import pickle
import sysconfig
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

LIBRARY_FOLDERS = (
    Path(sysconfig.get_path("stdlib")).resolve(),
    Path(__file__).resolve().parents[1],
)


def source_hash(function: Any, modules: Sequence[ModuleType]) -> str:
    """For a policy that was found by name, the text of its `modules` stands for the function.

    For one passed as an object, as in a notebook, it is the function's code and the values of
    the names that it reads.
    """
    digest = hashlib.sha256()
    for piece in _module_pieces(modules, {}) if modules else _pieces(function, {}):
        digest.update(hashlib.sha256(piece).digest())
    return digest.hexdigest()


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


def _module_pieces(modules: Sequence[ModuleType], seen: dict[int, Any]) -> Iterator[bytes]:
    files = (Path(getattr(module, "__file__", None) or "") for module in modules)
    texts = (file.read_bytes().replace(b"\r\n", b"\n") for file in files if file.is_file())
    yield from sorted({text.removeprefix(codecs.BOM_UTF8) for text in texts})
    # Constants may have been read from a data file.
    for name, value in vars(modules[0]).items():
        if not name.startswith("_") and isinstance(value, int | float | tuple | np.ndarray):
            yield from _pieces(value, seen)


def _pieces(value: Any, seen: dict[int, Any]) -> Iterator[bytes]:
    value = _unwrapped(value)
    if isinstance(value, str | bytes | int | float | None | np.generic):
        yield repr(value).encode()
    elif isinstance(value, ModuleType) and not is_users(value):
        yield value.__name__.encode()
    elif id(value) not in seen:
        seen[id(value)] = value
        if isinstance(value, ModuleType):
            yield from _module_pieces(with_modules_used([value]), seen)
            return
        for member in _members(value):
            yield from _pieces(member, seen)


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
        module = inspect.getmodule(value)
        if module and module.__name__ != "__main__" and not is_users(module):
            return [module.__name__, value.__qualname__]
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
