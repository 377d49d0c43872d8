"""The two fixed policies that other programs can be compared with."""

from simstats.games.tantrix.patience.rules import PatienceView
from simstats.kernel.jit import kernel
from simstats.kernel.streams import below, pick_best


@kernel
def random(view: PatienceView) -> int:
    return below(view.stream, view.moves.count)


@kernel
def greedy(view: PatienceView) -> int:
    return pick_best(view.stream, view.moves.longest, view.moves.count)
