"""The two fixed policies that other programs can be compared with. Neither draws by choice."""

from simstats.games.triominos.rules.state import TriominosView
from simstats.kernel.jit import kernel
from simstats.kernel.streams import below, pick_best


@kernel
def random(view: TriominosView) -> int:
    return below(view.stream, view.moves.placements)


@kernel
def greedy(view: TriominosView) -> int:
    return pick_best(view.stream, view.moves.points, view.moves.placements)
