"""Workers on other machines, through a Dask scheduler.

A batch comes back as the bytes of its Parquet part, so only the client needs the log's folder.
"""

import dataclasses
import hashlib
import logging
import platform
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager, suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any
from uuid import uuid4

from simstats import __version__
from simstats.errors import InputError
from simstats.logs.parts import Part
from simstats.plugins.fingerprints import is_users, with_modules_used
from simstats.progress import Reporter
from simstats.simulation.setup import Setup
from simstats.simulation.workers.worker import Control, Outcome, Worker

try:
    import cloudpickle
    import distributed
except ImportError:
    raise InputError(
        "--scheduler needs Dask. Install simstats with its extra 'cluster', "
        "as in: pip install '.[cluster]'"
    ) from None

CONNECT_SECONDS = 10
_this_thread = threading.local()


@cache
def versions() -> dict[str, str]:
    """All that must agree for a worker to read a set-up and play it as the client would."""
    sources = sorted(Path(__file__).parents[1].rglob("*.py"), key=Path.as_posix)
    code = b"".join(path.read_bytes().replace(b"\r\n", b"\n") for path in sources)
    return {
        "Python": ".".join(platform.python_version_tuple()[:2]),
        "simstats": f"{__version__} (source {hashlib.sha256(code).hexdigest()[:8]})",
        "numba": version("numba"),
    }


def require_versions(wanted: dict[str, str], found: dict[str, str], worker: str) -> None:
    for name, value in wanted.items():
        if found.get(name) != value:
            raise InputError(
                f"The worker {worker} has {name} {found.get(name, 'missing')}, but this machine "
                "has "
                f"{value}. Install the same version on both."
            )


def play_remotely(shipped: bytes, wanted: dict[str, str], part: Part, keep: bool) -> Outcome:
    # Checked again here for workers that join later.
    require_versions(wanted, versions(), distributed.get_worker().address)
    if getattr(_this_thread, "shipped", None) != shipped:
        _this_thread.worker = Worker(cloudpickle.loads(shipped))
        _this_thread.shipped = shipped
    outcome = _this_thread.worker.play(part, Control(), keep)
    if outcome.failure:
        _this_thread.shipped = None
        outcome.failure.__cause__ = None  # it may be of a class that the client cannot rebuild
    return outcome


def _pack(setup: Setup) -> bytes:
    """The set-up with the code of its users' policies, and of the modules that those import."""
    modules = [module for player in setup.players for module in player.modules]
    homes = (sys.modules.get(getattr(each.function, "__module__", "")) for each in setup.players)
    modules = with_modules_used([*modules, *(home for home in homes if home and is_users(home))])
    by_value = {each.__name__: each for each in modules if each.__name__ in sys.modules}.values()
    players = tuple(dataclasses.replace(each, modules=()) for each in setup.players)
    try:
        for module in by_value:
            cloudpickle.register_pickle_by_value(module)
        return cloudpickle.dumps(Setup(setup.manifest, players))
    except Exception as error:
        raise InputError(f"The policy cannot be sent to the workers: {error}.") from error
    finally:
        for module in by_value:
            cloudpickle.unregister_pickle_by_value(module)


@contextmanager
def _connected() -> Iterator[None]:
    try:
        yield
    except distributed.KilledWorker:
        raise ConnectionError("Every worker that was given one of the batches died") from None
    except (OSError, CancelledError) as error:
        raise ConnectionError("The connection to the Dask scheduler was lost") from error


class ClusterPool:
    def __init__(self, setup: Setup, address: str, keep: bool, reporter: Reporter) -> None:
        self._shipped, self._keep = _pack(setup), keep
        try:
            self._client = distributed.Client(
                address, timeout=CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot reach a Dask scheduler at {address}: {error}") from None
        self._remote: set[Any] = set()
        try:
            if not self._client.nthreads():
                reporter.say(f"Waiting for a worker to join {address}.")
                self._client.wait_for_workers(1)
            for worker, found in self._client.run(versions, on_error="return").items():
                require_versions(
                    versions(),
                    found if isinstance(found, dict) else {"Python": versions()["Python"]},
                    worker,
                )
        except BaseException:
            self.close()
            raise

    @property
    def size(self) -> int:
        with _connected():
            return max(1, sum(self._client.nthreads().values()))

    def submit(self, part: Part, control: Control) -> Future[Outcome]:
        """Dask itself plays a batch again if its worker is lost."""
        future: Future[Outcome] = Future()

        def fetch(remote: Any) -> None:
            try:
                with _connected():
                    future.set_result(remote.result())
            except BaseException as error:
                future.set_exception(error)
            self._remote.discard(remote)

        arguments = self._shipped, versions(), part, self._keep
        remote = self._client.submit(
            play_remotely, *arguments, key=f"simstats-{uuid4().hex}", priority=-part.start
        )
        self._remote.add(remote)
        remote.add_done_callback(fetch)
        return future

    def close(self) -> None:
        # With the scheduler gone, Dask would log a traceback on top of our own message.
        logger = logging.getLogger("distributed.client")
        was_disabled, logger.disabled = logger.disabled, True
        with suppress(Exception):
            self._client.close(timeout=1)
        logger.disabled = was_disabled
