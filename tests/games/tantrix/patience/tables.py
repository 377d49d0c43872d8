"""Deals of patience kept side by side in the package's board and the oracle's table."""

from simstats.games.tantrix.core.board import Board
from simstats.games.tantrix.core.notation import layout_of, position_of
from simstats.games.tantrix.patience.endgame import try_move
from simstats.games.tantrix.patience.engine import set_rules
from simstats.games.tantrix.patience.play import Deal, start_deal, turn_up
from simstats.games.tantrix.patience.rules import make_move
from tests.games.tantrix import oracle
from tests.games.tantrix.driver import rules_of


def naive_rules(view):
    rules = view.rules
    return oracle.Patience(rules.loop, " RYB"[rules.colour], rules.tiles, rules.forced, rules.holes)


def table_of(board):
    return {position_of(cell): oracle.turned(tile, turn) for cell, tile, turn in layout_of(board)}


def moves_of(view):
    moves = view.moves
    return [(position_of(moves.cell[i]), int(moves.rotation[i])) for i in range(moves.count)]


def stacked(view):
    return [tile for tile in oracle.TILES if view.stacked >> tile & 1]


def board_after(view, move):
    after = Board()
    try_move(view.rules, view.board, view.tile, view.moves, move, after)
    return after


def start(name, game, **settings):
    deal = Deal()
    set_rules(deal.seen.rules, rules_of(name, **settings), loop=name == "loop-patience")
    start_deal(deal, 0, game)
    return deal


def turns(deal, choose):
    """The view before each move, which `choose` then makes."""
    view = deal.seen
    for turn in range(view.rules.tiles):
        turn_up(deal, turn)
        yield view
        move = choose(view)
        cell, rotation = int(view.moves.cell[move]), int(view.moves.rotation[move])
        make_move(view.rules, view.board, cell, view.tile, rotation)


def view_with(left, name, game, choose, **settings):
    """The view when a deal has been played until `left` tiles are in the stack."""
    views = turns(start(name, game, **settings), choose)
    return next(view for view in views if len(stacked(view)) == left)
