from collections import Counter

import numpy as np
from scipy import stats

from simstats.kernel import streams


def deal_stream(seed, game, round_index=0):
    stream = streams.Stream()
    streams.start_deal_stream(stream, seed, game, round_index)
    return stream


def test_the_generator_is_splitmix64():
    stream = streams.Stream()
    assert [streams.next_bits(stream) for _ in range(2)] == [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4]


def test_every_seed_game_and_purpose_has_a_stream_of_its_own():
    states, seat = [], streams.Stream()
    for seed, game, index in np.ndindex(10, 10, 6):
        streams.start_seat_stream(seat, seed, game, index)
        states += [seat.state, deal_stream(seed, game, index).state]
    assert len(set(states)) == len(states)


def test_shuffles_of_consecutive_games_are_uniform():
    orders = Counter()
    for game in range(12_000):
        things = np.arange(4)
        streams.shuffle(deal_stream(0, game), things, 4)
        orders[tuple(things)] += 1
    assert len(orders) == 24
    assert stats.chisquare(list(orders.values())).pvalue > 0.001


def test_ties_for_the_best_are_broken_uniformly():
    stream, values = deal_stream(0, 0), np.array([3, 7, 1, 7, 7, 9])
    picked = Counter(streams.pick_best(stream, values, 5) for _ in range(3000))
    assert set(picked) == {1, 3, 4}
    assert stats.chisquare(list(picked.values())).pvalue > 0.001
