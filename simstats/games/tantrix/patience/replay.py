"""One deal of patience, tile by tile."""

from collections.abc import Sequence

import pandas as pd
from matplotlib.axes import Axes

from simstats.game.contract import Playthrough
from simstats.games.tantrix.core.board import Board, clear_board
from simstats.games.tantrix.core.drawing import draw_layout
from simstats.games.tantrix.core.events import ACTIONS, action_at
from simstats.games.tantrix.core.notation import Laid
from simstats.games.tantrix.core.typed import write_placement
from simstats.games.tantrix.patience.rules import PatienceRules, is_won, make_move


def narrate(rules: PatienceRules, layout: Sequence[Laid]) -> Playthrough:
    """A deal, from its tiles in the order in which they were laid."""
    colour, rows, board = rules.colour, [], Board()
    clear_board(board)
    for laid in layout:
        cell, tile, _ = laid
        move = ACTIONS[action_at(board, cell, rules.forced)]
        make_move(rules, board, *laid)
        rows.append([tile, move, write_placement(laid), int(board.longest[colour])])

    def draw(axes: Axes, step: int) -> None:
        cells = [cell for cell, _, _ in layout]
        draw_layout(axes, layout[: step + 1], follow=[colour], highlight=cells[step], frame=cells)

    steps = pd.DataFrame(rows, columns=["tile", "move", "placement", "longest"])
    return Playthrough(_outcome(rules, board), steps, draw, [len(rows) - 1])


def _outcome(rules: PatienceRules, board: Board) -> str:
    longest, closed = board.longest[rules.colour], board.loop[rules.colour] == rules.tiles
    whole = f"one {'loop' if closed else 'line'} runs through all {rules.tiles} tiles"
    if is_won(rules, board):
        return f"Won: {whole}."
    if longest < rules.tiles:
        return f"Lost: the longest line has {longest} of the {rules.tiles} tiles."
    if rules.loop and not closed:
        return f"Lost: {whole}, but it does not close."
    return f"Lost: {whole}, but the layout has a hole."
