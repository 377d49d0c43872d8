"""The policy `casual`: a player who sees the best placement only some of the time."""

from simstats.game.options import Rules
from simstats.games.triominos.rules.state import TriominosView
from simstats.kernel.intrinsics import pointer_to
from simstats.kernel.jit import kernel
from simstats.kernel.records import Record, field, record
from simstats.kernel.streams import below, pick_best

PARTS = 1 << 16


@record
class Attention(Record):
    """The workspace of `casual`."""

    share: int = field()  # of its turns, in PARTS


_attention_at = pointer_to(Attention)


def workspace(rules: Rules, attention: float) -> Attention:
    memory = Attention()
    memory.share = round(PARTS * attention)
    return memory


@kernel
def casual(view: TriominosView) -> int:
    if below(view.stream, PARTS) < _attention_at(view.workspace).share:
        return pick_best(view.stream, view.moves.points, view.moves.placements)
    return below(view.stream, view.moves.placements)
