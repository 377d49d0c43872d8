"""Writing a rule file."""

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from simstats.game.code import NamedCode
from simstats.game.contract import Game
from simstats.plugins.functions import call_text
from simstats.plugins.loading import names_a_file


def rule_file_text(
    game: Game,
    edition: str | None,
    changes: Mapping[str, Any],
    name: str,
    *,
    comments: Sequence[str] = (),
    folder: Path = Path(),
) -> str:
    """A rule file that is to lie in `folder`, from which the paths in it start."""
    entries = {"game": game.name, "name": name, "extends": edition, **changes}
    lines = [f"# {' '.join(comment.split())}" for comment in comments]
    lines += [
        f"{key} = {_toml(value, folder)}" for key, value in entries.items() if value is not None
    ]
    return "\n".join(lines) + "\n"


def _toml(value: Any, folder: Path) -> str:
    if isinstance(value, Mapping):
        entries = (
            f"{key} = {_toml('none' if each is None else each, folder)}"
            for key, each in value.items()
        )
        return f"{{ {', '.join(entries)} }}"
    if isinstance(value, NamedCode) and value.code.source:
        place, _, function = value.code.source.rpartition(":")
        if names_a_file(place) and place[0] != "~":
            place = _seen_from(folder, Path(place))
        value = call_text(f"{place}:{function}", value.code.parameters)
    return json.dumps(value, ensure_ascii=False)


def _seen_from(folder: Path, path: Path) -> str:
    try:
        return Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()
    except ValueError:  # on another drive
        return path.resolve().as_posix()
