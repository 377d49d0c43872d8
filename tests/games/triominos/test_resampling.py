"""A resampled match is one that could have led to all that the deciding seat has seen."""

import random
from collections import Counter

import pytest
from scipy.stats import chisquare

import simstats
from simstats.errors import InputError
from simstats.games.triominos.rules.board import fitting_tiles
from simstats.games.triominos.rules.tiles import ALL_TILES, tile_name
from simstats.games.triominos.toolkit import list_tiles

HEADER = "player,action,tile,side,beside\n"
OPENED = f"{HEADER}A,place,3 4 5\nB,draw\nB,draw\nB,draw\nB,pass\n"
A_HOLDS = "035 135 001 002 003 004 011 012"
FIT_345 = {"0-3-5", "1-3-5", "2-3-5", "3-3-4", "3-3-5", "3-4-4", "3-5-5", "4-4-5", "4-5-5"}


def held(state, seat):
    return {tile_name(tile) for tile in list_tiles(int(state._state.hands[seat]))}


@pytest.mark.parametrize(("edition", "players"), [("swedish", 2), ("goliath", 3), ("pressman", 6)])
def test_every_tile_is_in_one_place_and_no_seat_holds_what_it_lacks(edition, players):
    luck, lacking = random.Random(0), 0
    for index in range(4):
        state = simstats.start("triominos", rules=edition, players=players, index=index)
        while not state.over:
            match, view = state.resampled(luck.randrange(1000))._state, state.view
            hands, pool = match.hands.tolist(), match.pool[: view.pool].tolist()
            assert [hand.bit_count() for hand in hands] == view.hand_sizes.tolist()
            assert sum(hands) + sum(1 << tile for tile in pool) + view.board.laid == ALL_TILES
            assert hands[view.seat] == view.hand
            for seat in set(range(players)) - {view.seat}:
                assert not hands[seat] & view.lacks[seat]
                lacking += view.lacks[seat] != 0
            state.play(luck.randrange(state.choices))
    assert lacking > 20


def test_the_true_hands_are_never_ruled_out():
    for index in range(6):
        state = simstats.start("triominos", index=index, players=2 + index % 3)
        while not state.over:
            match = state._state
            for seat, hand in enumerate(match.hands.tolist()):
                for place in range(hand.bit_count()):  # older places rule out more
                    assert (
                        hand & ~int(match.deductions.ruled_out[seat, place])
                    ).bit_count() > place
            state.play(state.ask("greedy"))


def test_an_opening_and_a_pass_rule_tiles_out_and_the_rest_are_as_likely():
    state = simstats.start("triominos", record=OPENED, hand=A_HOLDS)
    hands = [held(state.resampled(seed), 1) for seed in range(500)]
    assert {len(hand) for hand in hands} == {12}
    counts = Counter(tile for hand in hands for tile in hand)
    assert not counts.keys() & (FIT_345 | held(state, 0))
    higher = {f"{n}-{n}-{n}" for n in range(6)} | {"2-5-5"}
    assert max(len(hand & higher) for hand in hands) <= 3  # only the drawn tiles can outrank 3-4-5
    assert counts.keys() > higher
    assert chisquare([counts[tile] for tile in counts.keys() - higher]).pvalue > 0.001


def test_whoever_opens_with_zeros_was_dealt_the_highest_triple():
    record = f"{HEADER}A,place,0 0 0\n"
    state = simstats.start("triominos", record=record, hand="444 001 002 012 013 014 015 023 024")
    assert all("5-5-5" in held(state.resampled(seed), 0) for seed in range(30))


def test_a_match_starts_from_a_recorded_round():
    state = simstats.start("triominos", record=OPENED, hand=A_HOLDS, scores=[100, 200])
    view = state.view
    assert (state.seat, view.scores[:2].tolist(), view.pool) == (0, [122, 175], 35)
    assert {tile_name(tile) for tile in list_tiles(view.hand & fitting_tiles(view.board))} == {
        "0-3-5",
        "1-3-5",
    }
    while not state.over:
        state.play(state.ask("greedy"))
    assert max(state.metrics["score_0"], state.metrics["score_1"]) >= 375


@pytest.mark.parametrize(
    ("position", "message"),
    [
        ({"record": OPENED, "hand": "035"}, "A is to move and holds 8 tiles, not 1"),
        ({"record": OPENED, "hand": "345"}, "3-4-5 cannot be in the hand"),
        ({"record": OPENED, "scores": [1]}, "Give 2 scores"),
        ({"hand": A_HOLDS}, "needs the record"),
    ],
)
def test_an_impossible_position_is_refused(position, message):
    with pytest.raises(InputError, match=message):
        simstats.start("triominos", **position)
