"""Any game as an environment for reinforcement learning. It needs the extra `envs`."""

from importlib.util import find_spec
from typing import Any

from simstats.commands.arguments import Settings
from simstats.envs.episodes import Episodes
from simstats.errors import InputError
from simstats.game.outside.loading import GameSource
from simstats.simulation.rulebook import RulesSource

__all__ = ["make"]


def make(game: GameSource, *, rules: RulesSource = None, set: Settings = None) -> Any:
    """A PettingZoo `AECEnv`, or a Gymnasium `Env` for a game with one seat.

    An observation is a dict of `observation` and `action_mask`. The reward is 0 until the game
    ends, and then each seat's payoff.
    """
    if not (find_spec("gymnasium") and find_spec("pettingzoo")):
        raise InputError(
            "Environments need Gymnasium and PettingZoo. Install simstats with its extra 'envs', "
            "as in: pip install '.[envs]'"
        )
    from simstats.envs.adapters import OneSeatEnv, SeatsEnv

    episodes = Episodes(game, rules, set)
    return OneSeatEnv(episodes) if episodes.seats == 1 else SeatsEnv(episodes)
