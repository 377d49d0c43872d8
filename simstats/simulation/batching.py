"""How deals are cut into batches, the same way on every machine."""

from collections.abc import Iterator

from simstats.logs.parts import Part
from simstats.simulation.players import Player
from simstats.simulation.setup import Setup

PLAIN_PYTHON_SIZES = 2**3, 2**12
SMALLEST_COMPILED = 2**9
LARGEST_WITH_DETAILS = 2**12


def batches(setup: Setup, span: Part) -> Iterator[Part]:
    """A user's policy may be slow, so its batches start small and grow with the run."""
    sizes = [_sizes(setup, player) for player in setup.players]
    smallest, largest = map(min, zip(*sizes, strict=True))
    if setup.manifest.details:
        largest = min(largest, LARGEST_WITH_DETAILS)
    start = span.start
    while start < span.stop:
        size = min(largest, max(smallest, 1 << start.bit_length() >> 3))
        stop = min(span.stop, (start // size + 1) * size)
        yield Part(start, stop)
        start = stop


def _sizes(setup: Setup, player: Player) -> tuple[int, int]:
    """The smallest and largest batch for a player."""
    if player.built_in:
        return player.built_in.batch, player.built_in.batch
    game = setup.game
    usual = next(each.batch for each in game.policies if each.name == game.default_policy)
    smallest, largest = PLAIN_PYTHON_SIZES if player.is_plain_python else (SMALLEST_COMPILED, usual)
    return smallest, min(largest, usual)
