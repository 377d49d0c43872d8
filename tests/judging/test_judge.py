"""The command, on real games."""

import json

import pytest

import simstats
from simstats.game.registry import find_game
from simstats.judging.scorecard import Scorecard, Terms
from simstats.studies.evaluation import Evaluator, Stopped
from simstats.studies.factors import Variant
from simstats.studies.gauges import Gauge
from tests.game.outside.nim import Nim
from tests.support import cli

GAME = find_game("triominos")


def test_goliaths_exploit_and_fairness_are_flagged_and_the_swedish_edge_is_robust():
    result = simstats.judge("triominos", rules=["goliath", "swedish"], games=1500, workers=1)
    goliath, swedish = result.to_dict()["cases"]
    (exploit,) = goliath["exploits"]
    assert exploit["wins"]["low"] > 0.95
    assert {each["habit"] for each in exploit["habits"]} == {"drawing", "passing"}
    assert "times as often" in exploit["text"]
    assert "leaves the opponent passing 3" in exploit["text"]
    assert not goliath["verdicts"]["fairness"]["robust"]
    assert not goliath["verdicts"]["skill"]["robust"]
    assert swedish["exploits"] == []
    fairness = swedish["verdicts"]["fairness"]
    assert (fairness["verdict"], fairness["robust"]) == ("the opener has an edge", True)
    assert {"casual", "greedy", "tactical", "tuned"} <= set(fairness["by_rung"])
    assert "scorecard" in result.figures


def test_a_card_has_the_games_of_a_run_and_minutes_at_the_users_pace():
    result = cli("judge", "triominos", "--players", "3,4", "--games", 60, "--pace", "30s", "--json")
    cases = json.loads(result.stdout)["cases"]
    assert [case["players"] for case in cases] == [3, 4]
    greedy = next(each for each in cases[0]["rungs"] if each["name"] == "greedy")["measures"]
    turns = simstats.run("triominos", players=3, games=60).metrics.loc["turns", "mean"]
    assert greedy["turns"]["mean"] == pytest.approx(turns)
    assert greedy["minutes"]["mean"] == pytest.approx(turns / 2)
    assert "too few games or seconds to tune" in result.stderr


def test_a_card_can_be_read_after_it_was_stopped():
    steps = []
    card = Scorecard(Evaluator(is_stopped=lambda: len(steps) > 2), Variant.of(GAME), Terms(2000))
    with pytest.raises(Stopped):
        for step in card.sharpen():
            steps.append(step)
    verdicts = card.data()["verdicts"]
    assert (verdicts["length"]["rung"], verdicts["length"]["robust"]) == ("greedy", False)
    assert (verdicts["skill"]["status"], card.is_finished) == ("unmeasured", False)


def test_a_users_game_is_judged_by_its_own_policies_and_metrics():
    result = simstats.judge(Nim, set={"sticks": 21}, games=900)
    (case,) = result.to_dict()["cases"]
    assert case["verdicts"]["fairness"]["by_rung"] == {"perfect": 1}
    assert case["verdicts"]["drama"]["status"] == "unmeasured"
    assert result.figures


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"game": "loop-patience"}, "no players who win against each other"),
        ({"players": "2,9"}, "players must be a whole number from 2 to 6"),
        ({"players": 2, "set": {"players": 3}}, "players is given twice"),
        ({"pace": "slow"}, "pace must be a positive amount"),
        ({"policy": "tacticl"}, "Did you mean 'tactical'"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(simstats.InputError, match=message):
        simstats.judge(**{"game": "triominos"} | arguments)


def test_a_reading_is_worked_out_again_only_after_more_games():
    gauge = Gauge(Evaluator(), Variant.of(find_game("triominos")), 0)
    gauge.play("own", 50)
    first = gauge.read("opener_share")
    assert gauge.read("opener_share") is first
    gauge.play("own", 100)
    assert (first.games, gauge.read("opener_share").games) == (50, 100)
