"""TOML as people write it. A valid file is read as it stands; a slip is mended line by line."""

import json
import re
import tomllib
from collections.abc import Collection
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from simstats.errors import InputError, quote
from simstats.inputs.files import read_text
from simstats.inputs.values import plain

LARGEST_TOML = 100_000
MOST_REPAIRS = 300
PLAIN_CHARACTERS = str.maketrans("“”„‘’\u00a0\u202f−", '"""\'\'  -', "\u200b\ufeff")
SETTING = re.compile(r"([A-Za-z][\w -]*?)\s*([=:;,\t])\s*(.+)")


def read_toml(path: Path, kind: str, keys: Collection[str]) -> dict[str, Any]:
    """`keys` tell a mistyped first setting from a title above the settings."""
    original = read_text(path, kind, LARGEST_TOML).split("\n")
    lines, known = list(original), {plain(key) for key in keys}
    for _ in range(MOST_REPAIRS):
        try:
            return tomllib.loads("\n".join(lines))
        except RecursionError:
            raise InputError(f"{path} is nested too deeply to be a {kind}.") from None
        except ValueError as error:
            found = re.search(r"\(at line (\d+)", str(error))
            row = int(found[1]) - 1 if found else len(lines) - 1
            on_top = all(not line.strip() or line.lstrip().startswith("#") for line in lines[:row])
            mended = _mend(lines[row], known, on_top)
            if mended == lines[row] or str(error).startswith("Cannot overwrite"):
                reason = (
                    str(error)
                    .partition(" (at ")[0]
                    .replace("Cannot overwrite a value", "Set twice")
                )
                raise InputError(
                    f"{path}, line {row + 1}: cannot read {quote(original[row].strip())}. "
                    f"{reason}. Write each setting once, as key = value, and # before a comment."
                ) from None
            lines[row] = mended
    raise InputError(f"{path} has too many mistakes to be read as TOML.")


def _mend(line: str, known: set[str], on_top: bool) -> str:
    """The line with one more slip mended, or as it was."""
    tidy = line.translate(PLAIN_CHARACTERS).strip().rstrip(";").rstrip()
    if tidy != line:
        return tidy
    if line.startswith((";", "//")):
        return ""
    setting = SETTING.fullmatch(line)
    if setting and (setting[2] == "=" or plain(setting[1]) in known):
        return f"{setting[1].replace(' ', '_')} = {_mend_value(setting[3])}"
    return "" if on_top and _is_title(line, known) else line


def _is_title(line: str, known: set[str]) -> bool:
    """In doubt it is not, as a refused title costs less than a dropped setting."""
    if re.search(r"[=_]|^\[|(?<!\w)\d{1,3}$", line):
        return False
    words = re.findall(r"[^\W_]+", line.lower())
    keys = ("_".join(words[:count]) for count in range(max(1, len(words) - 1), len(words) + 1))
    return not any(get_close_matches(key[:60], known, cutoff=0.8) for key in keys)


def _mend_value(value: str) -> str:
    bare = re.sub(r"\b(true|false)\b", lambda word: word[0].lower(), value, flags=re.IGNORECASE)
    # A semicolon may start a comment, but not one that looks like more values or settings.
    commented = re.sub(r";(?=\s*[^\W\d][^=;]*$)", " #", bare)
    for candidate in (value, bare, bare.replace(";", ","), commented):
        with suppress(ValueError):
            tomllib.loads(f"key = {candidate}")
            return candidate
    if value.startswith(("[", "{", '"', "'")):
        return value
    return json.dumps(value.partition("#")[0].strip(), ensure_ascii=False)
