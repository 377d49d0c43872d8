import random

import pytest

from simstats.game.contract import Effort
from simstats.games.tantrix.core.board import CENTRE
from simstats.games.tantrix.core.tiles import RED
from simstats.games.tantrix.patience.advice.chances import move_chances
from simstats.games.tantrix.patience.exact.keys import Lanes, codes_for, find_lanes, key_holding
from simstats.games.tantrix.patience.exact.openings import list_openings, next_boards
from simstats.games.tantrix.patience.rules import PatienceRules, set_rules
from tests.games.tantrix.loops import naive


def record_of(rules):
    game = PatienceRules()
    set_rules(game, rules, loop=True)
    return game


@pytest.mark.parametrize(
    ("rules", "laid"),
    [
        (naive.rules_of(), 13),
        (naive.rules_of(), 10),
        (naive.rules_of(), 8),
        (naive.rules_of(), 7),
        (naive.rules_of(holes=False), 6),
        (naive.rules_of(forced=False), 8),
        (naive.rules_of(9, "yellow"), 2),
    ],
)
def test_chances_agree_with_a_naive_search(rules, laid):
    generator, best = random.Random(laid), 0
    for _ in range(4):
        *placements, (_, tile, _) = naive.part_of_a_layout(rules, laid + 1, generator)
        board = naive.board_of(placements)
        moves = [
            (naive.axial(int(after.cell_of[tile])), after.rotation_of[tile])
            for after in next_boards(record_of(rules), board, tile)
        ]
        chances = dict(zip(moves, move_chances(rules, board, tile, Effort()), strict=True))
        assert chances == naive.move_chances(rules, placements, tile)
        best = max(best, *chances.values())
    assert best > 0


def test_no_chances_are_given_at_the_start_of_a_full_deal():
    board = naive.board_of([(CENTRE, 1, 0)])
    assert move_chances(naive.rules_of(holes=False), board, 2, Effort()) is None


def test_a_key_ignores_the_order_of_laying_and_where_the_board_lies():
    def key(placements):
        lanes = Lanes()
        find_lanes(codes_for(14, RED), naive.board_of(placements), lanes)
        return key_holding(codes_for(14, RED), lanes, 0)

    pair = key([(CENTRE, 2, 0), (CENTRE + 1, 3, 3)])
    assert key([(CENTRE, 3, 3), (CENTRE - 1, 2, 0)]) == pair
    assert key([(CENTRE, 2, 3), (CENTRE - 1, 3, 0)]) == pair
    assert key([(CENTRE, 2, 0), (CENTRE + 1, 3, 2)]) != pair


def test_symmetry_leaves_about_a_quarter_of_the_openings():
    openings = list_openings(record_of(naive.rules_of(holes=False)))
    distinct = {way.name for ways in openings.values() for way in ways}
    assert 1 / 4 <= len(distinct) / (91 * 12) < 1 / 3
