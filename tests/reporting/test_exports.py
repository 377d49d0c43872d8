"""Figures as files."""

import io

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure
from PIL import Image

from simstats.reporting.render.exports import PNG_DPI, figure_bytes


def test_a_png_keeps_each_colour_in_its_place_and_leaves_the_figure_as_it_was():
    colours = np.array([[[255, 255, 255], [254, 254, 254]], [[0, 114, 178], [0, 116, 178]]])
    figure = Figure((2, 1), dpi=50)
    axes = figure.add_axes((0, 0, 1, 1), frameon=False, xticks=[], yticks=[])
    axes.imshow(colours.astype(np.uint8), aspect="auto", interpolation="nearest")
    picture = Image.open(io.BytesIO(figure_bytes(figure, "png")))
    assert (picture.size, picture.mode, figure.dpi) == ((2 * PNG_DPI, PNG_DPI), "P", 50)
    corners = np.asarray(picture.convert("RGB"))[[5, -5]][:, [5, -5]]
    assert corners.tolist() == colours.tolist()


def test_a_png_follows_the_users_settings_for_saving():
    figure = Figure((1, 1), facecolor="black")
    figure.text(0, -1, "A note below")
    canvas = figure.canvas
    with rc_context({"savefig.bbox": "tight", "savefig.facecolor": "white"}):
        picture = Image.open(io.BytesIO(figure_bytes(figure, "png"))).convert("RGB")
    assert picture.getpixel((0, 0)) == (255, 255, 255)
    assert picture.getextrema()[0][0] < 50  # the note is there
    assert figure.canvas is canvas
