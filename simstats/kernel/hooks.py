"""Every use of numba's private parts. This is why pyproject.toml caps numba's version."""

import itertools
import secrets
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import FileLock
from numba import types
from numba.core.bytecode import FunctionIdentity
from numba.core.caching import CompileResultCacheImpl, FunctionCache, IndexDataCacheFile

# A compiled function's symbol is its name and this counter, which starts at 1 in every process. So
# versions for different records, cached by different processes, could be taken for each other.
FunctionIdentity._unique_ids = itertools.count(secrets.randbits(48))


class _FolderImpl(CompileResultCacheImpl):
    """Numba's way of storing a compiled function, told where to instead of looking for a place."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._lineno, self._locator = folder, 0, self

    def ensure_cache_path(self) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)


class _FolderCache(FunctionCache):
    """Numba's disk cache in a folder whose name already stands for every source of the function.

    So it ignores file dates and what a closure holds, on which numba's own would miss. It is also
    safe against damage, a full disk and other processes.
    """

    def __init__(self, function: Callable[..., Any], folder: Path) -> None:
        self._name, self._py_func, self._cache_path = repr(function), function, str(folder)
        self._impl = _FolderImpl(folder)
        name = f"{function.__name__}-{function.__code__.co_firstlineno}"
        self._cache_file = IndexDataCacheFile(str(folder), name, source_stamp=0)
        self.enable()

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        return signature, codegen.magic_tuple()

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # a damaged pickle can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):
            self._impl.ensure_cache_path()
            with FileLock(Path(self.cache_path, "lock")):
                super().save_overload(signature, compiled)


def cache_in(dispatcher: Any, folder: Path) -> None:
    """Keep a function's compiled code in a folder, which must change whenever its sources do."""
    dispatcher._cache = _FolderCache(dispatcher.py_func, folder)


def widen_integer_arguments(dispatcher: Any) -> None:
    """Compile once for int64, not once for each narrow integer type and literal passed in."""
    resolve = dispatcher.get_call_template

    def widen(kind: Any) -> Any:
        kind = types.unliteral(kind)
        return types.int64 if isinstance(kind, types.Integer) and kind.bitwidth < 64 else kind

    dispatcher.get_call_template = lambda arguments, keywords: resolve(
        tuple(map(widen, arguments)), {name: widen(kind) for name, kind in keywords.items()}
    )
