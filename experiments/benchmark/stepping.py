"""Steps a second from Python, against OpenSpiel's hex if that is installed."""

import random
from collections.abc import Callable
from importlib.util import find_spec

import simstats
from experiments.benchmark.measuring import Rate, Rows, Settings, in_turns, seconds, speed_row

STEPS = 100_000
BASELINE = "OpenSpiel's hex"


def stepping(settings: Settings) -> Rows:
    """Random play of whole games, their starts included. Each step asks what moves there are."""
    games = ("triominos", "line-patience", "duel")
    rates = {BASELINE: _rate(_hex())} if find_spec("pyspiel") else {}
    rates |= {f"{game}, reading the view": _rate(_viewing(game)) for game in games}
    rates |= {f"{game}, reading `choices`": _rate(_counting(game)) for game in games}
    found = in_turns(rates, settings.repeats)
    yield from (speed_row(found, name, next(iter(rates))) for name in rates)


def _rate(play: Callable[[int], int]) -> Rate:
    """`play` plays the game with an index, and counts its steps."""
    games = steps = 0
    while steps < STEPS:
        games, steps = games + 1, steps + play(games)

    def rate() -> float:
        counts: list[int] = []
        taken = seconds(lambda: counts.extend(map(play, range(games))))
        return sum(counts) / taken

    return rate


def _hex() -> Callable[[int], int]:
    import pyspiel

    game, uniform = pyspiel.load_game("hex"), random.Random(0).random

    def play(index: int) -> int:
        state, steps = game.new_initial_state(), 0
        while not state.is_terminal():
            moves = state.legal_actions()
            state.apply_action(moves[int(uniform() * len(moves))])
            steps += 1
        return steps

    return play


def _viewing(game: str) -> Callable[[int], int]:
    uniform = random.Random(0).random

    def play(index: int) -> int:
        state, steps = simstats.start(game, index=index), 0
        while not state.over:
            state.play(int(uniform() * state.view.moves.count))
            steps += 1
        return steps

    return play


def _counting(game: str) -> Callable[[int], int]:
    uniform = random.Random(0).random

    def play(index: int) -> int:
        state, steps = simstats.start(game, index=index), 0
        while not state.over:
            state.play(int(uniform() * state.choices))
            steps += 1
        return steps

    return play
