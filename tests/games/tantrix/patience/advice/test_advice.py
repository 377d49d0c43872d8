import json
import math
import random
from itertools import count

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import simstats
from simstats.errors import InputError
from simstats.game.parts import Effort
from simstats.games.tantrix.core.coach import laid_by
from simstats.games.tantrix.core.notation import (
    layout_of,
    read_layout,
    write_by_number,
    write_placement,
)
from simstats.games.tantrix.core.sets import first_tiles
from simstats.games.tantrix.patience import coach
from simstats.games.tantrix.patience.faults import _has_shape, why_hopeless
from simstats.games.tantrix.patience.policies.careful import careful
from simstats.games.tantrix.patience.rules import list_moves, make_move
from simstats.games.tantrix.patience.toolkit import chance_after
from simstats.style import styled
from tests.games.tantrix import oracle
from tests.games.tantrix.driver import replay
from tests.games.tantrix.loops import naive
from tests.games.tantrix.patience.tables import naive_rules, stacked, table_of, view_with
from tests.support import ROOT

GAMES = ["line-patience", "loop-patience"]
TWO_TILES = "YYBRBR 0 0; BRRYYB 1 0"  # tiles 1 and 14


def advise(name, position, **options):
    return simstats.advise(name, **position, set=options)._sections[0].exhibit


def position_of(view):
    return {"table": [write_placement(laid) for laid in layout_of(view.board)], "hand": view.tile}


def undecided_view(left, name):
    """A position of eight tiles in which one move can win and another cannot be sure to."""
    for game in count():
        view = view_with(left, name, game, careful, tiles=8, colour="blue")
        if len({chance_after(view, move) for move in range(view.moves.count)}) > 1:
            return view


def move_in(row):
    letters, east, south_east = row["placement"].split()
    return (int(east), int(south_east)), letters


@pytest.mark.parametrize("name", GAMES)
def test_the_way_to_win_a_stack_is_legal_and_wins(name):
    stack = [3, 1, 4, 14, 5, 9, 2, 6, 13, 8, 7, 12, 10, 11]
    exhibit = advise(name, {"stack": ",".join(map(str, stack))}, holes=False)
    game, table = oracle.Patience(loop=name == "loop-patience", holes=False), {}
    for tile, row in zip(stack, exhibit.data["moves"], strict=True):
        cell, letters = move_in(row)
        after = table | {cell: letters}
        assert after in [oracle.laid(table, tile, move) for move in game.moves(table, tile)]
        table = after
    assert exhibit.data["winnable"] and game.is_won(table)
    assert styled(exhibit.plots[0].draw).axes


def test_a_stack_that_cannot_be_won_says_so():
    assert oracle.Patience(loop=True, tiles=4).chance({}, [2, 3, 1, 4], known=4) == 0
    assert advise("loop-patience", {"stack": [2, 3, 1, 4]}, tiles=4).data["winnable"] is False


@pytest.mark.parametrize("name", GAMES)
def test_a_won_replay_can_be_typed_in_and_finished(name):
    _, story = replay(name, ["clairvoyant"], 0, peek=13)
    table = "\n".join(story.steps["placement"][:8][::-1])
    found = advise(name, {"table": table, "stack": story.steps["tile"][8:].tolist()}).data
    assert found["winnable"] and len(found["moves"]) == 6


@pytest.mark.parametrize("name", GAMES)
def test_late_moves_get_their_exact_chances(name):
    view = undecided_view(2, name)
    exhibit = advise(name, position_of(view), tiles=8, colour="blue")
    rows, table = exhibit.data["moves"], table_of(view.board)
    assert exhibit.data["exact"] and len(rows) == view.moves.count
    assert rows[0]["chance"] == max(row["chance"] for row in rows) > 0
    for row in rows[:4]:
        expected = naive_rules(view).chance(table | dict([move_in(row)]), stacked(view))
        assert row["chance"] == pytest.approx(expected)
    assert rows[0]["placement"] in styled(exhibit.plots[0].draw).axes[0].get_title()


@pytest.mark.parametrize("name", GAMES)
def test_sampled_chances_cover_the_exact_ones(name, monkeypatch):
    view = undecided_view(4, name)
    exact = advise(name, position_of(view), tiles=8, colour="blue").data
    monkeypatch.setattr(coach, "EXACT_LINE_TILES", 0)
    monkeypatch.setattr(coach.MoveSolver, "chances", lambda *arguments: None)
    sampled = advise(name, position_of(view), tiles=8, colour="blue").data
    assert not sampled["exact"] and (sampled["games"], sampled["seed"]) == (1000, 0)
    chances = {row["placement"]: row["chance"] for row in exact["moves"]}
    for row in sampled["moves"]:
        assert row["chance"] == pytest.approx(chances[row["placement"]], abs=0.06)


def test_the_next_tile_is_used():
    view = undecided_view(3, "loop-patience")
    first, *others = stacked(view)
    found = advise(
        "loop-patience", position_of(view) | {"next": first}, tiles=8, colour="blue"
    ).data
    assert found["exact"]
    for row in found["moves"][:4]:
        table = table_of(view.board) | dict([move_in(row)])
        orders = [[first, *order] for order in (others, others[::-1])]
        won = [naive_rules(view).chance(table, order, known=3) for order in orders]
        assert row["chance"] == sum(won) / 2


def test_with_the_whole_stack_in_view_every_move_wins_or_loses():
    view = undecided_view(3, "loop-patience")
    position = position_of(view) | {"next": stacked(view)}
    for row in advise("loop-patience", position, tiles=8, colour="blue").data["moves"]:
        table = table_of(view.board) | dict([move_in(row)])
        assert row["exact"]
        assert row["chance"] == naive_rules(view).chance(table, stacked(view), known=3)


def test_the_second_tile_gets_the_move_of_perfect_play():
    state = simstats.start("loop-patience", set={"holes": False}, table="8 0 0", hand=1)
    position = {"table": "8 0 0", "hand": 1, "deals": 2}
    exhibit = advise("loop-patience", position, holes=False)
    found, best = exhibit.data, write_placement(laid_by(state.view, state.ask("perfect")))
    assert (found["perfect"], found["moves"][0]["placement"]) == (True, best)
    first, *others = exhibit.tables[0].shown["Chance of a win"]
    assert "least" not in first and all(each.startswith("at least") for each in others)


def test_the_book_stays_shut_where_a_short_search_settles_every_move(monkeypatch):
    monkeypatch.setattr(coach, "book_move", lambda *_: pytest.fail("the book was opened"))
    position = position_of(undecided_view(4, "loop-patience"))
    moves = advise("loop-patience", position, tiles=8, colour="blue").data["moves"]
    assert all(move["exact"] and move["perfect"] for move in moves)


@pytest.mark.slow
def test_the_first_tile_has_the_chance_of_perfect_play_unless_a_policy_is_named():
    stored = json.loads((ROOT / "experiments/solved/loop-patience-14-red-holes.json").read_text())
    exact = stored["deals_won_by_first_tile"]["2"] / math.factorial(13)
    (move,) = advise("loop-patience", {"hand": 2}).data["moves"]
    assert move["perfect"] and move["low"] < exact < move["high"]
    (move,) = advise("loop-patience", {"hand": 2, "playout": "greedy"}).data["moves"]
    assert not move["perfect"] and move["high"] < 0.01


@pytest.mark.slow
def test_the_reason_why_a_move_is_hopeless_is_true():
    rules, generator, given = naive.rules_of(holes=False, peek=1), random.Random(0), set()
    with_holes, solver = rules | {"holes": True}, coach.MoveSolver(rules)
    for _ in range(25):
        *laid, (_, tile, _) = naive.part_of_a_layout(rules, 7, generator)
        coming = generator.choice([each for each in naive.unlaid(rules, laid) if each != tile])
        view = naive.view_of(rules, None, [], tile, [coming])
        for cell, each, rotation in laid:
            make_move(view.rules, view.board, cell, each, rotation)
            view.stacked ^= 1 << each
        list_moves(view.rules, view.board, tile, view.moves)
        for move in np.flatnonzero(np.equal(solver.chances(view, Effort()), 0)):
            reason, after = why_hopeless(view, move), [*laid, laid_by(view, move)]
            layouts = naive.extensions(rules, after)
            assert bool(layouts) == ("next tile" in reason or "will spoil" in reason)
            if not layouts and "hole that" not in reason:
                assert bool(naive.extensions(with_holes, after)) == ("with a hole" in reason)
            assert _has_shape(view.rules, naive.board_of(after)) or not layouts
            given.add(reason)
    for words in ("forces the next", "next tile no place", "with a hole", "corners", "colours"):
        assert any(words in reason for reason in given)


def test_neighbours_settle_how_a_numbered_tile_is_turned():
    layout = read_layout("YYBRBR 0 0; BRRYYB 1 0; YYRRBB 1 -1", first_tiles(14))
    assert read_layout("; ".join(map(write_by_number, layout)), first_tiles(14)) == layout
    assert read_layout("1YY 0 0; 14BR 1 0; 3 1 -1", first_tiles(14)) == layout


@pytest.mark.parametrize(
    "table",
    [
        "brryyb 1 0\r\n\r\nyybrbr 0 0  # the first\r\n",
        "YYBRBR (0, 0), BRRYYB (+1, 0)",
        "YYBRBR,0,0 BRRYYB@1,0;",
        ["YYBRBR 0 0", "BRRYYB 1 0"],
        "1YY 0 0; 14BR 1 0",
        "1:yy (0, 0) 14:br (1, 0)",
        "1 0 0 0, 14 1 0 3",
        "1YY 0 0; 14BR,1,0",
    ],
)
def test_untidy_tables_read_like_clean_ones(table):
    stack = {"stack": list(range(2, 14))}
    clean = advise("line-patience", stack | {"table": TWO_TILES})
    assert advise("line-patience", stack | {"table": table}).data == clean.data


@pytest.mark.parametrize(
    ("position", "options", "cause"),
    [
        ({}, {}, "Give the tile in hand"),
        ({"table": TWO_TILES}, {}, "Give the tile in hand"),
        ({"scores": "1"}, {}, "takes no scores"),
        ({"stack": "1,2,3"}, {"tiles": 5}, "Missing: 4, 5"),
        ({"stack": "1,2,2"}, {}, "Tile 2 is in the stack twice"),
        ({"stack": "1,15"}, {}, "from 1 to 14, not '15'"),
        ({"stack": "1,2,3", "hand": "3"}, {"tiles": 3}, "both in the hand and in the stack"),
        ({"hand": "2,3"}, {}, "one tile, not 2"),
        ({"hand": "2"}, {"peek": 1}, "you know the next tile. Give --next"),
        ({"hand": "2", "next": "3"}, {"peek": 0}, "cannot know the next tile"),
        ({"hand": "2", "next": "2"}, {}, "both in the hand and in the next tiles"),
        ({"next": "2"}, {}, "after the one in hand"),
        ({"table": "1 0 0; 14 1 0"}, {}, "Tile 1 could be turned in several ways"),
        ({"table": "1RR 0 0"}, {}, "does not fit tile 1, whose edges are YYBRBR"),
        ({"table": "15 0 0"}, {}, "from 1 to 14, not '15'"),
        ({"table": "1Y 0 0; 14Y 1 0"}, {}, "'1 0 0' and '14 1 0' touch with different colours"),
        ({"table": TWO_TILES, "hand": "14"}, {}, "Tile 14 is both in the hand and on the table"),
        ({"table": TWO_TILES}, {"tiles": 10}, "is tile 14, but only tiles 1 to 10"),
        ({"table": "YYBRBR 0"}, {}, "Cannot read 'YYBRBR 0'"),
        ({"table": "YYYRBR 0 0"}, {}, "None of the 14 tiles"),
        ({"table": "YYBRBR 1 0"}, {}, "must lie at 0 0"),
        ({"table": "YYBRBR 0 0; YYRRBB 0 0"}, {}, "two tiles at 0 0"),
        ({"table": "YYBRBR 0 0; RBRYYB 1 0"}, {}, "tile 1 twice"),
        ({"table": "YYBRBR 0 0; YYRRBB 1 0"}, {}, "different colours"),
        ({"table": "YYBRBR 0 0; YYRRBB 2 0"}, {}, "not connected"),
        ({"table": "YYBRBR 0 0; YYRRBB 32 -1"}, {}, "too far away"),
        ({"table": "YYBRBR 0 0; RRBBYY 0 1; RBYYBR 1 0"}, {"tiles": 3}, "nothing left"),
    ],
)
def test_bad_positions_are_refused_by_name(position, options, cause):
    with pytest.raises(InputError, match=cause):
        advise("loop-patience", position, **options)


@pytest.mark.slow
@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from([*TWO_TILES.split(), "-1", "13", ";", "#", "\n", "(", "é", "٣"])))
def test_no_table_raises_anything_but_an_input_error(words):
    with pytest.raises(InputError):
        advise("line-patience", {"table": " ".join(words)})
