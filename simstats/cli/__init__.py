"""The command line: a thin layer over the public functions, which it imports only when needed."""

import gc
import os
import sys
from contextlib import suppress
from io import TextIOWrapper
from typing import cast

from simstats.errors import INTERRUPTED

OBJECTS_BETWEEN_COLLECTIONS = 200_000


def main() -> None:
    """The `simstats` program."""
    for stream in (sys.stdout, sys.stderr):  # a redirection on Windows would lack the minus sign
        cast(TextIOWrapper, stream).reconfigure(encoding="utf-8", errors="backslashreplace")
    # The libraries make millions of lasting objects, and searching those for garbage again and
    # again would take a quarter of a short run.
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    gc.callbacks.append(_skip_first_collection)
    # The cores are for the workers, and the idle threads of numpy's and scipy's BLAS would spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        from simstats.cli.app import app

        app(prog_name="simstats")
    except KeyboardInterrupt:
        _leave_at_once(INTERRUPTED)
    except SystemExit as exit_request:
        if isinstance(exit_request.code, int) and exit_request.code:
            _leave_at_once(exit_request.code)
        gc.freeze()
        raise


def _skip_first_collection(phase: str, info: object) -> None:
    """The first one comes amid the imports, and would find next to nothing."""
    gc.callbacks.remove(_skip_first_collection)
    gc.freeze()


def _leave_at_once(status: int) -> None:
    """Exit without cleaning up: Python cannot shut down under a worker that is still busy."""
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            stream.flush()
    os._exit(status)
