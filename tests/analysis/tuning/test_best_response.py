import math

import pytest

from simstats.analysis.evaluation import Evaluator
from simstats.analysis.tuning.response import _ResponseSearch, best_response
from simstats.analysis.variants import Variant
from simstats.game.registry import find_game
from simstats.stats.intervals import Estimate

pytestmark = pytest.mark.slow


def response(policy, games=4000):
    case = Variant.of(find_game("triominos"), None, {"max_rounds": 1}, policy)
    return case.players[0], *best_response(case, Evaluator(), games=games, seconds=math.inf, seed=0)


def test_a_player_who_can_do_better_is_tuned():
    usual, tuned, games = response("casual,greedy", 20_000)
    assert tuned.parameters["attention"] > usual.parameters["attention"]
    assert 0 < games <= 20_000


def test_a_player_with_nothing_to_tune_is_returned():
    usual, tuned, games = response("greedy,random")
    assert (tuned is usual, games) == (True, 0)


def test_a_player_is_tuned_against_its_own_kind():
    usual, tuned, _ = response("casual,casual", 20_000)
    assert tuned.parameters["attention"] > usual.parameters["attention"]


def test_a_player_who_cannot_clearly_do_better_is_kept():
    usual, tuned, _ = response("tactical,greedy", 2000)
    assert tuned is usual


@pytest.mark.parametrize(("share", "is_taken"), [(0.516, False), (0.525, True)])
def test_against_its_own_kind_the_whole_interval_must_be_above_even(monkeypatch, share, is_taken):
    found = Estimate(share, 0.01, share - 0.02, share + 0.02)
    monkeypatch.setattr(_ResponseSearch, "share_of", lambda *_: found)
    usual, tuned, _ = response("casual,casual")
    assert (tuned is not usual) == is_taken
