"""One duel, tile by tile."""

from collections.abc import Sequence

import pandas as pd
from matplotlib.axes import Axes

from simstats.game.contract import Playthrough
from simstats.games.tantrix.core.drawing import draw_layout
from simstats.games.tantrix.core.notation import layout_of, spell_out
from simstats.games.tantrix.core.tiles import COLOURS
from simstats.games.tantrix.duel.play import Duel

COLUMNS = ["seat", "tile", "move", "east", "south_east", "rotation", "longest_0", "longest_1"]


def narrate(duel: Duel, colours: Sequence[str]) -> Playthrough:
    layout, stack = layout_of(duel.seen.board), duel.stack.tolist()
    longest = duel.longest_after.tolist()
    placed = {laid[1]: spell_out(laid) for laid in layout}
    rows = []
    for place, tile in enumerate(stack):
        move = "set aside" if tile not in placed else "forced" if duel.kept_turn[place] else "free"
        row = {"seat": int(duel.drawn_by[place]), "tile": tile, "move": move}
        row |= {f"longest_{seat}": length for seat, length in enumerate(longest[place])}
        rows.append(row | placed.get(tile, {}))

    def draw(axes: Axes, step: int) -> None:
        draw_layout(
            axes,
            [laid for laid in layout if laid[1] in stack[: step + 1]],
            follow=[COLOURS[colour] for colour in colours],
            highlight=next((cell for cell, tile, _ in layout if tile == stack[step]), None),
            frame=[cell for cell, _, _ in layout],
        )
        first, second = longest[step]
        key = f"seat 0, {colours[0]} (solid): {first}     seat 1, {colours[1]} (dotted): {second}"
        axes.text(0.5, 0, key, transform=axes.transAxes, ha="center", va="top")

    steps = pd.DataFrame(rows, columns=COLUMNS).convert_dtypes()
    return Playthrough(_outcome(longest[-1], colours), steps, draw, [len(rows) - 1])


def _outcome(longest: Sequence[int], colours: Sequence[str]) -> str:
    if longest[0] == longest[1]:
        return f"A tie: both longest lines count {longest[0]}."
    seat = int(longest[1] > longest[0])
    return f"Seat {seat} ({colours[seat]}) wins by {longest[seat]} to {longest[1 - seat]}."
