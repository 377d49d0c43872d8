"""Finding a user's policy: in a file, in a module or behind an entry point."""

import importlib
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType
from typing import Any

from simstats.errors import InputError, unknown
from simstats.inputs.files import read_text

ENTRY_POINT_GROUP = "simstats.policies"
PACKAGE = Path(__file__).parents[1]
_importing = threading.RLock()


def installed_policies() -> dict[str, str]:
    """Name -> 'module:function', without importing anything."""
    return {point.name: point.value for point in entry_points(group=ENTRY_POINT_GROUP)}


def load_function(reference: str, base: Path) -> tuple[Any, ModuleType]:
    """The function that 'file.py:name' or 'module:name' means, and its module."""
    place, _, name = (part.strip() for part in reference.rpartition(":"))
    try:
        if place.lower().endswith(".py") or "/" in place:
            module = _run_file(base / Path(place).expanduser())
        else:
            with _searching(base.resolve()):
                module = importlib.import_module(place)
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        raise InputError(f"Cannot load the policy {reference}: {describe(error)}") from error
    function = getattr(module, name, None)
    if not callable(function):
        own = (key for key, value in vars(module).items() if callable(value) and key[0] != "_")
        raise InputError(f"{place}: {unknown('policy', name, own)}")
    return function, module


def _run_file(path: Path) -> ModuleType:
    """Run a file afresh: an import could serve an earlier version of it."""
    code = compile(read_text(path, "policy file"), str(path), "exec")
    module = ModuleType(f"simstats_policy_{path.stem}")
    module.__file__ = str(path)
    with _searching(path.resolve().parent):
        sys.modules[module.__name__] = module
        exec(code, vars(module))
    return module


@contextmanager
def _searching(folder: Path) -> Iterator[None]:
    """Let a policy import the modules beside it."""
    with _importing:
        sys.path.insert(0, str(folder))
        importlib.invalidate_caches()
        try:
            yield
        finally:
            sys.path.remove(str(folder))


def describe(error: BaseException) -> str:
    """An exception in one line, with the last place in the user's code that it passed."""
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not Path(frame.filename).is_relative_to(PACKAGE)
        and not any(mark in frame.filename for mark in ("<frozen", "site-packages", "importlib"))
    ]
    where = f" ({frames[-1].filename}, line {frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {error}".removesuffix(": ") + where
