"""Deals of patience kept side by side in the package's board and the oracle's table."""

from simstats.game.engine import Engine
from simstats.game.registry import find_game
from simstats.games.tantrix.core.board import Board
from simstats.games.tantrix.core.notation import layout_of, position_of
from simstats.games.tantrix.patience.deal import advance, apply
from simstats.games.tantrix.patience.endgame import try_move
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
    engine = Engine(find_game(name), rules_of(name, **settings))
    engine.driver.deal(engine.state, 0, game)
    engine.state.seen.stream.state = engine.state.seat_streams[0]
    return engine.state


def turns(deal, choose):
    """The view before each move, which `choose` then makes."""
    view = deal.seen
    while advance(deal):
        yield view
        apply(deal, int(choose(view)))


def view_with(left, name, game, choose, **settings):
    """The view when a deal has been played until `left` tiles are in the stack."""
    views = turns(start(name, game, **settings), choose)
    return next(view for view in views if len(stacked(view)) == left)
