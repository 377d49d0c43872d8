"""The duel, the Flower and Discovery, as slowly and plainly as the table they are played on."""

from collections import Counter
from fractions import Fraction

from tests.games.tantrix import oracle

FLOWER = [(0, 0), *oracle.DIRECTIONS]


def table_of(spelled):
    """The table of a layout that is spelled out as in a solution. Its edges must match."""
    table = {}
    for each in spelled:
        cell = (each["east"], each["south_east"])
        assert cell not in table
        assert each["rotation"] in oracle.rotations(table, cell, each["tile"])
        table = oracle.laid(table, each["tile"], (cell, each["rotation"]))
    return table


def breaks_the_ban(table):
    shown = (Counter(oracle.facing(table, cell).values()) for cell in oracle.open_cells(table))
    return any(max(colours.values()) >= 3 for colours in shown)


def duel_moves(table, tile):
    every = oracle.placements(table, tile)
    permitted = [move for move in every if not breaks_the_ban(oracle.laid(table, tile, move))]
    return [move for move in permitted if oracle.is_forced_space(table, move[0])] or permitted


def duel_score(table, colour, loop_factor):
    lines = oracle.lines(table, colour)
    return max((len(cells) * (loop_factor if closed else 1) for cells, closed in lines), default=0)


def flower_moves(table, hand):
    cell = FLOWER[len(table)]
    turns = {tile: oracle.rotations(table, cell, tile) if table else [0] for tile in hand}
    return [(tile, (cell, turn)) for tile in hand for turn in turns[tile]]


def loop_moves(table, hand, colour):
    """What Discovery's search offers: the line's end goes on, and can still reach its start."""
    if not table:
        return [(tile, ((0, 0), 0)) for tile in hand]
    closing = oracle.band_leads_to(table, (0, 0), colour)[1]
    cell, moves = _line_end(table, colour), []
    for tile in hand:
        for turn in oracle.rotations(table, cell, tile):
            if len(hand) == 1:
                moves.append((tile, (cell, turn)))
            elif cell != closing:
                ahead = _line_end(oracle.laid(table, tile, (cell, turn)), colour)
                left = len(hand) - 1
                if ahead in _within(closing, left - 1) and (ahead != closing or left == 1):
                    moves.append((tile, (cell, turn)))
    return moves


def _line_end(table, colour):
    ends = oracle.band_leads_to(table, list(table)[-1], colour)
    return next((cell for cell in ends if cell not in table), None)


def _within(cell, steps):
    cells = {cell}
    for _ in range(steps):
        cells |= {other for each in cells for other in oracle.neighbours(each)}
    return cells


def explore(moves, is_solved, hand, table=None):
    """(solutions, tries to exhaust the search, mean tries of a random order to a first solution).

    A fruitless branch is searched if it comes before all k fruitful ones: a chance of 1 in k + 1.
    """
    table = table or {}
    if not hand:
        return int(is_solved(table)), 0, 0
    branches = [
        explore(moves, is_solved, hand - {tile}, oracle.laid(table, tile, move))
        for tile, move in moves(table, hand)
    ]
    fruitful = [1 + mean for solutions, _, mean in branches if solutions]
    wasted = sum(1 + size for solutions, size, _ in branches if not solutions)
    mean = fruitful and Fraction(sum(fruitful), len(fruitful)) + Fraction(wasted, len(fruitful) + 1)
    return sum(each[0] for each in branches), sum(1 + each[1] for each in branches), mean
