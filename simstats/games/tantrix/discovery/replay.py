"""One search for a Discovery loop, try by try."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from simstats.game.contract import Playthrough
from simstats.game.options import Rules
from simstats.games.tantrix.core.drawing import draw_layout
from simstats.games.tantrix.core.retelling import RETOLD_TRIES, retell
from simstats.games.tantrix.core.tiles import COLOURS
from simstats.games.tantrix.discovery.puzzles import Puzzle
from simstats.kernel.records import Array


def narrate(rules: Rules, events: Array, row: Mapping[str, Any]) -> Playthrough:
    puzzle, tries = Puzzle.of(rules), retell(events)
    total, ever_used = tries[-1].number, {each.layout[-1][0] for each in tries}

    def draw(axes: Axes, step: int) -> None:
        layout = tries[step].layout
        draw_layout(
            axes, layout, follow=[COLOURS[puzzle.colour]], highlight=layout[-1][0], frame=ever_used
        )

    outcome = f"The {puzzle.colour} loop of {puzzle.tiles} tiles closed after {total:,} tries"
    if total > len(tries):
        outcome += f"; beyond the first {RETOLD_TRIES}, only those that stayed are shown"
    steps = pd.DataFrame([each.row() for each in tries])
    return Playthrough(f"{outcome}.", steps, draw, [len(tries) - 1])
