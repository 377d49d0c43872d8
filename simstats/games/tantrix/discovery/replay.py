"""One search for a Discovery loop, try by try."""

import pandas as pd
from matplotlib.axes import Axes

from simstats.game.contract import Playthrough
from simstats.games.tantrix.core.diary import NOTED_TRIES, retell
from simstats.games.tantrix.core.drawing import draw_layout
from simstats.games.tantrix.core.tiles import COLOURS
from simstats.games.tantrix.discovery.puzzles import Puzzle
from simstats.kernel.records import Array


def narrate(puzzle: Puzzle, diaries: Array) -> Playthrough:
    tries = retell(diaries[0])
    total, ever_used = tries[-1].number, {each.layout[-1][0] for each in tries}

    def draw(axes: Axes, step: int) -> None:
        layout = tries[step].layout
        draw_layout(
            axes, layout, follow=[COLOURS[puzzle.colour]], highlight=layout[-1][0], frame=ever_used
        )

    outcome = f"The {puzzle.colour} loop of {puzzle.tiles} tiles closed after {total:,} tries"
    if total > len(tries):
        outcome += f"; beyond the first {NOTED_TRIES}, only those that stayed are shown"
    steps = pd.DataFrame([each.row() for each in tries])
    return Playthrough(f"{outcome}.", steps, draw, [len(tries) - 1])
