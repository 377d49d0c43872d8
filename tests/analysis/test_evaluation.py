"""Cases that are played and paired in memory."""

import random
import time
from dataclasses import astuple

import pytest

import simstats
from simstats import PolicyError
from simstats.analysis.evaluation import Evaluator
from simstats.analysis.variants import Variant, find_factor, varied
from simstats.game.registry import find_game
from simstats.simulation import resources
from simstats.simulation.dispatch import OutOfTime, Stopped
from simstats.simulation.logs.definitions import Definitions
from simstats.simulation.resources import Resources
from tests.support import rows, table_of


def test_an_evaluation_gives_what_a_comparison_does(here):
    table, names = {"policy": "greedy,random", "set": {"players": 3}}, ["win_greedy", "close"]
    define, game = {"close": "margin < 20"}, find_game("triominos")
    usual = Variant.of(game, None, table["set"], table["policy"])
    target = find_factor(game, "target", [usual.players])
    cases = [varied(usual, [(target, value)]) for value in (100, 200)]
    evaluator = Evaluator(Resources(2), Definitions(define))
    first, second = (evaluator.evaluate(each, 7, baseline=cases[0], seed=5) for each in cases)
    for evaluation in (first, second, second):
        evaluator.extend(evaluation, 60)
    assert list(here.iterdir()) == []
    sweep = {"target": [100, 200]}
    result = simstats.compare(
        "triominos", **table, sweep=sweep, define=define, show=names, games=60, seed=5
    )
    for name, difference in second.differences_from(first, names).items():
        place = ("target=200", name), ["mean", "se", "low", "high"]
        assert astuple(second.estimate(name)) == pytest.approx(result.metrics.loc[place].tolist())
        assert astuple(difference.estimate) == pytest.approx(result.differences.loc[place].tolist())
    simstats.run(
        "triominos", players=3, policy=table["policy"], rotate=True, games=60, seed=5, out="log"
    )
    whole = Evaluator().evaluate(usual, 60, seed=5)
    logged = rows("log").drop(columns=["deal", "rotation"])
    assert table_of(whole)[list(logged)].equals(logged)


def test_candidates_that_share_a_set_up_have_the_means_of_their_own_cases():
    def case(attention):
        return Variant.of(
            find_game("triominos"), None, {"players": 3}, f"casual(attention={attention}),greedy"
        )

    evaluator, values = Evaluator(Resources(2)), (0.0, 1.0, 0.3)
    alone = [evaluator.evaluate(case(each), 50, seed=5).estimate("skill").mean for each in values]
    candidates = [{"attention": each} for each in values]
    assert evaluator.means_with(case(0.5), candidates, "skill", 50, 5) == pytest.approx(alone)
    assert len(set(alone)) == 3


def test_a_failure_or_a_stop_keeps_the_games_before_it():
    def fourth(moves) -> float:
        return 1 / (int(moves["game"][0]) - 3)

    variant = Variant.of(find_game("duel"))
    evaluator = Evaluator(Resources(), Definitions(fourth))
    evaluation = evaluator.evaluate(variant, 1)
    with pytest.raises(simstats.InputError, match=r"ZeroDivisionError.* in game 3"):
        evaluator.extend(evaluation, 9)
    assert table_of(evaluation)["fourth"].tolist() == [-1 / 3, -1 / 2, -1]
    evaluation = Evaluator().evaluate(variant, 1)
    with pytest.raises(Stopped):
        Evaluator(Resources(2), is_stopped=lambda: evaluation.deals > 1).extend(evaluation, 1000)
    assert 1 < evaluation.deals == len(table_of(evaluation)) < 1000


def test_a_users_policy_is_checked_as_in_a_run():
    def evaluate(policy):
        return Evaluator().evaluate(Variant.of(find_game("duel"), policy=policy), 2)

    dice = random.Random(0)
    assert "own randomness" in evaluate(lambda view: dice.randrange(view.moves.count)).warnings[0]
    with pytest.raises(PolicyError, match="illegal move -1"):
        evaluate(lambda view: -1)


@pytest.mark.slow
def test_the_time_ends_within_a_batch_and_leaves_whole_deals():
    def slow(view):
        time.sleep(0.002)
        return 0

    game = find_game("duel")
    with Evaluator(seconds=1) as evaluator:
        evaluation = evaluator.evaluate(Variant.of(game, policy=[slow, "greedy"]), 1)
        assert not evaluator.is_out_of_time
        for _ in range(2):
            with pytest.raises(OutOfTime):
                evaluator.extend(evaluation, 10**6)
        assert evaluator.is_out_of_time
    quick = Variant.of(game, policy=[lambda view: 0, "greedy"])
    whole = Evaluator().evaluate(quick, evaluation.deals)
    assert table_of(evaluation).to_numpy().tolist() == table_of(whole).to_numpy().tolist()


@pytest.mark.slow
def test_a_policy_that_never_returns_is_named(monkeypatch):
    monkeypatch.setattr(resources, "SLOW_GAME_SECONDS", 0.3)
    variant = Variant.of(find_game("duel"), policy=dither)
    with pytest.warns(UserWarning, match="policy dither in game 0"), pytest.raises(OutOfTime):
        Evaluator(seconds=1).evaluate(variant, 5)


def dither(view):
    while True:
        time.sleep(0.01)
