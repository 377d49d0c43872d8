"""The command line: a thin layer over the public functions, which it imports only when needed."""

import os
import sys
from contextlib import suppress

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130


def main() -> None:
    try:
        from simstats.cli.app import app

        app(prog_name="simstats")
    except KeyboardInterrupt:
        _leave_at_once(INTERRUPTED)
    except SystemExit as exit_request:
        if isinstance(exit_request.code, int) and exit_request.code:
            _leave_at_once(exit_request.code)
        raise


def _leave_at_once(status: int) -> None:
    """A worker may still be compiling or inside a policy, and Python cannot shut down under it."""
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            stream.flush()
    os._exit(status)
