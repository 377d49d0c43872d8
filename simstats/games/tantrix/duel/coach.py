"""The coach of the duel."""

from collections.abc import Sequence

from simstats.games.tantrix.core.coach import StackCoach
from simstats.games.tantrix.duel.rules import DuelView


class DuelCoach(StackCoach):
    """Every chance is sampled, on enough deals that a few points show."""

    deals = 5000

    def fault(self, view: DuelView, move: int, better: int) -> str:
        longest = view.moves.longest
        if longest[move] > longest[better]:
            return "lengthens its own line, where the better move passes that up"
        if longest[move] < longest[better]:
            return "passes up a longer line"
        return "makes as long a line, but leaves a worse table"

    def player(self, seat: int, policy: str = "") -> str:
        return f"{super().player(seat, policy)} ({self.rules['colours'][seat]})"

    def colours(self, view: DuelView) -> Sequence[str]:
        return self.rules["colours"][:: -1 if view.seat else 1]
