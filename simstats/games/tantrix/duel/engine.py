"""The duel as the runner drives it."""

from simstats.game.contract import Engine, Playthrough, Sheet
from simstats.game.options import Rules
from simstats.games.tantrix.core.tiles import COLOURS
from simstats.games.tantrix.duel.play import Duel, play_duels
from simstats.games.tantrix.duel.rules import DuelView
from simstats.kernel.batch import Batch, Policies, call_with_policies


class DuelEngine(Engine):
    view_type = DuelView

    def __init__(self, rules: Rules) -> None:
        self.colours = rules["colours"]
        self.duel = Duel()
        target = self.duel.seen.rules
        target.colours[:] = [COLOURS[colour] for colour in self.colours]
        target.loop_factor, target.peek = rules["loop_factor"], rules["peek"]

    def play(self, batch: Batch, policies: Policies, sheet: Sheet) -> None:
        call_with_policies(play_duels, DuelView, batch, policies, self.duel, sheet.table)

    def replay(self, batch: Batch, policies: Policies, sheet: Sheet) -> Playthrough:
        from simstats.games.tantrix.duel.replay import narrate

        self.play(batch, policies, sheet)
        return narrate(self.duel, self.colours)
