"""The games. Any package below this one whose `game` module lists `GAMES` is found by itself."""

from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from simstats.games.contract import Game


@cache
def all_games() -> dict[str, "Game"]:
    here = Path(__file__).parent
    games: dict[str, Game] = {}
    for path in here.rglob("game.py"):
        module = import_module(".".join((__name__, *path.parent.relative_to(here).parts, "game")))
        games |= {game.name: game for game in module.GAMES}
    return dict(sorted(games.items()))


def find_game(name: str) -> "Game":
    from simstats.inputs.values import match_name

    return all_games()[match_name("game", name, all_games())]
