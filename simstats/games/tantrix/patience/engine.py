"""Patience as the runner drives it."""

from simstats.game.contract import Engine, Playthrough, Sheet
from simstats.game.options import Rules
from simstats.games.tantrix.core.tiles import COLOURS
from simstats.games.tantrix.patience.play import Deal, play_deals
from simstats.games.tantrix.patience.rules import PatienceRules, PatienceView
from simstats.kernel.batch import Batch, Policies, call_with_policies


def set_rules(target: PatienceRules, rules: Rules, *, loop: bool) -> None:
    target.colour, target.tiles = COLOURS[rules["colour"]], rules["tiles"]
    target.peek, target.forced, target.holes = rules["peek"], rules["forced"], rules["holes"]
    target.loop = loop


class PatienceEngine(Engine):
    view_type = PatienceView

    def __init__(self, rules: Rules, *, loop: bool) -> None:
        self.deal = Deal()
        set_rules(self.deal.seen.rules, rules, loop=loop)

    def play(self, batch: Batch, policies: Policies, sheet: Sheet) -> None:
        call_with_policies(play_deals, PatienceView, batch, policies, self.deal, sheet.table)

    def replay(self, batch: Batch, policies: Policies, sheet: Sheet) -> Playthrough:
        from simstats.games.tantrix.patience.replay import narrate

        self.play(batch, policies, sheet)
        return narrate(self.deal.seen.rules, self.deal.seen.board)
