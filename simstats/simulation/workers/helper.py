"""The program of a helper process, and the messages that it exchanges with the runner.

It is sent a batch, and answers with positions, each of which gets a reply, and then the outcome.
"""

import gc
import os
import pickle
import queue
import threading
from contextlib import suppress
from typing import IO, Any


def send(pipe: IO[bytes], message: object) -> None:
    """Write one message, wrapped so that reading it imports nothing."""
    pickle.dump(pickle.dumps(message), pipe)
    pipe.flush()


def main() -> None:
    """Play the batches that come on standard input, until that is closed."""
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # what a policy prints is no message
    inbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def listen() -> None:
        with suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                inbox.put(pickle.load(requests))
        os._exit(0)  # the runner is done or dead, so even a policy that never returns ends here

    def exchange(message: object) -> Any:
        try:
            send(answers, message)
        except OSError:
            os._exit(0)
        return pickle.loads(inbox.get())

    threading.Thread(target=listen, daemon=True).start()
    gc.disable()  # the libraries make millions of lasting objects
    from simstats.simulation.workers.remote import UnfitWorker, play_shipped

    gc.freeze()
    gc.enable()
    answer: object = None
    while True:
        new, part = exchange(answer)
        if new:
            shipment = new
        try:
            answer = play_shipped(shipment, part, exchange)
        except Exception as error:
            answer = str(error) if isinstance(error, UnfitWorker) else f"failed with {error!r}"


if __name__ == "__main__":
    main()
