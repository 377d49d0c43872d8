"""Rewrite the README's picture of a won deal: python -m tools.make_readme_picture"""

from itertools import count
from pathlib import Path

from matplotlib.figure import Figure

import simstats
from simstats.games.tantrix.core.drawing import draw_layout
from simstats.games.tantrix.core.tiles import RED

PICTURE = Path(__file__).parents[1] / "docs" / "won-loop.png"


def first_won_layout() -> list[tuple[int, int, int]]:
    """(cell, tile, rotation) for each tile of the first deal that `careful` wins with no hole."""
    for index in count():
        state = simstats.start("loop-patience", set={"holes": False}, index=index)
        while not state.over:
            state.play(state.ask("careful"))
        if state.metrics["win"]:
            break
    board = state.view.board
    return [(board.cell_of[tile], tile, board.rotation_of[tile]) for tile in board.order]


if __name__ == "__main__":
    figure = Figure(figsize=(5, 5))
    draw_layout(figure.add_subplot(), first_won_layout(), follow=[RED])
    figure.savefig(PICTURE, dpi=190, bbox_inches="tight", pad_inches=0, transparent=True)
