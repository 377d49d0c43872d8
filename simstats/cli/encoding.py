"""Output to streams that cannot carry every character, such as a redirection on Windows."""

import codecs
from typing import TextIO

HANDLER = "simstats.spell"
# The signs that simstats prints, and those that come along with pasted text.
IN_ASCII = {"−": "-", "–": "-", "—": "--", "±": "+/-", "×": "x", "…": "...", "→": "->", "∞": "inf"}
IN_ASCII |= {"≤": "<=", "≥": ">=", "“": '"', "”": '"', "„": '"', "‘": "'", "’": "'"}
IN_ASCII |= {"≈": "~", "≠": "!=", "÷": "/", "·": "-", "✓": "ok", "✗": "x"}
IN_ASCII |= dict.fromkeys("\u00a0\u2009\u202f", " ")


def _spell(error: UnicodeError) -> tuple[str, int]:
    """An ASCII look-alike, or else an escape, which keeps unlike labels apart as ? would not."""
    if not isinstance(error, UnicodeEncodeError):
        raise error
    text = error.object[error.start : error.end].translate(str.maketrans(IN_ASCII))
    return text.encode("ascii", "backslashreplace").decode(), error.end


codecs.register_error(HANDLER, _spell)


def spell_out_on(stream: TextIO) -> None:
    """Make a stream spell out the characters that its encoding lacks."""
    if hasattr(stream, "reconfigure"):
        stream.reconfigure(errors=HANDLER)


def spelt(text: object, encoding: str) -> str:
    """Text as such a stream will show it, for laying out in columns."""
    return str(text).encode(encoding, HANDLER).decode(encoding)
