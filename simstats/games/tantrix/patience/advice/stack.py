"""Whether and how a known stack can be won."""

from collections.abc import Sequence
from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from simstats.exhibits import Exhibit, Plot, Table
from simstats.game.options import Rules
from simstats.games.tantrix.core.drawing import draw_layout
from simstats.games.tantrix.core.notation import Laid, layout_of
from simstats.games.tantrix.patience.policies import clairvoyant
from simstats.games.tantrix.patience.replay import narrate
from simstats.games.tantrix.patience.routes import StackSolution
from simstats.games.tantrix.patience.rules import PatienceView, list_moves, make_move
from simstats.style import new_figure

NODES = 20_000_000


def advise_on_stack(rules: Rules, view: PatienceView, stack: list[int]) -> Exhibit:
    loop, laid = view.rules.loop, view.board.count
    seer = (clairvoyant.loop_workspace if loop else clairvoyant.line_workspace)(rules, NODES)
    seer.plan.stack[laid : rules["tiles"]] = stack
    decide = clairvoyant.decide_loop if loop else clairvoyant.decide_line
    if not decide(seer, view.rules, view.board):
        finding = f"Undecided: a search of {NODES:,} tables found no win, but did not rule one out."
        return Exhibit([finding], data={"winnable": None, "moves": []})
    if seer.plan.chance == 0:
        finding = "This stack cannot be won, however it is played."
        return Exhibit([finding], data={"winnable": False, "moves": []})
    _carry_out(seer.plan, view)
    steps: pd.DataFrame = narrate(view.rules, layout_of(view.board)).steps[laid:]
    draw = partial(_draw, layout_of(view.board), view.rules.colour)
    return Exhibit(
        ["This stack can be won. Here is one way."],
        [Plot("A winning layout", "The tiles are laid in the order of the stack.", draw)],
        [Table("The moves", steps)],
        {"winnable": True, "moves": steps.to_dict("records")},
    )


def _carry_out(plan: StackSolution, view: PatienceView) -> None:
    for turn in range(view.board.count, view.rules.tiles):
        tile, move, moves = int(plan.stack[turn]), plan.move[turn], view.moves
        list_moves(view.rules, view.board, tile, moves)
        make_move(view.rules, view.board, int(moves.cell[move]), tile, int(moves.rotation[move]))


def _draw(layout: Sequence[Laid], colour: int) -> Figure:
    figure = new_figure(height=5, width=5.5)
    draw_layout(figure.subplots(), layout, follow=[colour])
    return figure
