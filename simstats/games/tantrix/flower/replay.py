"""One match of the Flower race, try by try."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from simstats.game.contract import Playthrough
from simstats.game.options import Rules
from simstats.games.tantrix.core.drawing import centre_of, draw_layout
from simstats.games.tantrix.core.notation import Laid
from simstats.games.tantrix.core.retelling import retell
from simstats.games.tantrix.flower.limits import HAND, MOST_TIES_IN_A_ROW, SEATS
from simstats.games.tantrix.flower.rules import FLOWER_CELLS
from simstats.kernel.records import Array

SHIFTS = (-2, 2)  # cells to the east, which put the two flowers side by side
CAPTION_HEIGHT = -1.55


def narrate(rules: Rules, events: Array, row: Mapping[str, Any]) -> Playthrough:
    """A match, with the two searches of each round told in step with each other."""
    rows, tables, round_ends, wins = [], [], [], [0] * SEATS
    for round_index in range(row["rounds"]):
        searches = events[events["round"] == round_index]
        pair = [searches[searches["seat"] == seat] for seat in range(SEATS)]
        wins = [wins[seat] + (len(pair[seat]) < len(pair[1 - seat])) for seat in range(SEATS)]
        tries = [(each, seat) for seat in range(SEATS) for each in retell(pair[seat])]
        latest = {}
        for each, seat in sorted(tries, key=lambda entry: entry[0].number):
            latest[seat] = each
            rows.append({"round": round_index + 1, "seat": seat, **each.row()})
            tables.append((seat, dict(latest)))
        round_ends.append(len(rows) - 1)

    def draw(axes: Axes, step: int) -> None:
        mover, latest = tables[step]
        layout: list[Laid] = []
        for seat, each in latest.items():
            layout += [(cell + SHIFTS[seat], *rest) for cell, *rest in each.layout]
            state = "done in" if len(each.layout) == HAND else "try"
            middle = centre_of(FLOWER_CELLS[0] + SHIFTS[seat]).real
            caption = f"seat {seat}: {state} {each.number}"
            axes.text(middle, CAPTION_HEIGHT, caption, ha="center", va="top")
        cells = {int(cell) + shift for cell in FLOWER_CELLS for shift in SHIFTS}
        draw_layout(
            axes,
            layout,
            highlight=latest[mover].layout[-1][0] + SHIFTS[mover],
            labels=dict.fromkeys(sorted(cells - {laid[0] for laid in layout}), ""),
        )

    return Playthrough(_outcome(wins, row), pd.DataFrame(rows), draw, round_ends)


def _outcome(wins: list[int], row: Mapping[str, Any]) -> str:
    tries = [row[f"tries_{seat}"] for seat in range(SEATS)]
    if row["undecided"]:
        return f"Undecided at {wins[0]} to {wins[1]}, after {MOST_TIES_IN_A_ROW} ties in a row."
    seat = wins.index(max(wins))
    return (
        f"Seat {seat} wins by {wins[seat]} to {wins[1 - seat]}, "
        f"having tried {tries[seat]} tiles against {tries[1 - seat]}."
    )
