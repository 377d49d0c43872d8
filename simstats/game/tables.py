"""Tables from a trace, for a game that does not tell its moves in a way of its own."""

import numpy as np
import pandas as pd

from simstats.kernel.records import Array


def steps_within(*keys: Array) -> Array:
    """Each event's number, from 0, in its run of events with the same keys."""
    numbers = np.arange(len(keys[0]))
    is_first = np.any([key != np.roll(key, 1) for key in keys], axis=0)
    return numbers - np.maximum.accumulate(numbers * is_first)


def events_table(events: Array) -> pd.DataFrame:
    """A row for each event: its game, its step in that game, and its other fields."""
    table = pd.DataFrame(events)
    table.insert(1, "step", steps_within(events["game"]).astype(np.int32))
    return table
