"""The chance of each way to lay the tile in hand."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from simstats.exhibits import Exhibit, Plot, Table
from simstats.game.contract import Effort, Policy
from simstats.game.options import Rules
from simstats.games.tantrix.core.board import Board, facing, is_forced_space
from simstats.games.tantrix.core.drawing import draw_layout
from simstats.games.tantrix.core.notation import Laid, layout_of
from simstats.games.tantrix.loops.catalogue import catalogue
from simstats.games.tantrix.loops.listing import can_close
from simstats.games.tantrix.patience.advice.chances import move_chances
from simstats.games.tantrix.patience.advice.sampling import DEALS, SEED, sample_wins
from simstats.games.tantrix.patience.endgame import can_finish, exact_chance, try_move
from simstats.games.tantrix.patience.ends import unlaid_tiles
from simstats.games.tantrix.patience.notation import write_placement
from simstats.games.tantrix.patience.rules import PatienceView, list_moves
from simstats.stats.intervals import Estimate, Moments, rate_estimate
from simstats.stats.wording import in_words
from simstats.style import new_figure

EXACT_LINE_TILES = 6  # the most tiles in the stack for which line patience is searched in full
MOST_PANELS, PANELS_A_ROW = 6, 3


@dataclass(frozen=True)
class Choice:
    laid: Laid
    chance: Estimate
    exact: bool

    @property
    def wording(self) -> str:
        if not self.exact:
            return in_words(self.chance, rate=True)
        percent = 100 * self.chance.mean
        places = 0 if percent in (0, 100) else 2 if 0.01 <= percent <= 99.99 else 6
        return f"{percent:.{places}f}%"


def advise_on_moves(
    rules: Rules, view: PatienceView, tile: int, planner: Policy, effort: Effort
) -> Exhibit:
    view.tile, view.stacked = tile, unlaid_tiles(view.rules, view.board) & ~(1 << tile)
    list_moves(view.rules, view.board, tile, view.moves)
    choices = sorted(_choices(rules, view, planner, effort), key=lambda each: -each.chance.mean)
    exact = all(choice.exact for choice in choices)
    rows = [
        {"placement": write_placement(choice.laid), "chance": choice.chance.mean}
        | {"low": choice.chance.low, "high": choice.chance.high, "exact": choice.exact}
        for choice in choices
    ]
    shown = pd.DataFrame({"Placement": [row["placement"] for row in rows]})
    shown["Chance of a win"] = [choice.wording for choice in choices]
    draw = partial(_draw, layout_of(view.board), choices[:MOST_PANELS], view.rules.colour)
    return Exhibit(
        _findings(view, choices[0], exact),
        [Plot(f"The best moves for tile {tile}", "The new tile is outlined.", draw)],
        [Table(f"The moves for tile {tile}", shown, pd.DataFrame(rows))],
        {"tile": tile, "exact": exact, "moves": rows}
        | ({} if exact else {"policy": planner.name, "games": DEALS, "seed": SEED}),
    )


def _choices(rules: Rules, view: PatienceView, planner: Policy, effort: Effort) -> list[Choice]:
    moves = range(view.moves.count)
    boards = [Board() for _ in moves]
    for move, after in enumerate(boards):
        try_move(view.rules, view.board, view.tile, view.moves, move, after)
    exact = _exact_chances(rules, view, boards, effort)
    chances = {move: Estimate.exact(chance) for move, chance in exact.items()}
    if sampled := [move for move in moves if move not in exact]:
        for move, wins in zip(
            sampled, sample_wins(rules, view, sampled, planner, effort), strict=True
        ):
            chances[move] = rate_estimate(Moments(DEALS, wins, wins))
    return [Choice(layout_of(boards[move])[-1], chances[move], move in exact) for move in moves]


def _exact_chances(
    rules: Rules, view: PatienceView, boards: list[Board], effort: Effort
) -> dict[int, float]:
    """By move: all the chances if that is feasible, or else just those that are 0."""
    if view.rules.loop:
        if chances := move_chances(rules, view.board, view.tile, effort):
            return dict(enumerate(map(float, chances)))
        possible = partial(can_close, catalogue(rules["tiles"], view.rules.colour, rules["holes"]))
    elif (left := view.stacked.bit_count()) <= EXACT_LINE_TILES:
        orders = math.factorial(left)
        won = [round(exact_chance(view, after, 0.0) * orders) for after in boards]
        return {move: count / orders for move, count in enumerate(won)}
    else:
        possible = partial(can_finish, view.rules)
    return {move: 0.0 for move, after in enumerate(boards) if not possible(after)}


def _findings(view: PatienceView, best: Choice, exact: bool) -> list[str]:
    if exact and best.chance.mean == 0:
        return [f"This deal is lost, wherever tile {view.tile} goes."]
    findings = [f"Lay tile {view.tile} as {write_placement(best.laid)}: it wins {best.wording}."]
    if view.rules.forced and is_forced_space(facing(view.board, best.laid[0])):
        findings.append("The tile fits a forced space, so it must go into one.")
    if exact:
        return [*findings, "The chances are exact, for perfect play with the stack hidden."]
    return [
        *findings,
        f"An exact search would take too long, so the planner played on from each move with the "
        f"same {DEALS:,} shuffled stacks (seed {SEED}). Ranges are 95% intervals; perfect play "
        "would do at least as well. A plain 0% is exact: no winning layout is left.",
    ]


def _draw(layout: Sequence[Laid], choices: list[Choice], colour: int) -> Figure:
    choices = [choice for choice in choices if choice.chance.high > 0] or choices[:1]
    rows, columns = math.ceil(len(choices) / PANELS_A_ROW), min(len(choices), PANELS_A_ROW)
    figure = new_figure(height=3.2 * rows, width=3.0 * columns)
    frame = [choice.laid[0] for choice in choices]
    for place, choice in enumerate(choices, start=1):
        axes, cell = figure.add_subplot(rows, columns, place), choice.laid[0]
        draw_layout(axes, [*layout, choice.laid], follow=[colour], highlight=cell, frame=frame)
        axes.set_title(f"{write_placement(choice.laid)}\n{choice.wording}", loc="center")
    return figure
