"""The policy `greedy` of patience and the duel."""

from simstats.games.tantrix.core.stack import StackView
from simstats.kernel.jit import kernel
from simstats.kernel.streams import pick_best


@kernel
def greedy(view: StackView) -> int:
    return pick_best(view.stream, view.moves.longest, view.moves.count)
