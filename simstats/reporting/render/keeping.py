"""An exhibit as JSON and back, so that a study's report can be made again from its folder."""

from __future__ import annotations

import base64
import io
import json
from functools import partial
from typing import TYPE_CHECKING

import pandas as pd

from simstats.errors import InputError
from simstats.exhibits import Drawn, Exhibit, Plot, Table
from simstats.reporting.render.drawing import drawn
from simstats.reporting.render.exports import PNG_DPI, VECTORS
from simstats.simulation.logs.collection import KeptExhibit, KeptFrame, KeptPlot, KeptTable
from simstats.style import is_narrow

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PNG_START = b"\x89PNG"
WORDS = {"findings", "data", "question", "terms", "notes", "warnings"}


def kept(exhibit: Exhibit) -> KeptExhibit:
    """An exhibit with its figures drawn. Its `data` must be fit for JSON."""
    return KeptExhibit(
        **{name: getattr(exhibit, name) for name in WORDS},
        shown=[*map(_kept, exhibit.plots), *map(_kept, exhibit.tables)],
        parts=list(map(kept, exhibit.parts)),
        appendix=list(map(_kept, exhibit.appendix)),
        quotable=exhibit.quotable,
    )


def restored(exhibit: KeptExhibit) -> Exhibit:
    """The exhibit that was kept. Its figures now have a fixed size."""
    shown = list(map(_restored, exhibit.shown))
    return Exhibit(
        **exhibit.model_dump(include=WORDS),
        plots=[each for each in shown if isinstance(each, Plot)],
        tables=[each for each in shown if isinstance(each, Table)],
        parts=list(map(restored, exhibit.parts)),
        appendix=list(map(_restored, exhibit.appendix)),
        quotable=exhibit.quotable,
    )


def _kept(thing: Plot | Table) -> KeptPlot | KeptTable:
    if isinstance(thing, Plot):
        made = drawn(thing)
        return KeptPlot(
            title=thing.title,
            caption=thing.caption,
            png=_encoded(made.files["png"]),
            narrow_png=_encoded(made.narrow),
            vectors={kind: _encoded(made.files[kind]) for kind in VECTORS},
        )
    shown, exact = (
        KeptFrame(**json.loads(each.to_json(orient="split", index=False, double_precision=15)))
        for each in (thing.shown.map(str), thing.unrounded)
    )
    return KeptTable(title=thing.title, shown=shown, exact=exact, note=thing.note)


def _encoded(file: bytes) -> str:
    return base64.b64encode(file).decode()


def _restored(thing: KeptPlot | KeptTable) -> Plot | Table:
    if isinstance(thing, KeptPlot):
        picture = partial(_picture, thing)
        return Plot(thing.title, thing.caption, picture, bool(thing.narrow_png), _files(thing))
    shown, exact = (
        pd.DataFrame(each.data, columns=each.columns) for each in (thing.shown, thing.exact)
    )
    return Table(thing.title, shown, exact, thing.note)


def _files(plot: KeptPlot) -> Drawn | None:
    """None if any is lacking or damaged. They are then made from its picture."""
    texts = {"png": plot.png, **plot.vectors}
    try:
        files = {kind: base64.b64decode(texts[kind]) for kind in ("png", *VECTORS)}
        narrow = base64.b64decode(plot.narrow_png)
    except (KeyError, ValueError):
        return None
    return Drawn(files, narrow) if files["png"].startswith(PNG_START) else None


def _picture(plot: KeptPlot) -> Figure:
    from matplotlib.figure import Figure
    from PIL import Image

    png = plot.narrow_png if is_narrow() and plot.narrow_png else plot.png
    try:
        image = Image.open(io.BytesIO(base64.b64decode(png)), formats=["png"]).convert("RGB")
    except (OSError, ValueError):
        raise InputError(
            f"The stored figure “{plot.title}” is damaged. Run the study again."
        ) from None
    figure = Figure(figsize=(image.width / PNG_DPI, image.height / PNG_DPI))
    axes = figure.add_axes((0, 0, 1, 1))
    axes.imshow(image, interpolation="none", aspect="auto")
    axes.set_axis_off()
    return figure
