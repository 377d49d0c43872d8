"""The log's finer tables, made from the events of whole matches."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from simstats.games.triominos import scoring
from simstats.games.triominos.positions import locate
from simstats.games.triominos.shapes import BRIDGE, HEXAGON, SHAPE_NAMES, TRIANGLE, TWO_SIDES
from simstats.games.triominos.tiles import TILES, tile_name
from simstats.kernel.records import Array

ENDINGS = ("out", "blocked", "target")
OUT, BLOCKED, TARGET = range(3)


def _round_starts(events: Array) -> Array:
    dealing = events["kind"] == scoring.DEAL
    return np.flatnonzero(dealing & ~np.roll(dealing, 1))


def _is_placement(events: Array) -> Array:
    return (events["kind"] == scoring.OPEN) | (events["kind"] == scoring.PLACE)


def _where(known: Array, values: Array) -> Any:
    return pd.arrays.IntegerArray(values.astype(np.int8), ~known)


def _named(codes: Array, names: Sequence[str]) -> Any:
    return pd.Categorical.from_codes(codes, names, validate=False)


def moves_table(events: Array, players: int) -> pd.DataFrame:
    starts, placed = _round_starts(events), _is_placement(events)
    steps = np.arange(len(events)) - np.repeat(starts, np.diff(starts, append=len(events)))
    positions = np.zeros((len(events), 2), np.int8)
    positions[placed] = locate(events["cell"][placed])
    return pd.DataFrame(
        {
            "game": events["game"],
            "round": events["round"],
            "step": steps.astype(np.int16),
            "seat": events["seat"],
            "action": _named(events["kind"], scoring.EVENT_NAMES),
            "tile": _named(events["tile"], [tile_name(tile) for tile in range(TILES)]),
            "row": _where(placed, positions[:, 0]),
            "column": _where(placed, positions[:, 1]),
            "rotation": _where(placed, events["rotation"]),
            "shape": _named(events["shape"] % TRIANGLE - 1, SHAPE_NAMES[1:]),
            "triangle": events["shape"] >= TRIANGLE,
            "points": events["points"],
            "score": events["score"],
        }
    )


def rounds_table(events: Array, players: int) -> pd.DataFrame:
    starts, kind, shape = _round_starts(events), events["kind"].copy(), events["shape"] % TRIANGLE
    lasts = np.append(starts, len(events))[1:] - 1

    def total(values: Array) -> Array:
        return np.add.reduceat(values, starts, dtype=np.int32)

    # A round that ends on a placement was cut short; on a pass, it is blocked without a winner.
    ending = np.where(total(kind == scoring.OUT) > 0, OUT, BLOCKED)
    ending[_is_placement(events[lasts])] = TARGET
    table = pd.DataFrame(
        {
            "game": events["game"][starts],
            "round": events["round"][starts],
            "opener": events["seat"][kind == scoring.OPEN],
            "ending": _named(ending, ENDINGS),
            "winner": _where(kind[lasts] == scoring.LEFTOVERS, events["seat"][lasts]),
            "placed": total(_is_placement(events)),
            "draws": total(kind == scoring.DRAW),
            "passes": total((kind == scoring.PASS) | (kind == scoring.EMPTY_POOL)),
            "bridges": total(shape == BRIDGE),
            "two_sides": total(shape == TWO_SIDES),
            "hexagons": total(shape >= HEXAGON),
            "triangles": total(events["shape"] >= TRIANGLE),
        }
    )
    for seat in range(players):
        table[f"points_{seat}"] = total(events["points"] * (events["seat"] == seat))
    for seat in range(players):
        table[f"score_{seat}"] = table.groupby("game")[f"points_{seat}"].cumsum()
    return table


TABLES = {"rounds": rounds_table, "moves": moves_table}
