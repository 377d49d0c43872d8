"""The exact answers about the Flower, for a reader."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import pandas as pd

from simstats.exhibits import Exhibit, Plot, Table
from simstats.games.tantrix.core.notation import read_back

if TYPE_CHECKING:
    from matplotlib.figure import Figure

HANDS_LISTED = 6  # at each end of the ranking
BIN_WIDTH = 20  # solutions


def present(solution: Mapping[str, Any]) -> Exhibit:
    exhibit = _all_hands(solution) if "by_hand" in solution else _one_hand(solution)
    exhibit.data = dict(solution)
    return exhibit


def _one_hand(solution: Mapping[str, Any]) -> Exhibit:
    hand = _listed(solution["hand"])
    return Exhibit(
        [f"The hand {hand} makes a flower in {solution['solutions']:,} ways."],
        [Plot("A flower", f"One solution of {hand}.", partial(_draw_flowers, {"": solution}))],
        [
            Table(
                "One solution",
                pd.DataFrame(solution["layout"]),
                note="Cells are steps from the centre; edges go clockwise from the east.",
            )
        ],
    )


def _all_hands(solution: Mapping[str, Any]) -> Exhibit:
    hands = pd.DataFrame(solution["by_hand"].items(), columns=["hand", "solutions"])
    hands = hands.sort_values("solutions", ascending=False, kind="stable", ignore_index=True)
    some = (
        "All" if solution["solvable"] == solution["hands"] else f"{solution['solvable']:,} of the"
    )
    findings = [
        f"{some} {solution['hands']:,} hands make a flower, "
        f"in {solution['solutions']:,} ways in all."
    ]
    for end in ("easiest", "hardest"):
        count = solution[end]["solutions"]
        findings.append(
            f"The {end} hands, {(hands['solutions'] == count).sum()} of them, have {count} "
            f"solutions each; one is {_listed(solution[end]['hand'])}."
        )
    ends = {"Easiest: ": solution["easiest"], "Hardest: ": solution["hardest"]}
    plots = [
        Plot(
            "An easiest and a hardest hand",
            "One flower from a hand with the most solutions, and one from a hand with the fewest.",
            partial(_draw_flowers, ends),
        ),
        Plot(
            "Solutions of each hand",
            f"All {len(hands):,} hands, counted exactly.",
            partial(_draw_spread, hands["solutions"]),
        ),
    ]
    shown = pd.concat([hands.head(HANDS_LISTED), hands.tail(HANDS_LISTED)])
    shown = shown.rename(columns=str.capitalize)
    note = "Flowers that differ only by turning the table count once."
    return Exhibit(findings, plots, [Table("Easiest and hardest hands", shown, hands, note)])


def _listed(hand: Sequence[int]) -> str:
    return ", ".join(map(str, hand))


def _draw_flowers(hands: Mapping[str, Mapping[str, Any]]) -> Figure:
    from simstats.games.tantrix.core.drawing import draw_layout
    from simstats.style import WIDTH, new_figure

    figure = new_figure(height=3.6, width=WIDTH / 2 * len(hands))
    panels = figure.subplots(1, len(hands), squeeze=False).flat
    for axes, (prefix, hand) in zip(panels, hands.items(), strict=True):
        draw_layout(axes, read_back(hand["layout"]))
        title = f"{prefix}{_listed(hand['hand'])}\n{hand['solutions']} solutions"
        axes.set_title(title, loc="center")
    return figure


def _draw_spread(solutions: pd.Series) -> Figure:
    from simstats.style import new_figure

    figure = new_figure(height=3)
    axes = figure.subplots()
    lowest = solutions.min() // BIN_WIDTH * BIN_WIDTH
    axes.hist(solutions, range(lowest, solutions.max() + BIN_WIDTH + 1, BIN_WIDTH), rwidth=0.9)
    axes.set(xlabel="Solutions", ylabel="Hands")
    axes.grid(visible=False, axis="x")
    return figure
