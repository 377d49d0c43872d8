"""The built-in games. Looking one up runs no user's code, so the name may come from a log."""

from functools import cache
from importlib import import_module
from pathlib import Path

from simstats.game.contract import Game
from simstats.inputs.values import match_name

PACKAGE = Path(__file__).parents[1]


@cache
def all_games() -> dict[str, Game]:
    """The built-in games: the `GAMES` of every `game.py` below `simstats/games`."""
    games: dict[str, Game] = {}
    for path in (PACKAGE / "games").rglob("game.py"):
        module = import_module(".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts))
        games |= {game.name: game for game in module.GAMES}
    return dict(sorted(games.items()))


def find_game(name: str) -> Game:
    """The built-in game of a name. For any game that a user means, see `outside.loading`."""
    return all_games()[match_name("game", name, all_games())]
