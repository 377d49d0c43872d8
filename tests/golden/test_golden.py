"""Every game and built-in policy plays exactly as it did when it was released."""

import json
import shutil

import pandas as pd
import pytest

import simstats
from simstats.game.registry import all_games
from tests.golden.cases import CASES, LOGS
from tests.support import rows


@pytest.mark.parametrize("name", CASES)
def test_the_rows_are_those_of_the_release(name, tmp_path):
    simstats.run(**CASES[name], out=tmp_path / "log")
    for table in ["", *(f"_{detail}" for detail in CASES[name].get("detail", ()))]:
        golden = rows(LOGS / name / table)
        played = rows(tmp_path / "log" / table)[golden.columns]
        pd.testing.assert_frame_equal(played, golden, rtol=1e-12, atol=0)


@pytest.mark.parametrize(
    "name", ["triominos-detail", "duel-greedy", "flower-random", "loop-importance", "line-greedy"]
)
def test_a_released_log_is_replayed_and_extended(name, tmp_path):
    log, longer = tmp_path / "log", CASES[name] | {"games": CASES[name]["games"] + 2}
    shutil.copytree(LOGS / name, log)
    simstats.run(**longer, out=log)
    simstats.run(**longer, out=tmp_path / "afresh")
    extended = rows(log)
    assert len(extended) > len(rows(LOGS / name))
    assert extended.equals(rows(tmp_path / "afresh")[extended.columns])
    replayed = simstats.replay(log, 1).to_dict()["metrics"]
    shared = [column for column in extended if column in replayed]
    assert [replayed[column] for column in shared] == extended.loc[1, shared].tolist()


def test_every_built_in_policy_is_pinned():
    manifests = [json.loads((LOGS / name / "_manifest.json").read_text("utf-8")) for name in CASES]
    pinned = {
        (manifest["game"], policy["name"], policy.get("version", 1))
        for manifest in manifests
        for policy in manifest["policies"]
    }
    games = all_games().values()
    assert {(g.name, each.name, each.version) for g in games for each in g.policies} <= pinned
