"""The pictures of a refereed evening."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from simstats import style
from simstats.games.triominos.display.drawing import SEAT_MARKERS, draw_table
from simstats.games.triominos.referee.scorer import Scorer
from simstats.games.triominos.referee.table import RecordedTable

MOST_ROUNDS_NUMBERED = 20


def table_figure(table: RecordedTable, seats: Sequence[str], triangles: bool) -> Figure:
    figure = style.new_figure(6)
    laid = table.laid
    draw_table(figure.add_subplot(), laid, len(laid), seats, triangles=triangles, turn=table.turn)
    return figure


def totals_figure(scorers: Sequence[Scorer]) -> Figure:
    """Each player's running total, in one panel for each set of rules."""
    figure = style.new_figure(1 + 2.4 * len(scorers))
    panels = figure.subplots(len(scorers), sharex=True, squeeze=False)[:, 0]
    for axes, scorer in zip(panels, scorers, strict=True):
        _draw_totals(axes, scorer)
        axes.set_title(scorer.label if len(scorers) > 1 else "")
    count = max(len(scorer.rounds) for scorer in scorers)
    numbers = range(1, count + 1, 1 + (count - 1) // MOST_ROUNDS_NUMBERED)
    panels[-1].set_xticks([number - 0.5 for number in numbers], map(str, numbers))
    panels[-1].set_xticks(range(count + 1), minor=True)
    panels[-1].set(xlabel="Round", xlim=(0, count * 1.02))
    return figure


def _draw_totals(axes: Axes, scorer: Scorer) -> None:
    lines = []
    for seat, (name, start) in enumerate(scorer.start.items()):
        times, totals = [0.0], [start]
        for each in scorer.rounds:
            last_line = each.played.moves[-1].entry.line
            first_line = each.played.moves[0].entry.line - 1
            for move in each.moves:  # by line, so that panels agree where a round is cut short
                share = (move["line"] - first_line) / (last_line - first_line)
                times.append(each.number - 1 + share)
                totals.append(move["score"] if move["player"] == name else totals[-1])
        colour, marker = style.PALETTE[seat], SEAT_MARKERS[seat]
        lines += axes.plot(times, totals, color=colour, marker=marker, markevery=[-1])
    labels = [f"{name}: {total}" for name, total in scorer.totals.items()]
    if scorer.rules["match_end"] != "rounds":
        lines.append(axes.axhline(scorer.rules["target"], color=style.GREY, ls="--", lw=1))
        labels.append(f"target: {scorer.rules['target']}")
    axes.legend(lines, labels, loc="center left", bbox_to_anchor=(1, 0.5))
    axes.set_ylabel("Total")
    axes.yaxis.set_major_locator(MaxNLocator(6, integer=True))
    axes.tick_params(axis="x", which="major", length=0)
    axes.grid(False, axis="x")
    axes.grid(True, axis="x", which="minor")
