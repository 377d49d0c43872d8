"""Verdicts on games of chance whose answers are known."""

import numpy as np
import pytest

from simstats.analysis.findings import rankings
from simstats.analysis.judging.scorecard import LOOKS, VERDICT_ALPHA
from simstats.analysis.judging.verdicts import Claim, fairness_claims, verdict_on
from simstats.reporting.judging.wording import candidate_of, cautions, headline, ranking_sentence
from simstats.stats.intervals import Estimate, Moments, rate_estimate
from simstats.stats.wins import coin_race_comebacks
from tests.analysis.judging.coins import card, opener


def fairness(**settings):
    verdict = card(**settings).verdicts["fairness"]
    return verdict.claim.name, verdict.status


@pytest.mark.parametrize(
    ("places", "verdict", "status"),
    [
        (opener(0.5), "fair", "robust"),
        (opener(0.56), "the opener has an edge", "robust"),
        (opener(0.44), "opening is a handicap", "robust"),
        ({"greedy": opener(0.507), "tactical": opener(0.443)}, "opening is a handicap", "moves"),
        ({"expert": opener(0.56)}, "fair", "moves"),
        ({"casual": opener(0.3)}, "fair", "robust"),
    ],
)
def test_fairness_is_robust_only_if_it_holds_on_the_upper_rungs(places, verdict, status):
    assert fairness(places=places) == (verdict, status)


@pytest.mark.parametrize("share", [0.485, 0.515])
def test_a_value_on_a_limit_is_borderline(share):
    assert fairness(places=opener(share))[1] == "borderline"


@pytest.mark.parametrize(
    ("other", "status", "open_rungs"),
    [((0.49, 0.52), "borderline", []), ((0.49, 0.53), "undecided", ["expert"])],
)
def test_beside_a_value_on_a_limit_others_need_only_be_within_the_slack(other, status, open_rungs):
    claims = [Claim("low", ["rate"], 0, 0.515, 0.01), Claim("high", ["rate"], 0.515, 1, 0.01)]
    intervals = {"tactical": (0.51, 0.52), "expert": other}
    estimates = {
        rung: {"rate": Estimate((low + high) / 2, 0.01, low, high)}
        for rung, (low, high) in intervals.items()
    }
    verdict = verdict_on(claims, estimates, "tactical")
    assert (verdict.claim.name, verdict.status, verdict.open_rungs) == ("low", status, open_rungs)


def test_few_games_leave_a_verdict_undecided():
    assert fairness(places=opener(0.53), games=300)[1] == "undecided"


def test_fairness_is_the_whole_tables():
    made = card(players=4, places=[0.25, 0.28, 0.25, 0.22])
    found = made.data()["verdicts"]["fairness"]
    assert found["verdict"] in ("the second player has an edge", "the fourth player has a handicap")
    assert found["robust"]
    assert found["shares"]["place"] == pytest.approx([0.25, 0.28, 0.25, 0.22], abs=0.01)
    assert found["shares"]["seat"] == pytest.approx([0.25] * 4, abs=0.01)
    unfairness = made.read(made.strong, "unfairness").estimate
    assert 0.015 < unfairness.low < 0.03 < unfairness.high
    assert fairness(players=4) == ("fair", "robust")


def test_games_go_only_to_the_rungs_that_hold_up_a_verdict():
    made = card(places={"tactical": opener(0.56), "greedy": opener(0.56), "expert": opener(0.517)})
    games = {rung.name: made.read(rung, "opener_share").games for rung in made.rungs}
    assert games["expert"] > 2 * games["tactical"] > 4 * games["casual"]


def coin_verdict(bias, seed, looks, witnesses):
    """The verdict on a coin, by the looks of a scorecard. `witnesses` toss coins of their own."""
    shares = {"seat": ["seat_share_0", "seat_share_1"], "place": ["opener_share", "place_share_1"]}
    heads = np.random.default_rng(seed).binomial(
        np.diff([0, *looks]), bias, (witnesses, len(looks))
    )
    for games, counts in zip(looks, heads.cumsum(axis=1).T, strict=True):
        estimates = {}
        for rung in range(3):
            count = counts[rung % witnesses]
            first, second = (
                rate_estimate(Moments(games, each, each), VERDICT_ALPHA / len(looks))
                for each in (count, games - count)
            )
            names = [*shares["seat"], *shares["place"]]
            estimates[rung] = dict(zip(names, [first, second] * 2, strict=True))
        means = {name: each.mean for name, each in estimates[0].items()}
        verdict = verdict_on(fairness_claims(shares, means), estimates, 0)
        if not verdict.open_rungs:
            break
    return verdict


@pytest.mark.slow
@pytest.mark.parametrize("witnesses", [1, 3])
@pytest.mark.parametrize("bias", [0.485, 0.49, 0.51, 0.515, 0.52])
def test_over_100_seeds_robust_verdicts_never_contradict_each_other(bias, witnesses):
    verdicts = [coin_verdict(bias, seed, LOOKS, witnesses) for seed in range(100)]
    assert len({each.claim.name for each in verdicts if each.is_robust}) <= 1
    assert "undecided" not in {each.status for each in verdicts}


@pytest.mark.parametrize("looks", [LOOKS, [1000]])
def test_over_100_seeds_a_fair_coin_is_not_called_anything_else(looks):
    verdicts = [coin_verdict(0.5, seed, looks, 3) for seed in range(100)]
    wanted = "robust" if looks == LOOKS else "undecided"
    assert sum(each.status != wanted for each in verdicts) <= 2


@pytest.mark.slow
@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_coin_race_agrees_with_one_that_is_tossed(players):
    tosses = np.random.default_rng(1).integers(0, 2, (2000, 4000, players), np.int8)
    totals = tosses.cumsum(axis=1, dtype=np.int16)[:, 2000:]
    winners = np.take_along_axis(totals, totals[:, -1:].argmax(axis=2, keepdims=True), axis=2)
    was_behind = (totals >= winners).sum(axis=2).max(axis=1) > 1  # or level
    assert was_behind.mean() == pytest.approx(coin_race_comebacks(players), abs=0.025)


@pytest.mark.parametrize(
    ("players", "comebacks", "verdict"),
    [
        (2, 0.5, "as open as a coin race"),
        (4, 0.5, "less open than a coin race"),
        (2, 0.62, "more open than a coin race"),
        (2, 0.1, "decided early"),
    ],
)
def test_drama_is_told_against_a_coin_race(players, comebacks, verdict):
    drama = card(players=players, late_comeback=comebacks, games=8000).verdicts["drama"]
    assert (drama.claim.name, drama.status) == (verdict, "robust")


def test_a_rung_that_loses_to_the_one_below_is_no_witness():
    settings = {"places": {"expert": opener(0.6)}}
    assert fairness(**settings) == ("fair", "moves")
    made = card(skill={"expert": 0.4}, **settings)
    assert made.verdicts["fairness"].status == "robust"
    assert [rung.name for rung in made.counted] == ["greedy", "tactical"]
    assert any("does not count as better play" in text for text in cautions(made))


def test_a_headline_says_what_depends_on_the_players():
    made = card(places={"tactical": opener(0.443)}, turns={"greedy": 70})
    assert "its fairness and length depend on who plays" in headline(made)


def test_an_edition_is_best_only_if_it_is_clearly_ahead():
    broken = card("broken", turns=20)
    broken.exploits = ["one"]
    cards = [card("a", places=opener(0.56)), card("b", turns=60), card("c", places=opener(0.503))]
    (ranking,) = rankings(list(map(candidate_of, [*cards, broken])))
    assert ranking.best["fairness"] == ["b", "c"]
    assert (ranking.best["length"], ranking.left_out) == (["b"], ["broken"])
    assert "b and c tie as closest to fair" in ranking_sentence(ranking)
    assert rankings(list(map(candidate_of, cards[:2])))[0].best["fairness"] == ["b"]
