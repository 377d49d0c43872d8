"""Whether and how a known stack can be won."""

from collections.abc import Sequence
from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from simstats.exhibits import Exhibit, Plot, Table
from simstats.game.options import Rules
from simstats.games.tantrix.core.board import Board
from simstats.games.tantrix.core.drawing import draw_layout
from simstats.games.tantrix.core.notation import Laid, layout_of
from simstats.games.tantrix.patience.policies import clairvoyant
from simstats.games.tantrix.patience.replay import narrate
from simstats.games.tantrix.patience.routes import StackSolution
from simstats.games.tantrix.patience.rules import PatienceRules, PatienceView, list_moves, make_move
from simstats.style import new_figure

NODES = 20_000_000


def advise_on_stack(rules: Rules, view: PatienceView, stack: list[int]) -> Exhibit:
    laid, plan = view.board.count, _search(rules, view.rules, view.board, stack)
    if plan is None:
        finding = f"Undecided: a search of {NODES:,} tables found no win, but did not rule one out."
        return Exhibit([finding], data={"winnable": None, "moves": []})
    if plan.chance == 0:
        finding = "This stack cannot be won, however it is played."
        return Exhibit([finding], data={"winnable": False, "moves": []})
    _carry_out(plan, view)
    steps: pd.DataFrame = narrate(view.rules, layout_of(view.board)).steps[laid:]
    draw = partial(_draw, layout_of(view.board), view.rules.colour)
    return Exhibit(
        ["This stack can be won. Here is one way."],
        [Plot("A winning layout", "The tiles are laid in the order of the stack.", draw)],
        [Table("The moves", steps)],
        {"winnable": True, "moves": steps.to_dict("records")},
    )


def can_be_won(rules: Rules, view: PatienceView, after: Board) -> float | None:
    """1 or 0 for a board one move on from a view that shows the whole stack; None if undecided."""
    plan = _search(rules, view.rules, after, view.coming[: view.stacked.bit_count()].tolist())
    return None if plan is None else float(plan.chance > 0)


def _search(
    rules: Rules, game: PatienceRules, board: Board, stack: list[int]
) -> StackSolution | None:
    own = (clairvoyant.loop_workspace if game.loop else clairvoyant.line_workspace)(rules, NODES)
    own.plan.stack[board.count : game.tiles] = stack
    decide = clairvoyant.decide_loop if game.loop else clairvoyant.decide_line
    return own.plan if decide(own, game, board) else None


def _carry_out(plan: StackSolution, view: PatienceView) -> None:
    for turn in range(view.board.count, view.rules.tiles):
        tile, move, moves = int(plan.stack[turn]), plan.move[turn], view.moves
        list_moves(view.rules, view.board, tile, moves)
        make_move(view.rules, view.board, int(moves.cell[move]), tile, int(moves.rotation[move]))


def _draw(layout: Sequence[Laid], colour: int) -> Figure:
    figure = new_figure(height=5, width=5.5)
    draw_layout(figure.subplots(), layout, follow=[colour])
    return figure
