"""Tables from a trace, for a game that does not tell its moves in a way of its own."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from simstats.kernel.structs import Array


def steps_within(*keys: Array) -> Array:
    """Each event's number, from 0, in its run of events with the same keys."""
    numbers = np.arange(len(keys[0]))
    is_first = np.zeros(len(numbers), bool)
    for key in keys:
        is_first[1:] |= key[1:] != key[:-1]
    return numbers - np.maximum.accumulate(numbers * is_first)


def events_table(events: Array) -> pd.DataFrame:
    """A row for each event: its game, its step in that game, and its other fields."""
    table = pd.DataFrame(events)
    table.insert(1, "step", steps_within(events["game"]).astype(np.int32))
    return table


def decisions_table(events: Array, fields: Sequence[str], names: Sequence[str]) -> pd.DataFrame:
    """A row for each decision of a `SimpleGame`: the action, and the `fields` seen before it."""
    seen, action = events["seen"], events["action"]
    columns = {
        "game": events["game"],
        "step": steps_within(events["game"]).astype(np.int32),
        "seat": seen["seat"].astype(np.int8),
        "action": pd.Categorical.from_codes(action, names) if names else action,
    }
    for name in fields:
        for place in np.ndindex(seen[name].shape[1:]):
            columns["_".join(map(str, (name, *place)))] = seen[name][(slice(None), *place)]
    return pd.DataFrame(columns)
