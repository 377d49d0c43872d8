"""From plots to the files of their figures, which is most of the time that a report takes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from simstats.exhibits import Drawn, Plot
from simstats.forking import do_all
from simstats.reporting.render.exports import PNG_DPI, VECTORS, figure_bytes
from simstats.reporting.render.pages import compile_templates
from simstats.style import NARROW_WIDTH, WIDTH, house_style, import_drawing, missing_characters

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def drawn(plot: Plot, for_phones: bool = True, figure: Figure | None = None) -> Drawn:
    """A plot's files, from its `figure` if that has been made already."""
    if plot.drawn and figure is None:
        return plot.drawn
    with house_style(WIDTH):
        figure = figure or _laid_out(plot)
        files = {kind: figure_bytes(figure, kind) for kind in ("png", *VECTORS)}
    narrow = b""
    if for_phones and plot.reflows:
        with house_style(NARROW_WIDTH):
            narrow = figure_bytes(_laid_out(plot), "png")
    return Drawn(files, narrow, missing_characters(figure))


def _laid_out(plot: Plot) -> Figure:
    """A figure without its layout engine, with which each file would be drawn twice."""
    figure = plot.draw()
    figure.set_dpi(PNG_DPI)
    if figure.axes and (engine := figure.get_layout_engine()):
        engine.execute(figure)
    figure.set_layout_engine(None)
    return figure


def draw_all(jobs: Sequence[Callable[[], Drawn]]) -> list[Drawn]:
    if jobs:
        import_drawing()
    return do_all(jobs, compile_templates)
