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
from simstats.inputs.notices import cite_lines, notify
from simstats.inputs.values import plain

LARGEST_TOML = 100_000
MOST_REPAIRS = 300
PLAIN_CHARACTERS = str.maketrans("“”„‘’\u00a0\u202f−", '"""\'\'  -', "\u200b\ufeff")
BAD_ESCAPES = ("Unescaped", "Invalid hex value", "Escaped character")
SETTING = re.compile(r"([A-Za-z][\w -]*?)\s*([=:;,\t])\s*(.+)")


def read_toml(path: Path, kind: str, keys: Collection[str]) -> dict[str, Any]:
    """The content of a user's TOML file, with a warning for any words that are skipped.

    `keys` tell a mistyped first setting from a title above the settings.
    """
    original = read_text(path, kind, LARGEST_TOML).split("\n")
    lines, known = list(original), {plain(key) for key in keys}
    titles, remarks = dict[int, str](), dict[int, str]()
    for _ in range(MOST_REPAIRS):
        try:
            content = tomllib.loads("\n".join(lines))
            break
        except RecursionError:
            raise InputError(f"{path} is nested too deeply to be a {kind}.") from None
        except ValueError as error:
            reason, _, place = str(error).partition(" (at ")
        found = re.match(r"line (\d+)", place)
        row = int(found[1]) - 1 if found else len(lines) - 1
        line, mended = lines[row], _mend(lines[row], known, reason)
        on_top = all(not each.strip() or each.lstrip().startswith("#") for each in lines[:row])
        if mended == line and on_top and _is_title(line, known):
            mended, titles[row + 1] = "", original[row]
        if mended == line or reason.startswith("Cannot overwrite"):
            raise InputError(
                f"{path}, line {row + 1}: cannot read {quote(original[row].strip())}. "
                f"{reason.replace('Cannot overwrite a value', 'Set twice')}. "
                "Write each setting once, as key = value, and # before a comment."
            )
        if mended.count("#") > line.count("#"):
            remarks[row + 1] = original[row]
        lines[row] = mended
    else:
        raise InputError(f"{path} has too many mistakes to be read as TOML.")
    advice = "Write a setting as key = value on a line of its own, and # before a comment."
    if titles:
        notify(f"{path}: skipped {cite_lines(titles)} as a title. {advice}")
    if remarks:
        notify(f"{path}: skipped the words after the semicolon in {cite_lines(remarks)}. {advice}")
    return content


def _mend(line: str, known: set[str], reason: str) -> str:
    """The line with one more slip mended, or as it was. `reason` is the parser's complaint."""
    if reason.startswith(BAD_ESCAPES):  # as in a Windows path
        return re.sub(r"\\\\?", r"\\\\", line)
    tidy = line.translate(PLAIN_CHARACTERS).strip().rstrip(";").rstrip()
    if tidy != line:
        return tidy
    if line.startswith((";", "//")):
        return ""
    setting = SETTING.fullmatch(line)
    if setting and (setting[2] == "=" or plain(setting[1]) in known):
        return f"{setting[1].replace(' ', '_')} = {_mend_value(setting[3])}"
    return line


def _is_title(line: str, known: set[str]) -> bool:
    """Whether a line is a title. In doubt it is not, as a dropped setting costs more."""
    if re.search(r"[=_]|^\[|(?<!\w)\d{1,3}$", line):
        return False
    words = re.findall(r"[^\W_]+", line.lower())
    keys = ("_".join(words[:count]) for count in range(max(1, len(words) - 1), len(words) + 1))
    return not any(get_close_matches(key[:60], known, cutoff=0.8) for key in keys)


def _mend_value(value: str) -> str:
    """A value as valid TOML, if need be as quoted text."""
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
