"""From plots to the files of their figures, which is most of the time that a report takes."""

from __future__ import annotations

from collections.abc import Container, Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from simstats.exhibits import Drawn, Plot
from simstats.forking import do_all
from simstats.reporting.render.exports import PNG_DPI, VECTORS, figure_bytes
from simstats.reporting.render.pages import compile_templates
from simstats.style import NARROW_WIDTH, WIDTH, house_style, import_drawing, missing_characters

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def draw_all(
    plots: Mapping[str, Plot], for_phones: Container[Plot], made: Mapping[str, Figure]
) -> dict[str, Drawn]:
    """Each plot's files by its name, from its figure if that has been `made` already."""
    drawn = {name: plot.drawn for name, plot in plots.items() if plot.drawn and name not in made}
    wide = [name for name in plots if name not in drawn]
    narrow = [name for name in wide if plots[name] in for_phones and plots[name].reflows]
    jobs = [partial(_wide, plots[name], made.get(name)) for name in wide]
    jobs += [partial(_narrow, plots[name]) for name in narrow]  # the short ones even out the end
    if jobs:
        import_drawing()
    answers = do_all(jobs, compile_templates)
    drawn |= zip(wide, answers[: len(wide)], strict=True)
    for name, each in zip(narrow, answers[len(wide) :], strict=True):
        drawn[name] = replace(drawn[name], narrow=each.narrow)
    return {name: drawn[name] for name in plots}


def _wide(plot: Plot, figure: Figure | None) -> Drawn:
    with house_style(WIDTH):
        figure = figure or _laid_out(plot)
        files = {kind: figure_bytes(figure, kind) for kind in ("png", *VECTORS)}
    return Drawn(files, missing=missing_characters(figure))


def _narrow(plot: Plot) -> Drawn:
    with house_style(NARROW_WIDTH):
        return Drawn({}, figure_bytes(_laid_out(plot), "png"))


def _laid_out(plot: Plot) -> Figure:
    """A figure without its layout engine, with which each file would be drawn twice."""
    figure = plot.draw()
    figure.set_dpi(PNG_DPI)
    if figure.axes and (engine := figure.get_layout_engine()):
        engine.execute(figure)
    figure.set_layout_engine(None)
    return figure
