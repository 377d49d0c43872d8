"""The one visual style of every figure."""

from __future__ import annotations

import unicodedata
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # matplotlib is slow to import, and most runs draw nothing
    from matplotlib.figure import Figure
    from matplotlib.ft2font import FT2Font

# Okabe and Ito's colours, which stay apart under the common forms of colour blindness.
BLUE, VERMILION, GREEN, ORANGE = "#0072B2", "#D55E00", "#009E73", "#E69F00"
PURPLE, SKY, YELLOW = "#CC79A7", "#56B4E9", "#F0E442"
INK, GREY, FAINT = "#1F2328", "#6E7781", "#E4E7EB"
PALETTE = (BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY, INK)
WIDTH, NARROW_WIDTH = 7.5, 4.0  # inches; the second is for a phone
FONT = "DejaVu Sans"  # it comes with matplotlib, so figures look alike everywhere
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
    "font.family": [FONT],
    "font.size": 10,
    "grid.color": FAINT,
    "legend.frameon": False,
    "text.color": INK,
    "text.parse_math": False,  # a "$" in a user's label is a dollar sign
}


def is_narrow() -> bool:
    """Whether the figure in the making is for a phone."""
    from matplotlib import rcParams

    return bool(rcParams["figure.figsize"][0] == NARROW_WIDTH)


def new_figure(height: float, width: float | None = None) -> Figure:
    """An empty figure that needs no display and that pyplot does not hold on to."""
    from matplotlib.figure import Figure

    width = width or (NARROW_WIDTH if is_narrow() else WIDTH)
    return Figure(figsize=(width, height), layout="constrained")


def styled(draw: Callable[[], Figure], width: float = WIDTH) -> Figure:
    """Draw a figure in the house style, leaving the caller's matplotlib settings alone.

    Characters that the house font lacks are taken from the machine's fonts, if one has them.
    """
    figure = _drawn(draw, [FONT], width)
    fallbacks = _fonts_for(frozenset(_missing_characters(figure)))
    return _drawn(draw, [FONT, *fallbacks], width) if fallbacks else figure


def font_warnings(figures: Iterable[Figure]) -> list[str]:
    """One warning for all the characters that some figures cannot show, if there are any."""
    missing = sorted({each for figure in figures for each in _missing_characters(figure)})
    named = " ".join(missing[:MOST_CHARACTERS_NAMED]) + " …" * (
        len(missing) > MOST_CHARACTERS_NAMED
    )
    warning = (
        f"Figures show boxes in place of {named}, which no usable font on this computer has. "
        "Install one that does, such as Noto Sans CJK or the black-and-white Noto Emoji, or change "
        "the label. Text and tables are not affected."
    )
    return [warning] if missing else []


@contextmanager
def no_glyph_warnings() -> Iterator[None]:
    """Silence matplotlib's warning for each missing character, which `font_warnings` sums up."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"Glyph \d+ .*missing from|Matplotlib currently does not")
        yield


def _drawn(draw: Callable[[], Figure], fonts: list[str], width: float) -> Figure:
    from matplotlib import rc_context

    settings = SETTINGS | {"font.family": fonts, "figure.figsize": (width, width)}
    with rc_context(settings), no_glyph_warnings():
        figure = draw()
        figure.draw_without_rendering()  # ticks are made lazily and must be made in here
    return figure


def _missing_characters(figure: Figure) -> set[str]:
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


@cache
def _fonts_for(characters: frozenset[str]) -> list[str]:
    """The names of installed fonts that have as many of the characters as can be had."""
    from matplotlib import font_manager, ft2font

    names, wanted = [], set(characters)
    # The system is asked, as matplotlib's own list misses fonts installed since it was made.
    paths = font_manager.findSystemFonts() if wanted else []
    for path in sorted(paths, key=lambda path: ("sans" not in path.lower(), path)):
        with suppress(OSError, RuntimeError):  # a broken font, or colour emoji that are bitmaps
            font = ft2font.FT2Font(path)
            is_plain = font.style_name in ("Regular", "Book", "Normal", "Roman", "Medium", "W3")
            if not is_plain or "lastresort" in font.family_name.lower().replace(" ", ""):
                continue
            if found := {each for each in wanted if _has_outline(font, each)}:
                font_manager.fontManager.addfont(path)
                names.append(font.family_name)
                wanted -= found
        if not wanted:
            break
    return names


def _has_outline(font: FT2Font, character: str) -> bool:
    if not font.scalable or not font.get_char_index(ord(character)):
        return False
    font.load_char(ord(character))
    return len(font.get_path()[0]) > 0
