"""The scorecard's measures, where their values are known."""

import pytest

from simstats.game import SimpleGame, Whole, offer, random_below
from simstats.game.outside.loading import load_game
from simstats.game.registry import find_game
from simstats.stats.intervals import Estimate
from simstats.stats.skill import share_if_longer
from simstats.studies.evaluation import Evaluator
from simstats.studies.factors import Variant
from simstats.studies.gauges import Gauge


def first(view):
    return 0


class Lottery(SimpleGame):
    """The deal decides some games, some are tied, and a coin in play decides the rest."""

    players = 2
    actions = ("heads", "tails")
    options = (Whole("dealt", 0, "Percent.", 0, 100), Whole("tied", 0, "Percent.", 0, 100))
    policies = (first,)

    class Seen:
        call = -1

    class Hidden:
        lot = 0
        coin = 0

    class Logged:
        win = (False, False)

    @staticmethod
    def reset(state):
        state.hidden.lot, state.hidden.coin = random_below(state, 100), random_below(state, 2)

    resample = reset

    @staticmethod
    def advance(state):
        for action in range(2 * (state.seen.call < 0)):
            offer(state, action)

    @staticmethod
    def apply(state, action):
        state.seen.call = action

    @staticmethod
    def outcome(state, row):
        rules, hidden = state.seen.rules, state.hidden
        if hidden.lot < 100 - rules.tied:
            row.win[hidden.coin ^ (state.seen.call if hidden.lot >= rules.dealt else 0)] = True


def read(variant, name, games):
    gauge = Gauge(Evaluator(), variant, 1)
    gauge.play(gauge.lineup_of(name), games)
    return gauge.read(name).estimate, gauge


@pytest.mark.parametrize("dealt", [0, 40, 100])
def test_the_deals_share_of_the_result(dealt):
    variant = Variant.of(load_game(Lottery), None, {"dealt": dealt}, "first,random")
    estimate, _ = read(variant, "deal_luck", 2000)
    assert estimate.mean == pytest.approx(dealt / 100, abs=0.08)


def test_ties_do_not_count_against_the_opener():
    edge, _ = read(Variant.of(load_game(Lottery), None, {"tied": 50}), "opener_edge", 1000)
    assert edge.low < 0 < edge.high < 0.06


def test_skill_at_equal_length_does_not_depend_on_the_target():
    skills = {}
    for target in (150, 1200):
        variant = Variant.of(find_game("triominos"), None, {"target": target})
        equal, gauge = read(variant, "skill_at_equal_length", 3000)
        assert gauge.evaluations["stretched"].estimate("turns").mean == pytest.approx(100, rel=0.15)
        skills[target] = read(variant, "skill", 1000)[0].mean, equal.mean
    assert skills[1200][0] - skills[150][0] > 0.1
    assert skills[1200][1] == pytest.approx(skills[150][1], abs=0.03)


@pytest.mark.parametrize("seats", [2, 3, 6])
def test_length_changes_nothing_between_equals(seats):
    assert share_if_longer(Estimate.exact(1 / seats), seats, 9).mean == pytest.approx(
        1 / seats, 1e-3
    )


def test_four_times_the_length_doubles_a_lead():
    assert share_if_longer(Estimate.exact(0.69146), 2, 4).mean == pytest.approx(0.84134, 1e-3)
