"""Finding the tile with which a lost deal became hopeless."""

from simstats.game.contract import Sheet
from simstats.game.options import Rules
from simstats.games.tantrix.core.board import Board, clear_board
from simstats.games.tantrix.loops.catalogue import catalogue, catalogue_at
from simstats.games.tantrix.loops.listing import can_close
from simstats.games.tantrix.patience.endgame import can_finish, new_board
from simstats.games.tantrix.patience.engine import PatienceEngine
from simstats.games.tantrix.patience.play import Deal, play_on, start_deal, write_result
from simstats.games.tantrix.patience.rules import PatienceRules, is_won, make_move
from simstats.kernel.batch import Batch, Policies, call_with_policies
from simstats.kernel.jit import kernel
from simstats.kernel.records import Array, address_of


class DiagnosingEngine(PatienceEngine):
    def __init__(self, rules: Rules, *, loop: bool) -> None:
        super().__init__(rules, loop=loop)
        given = self.deal.seen.rules
        self.loops = address_of(catalogue(given.tiles, given.colour, given.holes)) if loop else 0

    def play(self, batch: Batch, policies: Policies, sheet: Sheet) -> None:
        arguments = self.deal, self.loops, sheet.table
        call_with_policies(_diagnose, self.view_type, batch, policies, *arguments)


@kernel
def _diagnose(batch: Batch, policies: Policies, deal: Deal, loops: int, table: Array) -> None:
    """As `play_deals`, with one more row. `loops` is a catalogue's address, for loop patience."""
    for index in range(batch.count):
        start_deal(deal, batch.seed, batch.first + index)
        play_on(batch, policies, deal, 0)
        table[-1, index] = _viable_tiles(deal.seen.rules, deal.seen.board, loops)
        write_result(batch, deal, table, index)


@kernel
def _viable_tiles(rules: PatienceRules, final: Board, loops: int) -> int:
    """The most tiles of a finished deal, from the first on, that some winning layout contains."""
    if is_won(rules, final):
        return rules.tiles
    board = new_board()
    for count in range(rules.tiles - 1, 0, -1):  # the fuller the table, the quicker the search
        clear_board(board)
        for tile in final.order[:count]:
            make_move(rules, board, final.cell_of[tile], tile, final.rotation_of[tile])
        if can_close(catalogue_at(loops), board) if rules.loop else can_finish(rules, board):
            return count
    return 0
