import numpy as np
import pytest

import simstats
from simstats.logs.manifest import Column, Manifest, PolicyEntry
from simstats.logs.summary import Summary
from simstats.simulation.stopping import GIVE_UP_AT, Goal
from simstats.stats.intervals import Moments
from tests.support import rows

WIN = Column(name="win", label="Wins", rate=True)


def run_until_precise(precision, chance, random):
    goal = Goal.parse(0, None, precision=precision)
    manifest = Manifest(
        package_version="",
        game="coin",
        rules={},
        rules_version=1,
        method="plain",
        seed=0,
        policies=[PolicyEntry(name="toss")],
        metrics=[WIN],
        alpha=goal.alpha,
    )
    summary, wins = Summary(manifest), 0
    for look in goal.looks():
        wins += random.binomial(look - summary.deals, chance)
        summary.deals, summary.moments["win"] = look, Moments(look, wins, wins)
        if goal.ends_at(summary):
            break
    return summary


@pytest.mark.parametrize("chance", [0.5, 0.01, 0.0001])
@pytest.mark.parametrize("relative", [True, False])
def test_the_interval_at_the_stop_covers_the_true_rate(chance, relative):
    random, precision = np.random.default_rng(0), "30%" if relative else chance / 2
    found = [run_until_precise(precision, chance, random).estimate(WIN) for _ in range(400)]
    assert np.mean([each.low <= chance <= each.high for each in found]) >= 0.95
    assert all(each.reach <= (0.3 * each.mean if relative else precision) for each in found)


@pytest.mark.parametrize("chance", [0, 1])
@pytest.mark.parametrize("precision", ["5%", 0.001])
def test_it_ends_on_all_wins_and_on_all_losses(chance, precision):
    assert run_until_precise(precision, chance, np.random.default_rng(0)).deals <= GIVE_UP_AT


def test_a_run_stops_on_precision_whatever_the_workers_and_its_report_agrees(tmp_path):
    alone = simstats.run("line-patience", precision=0.005, workers=1)
    logged = simstats.run("line-patience", precision=0.005, workers=2, out=tmp_path)
    win = logged.metrics.loc["win"]
    assert 3 * win["se"] < win["high"] - win["mean"] <= 0.005
    assert alone.metrics.equals(logged.metrics)
    assert simstats.report(tmp_path).metrics.equals(logged.metrics)
    assert len(rows(tmp_path)) == win["games"]


def test_a_precision_that_is_not_reached_is_reported():
    result = simstats.run("line-patience", precision="0.1%", metric="longest", games=300)
    assert result.warnings == ["The wanted precision was not reached in 300 games."]


def test_a_time_budget_ends_the_run_with_an_unbroken_log(tmp_path):
    games = simstats.run("line-patience", time="0.2s", workers=2, out=tmp_path).to_dict()["games"]
    assert games > 0
    assert np.array_equal(rows(tmp_path)["game"], np.arange(games))
