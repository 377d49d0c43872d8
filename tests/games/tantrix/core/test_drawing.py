import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex

from simstats.games.tantrix.core import drawing
from simstats.games.tantrix.core.drawing import centre_of, draw_layout
from simstats.games.tantrix.core.notation import cell_at, read_back, spell_out
from simstats.games.tantrix.core.tiles import BLUE, RED
from simstats.style import new_figure
from tests.games.tantrix import oracle

MIDDLE = cell_at(0, 0)


def picture(layout, **options):
    """A function from a point of the table to the colour drawn there."""
    figure = new_figure(4, 4)
    axes, canvas = figure.subplots(), FigureCanvasAgg(figure)
    draw_layout(axes, layout, **options)
    canvas.draw()
    pixels = np.asarray(canvas.buffer_rgba())[::-1]

    def colour_at(point):
        x, y = axes.transData.transform((point.real, point.imag)).astype(int)
        return to_hex(pixels[y, x] / 255).upper()

    return colour_at


@pytest.mark.parametrize("tile", oracle.TILES)
def test_each_edge_shows_its_colour_towards_its_neighbour(tile):
    colour_at = picture([(MIDDLE, tile, tile % 6)])
    seen = [colour_at(0.48 * centre_of(cell_at(*step))) for step in oracle.DIRECTIONS]
    assert seen == [drawing.BRIGHT[" RYB".index(each)] for each in oracle.turned(tile, tile % 6)]


def test_a_followed_band_lies_on_top_and_carries_a_thread():
    crossing_bands = [(MIDDLE, 4, 1)]
    for colour in (RED, BLUE):
        colour_at = picture(crossing_bands, follow=[colour])
        spine = drawing._spine(*drawing.BAND_ENDS[colour, 4, 1])
        assert {colour_at(point) for point in spine[1:-1]} == {"#FFFFFF"}


def test_a_frame_holds_the_view_still():
    layout = [(MIDDLE, 1, 0), (cell_at(1, 0), 2, 3), (cell_at(1, 1), 3, 0)]
    views = set()
    for count in range(len(layout) + 1):
        axes = new_figure(2).subplots()
        draw_layout(axes, layout[:count], frame=[cell for cell, _, _ in layout])
        views.add((axes.get_xlim(), axes.get_ylim()))
    assert len(views) == 1


def test_a_spelled_out_layout_reads_back():
    layout = [(cell_at(-13, 13), 14, 5), (cell_at(2, -3), 1, 0)]
    assert spell_out(layout[1]) == {
        "tile": 1,
        "east": 2,
        "south_east": -3,
        "rotation": 0,
        "edges": "YYBRBR",
    }
    assert read_back(map(spell_out, layout)) == layout
