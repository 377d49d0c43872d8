"""The two fixed policies that other programs can be compared with."""

from simstats.games.tantrix.duel.rules import DuelView
from simstats.kernel.jit import kernel
from simstats.kernel.streams import below, pick_best


@kernel
def random(view: DuelView) -> int:
    return below(view.stream, view.moves.count)


@kernel
def greedy(view: DuelView) -> int:
    return pick_best(view.stream, view.moves.longest, view.moves.count)
