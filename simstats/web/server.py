"""Serving the page on this computer alone."""

import gc
import os
import socket
import sys
import threading
import webbrowser
from importlib.util import find_spec

from simstats.commands.arguments import Count, resources
from simstats.errors import InputError
from simstats.inputs.values import whole_number

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8714  # fixed, since a browser keeps the player's record under the port
USUAL_COLLECTION_THRESHOLD = 2000


def serve(*, port: Count = None, workers: Count = None, no_browser: bool = False) -> None:
    """Serve the page until Ctrl-C, and open it in the browser."""
    if not (find_spec("starlette") and find_spec("uvicorn")):
        raise InputError('The page needs the extra "web". In the clone, run: pip install ".[web]"')
    import uvicorn

    from simstats.web.app import make_app

    app = make_app(resources(workers, None, False).workers)
    with listener(USUAL_PORT if port is None else whole_number("port", port, 0, 65535)) as bound:
        address = f"http://{LOOPBACK}:{bound.getsockname()[1]}/"
        print(f"The page is at {address} until you press Ctrl-C.", file=sys.stderr, flush=True)
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        # The command line hardly collects garbage, which suits only a short run.
        gc.freeze()
        gc.set_threshold(USUAL_COLLECTION_THRESHOLD)
        config = uvicorn.Config(
            app, log_level="critical", lifespan="off", ws="none", timeout_graceful_shutdown=1
        )
        uvicorn.Server(config).run([bound])


def listener(port: int) -> socket.socket:
    """A socket on loopback. Port 0 is any free one."""
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise InputError(
            f"Cannot serve on port {port}: {os.strerror(error.errno or 0)}. If the page is already "
            f"running, open http://{LOOPBACK}:{port}/. Otherwise choose another with --port."
        ) from None
