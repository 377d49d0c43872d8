"""A replayed game as a picture and as an animation."""

import io
import math
from collections.abc import Sequence
from functools import partial

from matplotlib.figure import Figure
from PIL import Image

from simstats.game.contract import Playthrough
from simstats.style import new_figure, no_glyph_warnings, styled

MOST_ROUNDS_DRAWN = 6
FRAME_INCHES, FRAME_DPI = 6.5, 90
FRAME_MILLISECONDS, LAST_FRAME_MILLISECONDS = 600, 3000


def stills(playthrough: Playthrough, rounds: Sequence[int]) -> Figure:
    """The table at the end of each of the first few `rounds`."""
    rounds = rounds[:MOST_ROUNDS_DRAWN]
    columns = min(2, len(rounds))
    rows = math.ceil(len(rounds) / columns)
    figure = new_figure(5.5 * rows, 7.5 if columns == 1 else 12)
    for place, round_index in enumerate(rounds, start=1):
        axes = figure.add_subplot(rows, columns, place)
        playthrough.draw(axes, playthrough.round_ends[round_index])
        if len(playthrough.round_ends) > 1:
            own = axes.get_title("left") or axes.get_title()
            axes.set_title("", loc="center")
            axes.set_title(f"Round {round_index + 1}" + f": {own}" * bool(own), loc="left")
    return figure


def animation(playthrough: Playthrough, steps: Sequence[int]) -> bytes:
    """A GIF with a frame for each step."""

    def draw(step: int) -> Figure:
        figure = Figure(figsize=(FRAME_INCHES, FRAME_INCHES))
        playthrough.draw(figure.add_axes((0.02, 0.02, 0.96, 0.88)), step)
        return figure

    def frame(step: int) -> Image.Image:
        buffer = io.BytesIO()
        with no_glyph_warnings():
            styled(partial(draw, step)).savefig(buffer, format="png", dpi=FRAME_DPI)
        return Image.open(buffer).convert("RGB").quantize(dither=Image.Dither.NONE)

    pauses = [
        LAST_FRAME_MILLISECONDS if step in playthrough.round_ends else FRAME_MILLISECONDS
        for step in steps
    ]
    buffer = io.BytesIO()
    frame(steps[0]).save(
        buffer, "gif", save_all=True, append_images=map(frame, steps[1:]), duration=pauses, loop=0
    )
    return buffer.getvalue()
