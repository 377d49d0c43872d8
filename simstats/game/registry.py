"""Finding a game by its name."""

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
    """The game that a user means by a name."""
    return all_games()[match_name("game", name, all_games())]
