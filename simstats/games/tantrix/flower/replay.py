"""One match of the Flower race, try by try."""

import pandas as pd
from matplotlib.axes import Axes

from simstats.game.contract import Playthrough
from simstats.games.tantrix.core.diary import retell
from simstats.games.tantrix.core.drawing import centre_of, draw_layout
from simstats.games.tantrix.core.notation import Laid
from simstats.games.tantrix.flower.game import SEATS
from simstats.games.tantrix.flower.play import Match
from simstats.games.tantrix.flower.rules import FLOWER_CELLS, HAND
from simstats.kernel.records import Array

SHIFTS = (-2, 2)  # cells to the east, which put the two flowers side by side
CAPTION_HEIGHT = -1.55


def narrate(match: Match, diaries: Array) -> Playthrough:
    """The two searches of a round are told in step with each other."""
    rows, tables, round_ends = [], [], []
    for round_index, pair in enumerate(diaries):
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

    return Playthrough(_outcome(match), pd.DataFrame(rows), draw, round_ends)


def _outcome(match: Match) -> str:
    wins, tries = match.wins.tolist(), match.tries.tolist()
    if max(wins) < match.wins_needed:
        return f"Undecided at {wins[0]} to {wins[1]}, after {match.ties_in_a_row} ties in a row."
    seat = wins.index(max(wins))
    return (
        f"Seat {seat} wins by {wins[seat]} to {wins[1 - seat]}, "
        f"having tried {tries[seat]} tiles against {tries[1 - seat]}."
    )
