"""`simstats.start`: stepping, copying and resampling, for every game."""

import copy
import random
from collections import Counter

import pytest
from scipy.stats import chisquare

import simstats
from simstats import InputError, PolicyError
from simstats.game.registry import all_games
from tests.support import ROOT, rows

SETTINGS = {
    "discovery": {"tiles": 6, "colour": "blue"},
    "triominos": {"target": 150, "players": 3},
    "flower": {"wins": 2},
    "line-patience": {"peek": 2},
    "duel": {"peek": 1},
}
GAMES = sorted(all_games())


def start(game, **arguments):
    return simstats.start(game, set=SETTINGS.get(game), **arguments)


def finish(state, policy):
    while not state.over:
        state.play(state.ask(policy))
    return state.metrics


def wander(state, moves, seed=0):
    luck = random.Random(seed)
    for _ in range(moves):
        if not state.over:
            state.play(luck.randrange(state.choices))
    return state


def any_move(view):
    return simstats.random_below(view, view.moves.count)


@pytest.mark.parametrize("game", GAMES)
def test_stepping_a_game_gives_its_row_of_the_log(game, tmp_path):
    simstats.run(game, set=SETTINGS.get(game), games=12, seed=5, out=tmp_path / "log")
    policy = all_games()[game].default_policy
    stepped = [finish(start(game, seed=5, index=index), policy) for index in range(12)]
    assert stepped == rows(tmp_path / "log").drop(columns="game").to_dict("records")


@pytest.mark.parametrize("game", GAMES)
def test_a_policy_called_on_the_view_plays_as_when_it_is_asked(game):
    state = start(game, seed=2)
    while not state.over:
        state.play(any_move(state.view))
    assert state.metrics == finish(start(game, seed=2), any_move)
    assert (state.seat, state.view.moves.count) == (None, 0)


@pytest.mark.parametrize("game", GAMES)
def test_asking_changes_nothing_and_a_copy_goes_its_own_way(game):
    state = wander(start(game), 3)
    view, before, twin = state.view, bytes(state.view), copy.deepcopy(state)
    assert len({state.ask("random") for _ in range(5)}) == 1
    wander(state.copy(), 5)
    assert bytes(state.view) == before
    assert finish(state, "random") == finish(twin, "random")
    assert bytes(view) == before


@pytest.mark.parametrize("game", [game for game in GAMES if game != "discovery"])
def test_nothing_hidden_survives_resampling(game):
    """Games that look the same to a seat, but hide other tiles, become the very same game."""
    hid_something = 0
    for index in range(12):
        state = wander(start(game, index=index), 2 * index, seed=index)
        if not state.over:
            twin = state.resampled(1)
            hid_something += finish(twin.copy(), "random") != finish(state.copy(), "random")
            assert bytes(twin.resampled(7)._state) == bytes(state.resampled(7)._state)
            seen, seen_again = (each._copy_of_view() for each in (state, twin))
            seen.stream = seen_again.stream
            assert bytes(seen) == bytes(seen_again)
    assert hid_something >= 3


def test_resampling_keeps_the_tiles_in_view_and_shuffles_the_rest_evenly():
    state, orders = simstats.start("line-patience", set={"tiles": 5, "peek": 1}), Counter()
    for seed in range(600):
        twin, order = state.resampled(seed), []
        while not twin.over:
            order.append(twin.view.tile)
            twin.play(0)
        assert order[:2] == [state.view.tile, state.view.coming[0]]
        orders[tuple(order)] += 1
    assert len(orders) == 6
    assert chisquare(list(orders.values())).pvalue > 0.001


def test_patience_starts_from_a_stack_or_a_table():
    state = simstats.start("loop-patience", stack="3,1,4")
    tiles = [wander(state, moves).view.tile for moves in (0, 1, 1)]
    assert tiles == [3, 1, 4]
    state = simstats.start("line-patience", table="YYBRBR 0 0", hand=7, set={"peek": 1}, stack=[2])
    view = state.view
    assert (view.board.count, view.tile, view.coming[0], view.stacked.bit_count()) == (1, 7, 2, 12)
    assert finish(state, "greedy")["first_tile"] == 1


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda: start("duel").play(1), "no move 1: the moves are 0 to 0"),
        (lambda: start("duel").play(-1), "no move -1"),
        (lambda: start("duel").play(0.0), "no move 0.0"),
        (lambda: wander(start("duel"), 20).play(0), "the game is over"),
        (lambda: wander(start("duel"), 20).ask("greedy"), "is over"),
        (lambda: start("duel").metrics, "not over"),
        (lambda: start("duel").ask("gredy"), "Did you mean 'greedy'"),
        (lambda: start("duel", stack="1,15"), "stack"),
        (lambda: start("duel", index=-1), "index"),
        (lambda: start("loop-patience").ask("clairvoyant"), "whole stack"),
        (lambda: simstats.start("discovery", set={"tiles": 3, "colour": "red"}), "no "),
    ],
)
def test_a_mistake_gets_a_message(act, message):
    with pytest.raises(InputError, match=message):
        act()


def test_a_view_is_read_only_and_a_bad_answer_is_refused():
    state = start("triominos")
    with pytest.raises(AttributeError):
        state.view.pool = 0
    with pytest.raises(PolicyError, match="illegal move 999"):
        state.ask(lambda view: 999)
    with pytest.raises(PolicyError, match="not the index"):
        state.ask(lambda view: None)


@pytest.mark.parametrize("game", GAMES)
def test_tree_search_plays_every_game(game):
    policy = f"{ROOT}/experiments/policies/mcts.py:mcts(playouts=3)"
    state = start(game)
    for _ in range(6):
        if not state.over:
            move = state.ask(policy)
            assert move == state.ask(policy) < state.choices
            state.play(move)


def test_tree_search_beats_random_play():
    policy = f"{ROOT}/experiments/policies/mcts.py:mcts(playouts=60)"
    result = simstats.run("duel", policy=[policy, "random"], games=30, workers=1)
    assert result.metrics.loc["win_0", "low"] > 0.5
