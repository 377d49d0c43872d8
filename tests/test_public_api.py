"""Released names keep working: additions change this file, and nothing else may."""

import inspect

import pytest

import simstats

HOW = "workers scheduler out progress"
STOP = "games seed method time precision metric detail"
ARGUMENTS = {
    "run": f"game rules set players colour policy rotate {STOP} {HOW}",
    "compare": f"game rules set players colour policy sweep show {STOP} {HOW}",
    "tournament": f"game policy rules set games seed {HOW}",
    "study": f"file games {HOW}",
    "report": "folders out",
    "replay": "source index policy round out rules set seed method rotate",
    "solve": "game rules set colour workers memory checkpoint keep_checkpoint out progress",
    "advise": "game stack table hand rules set colour workers out progress",
    "score": "file rules set players out",
    "list": "game",
    "check_policy": "policy game rules set games seed",
    "compiled": "function",
    "best_move": "view values count",
    "random_below": "view limit",
}


def test_the_public_names():
    assert set(dir(simstats)) == {*ARGUMENTS, "Result", "InputError", "PolicyError", "__version__"}
    public = {name for name in dir(simstats.list()) if not name.startswith("_")}
    assert public == {
        *("title", "findings", "warnings", "metrics", "differences"),
        *("tables", "figures", "page", "save", "to_dict"),
    }


@pytest.mark.parametrize("name", ARGUMENTS)
def test_the_arguments(name):
    assert set(inspect.signature(getattr(simstats, name)).parameters) == set(
        ARGUMENTS[name].split()
    )
