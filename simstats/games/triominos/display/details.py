"""The log's finer tables, made from the events of whole matches."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from simstats.game.options import Rules
from simstats.game.tables import steps_within
from simstats.games.triominos.notation.positions import locate
from simstats.games.triominos.rules.events import (
    BLOCKED,
    DEAL,
    DRAW,
    EMPTY_POOL,
    EVENT_NAMES,
    OPEN,
    OUT,
    PASS,
    PLACE,
)
from simstats.games.triominos.rules.shapes import (
    BRIDGE,
    HEXAGON,
    SHAPE_NAMES,
    SHAPES,
    TRIANGLE,
    TWO_SIDES,
)
from simstats.games.triominos.rules.tiles import TILES, tile_name
from simstats.kernel.structs import Array

ENDINGS = ("out", "blocked", "target")
WENT_OUT, WAS_BLOCKED, CUT_SHORT = range(3)


def _round_starts(events: Array) -> Array:
    dealing = events["kind"] == DEAL
    return np.flatnonzero(dealing & ~np.roll(dealing, 1))


def _is_placement(kind: Array) -> Array:
    return (kind == OPEN) | (kind == PLACE)


def _is_pass(kind: Array) -> Array:
    return (kind == PASS) | (kind == EMPTY_POOL)


def _where(known: Array, values: Array) -> Any:
    return pd.arrays.IntegerArray(values.astype(np.int8), ~known)


def _named(codes: Array, names: Sequence[str]) -> Any:
    return pd.Categorical.from_codes(codes, names, validate=False)


def moves_table(events: Array, rules: Rules) -> pd.DataFrame:
    """A row for each event."""
    starts, placed = _round_starts(events), _is_placement(events["kind"])
    steps = np.arange(len(events)) - np.repeat(starts, np.diff(starts, append=len(events)))
    positions = np.zeros((len(events), 2), np.int8)
    positions[placed] = locate(events["cell"][placed])
    return pd.DataFrame(
        {
            "game": events["game"],
            "round": events["round"],
            "step": steps.astype(np.int16),
            "seat": events["seat"],
            "action": _named(events["kind"], EVENT_NAMES),
            "tile": _named(events["tile"].clip(min=-1), list(map(tile_name, range(TILES)))),
            "row": _where(placed, positions[:, 0]),
            "column": _where(placed, positions[:, 1]),
            "rotation": _where(placed, events["rotation"]),
            "shape": _named(events["shape"] % TRIANGLE - 1, SHAPE_NAMES[1:]),
            "triangle": events["shape"] >= TRIANGLE,
            "points": events["points"],
            "score": events["score"],
        }
    )


def rounds_table(events: Array, rules: Rules) -> pd.DataFrame:
    """A row for each round."""
    starts, kind, players = _round_starts(events), events["kind"].copy(), rules["players"]
    lengths = np.diff(starts, append=len(events))
    lasts, round_of = starts + lengths - 1, np.repeat(np.arange(len(starts)), lengths)

    def counts(column: Array, values: int, weights: Array | None = None) -> Array:
        """[value, round] -> how many events have that value, or the sum of their weights."""
        found = np.bincount(round_of * values + column, weights, len(starts) * values)
        return found.astype(np.int32).reshape(-1, values).T

    kinds = counts(kind, len(EVENT_NAMES))
    without_triangle, with_triangle = np.split(counts(events["shape"], SHAPES), [TRIANGLE])
    shapes = without_triangle + with_triangle
    points = counts(events["seat"], players, events["points"])
    is_won, winners = kinds[OUT] + kinds[BLOCKED] > 0, np.zeros(len(starts))
    winners[is_won] = events["seat"][(kind == OUT) | (kind == BLOCKED)]
    # A blocked round that nobody wins has no event of its own.
    passes, placements = np.flatnonzero(_is_pass(kind)), np.flatnonzero(_is_placement(kind))
    last_placements = placements[np.searchsorted(placements, lasts, "right") - 1]
    passes_in_a_row = np.searchsorted(passes, lasts, "right") - np.searchsorted(
        passes, last_placements
    )
    is_blocked = (passes_in_a_row >= players) & (kinds[DEAL] + kinds[DRAW] == TILES)
    ending = np.select([kinds[OUT] > 0, is_blocked], [WENT_OUT, WAS_BLOCKED], CUT_SHORT)
    columns = {
        "game": events["game"][starts],
        "round": events["round"][starts],
        "opener": events["seat"][kind == OPEN],
        "ending": _named(ending, ENDINGS),
        "winner": _where(is_won, winners),
        "placed": kinds[OPEN] + kinds[PLACE],
        "draws": kinds[DRAW],
        "passes": kinds[PASS] + kinds[EMPTY_POOL],
        "bridges": shapes[BRIDGE],
        "two_sides": shapes[TWO_SIDES],
        "hexagons": shapes[HEXAGON:].sum(axis=0, dtype=np.int32),
        "triangles": with_triangle.sum(axis=0, dtype=np.int32),
    }
    columns |= {f"points_{seat}": points[seat] for seat in range(players)}
    totals = pd.DataFrame(points.T).groupby(columns["game"]).cumsum()
    for seat, start in enumerate(rules["start_scores"] or [0] * players):
        columns[f"score_{seat}"] = start + totals[seat]
    return pd.DataFrame(columns)


def turns_table(events: Array, rules: Rules) -> pd.DataFrame:
    """A row for each turn: any draws, and the placement or pass that ends it."""
    kind = events["kind"].copy()
    ends = np.flatnonzero(_is_placement(kind) | _is_pass(kind))
    for_draws = np.diff(np.cumsum(events["points"] * (kind == DRAW))[ends], prepend=0)
    last = events.take(ends)
    return pd.DataFrame(
        {
            "game": last["game"],
            "round": last["round"],
            "turn": steps_within(last["game"], last["round"]).astype(np.int16),
            "seat": last["seat"],
            "points": last["points"] + for_draws.astype(np.int32),
            "score": last["score"],
        }
    )


TABLES = {"rounds": rounds_table, "turns": turns_table, "moves": moves_table}
