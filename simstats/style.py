"""The one visual style of every figure, and its points as a page draws them."""

from __future__ import annotations

import unicodedata
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Okabe and Ito's colours, which stay apart under the common forms of colour blindness.
BLUE, VERMILION, GREEN, ORANGE = "#0072B2", "#D55E00", "#009E73", "#E69F00"
PURPLE, SKY, YELLOW = "#CC79A7", "#56B4E9", "#F0E442"
INK, GREY, FAINT = "#1F2328", "#6E7781", "#E4E7EB"
PALETTE = (BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY, INK)
WIDTH, NARROW_WIDTH = 7.5, 4.0  # inches; the second is for a phone
FONT = "DejaVu Sans"  # it comes with matplotlib, so figures look alike everywhere
# For the characters that it lacks: the usual fonts of Linux, Windows and macOS.
FALLBACK_FONTS = (
    *("Noto Sans CJK SC", "Noto Sans CJK JP", "WenQuanYi Zen Hei", "Noto Emoji"),
    *("Microsoft YaHei", "Yu Gothic", "Malgun Gothic", "Nirmala UI", "Segoe UI Emoji"),
    *("Arial Unicode MS", "Hiragino Sans"),
)
MOST_CHARACTERS_NAMED = 6

SETTINGS: Any = {
    "axes.axisbelow": True,
    "axes.edgecolor": GREY,
    "axes.formatter.useoffset": False,
    "axes.grid": True,
    "axes.prop_cycle": f"cycler(color={PALETTE})",
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10.5,
    "figure.autolayout": False,
    "figure.constrained_layout.use": False,  # each figure asks for its own layout
    "font.enable_last_resort": False,  # a second font would slow every text down
    "font.family": [FONT],
    "font.size": 10,
    "grid.color": FAINT,
    "legend.frameon": False,
    "text.color": INK,
    "text.hinting": "no_hinting",  # quicker, and a PNG's text is then as wide as a PDF's
    "text.parse_math": False,  # a "$" in a user's label is a dollar sign
}


def import_drawing() -> None:
    """Import all that drawing takes, so that forked processes need not each do so."""
    for name in ("figure", *(f"backends.backend_{kind}" for kind in ("agg", "svg", "pdf"))):
        import_module(f"matplotlib.{name}")


def is_narrow() -> bool:
    """Whether the figure in the making is for a phone."""
    from matplotlib import rcParams

    return bool(rcParams["figure.figsize"][0] == NARROW_WIDTH)


def new_figure(height: float, width: float | None = None) -> Figure:
    """An empty figure that needs no display and that pyplot does not hold on to."""
    from matplotlib.figure import Figure

    width = width or (NARROW_WIDTH if is_narrow() else WIDTH)
    return Figure(figsize=(width, height), layout="constrained")


@contextmanager
def house_style(width: float) -> Iterator[None]:
    """The settings of every figure, after which the caller's own come back."""
    from matplotlib import font_manager, rc_context, rcParams

    installed = font_manager.get_font_names()  # matplotlib complains of any other
    fonts = [FONT, *(name for name in FALLBACK_FONTS if name in installed)]
    settings = SETTINGS | {"font.family": fonts, "figure.figsize": (width, width)}
    known = {key: value for key, value in settings.items() if key in rcParams}  # to this version
    with rc_context(known), no_glyph_warnings():
        yield


def styled(draw: Callable[[], Figure], width: float = WIDTH) -> Figure:
    """Draw a figure in the house style."""
    with house_style(width):
        figure = draw()
        figure.draw_without_rendering()  # ticks are made lazily and must be made in here
    return figure


def font_warnings(by_figure: Iterable[Iterable[str]]) -> list[str]:
    """One warning for all the `missing_characters` of some figures, if there are any."""
    missing = sorted({each for characters in by_figure for each in characters})
    named = " ".join(missing[:MOST_CHARACTERS_NAMED])
    if len(missing) > MOST_CHARACTERS_NAMED:
        named += " …"
    warning = (
        f"Figures show boxes in place of {named}, for want of a font. Change the label, or install "
        "Noto Sans CJK or Noto Emoji and delete matplotlib's cache folder. Text and tables are not "
        "affected."
    )
    return [warning] if missing else []


@contextmanager
def no_glyph_warnings() -> Iterator[None]:
    """Silence matplotlib's warning for each missing character, which `font_warnings` sums up."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"Glyph \d+ .*missing from|Matplotlib currently does not")
        yield


def missing_characters(figure: Figure) -> set[str]:
    """The visible characters in a figure's texts that none of their fonts has."""
    from matplotlib.font_manager import FontProperties, findfont, get_font
    from matplotlib.text import Text

    missing = set()
    for text in figure.findobj(Text):
        wanted = {each for each in text.get_text() if not each.isascii() and _is_visible(each)}
        for family in text.get_fontfamily() if wanted else ():
            font = get_font(findfont(FontProperties(family=[family])))
            wanted = {each for each in wanted if not font.get_char_index(ord(each))}
        missing |= wanted
    return missing


def _is_visible(character: str) -> bool:
    return unicodedata.category(character) not in ("Cc", "Cf") and not character.isspace()


def svg_points(points: Iterable[complex]) -> list[list[float]]:
    """A picture's points as SVG has them, with y downwards.

    >>> svg_points([1 + 0.5j])
    [[1.0, -0.5]]
    """
    return [[round(float(each.real), 4), round(-float(each.imag), 4)] for each in points]
