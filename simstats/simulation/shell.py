"""Commands as the user's shell reads them."""

import re
import shlex
import sys
from collections.abc import Iterable

# A comma is left out, since PowerShell would make a list of the word.
PLAIN_ON_WINDOWS = re.compile(r"[\w+=:./\\-]+", re.ASCII)


def shell_line(words: Iterable[str]) -> str:
    """The words as one command, quoted for cmd.exe on Windows and for a POSIX shell elsewhere."""
    if sys.platform == "win32":
        return " ".join(map(_quoted_for_windows, words))
    return shlex.join(words)


def _quoted_for_windows(word: str) -> str:
    """Unlike subprocess.list2cmdline, this also keeps brackets, & and < from cmd.exe itself."""
    if PLAIN_ON_WINDOWS.fullmatch(word):
        return word
    # Backslashes are special only before a quote. A doubled quote keeps cmd.exe inside the string.
    escaped = re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', '""')
    return f'"{escaped}"'
